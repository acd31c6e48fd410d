"""A leaderboard from errors. Every table weighs the same, however many splits it has."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats, Json
from foldwise.jobs.tournament import elo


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
) -> Json:
    """Best first. An entrant without any error on these tables is left out."""
    # In order of name, so that the order of the index does not change the resamples.
    sheets = sorted((sheet for sheet in sheets if len(sheet.contested)), key=lambda sheet: sheet.table)
    if not sheets:
        return {"tables": [], "anchor": None, "lead_holds": None, "standings": []}
    is_present = np.isfinite(np.concatenate([sheet.contested for sheet in sheets])).any(axis=0)
    names = [name for name, present in zip(entrants, is_present, strict=True) if present]
    errors = [sheet.contested[:, is_present] for sheet in sheets]
    wins = np.stack([elo.battles(each) for each in errors])
    won, rivals = wins.sum(axis=2).mean(axis=0), len(names) - 1
    resampled = elo.resample(wins, resamples) if rivals and len(sheets) > 1 else None
    # Everyone meets everyone equally often, so this is the order of Elo too.
    order = np.argsort(-won.round(9), kind="stable")
    columns = {
        "entrant": names,
        **_elo_columns(wins.sum(axis=0), resampled, names.index(anchor) if anchor in names else None),
        "mean_rank": (len(names) - won).tolist(),
        "win_rate": (won / rivals).tolist() if rivals else [None],
        "improvability": np.mean([_improvability(each) for each in errors], axis=0).tolist(),
        "mean_split_seconds": [_mean_seconds(sheets, entrants.index(name)) for name in names],
        "forfeited_splits": np.isinf(np.concatenate(errors)).sum(axis=0).tolist(),
    }
    return {
        "tables": [sheet.table for sheet in sheets],
        "anchor": anchor if anchor in names else None,
        "lead_holds": None if resampled is None else _share_ahead(resampled, *order[:2]),
        "standings": [{key: column[place] for key, column in columns.items()} for place in order],
    }


def mean_of_known(values: Floats) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def _elo_columns(wins: Floats, resampled: Floats | None, anchor: int | None) -> Json:
    unknown = [None] * len(wins)
    middle = int(np.argsort(wins.sum(axis=1), kind="stable")[len(wins) // 2])
    return {
        "elo": elo.ratings(wins, anchor).tolist() if len(wins) > 1 else unknown,
        "elo_interval": unknown if resampled is None else elo.intervals(resampled, anchor).tolist(),
        "separated": elo.separated(wins, middle if anchor is None else anchor),
    }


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
