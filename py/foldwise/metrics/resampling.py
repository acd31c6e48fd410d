"""The seeded bootstrap. A resample is a weight for each row, so nothing is copied or sorted again."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.metrics.inputs import Positions, as_codes, as_weights, require_same_length, require_whole
from foldwise.metrics.intervals import LEVEL, Interval, require_level, wilson_interval
from foldwise.metrics.queries import Queries
from foldwise.metrics.report import IntervalSettings
from foldwise.metrics.scores import Predictions, Scores
from foldwise.numerics import quantile
from foldwise.steps import Steps, finished

SEED = 4267
FEWEST_UNITS = 5
FEWEST_GROUPS_OVER_TIME = 10
MOST_RESAMPLES = 1_000
FEWEST_RESAMPLES = 200
_WORK_BUDGET = 20_000_000

Values = Mapping[str, float | None]


@dataclass(frozen=True, eq=False)
class Units:
    """What is drawn with replacement: rows, whole groups or queries, or runs of `block` consecutive times."""

    kind: str
    of_row: Positions
    count: int
    block: int = 1

    @classmethod
    def choose(cls, rows: int, groups: ArrayLike | None = None, time: ArrayLike | None = None) -> "Units":
        """Choose what to draw. Given both, it is groups if there are enough, and else blocks of time."""
        if groups is not None:
            units = cls._coded("groups", groups, rows)
            if time is None or units.count >= FEWEST_GROUPS_OVER_TIME:
                return units
        if time is not None:
            units = cls._coded("times", time, rows)
            return cls("times", units.of_row, units.count, _cube_root_rounded_up(units.count))
        return cls("rows", np.arange(rows), rows)

    @classmethod
    def _coded(cls, kind: str, labels: ArrayLike, rows: int) -> "Units":
        codes = as_codes(labels, kind)
        require_same_length(actual=range(rows), **{kind: codes})
        return cls(kind, codes, int(codes.max()) + 1)

    @property
    def method(self) -> str:
        return {"groups": "group_bootstrap", "times": "block_bootstrap"}.get(self.kind, "bootstrap")

    @property
    def shortage(self) -> str | None:
        if self.count >= FEWEST_UNITS:
            return None
        verb = "is" if self.count == 1 else "are"
        return f"a bootstrap needs {FEWEST_UNITS} {self.kind}, and there {verb} {self.count}"

    def resamples(self, count: int, seed: int) -> Iterator[Floats]:
        """Yield how often each row is drawn. Blocks wrap around, so the ends are drawn as often."""
        random = np.random.RandomState(seed)
        blocks = -(-self.count // self.block)
        for _ in range(0 if self.shortage else count):
            drawn = random.randint(self.count, size=blocks, dtype=np.int32)
            if self.block > 1:
                drawn = (drawn[:, None] + np.arange(self.block)).reshape(-1)[: self.count] % self.count
            times = np.bincount(drawn, minlength=self.count).astype(np.float64)
            yield times if self.kind == "rows" else times[self.of_row]

    def settings(self, resamples: int, level: float, seed: int) -> IntervalSettings:
        return {
            "level": level,
            "method": self.method,
            "unit": self.kind,
            "units": self.count,
            "block": self.block,
            "resamples": resamples,
            "seed": seed,
            "reason": self.shortage,
        }


@dataclass(frozen=True)
class Uncertainty:
    """An interval and its method for each metric that has one, and how the resampling was done."""

    intervals: dict[str, Interval]
    methods: dict[str, str]
    settings: IntervalSettings


def bootstrap(
    predictions: Predictions,
    *,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    level: float = LEVEL,
    resamples: int | None = None,
    seed: int = SEED,
) -> Uncertainty:
    """Find percentile intervals for every metric; Wilson's for plain rates of independent, unweighted rows.

    `resamples` is by default 1,000, falling to 200 for large inputs. 0 leaves only Wilson's intervals.
    """
    return finished(
        bootstrap_steps(
            predictions,
            weights=weights,
            groups=groups,
            time=time,
            level=level,
            resamples=resamples,
            seed=seed,
        )
    )


def bootstrap_steps(
    predictions: Predictions,
    *,
    weights: ArrayLike | None,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    level: float,
    resamples: int | None,
    seed: int,
) -> Steps[Uncertainty]:
    require_level(level)
    base = as_weights(weights, predictions.rows)
    units = Units.choose(predictions.rows, groups, time)
    if units.kind == "rows" and isinstance(predictions, Queries):
        units = replace(units, kind="queries")
    count = resample_count(predictions.cost, resamples)
    replicates = []
    for done, times in enumerate(units.resamples(count, seed)):
        if (resample := base * times).any():
            replicates.append(predictions.scores(resample).values)
        yield done / count
    scores = predictions.scores(base)
    found = percentile_intervals(scores.values, replicates, level)
    exact = wilson_intervals(scores, level) if weights is None and units.kind == "rows" else {}
    methods = dict.fromkeys(found, units.method) | dict.fromkeys(exact, "wilson")
    return Uncertainty(found | exact, methods, units.settings(len(replicates), level, seed))


def resample_count(cost: int, wanted: int | None) -> int:
    if wanted is None:
        return max(FEWEST_RESAMPLES, min(MOST_RESAMPLES, _WORK_BUDGET // cost // 100 * 100))
    require_whole(wanted, "resamples", least=0)
    return wanted


def defined_replicates(name: str, replicates: Sequence[Values]) -> list[float]:
    """Collect a metric's values, or none if most resamples lack one, since the rest would not be typical."""
    values = [value for replicate in replicates if (value := replicate[name]) is not None]
    return values if 2 * len(values) > len(replicates) else []


def percentile_intervals(observed: Values, replicates: Sequence[Values], level: float) -> dict[str, Interval]:
    return {
        name: (quantile(values, (1 - level) / 2), quantile(values, (1 + level) / 2))
        for name, value in observed.items()
        if value is not None and (values := defined_replicates(name, replicates))
    }


def wilson_intervals(scores: Scores, level: float) -> dict[str, Interval]:
    return {
        name: interval
        for name, trials in scores.trials.items()
        if (rate := scores.values[name]) is not None
        and (interval := wilson_interval(round(rate * trials), trials, level=level))
    }


def _cube_root_rounded_up(count: int) -> int:
    """The usual length of a block. Found in integers, because `**` differs between hosts."""
    return next(root for root in range(1, count + 1) if root * root * root >= count)
