"""`foldwise tournament`, and its report in the terminal."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from foldwise.desktop.api.tournament import tournament
from foldwise.desktop.cli.deriving import command_for
from foldwise.desktop.terminal import print_json, print_table, say, say_saved
from foldwise.desktop.tournament.folder import FILES
from foldwise.errors import InputError, UnavailableError
from foldwise.jobs.modelling import running
from foldwise.jobs.tournament.fields import Board, Standing, TournamentFailure, TournamentReport
from foldwise.options import Texts, Values
from foldwise.table.labels import counted

HEADER = ["entrant", "Elo (95% interval)", "rank", "wins", "improvability", "s/split"]


@command_for(tournament)
def command(
    given: Values,
    as_json: bool,
    predictions: Annotated[Texts, running("Enter a file or folder of predictions.", "NAME=PATH")] = (),
    weights: Annotated[
        Texts, running("official, compact, or a checkpoint for one kind of target.", "WHICH")
    ] = (),
) -> None:
    """Rank models across several tables, on the same splits."""
    report = tournament(**given, predictions=_named_paths(predictions), weights=weights)
    (print_json if as_json else show_tournament)(report)
    if "out" in given and not as_json:
        say_saved(FILES, given["out"])
    if not report["overall"]["standings"]:
        raise UnavailableError(report["verdict"])


def _named_paths(given: Sequence[str]) -> dict[str, str]:
    """A bare path enters under the name of its file."""
    paths = {}
    for each in given:
        name, is_named, path = each.partition("=")
        name, path = (name.strip(), path) if is_named else (Path(each).stem, each)
        if name in paths or not path:
            raise InputError(
                f'--predictions takes NAME=PATH, with a name of its own each time, not "{each}".'
            )
        paths[name] = path
    return paths


def show_tournament(report: TournamentReport) -> None:
    overall = report["overall"]
    say(report["verdict"])
    if overall["standings"]:
        say()
        print_table(HEADER, standings_rows(overall))
    if overall["notes"]:
        say("\n".join(["", *overall["notes"]]))
    if len(overall["standings"]) > 1:
        _show_groups("regime", report["by_regime"], overall)
        _show_groups("task", report["by_task"], overall)
    boards = [overall, *report["by_regime"].values(), *report["by_task"].values()]
    if any(each["separated"] for board in boards for each in board["standings"]):
        say("\n† It won or lost every battle against the anchor, so the size of that gap means nothing.")
    _show_what_ran(report)
    _show_failures(report["failures"])


def _show_what_ran(report: TournamentReport) -> None:
    if weights := report["run"]["weights"]:
        names = " and ".join(dict.fromkeys(each["name"] for each in weights.values()))
        device = report["run"]["device"]
        where = "" if device == "cpu" else f" TabICL ran with --device {device}."
        say(f"\nWeights: {names}, {counted(report['settings']['ensemble'], 'member')}.{where}")
    for name, text_model in report["run"].get("text_models", {}).items():
        say(f"{name}: {text_model['summary']}")
    for table in report["tables"]:
        for finding in table["findings"]:
            if finding["code"].startswith("sampled_"):
                say(f"{table['name']}: {finding['message']}")


def _show_failures(failures: list[TournamentFailure]) -> None:
    if failures:
        say("\nFailures:")
    for failure in failures:
        who = f", {failure['entrant']} on {counted(failure['splits'], 'split')}" if failure["splits"] else ""
        say(f"- {failure['table']}{who}: {failure['message']}")


def standings_rows(board: Board) -> Iterator[list[str]]:
    for each in board["standings"]:
        is_anchor, interval = each["entrant"] == board["anchor"], each["elo_interval"]
        reach = "" if each["separated"] or not interval else f" ({interval[0]:.0f} to {interval[1]:.0f})"
        yield [
            each["entrant"],
            elo_text(each) + (" (anchor)" if is_anchor and each["elo"] else reach),
            f"{each['mean_rank']:.2f}",
            _or_dash(each["win_rate"], ".1%"),
            f"{each['improvability']:.1%}",
            _or_dash(each["mean_split_seconds"], ".2f"),
        ]


def elo_text(standing: Standing) -> str:
    return _or_dash(standing["elo"], ".0f") + "†" * bool(standing["separated"])


def _show_groups(grouping: str, boards: dict[str, Board], overall: Board) -> None:
    if len(boards) < 2:
        return
    ratings = [{each["entrant"]: elo_text(each) for each in board["standings"]} for board in boards.values()]
    names = [each["entrant"] for each in overall["standings"]]
    say()
    print_table(
        [
            f"Elo by {grouping} (tables)",
            *(f"{name} ({len(board['tables'])})" for name, board in boards.items()),
        ],
        ([name, *(of_group.get(name, "–") for of_group in ratings)] for name in names),
    )


def _or_dash(value: float | None, style: str) -> str:
    return "–" if value is None else format(value, style)
