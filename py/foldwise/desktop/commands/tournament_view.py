"""A tournament's report in the terminal."""

from collections.abc import Iterator

from foldwise.aliases import Json
from foldwise.desktop.terminal import print_table, say
from foldwise.table.labels import counted

HEADER = ["entrant", "Elo (95% interval)", "rank", "wins", "improvability", "s/split"]


def show_tournament(report: Json) -> None:
    overall = report["overall"]
    say(report["verdict"])
    if overall["standings"]:
        say()
        print_table(HEADER, standings_rows(overall))
    if overall["notes"]:
        say("\n".join(["", *overall["notes"]]))
    if len(overall["standings"]) > 1:
        for grouping in ("regime", "task"):
            _show_groups(grouping, report[f"by_{grouping}"], overall)
    boards = [overall, *report["by_regime"].values(), *report["by_task"].values()]
    if any(each["separated"] for board in boards for each in board["standings"]):
        say("\n† It won or lost every battle against the anchor, so the size of that gap means nothing.")
    _show_what_ran(report)
    _show_failures(report["failures"])


def _show_what_ran(report: Json) -> None:
    if weights := report["run"]["weights"]:
        names = " and ".join(dict.fromkeys(each["name"] for each in weights.values()))
        device = report["run"].get("device", "cpu")
        where = "" if device == "cpu" else f" TabICL ran with --device {device}."
        say(f"\nWeights: {names}, {counted(report['settings']['ensemble'], 'member')}.{where}")
    for table in report["tables"]:
        for finding in table["findings"]:
            if finding["code"].startswith("sampled_"):
                say(f"{table['name']}: {finding['message']}")


def _show_failures(failures: list[Json]) -> None:
    if failures:
        say("\nFailures:")
    for failure in failures:
        who = f", {failure['entrant']} on {counted(failure['splits'], 'split')}" if failure["entrant"] else ""
        say(f"- {failure['table']}{who}: {failure['message']}")


def standings_rows(board: Json) -> Iterator[list[str]]:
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


def elo_text(standing: Json) -> str:
    return _or_dash(standing["elo"], ".0f") + "†" * bool(standing["separated"])


def _show_groups(grouping: str, boards: Json, overall: Json) -> None:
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
