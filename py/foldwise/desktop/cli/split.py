"""`foldwise split`, and its report in the terminal."""

from foldwise.desktop.api.split import split
from foldwise.desktop.cli.deriving import command_for
from foldwise.desktop.files import path_of
from foldwise.desktop.progress import spinner
from foldwise.desktop.terminal import print_findings, print_json, print_table, say
from foldwise.errors import InputError
from foldwise.jobs.split import SplitReport
from foldwise.options import Values

SIZES_SHOWN = 10


@command_for(split)
def command(given: Values, as_json: bool) -> None:
    """Make a table's splits and save them, so that every model and runner uses the same rows."""
    if "out" not in given and not as_json and path_of(given["table"]) is None:
        raise InputError("A table from standard input has no folder to keep its splits in. Give --out FILE.")
    with spinner("Splitting"):
        report = split(**given)
    (print_json if as_json else _show)(report)


def _show(report: SplitReport) -> None:
    protocol, sizes = report["protocol"], report["sizes"]
    say(
        f"Saved the splits in {report['file']}."
        if report["written"]
        else f"{report['file']} already holds these splits."
    )
    say(f"{protocol['method']} {protocol['question']}")
    say(f"Regime: {protocol['regime']}. Repeats: {protocol['repeats']}. Folds: {protocol['folds']}.")
    say()
    shown = sizes[: min(protocol["folds"], SIZES_SHOWN)]
    header = [name for name, value in shown[0].items() if value is not None]
    print_table(
        header,
        [[f"{count:,}" for count in size.values() if count is not None] for size in shown],
        text_columns=0,
    )
    if len(sizes) > len(shown):
        say(f"and {len(sizes) - len(shown):,} more")
    say("\nA score on these splits assumes:")
    for assumption in protocol["assumes"]:
        say(f"- {assumption}")
    if report["findings"]:
        say("\nFindings:")
        print_findings(report["findings"])
