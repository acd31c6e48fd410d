"""A report of predictions in the terminal."""

from foldwise.desktop.commands.evaluate_view import (
    describe_run,
    show_importance,
    show_leaderboard,
    show_notes,
)
from foldwise.desktop.terminal import say
from foldwise.jobs.predict.fields import PredictReport
from foldwise.table.labels import counted
from foldwise.table.names import quoted


def show_prediction(report: PredictReport) -> None:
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
    show_notes(report)
    say(f"\nTo repeat exactly this: {report['command']}", wrap=False)
