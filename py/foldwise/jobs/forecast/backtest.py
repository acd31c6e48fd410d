"""What a model and the baselines forecast for periods whose values are known."""

from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.jobs.evaluate.trial import Trial
from foldwise.jobs.forecast.roster import Roster
from foldwise.numerics import totals_by
from foldwise.splits import Split
from foldwise.splits.counting import number_by_combination, tally

# Of equals, the first is the plainest to speak of.
_BASELINES = ("last_value", "seasonal", "constant")


@dataclass(frozen=True, eq=False)
class Backtest:
    """Each array has an entry for every forecast."""

    series: Ints
    windows: Ints
    times: Floats
    periods: Ints
    """How many it is the total of."""
    actual: Floats
    guesses: dict[str, Floats]

    @classmethod
    def of(cls, roster: Roster, trial: Trial, model: str) -> "Backtest":
        everything = trial.outcomes | trial.unlisted
        splits = [outcome.split for outcome in everything[model]]
        is_fair = np.concatenate([_is_like_the_use(roster, split) for split in splits])
        rows = np.concatenate([split.test for split in splits])[is_fair]
        windows = np.repeat(np.arange(len(splits), dtype=np.int64), [len(split.test) for split in splits])
        guesses = {
            name: roster.shown(np.concatenate([each.prediction.values for each in everything[name]])[is_fair])
            for name in (model, *_BASELINES)
        }
        times, ones = roster.history.clock.times[rows], np.ones(len(rows), np.int64)
        return cls(roster.codes[rows], windows[is_fair], times, ones, roster.values[rows], guesses)

    def __len__(self) -> int:
        return len(self.actual)

    def only(self, kept: Mask) -> "Backtest":
        return Backtest(
            self.series[kept],
            self.windows[kept],
            self.times[kept],
            self.periods[kept],
            self.actual[kept],
            {name: each[kept] for name, each in self.guesses.items()},
        )

    def totalled(self) -> "Backtest":
        """Sum each series over each window."""
        runs = number_by_combination([self.series, self.windows])
        firsts = np.unique(runs, return_index=True)[1]
        return replace(
            self,
            series=self.series[firsts],
            windows=self.windows[firsts],
            times=self.times[firsts],
            periods=tally(runs),
            actual=totals_by(runs, self.actual),
            guesses={name: totals_by(runs, each) for name, each in self.guesses.items()},
        )


def _is_like_the_use(roster: Roster, split: Split) -> Mask:
    """Every series that is forecast has a past, and nobody can forecast a typing mistake."""
    has_past = tally(roster.codes[split.train], len(roster)) > 0
    return has_past[roster.codes[split.test]] & ~np.isin(split.test, roster.problem.wild_rows)
