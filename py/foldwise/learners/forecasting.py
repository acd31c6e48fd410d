"""Let any model forecast, by giving it what was known of each series a horizon earlier."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.learner import Fold, Learner, Prediction
from foldwise.learners.past import Past
from foldwise.numerics import mean
from foldwise.splits import SEED
from foldwise.splits.spans import Span
from foldwise.table import Column

# A level is the mean of a whole season, unless that is too long to say where the series stands now.
_SHORTEST_WINDOW, _LONGEST_WINDOW = 4, 24
_SEASONS_AVERAGED = 4
_MOST_CLASSES_FOLLOWED = 5
MOST_LAGS = 1 + 9 * _MOST_CLASSES_FOLLOWED


@dataclass(frozen=True)
class Reach:
    """How far ahead of the last known label the predicted rows lie."""

    horizon: Span
    gap: Span | None = None


def known_until(past: Past, reach: Reach | None) -> Ints:
    """For each training row, the last period whose label a forecast of it could have known.

    Leads are spread over the horizon, as those of test rows are. Without one, that is a usual test window.
    """
    periods = past.periods(past.fold.train)
    horizon = past.cadence.periods_in(reach.horizon) if reach else int(np.ptp(periods)) // 8
    gap = past.cadence.periods_in(reach.gap) if reach and reach.gap else 0
    shares = np.random.RandomState(SEED).random_sample(len(periods))
    return periods - 1 - gap - (shares * horizon).astype(np.int64)


@dataclass(frozen=True)
class Forecaster:
    """Numbers are learned as departures from their series' recent level, so that trees can follow a trend."""

    learner: Learner
    reach: Reach

    async def predict(self, fold: Fold) -> AsyncGenerator[float | Prediction]:
        past, rows = Past(fold), np.concatenate([fold.train, fold.test])
        as_of = np.concatenate([known_until(past, self.reach), past.known_for(fold.test)])
        level, lags = _lags(past, rows, as_of)
        train, test = np.split(np.arange(len(rows), dtype=np.int64), [len(fold.train)])
        has_past = ~np.isnan(level[train])
        train = train[has_past] if np.count_nonzero(has_past) > 1 else train
        level = np.zeros(len(rows)) if fold.classes else np.nan_to_num(level, nan=mean(fold.labels))
        lagged = replace(
            fold.of_rows(rows),
            train=train,
            test=test,
            labels=fold.labels[train] if fold.classes else fold.labels[train] - level[train],
        )
        lagged = replace(lagged, features=[*lagged.features, *lags])

        def restored(values: Floats, at: Ints) -> Floats:
            return values if fold.classes else values + level[at]

        async with aclosing(self.learner.predict(lagged)) as steps:
            async for step in steps:
                if not isinstance(step, Prediction):
                    yield step
                    continue
                held_out = None
                if step.held_out is not None:
                    held_out = np.full((len(fold.train), *step.held_out.shape[1:]), np.nan)
                    held_out[train] = restored(step.held_out, train)
                yield replace(step, values=restored(step.values, test), held_out=held_out)


def _lags(past: Past, rows: Ints, as_of: Ints) -> tuple[Floats, list[Column]]:
    """Each row's level, which is NaN without a past, and the columns that describe that past."""
    window = past.season if _SHORTEST_WINDOW < past.season <= _LONGEST_WINDOW else _SHORTEST_WINDOW
    lead = past.lead(rows, as_of)
    level = past.recent(rows, as_of, window)
    trend = level - past.recent(rows, as_of, window, skip=window)
    lags = {
        "latest": past.recent(rows, as_of) - level,
        "latest few": past.recent(rows, as_of, _SHORTEST_WINDOW - 1) - level,
        "long run": past.recent(rows, as_of, _SEASONS_AVERAGED * window) - level,
        "trend": trend,
        "trend carried on": trend * lead[:, None],
    }
    if past.season > 1:
        last_season = past.same_phase(rows, as_of)
        lags["last season"] = last_season - level
        lags["move last season"] = last_season - past.recent(rows, as_of - past.season, window)
        lags["last seasons"] = past.same_phase(rows, as_of, _SEASONS_AVERAGED) - lags["long run"] - level
    if past.fold.classes:
        lags["level"] = level
    commonest = np.argsort(-np.count_nonzero(past.labels, axis=0), kind="stable")
    followed = commonest[: 1 if past.fold.classes <= 2 else _MOST_CLASSES_FOLLOWED]
    columns = [
        Column(f"past: {name} {at}", "number", lag[:, at].copy())
        for name, lag in lags.items()
        for at in followed
    ]
    return level[:, 0], [Column("periods ahead", "number", lead), *columns]
