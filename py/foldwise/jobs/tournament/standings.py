"""A leaderboard from errors. Every table weighs the same, however many splits it has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats
from foldwise.jobs.tournament import elo
from foldwise.jobs.tournament.fields import Board
from foldwise.jobs.tournament.wording import notes_on


@dataclass(frozen=True)
class Scoresheet:
    """One table's (splits, entrants), with NaN where there is no number."""

    table: str
    errors: Floats
    seconds: Floats

    @property
    def contested(self) -> Floats:
        """The splits on which anyone has an error. Whoever has none there forfeits, by an infinite one."""
        errors = self.errors[~np.isnan(self.errors).all(axis=1)]
        return np.where(np.isnan(errors), np.inf, errors)


def leaderboard(
    sheets: Sequence[Scoresheet], entrants: Sequence[str], anchor: str | None, resamples: int = elo.RESAMPLES
) -> Board:
    """Best first. An entrant without any error on these tables is left out."""
    # In order of name, so that the order of the index does not change the resamples.
    sheets = sorted((sheet for sheet in sheets if len(sheet.contested)), key=lambda sheet: sheet.table)
    empty = Board(tables=[], anchor=None, lead_holds=None, standings=[], notes=[])
    board = _ranked(sheets, entrants, anchor, resamples) if sheets else empty
    return {**board, "notes": notes_on(board, entrants)}


def _ranked(
    sheets: Sequence[Scoresheet], entrants: Sequence[str], anchor: str | None, resamples: int
) -> Board:
    is_present = np.isfinite(np.concatenate([sheet.contested for sheet in sheets])).any(axis=0)
    names = [name for name, present in zip(entrants, is_present, strict=True) if present]
    errors = [sheet.contested[:, is_present] for sheet in sheets]
    wins = np.stack([elo.battles(each) for each in errors])
    won, rivals = wins.sum(axis=2).mean(axis=0), len(names) - 1
    resampled = elo.resample(wins, resamples) if rivals and len(sheets) > 1 else None
    # Everyone meets everyone equally often, so this is the order of Elo too.
    order = np.argsort(-won.round(9), kind="stable")
    origin, totals = names.index(anchor) if anchor in names else None, wins.sum(axis=0)
    middle = int(np.argsort(totals.sum(axis=1), kind="stable")[len(names) // 2])
    sides = elo.separated(totals, middle if origin is None else origin)
    ratings = elo.ratings(totals, origin) if rivals else None
    intervals = None if resampled is None else elo.intervals(resampled, origin)
    improvability = np.mean([_improvability(each) for each in errors], axis=0)
    forfeits = np.isinf(np.concatenate(errors)).sum(axis=0)
    return {
        "tables": [sheet.table for sheet in sheets],
        "anchor": anchor if anchor in names else None,
        "lead_holds": None if resampled is None else _share_ahead(resampled, *order[:2]),
        "standings": [
            {
                "entrant": names[at],
                "elo": None if ratings is None else float(ratings[at]),
                "elo_interval": None if intervals is None else intervals[at].tolist(),
                "separated": sides[at],
                "mean_rank": float(len(names) - won[at]),
                "win_rate": float(won[at] / rivals) if rivals else None,
                "improvability": float(improvability[at]),
                "mean_split_seconds": _mean_seconds(sheets, entrants.index(names[at])),
                "forfeited_splits": int(forfeits[at]),
            }
            for at in order
        ],
        "notes": [],
    }


def mean_of_known(values: Floats) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def _share_ahead(resampled: Floats, first: int, second: int) -> float:
    won = resampled.sum(axis=2).round(9)
    return float(np.mean(won[:, first] > won[:, second]))


def _improvability(errors: Floats) -> Floats:
    """The share of its error that each entrant would shed by being the best on every split."""
    best = errors.min(axis=1, keepdims=True)
    kept = np.divide(best, errors, out=np.ones_like(errors), where=errors > 0)
    shed: Floats = 1 - kept.mean(axis=0)
    return shed


def _mean_seconds(sheets: Sequence[Scoresheet], entrant: int) -> float | None:
    return mean_of_known(np.array([mean_of_known(sheet.seconds[:, entrant]) for sheet in sheets], np.float64))
