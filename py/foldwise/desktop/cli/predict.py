"""`foldwise predict`, and its report in the terminal."""

from collections.abc import Sequence
from typing import Annotated, cast

from foldwise.desktop.api.predict import predict
from foldwise.desktop.cli.deriving import command_for
from foldwise.desktop.cli.evaluate import (
    describe_run,
    show_importance,
    show_leaderboard,
    show_notes,
    show_words,
)
from foldwise.desktop.terminal import print_json, say
from foldwise.desktop.words import collecting_words
from foldwise.jobs.predict.fields import PredictReport
from foldwise.jobs.words import TellingWords
from foldwise.options import Option, Values
from foldwise.table import ReadOptions
from foldwise.table.labels import counted
from foldwise.table.names import quoted
from foldwise.wording import mention


@command_for(predict, required=["out"], aliases={"model": "--models"})
def command(
    given: Values,
    as_json: bool,
    rows_sheet: Annotated[str | None, Option(f"The sheet of {mention('rows')}.", "NAME")] = None,
) -> None:
    """Fill in a column's blanks, or forecast it with --time and --horizon, in a copy of the table."""
    with collecting_words() as words:
        report = cast(PredictReport, predict(**given, rows_reading=ReadOptions(sheet=rows_sheet)))
    if as_json:
        print_json(report)
    else:
        show_prediction(report, words)
        say(f"\nSaved {' and '.join(given[name] for name in ('out', 'report') if name in given)}.")


def show_prediction(report: PredictReport, words: Sequence[TellingWords] = ()) -> None:
    say(report["summary"])
    if threshold := report["threshold"]:
        rates = {"precision": threshold["precision"], "recall": threshold["recall"]}
        shares = [f"{name} {rate:.0%}" for name, rate in rates.items() if rate is not None]
        flagged, positive = counted(threshold["flagged"], "row"), report["target"]["positive"]
        say(f'The threshold of {threshold["value"]:.3g} marks {flagged} as "{positive}". {threshold["rule"]}')
        say(f"Out of fold, it had {' and '.join(shares)}.")
    say(f"New columns: {quoted(report['predicted']['columns'])}.")
    say(describe_run(report["run"]))
    if checked := report["evaluation"]:
        say()
        show_leaderboard(checked)
        show_importance(checked)
    show_words(words)
    show_notes(report)
    say(f"\nTo repeat exactly this: {report['command']}", wrap=False)
