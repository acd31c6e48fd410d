"""`foldwise weights`, and its report in the terminal."""

from typing import Annotated

import typer

from foldwise.aliases import Json
from foldwise.desktop.api.weights import Download, fetch_weights, list_weights, verify_weights
from foldwise.desktop.cli import EXIT_CHECK_FAILED
from foldwise.desktop.cli.help import JsonFlag
from foldwise.desktop.terminal import print_json, print_table, say


def list_command(as_json: JsonFlag = False) -> None:
    """Show which weights are on this machine."""
    (print_json if as_json else _print_list)(list_weights())


def fetch_command(
    only: Annotated[Download | None, typer.Option(help="Fetch just this one.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Download the official weights and the sentence encoder now, for use offline."""
    (print_json if as_json else _print_list)(fetch_weights(only))


def verify_command(as_json: JsonFlag = False) -> None:
    """Check that the official weights give their published answers. Exits 1 if they do not."""
    report = verify_weights()
    (print_json if as_json else _print_checks)(report)
    raise typer.Exit(0 if report["passed"] else EXIT_CHECK_FAILED)


def _print_list(listing: Json) -> None:
    for entry in listing["weights"]:
        place = entry["path"] or "not downloaded; run `foldwise weights fetch`"
        say(f"{entry['name']:9} {entry['kind']:11} {entry['bytes'] / 1e6:6.1f} MB  {place}", wrap=False)
    say(f"Converted models are kept in {listing['cache']}")


def _print_checks(report: Json) -> None:
    rows = (
        [
            kind,
            check["name"],
            f"{check['expected']:.4f}",
            "undefined" if check["measured"] is None else f"{check['measured']:.4f}",
            "ok" if check["passed"] else "DIFFERS",
        ]
        for kind, checks in report["checks"].items()
        for check in checks
    )
    print_table(["model", "answer", "published", "measured", ""], rows, text_columns=2)
    say(f"\nThe official weights {'give' if report['passed'] else 'do not give'} the published answers.")


commands = {"list": list_command, "fetch": fetch_command, "verify": verify_command}
