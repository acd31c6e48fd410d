"""The options of `foldwise score`, which `foldwise audit` takes too."""

from typing import Annotated

from foldwise.aliases import Json
from foldwise.desktop.commands.option_sets import Command, Count, Text, Texts, option, with_option_set
from foldwise.jobs.score import TASKS

_CLASSES, _NUMBERS, _OTHERS = "Classes", "Numbers and forecasts", "Rankings and clusters"
_ROWS, _INTERVALS = "Rows", "Intervals"


def _score_options(
    *,
    actual: Annotated[Text, option(None, "--actual", "COL", "The true values, or the relevance.")] = None,
    predicted: Annotated[Text, option(None, "--predicted", "COL", "The predictions.")] = None,
    task: Annotated[Text, option(None, "--task", "TASK", f"{', '.join(TASKS)}. Default: inferred.")] = None,
    probability: Annotated[
        Texts, option(_CLASSES, "--probability", "CLASS=COL", "A class's probabilities. Repeatable.")
    ] = None,
    positive: Annotated[Text, option(_CLASSES, "--positive", "CLASS", "Default: the rarer of two.")] = None,
    beta: Annotated[
        list[float] | None, option(_CLASSES, "--beta", "B", "Another F-score. Repeatable.")
    ] = None,
    label_separator: Annotated[
        Text, option(_CLASSES, "--label-separator", "MARK", "Between a cell's labels. Default: ; | or ,")
    ] = None,
    low: Annotated[Text, option(_NUMBERS, "--low", "COL", "Predicted intervals' lower ends.")] = None,
    high: Annotated[Text, option(_NUMBERS, "--high", "COL", "Their upper ends.")] = None,
    feature_count: Annotated[Count, option(_NUMBERS, "--feature-count", "N", "For adjusted R².")] = None,
    series: Annotated[Texts, option(_NUMBERS, "--series", "COL", "A forecast's series. Repeatable.")] = None,
    season: Annotated[Count, option(_NUMBERS, "--season", "N", "Rows in a season. Default: 1.")] = None,
    history: Annotated[Text, option(_NUMBERS, "--history", "TABLE", "A forecast's training rows.")] = None,
    query: Annotated[Texts, option(_OTHERS, "--query", "COL", "A ranking's queries. Repeatable.")] = None,
    k: Annotated[Count, option(_OTHERS, "--k", "N", "The cut-off of a ranking. Default: 10.")] = None,
    ranks: Annotated[
        bool, option(_OTHERS, "--ranks", None, "The predictions are ranks: 1 is first.")
    ] = False,
    feature: Annotated[Texts, option(_OTHERS, "--feature", "COL", "A clustered column. Repeatable.")] = None,
    predictions: Annotated[
        Text, option(_ROWS, "--predictions", "TABLE", "A separate table of predictions.")
    ] = None,
    identifier: Annotated[Texts, option(_ROWS, "--id", "COL", "Matches the two. Repeatable.")] = None,
    group: Annotated[
        Texts, option(_ROWS, "--group", "COL", "Intervals resample whole groups. Repeatable.")
    ] = None,
    time: Annotated[Text, option(_ROWS, "--time", "COL", "Puts the rows in order.")] = None,
    sample_weight: Annotated[Text, option(_ROWS, "--sample-weight", "COL", "Weighs the rows.")] = None,
    skip_blank: Annotated[
        bool, option(_ROWS, "--skip-blank", None, "Leave out rows with a blank prediction.")
    ] = False,
    level: Annotated[float | None, option(_INTERVALS, "--level", "P", "Default: 0.95.")] = None,
    resamples: Annotated[
        Count, option(_INTERVALS, "--resamples", "N", "Default: 200 to 1,000; 0 for no bootstrap.")
    ] = None,
    seed: Annotated[Count, option(_INTERVALS, "--seed", "N", "Default: 4267.")] = None,
) -> None:
    """Only its signature is used."""


def with_score_options(command: Command) -> Command:
    """Show typer these options in place of a command's `options` parameter, which gets them by name."""
    return with_option_set(command, "options", _score_options, _by_name)


def _by_name(given: Json) -> Json:
    return {"id" if name == "identifier" else name: value for name, value in given.items()}
