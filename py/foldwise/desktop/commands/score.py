"""`foldwise score`: every metric that applies to a table of anyone's predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Unpack

from foldwise.aliases import Json
from foldwise.desktop.commands.keywords import ScoreChoices, require_known
from foldwise.desktop.commands.reading import TableArgument, with_reading_options
from foldwise.desktop.commands.score_options import with_score_options
from foldwise.desktop.commands.score_view import show_scores
from foldwise.desktop.files import TableSource, conventions_of, load_table
from foldwise.desktop.progress import spinner
from foldwise.desktop.terminal import JsonFlag, print_json, warn_of
from foldwise.jobs.score import ScoreOptions, score_table
from foldwise.table import ColumnType, ReadOptions, Table


def score(
    table: TableSource,
    *,
    actual: str | None = None,
    predicted: str | None = None,
    probability: Mapping[str, str] | Sequence[str] | None = None,
    positive: str | float | None = None,
    task: str | None = None,
    predictions: TableSource | None = None,
    history: TableSource | None = None,
    reading: ReadOptions | None = None,
    **options: Unpack[ScoreChoices],
) -> Json:
    """Score the `predicted` column, or `probability` columns by class, against the `actual` column.

        foldwise.score("guesses.csv", actual="label", predicted="guess")["metrics"]["accuracy"]

    A table is a path or a pandas or Polars frame. `predictions` is a separate table that holds those
    columns, matched by `id`, and `history` holds a forecast's training rows. The other options are those of
    `foldwise score`, with underscores: `sample_weight`, `group`, `time`, `k`, `resamples` and so on.
    """
    require_known(options, score)
    named = {"actual": actual, "predicted": predicted, "probability": probability, "positive": positive}
    request = ScoreOptions.from_json({**named, "task": task, **options})
    request.require_columns()
    main, separate, past = load_tables(table, predictions, history, request, reading or ReadOptions())
    return score_table(main, request, predictions=separate, history=past)


def load_tables(
    table: TableSource,
    predictions: TableSource | None,
    history: TableSource | None,
    request: ScoreOptions,
    reading: ReadOptions,
) -> tuple[Table, Table | None, Table | None]:
    beside = conventions_of(reading)
    return (
        _load(table, reading, request, [request.actual, request.predicted if predictions is None else None]),
        None if predictions is None else _load(predictions, beside, request, [request.predicted]),
        None if history is None else load_table(history, beside),
    )


def _load(
    source: TableSource, reading: ReadOptions, request: ScoreOptions, labels: list[str | None]
) -> Table:
    if request.lists_labels:
        as_text: dict[str, ColumnType] = dict.fromkeys(filter(None, labels), "text")
        reading = replace(reading, types={**as_text, **reading.types})
    return load_table(source, reading)


@with_reading_options
@with_score_options
def command(table: TableArgument, *, options: Json, as_json: JsonFlag = False, reading: ReadOptions) -> None:
    """Score anyone's predictions against the true values."""
    with spinner("Scoring"):
        report = score(table, reading=reading, **options)
    warn_of(report["findings"])
    (print_json if as_json else show_scores)(report)
