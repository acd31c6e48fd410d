"""What a leaderboard says, and what it cannot, in sentences."""

import math
from collections.abc import Sequence

from foldwise.jobs.tournament.fields import Board
from foldwise.table.labels import counted
from foldwise.table.names import quoted

_FEW_TABLES = 8
_SURE = 0.95


def verdict(board: Board) -> str:
    standings, tables = board["standings"], counted(len(board["tables"]), "table")
    if not standings:
        return "No entrant has a result on any split, so none is ranked."
    first = standings[0]
    if first["win_rate"] is None:
        return f'Only "{first["entrant"]}" has results on {tables}, so there is nothing to compare.'
    level = [each["entrant"] for each in standings if abs(each["mean_rank"] - first["mean_rank"]) < 1e-9]
    who = f"{quoted(level, ' and ')} {'leads' if len(level) == 1 else 'share the lead'}"
    return (
        f"{who} over {tables}, with a mean rank of {first['mean_rank']:.2f} among {len(standings)} "
        f"and {first['win_rate']:.0%} of battles won.{_doubt(board) * (len(level) == 1)}"
    )


def notes_on(board: Board, entrants: Sequence[str]) -> list[str]:
    standings, tables = board["standings"], len(board["tables"])
    ranked = [each["entrant"] for each in standings]
    unranked = [name for name in entrants if name not in ranked]
    notes = [f"Not ranked, for lack of any result here: {quoted(unranked)}."] if unranked else []
    if len(standings) < 2:
        return [*notes, "Elo and the win rate need two entrants."]
    if board["anchor"] is None:
        notes.append("The anchor has no result here, so the mean of the ratings is 1000.")
    if tables == 1:
        notes.append("Elo has no interval, as that comes from resampling tables and there is only one.")
    elif tables < _FEW_TABLES:
        notes.append(f"The intervals come from resampling only {tables} tables, so they are rough.")
    for side, outcome in (("above", "won"), ("below", "lost")):
        if names := [each["entrant"] for each in standings if each["separated"] == side]:
            other = f'"{board["anchor"]}"' if board["anchor"] else "the middle of the field"
            notes.append(
                f"{quoted(names)} {outcome} every battle against {other}. "
                f"Elo is then sure of the side, but how far {side} means nothing."
            )
    notes += [
        f'"{each["entrant"]}" has no result on {counted(each["forfeited_splits"], "split")}, '
        "where it loses to every entrant that has one."
        for each in standings
        if each["forfeited_splits"]
    ]
    return notes


def _doubt(board: Board) -> str:
    if (share := board["lead_holds"]) is None:
        return ""
    second = board["standings"][1]["entrant"]
    held = f' It stays ahead of "{second}" in {math.floor(100 * share)}% of resamples of the tables'
    return f"{held}." if share >= _SURE else f"{held}, so the order may be luck."
