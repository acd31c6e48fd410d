"""`foldwise score`: every metric that applies to a table of anyone's predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

import typer

from foldwise.aliases import Json
from foldwise.desktop.commands.reading import TableArgument, with_reading_options
from foldwise.desktop.commands.score_printing import print_scores
from foldwise.desktop.files import TableSource, load_table
from foldwise.desktop.terminal import JsonFlag, print_json, warn
from foldwise.jobs.score import TASKS, ScoreRequest, score_table
from foldwise.table import ColumnType, ReadOptions, Table


def score(
    table: TableSource,
    *,
    actual: str | None = None,
    predicted: str | None = None,
    probability: Mapping[str, str] | Sequence[str] | None = None,
    positive: str | None = None,
    task: str | None = None,
    predictions: TableSource | None = None,
    history: TableSource | None = None,
    reading: ReadOptions | None = None,
    **options: Any,
) -> Json:
    """Score the `predicted` column, or `probability` columns by class, against the `actual` column.

    A table is a path or a pandas or Polars frame. `predictions` is a separate table that holds those
    columns, matched by `id`, and `history` holds a forecast's training rows. The other options are those of
    `foldwise score`, with underscores: `sample_weight`, `group`, `time`, `k`, `resamples` and so on.
    """
    named = {"actual": actual, "predicted": predicted, "probability": probability, "positive": positive}
    request = ScoreRequest.from_json({**named, "task": task, **options})
    reading = reading or ReadOptions()
    beside = _conventions_of(reading)
    return score_table(
        _load(table, reading, request, [actual, predicted if predictions is None else None]),
        request,
        predictions=None if predictions is None else _load(predictions, beside, request, [predicted]),
        history=None if history is None else load_table(history, beside),
    )


def _conventions_of(reading: ReadOptions) -> ReadOptions:
    """How values are written carries over to a second table. Its sheet, rows and columns are its own."""
    shared = ("decimal", "date_order", "missing", "not_missing", "keep_case")
    return ReadOptions(**{name: getattr(reading, name) for name in shared})


def _load(
    source: TableSource, reading: ReadOptions, request: ScoreRequest, labels: list[str | None]
) -> Table:
    if request.task == "multilabel" or request.label_separator:
        # Otherwise the labels "1,2" would be read as a number with a decimal comma.
        as_text: dict[str, ColumnType] = dict.fromkeys(filter(None, labels), "text")
        reading = replace(reading, types={**as_text, **reading.types})
    return load_table(source, reading)


def _option(panel: str | None, flag: str, metavar: str | None, explanation: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=explanation, rich_help_panel=panel)


_CLASSES, _NUMBERS, _OTHERS = "Classes", "Numbers and forecasts", "Rankings and clusters"
_ROWS, _INTERVALS = "Rows", "Intervals"

Text = str | None
Texts = list[str] | None
Count = int | None


@with_reading_options
def command(
    table: TableArgument,
    *,
    actual: Annotated[Text, _option(None, "--actual", "COL", "The true values, or the relevance.")] = None,
    predicted: Annotated[Text, _option(None, "--predicted", "COL", "The predictions.")] = None,
    task: Annotated[Text, _option(None, "--task", "TASK", f"{', '.join(TASKS)}. Default: inferred.")] = None,
    probability: Annotated[
        Texts, _option(_CLASSES, "--probability", "CLASS=COL", "A class's probabilities. Repeatable.")
    ] = None,
    positive: Annotated[Text, _option(_CLASSES, "--positive", "CLASS", "Default: the rarer of two.")] = None,
    beta: Annotated[
        list[float] | None, _option(_CLASSES, "--beta", "B", "Another F-score. Repeatable.")
    ] = None,
    label_separator: Annotated[
        Text, _option(_CLASSES, "--label-separator", "MARK", "Between a cell's labels. Default: ; | or ,")
    ] = None,
    low: Annotated[Text, _option(_NUMBERS, "--low", "COL", "Predicted intervals' lower ends.")] = None,
    high: Annotated[Text, _option(_NUMBERS, "--high", "COL", "Their upper ends.")] = None,
    feature_count: Annotated[Count, _option(_NUMBERS, "--feature-count", "N", "For adjusted R².")] = None,
    series: Annotated[Texts, _option(_NUMBERS, "--series", "COL", "A forecast's series. Repeatable.")] = None,
    season: Annotated[Count, _option(_NUMBERS, "--season", "N", "Rows in a season. Default: 1.")] = None,
    history: Annotated[Text, _option(_NUMBERS, "--history", "TABLE", "A forecast's training rows.")] = None,
    query: Annotated[Texts, _option(_OTHERS, "--query", "COL", "A ranking's queries. Repeatable.")] = None,
    k: Annotated[Count, _option(_OTHERS, "--k", "N", "The cut-off of a ranking. Default: 10.")] = None,
    ranks: Annotated[
        bool, _option(_OTHERS, "--ranks", None, "The predictions are ranks: 1 is first.")
    ] = False,
    feature: Annotated[Texts, _option(_OTHERS, "--feature", "COL", "A clustered column. Repeatable.")] = None,
    predictions: Annotated[
        Text, _option(_ROWS, "--predictions", "TABLE", "A separate table of predictions.")
    ] = None,
    identifier: Annotated[Texts, _option(_ROWS, "--id", "COL", "Matches the two. Repeatable.")] = None,
    group: Annotated[
        Texts, _option(_ROWS, "--group", "COL", "Intervals resample whole groups. Repeatable.")
    ] = None,
    time: Annotated[Text, _option(_ROWS, "--time", "COL", "Puts the rows in order.")] = None,
    sample_weight: Annotated[Text, _option(_ROWS, "--sample-weight", "COL", "Weighs the rows.")] = None,
    skip_blank: Annotated[
        bool, _option(_ROWS, "--skip-blank", None, "Leave out rows with a blank prediction.")
    ] = False,
    level: Annotated[float | None, _option(_INTERVALS, "--level", "P", "Default: 0.95.")] = None,
    resamples: Annotated[
        Count, _option(_INTERVALS, "--resamples", "N", "Default: 200 to 1,000; 0 for no bootstrap.")
    ] = None,
    seed: Annotated[Count, _option(_INTERVALS, "--seed", "N", "Default: 4267.")] = None,
    json: JsonFlag = False,
    reading: ReadOptions,
) -> None:
    """Score anyone's predictions against the true values."""
    report = score(
        table,
        actual=actual,
        predicted=predicted,
        task=task,
        probability=probability,
        positive=positive,
        beta=beta,
        label_separator=label_separator,
        low=low,
        high=high,
        feature_count=feature_count,
        series=series,
        season=season,
        history=history,
        query=query,
        k=k,
        ranks=ranks,
        feature=feature,
        predictions=predictions,
        id=identifier,
        group=group,
        time=time,
        sample_weight=sample_weight,
        skip_blank=skip_blank,
        level=level,
        resamples=resamples,
        seed=seed,
        reading=reading,
    )
    for finding in report["findings"]:
        warn(f"Note: {finding['message']} {finding['remedy'] or ''}".rstrip())
    (print_json if json else print_scores)(report)
