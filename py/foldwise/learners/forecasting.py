"""Let any model forecast, by giving it what was known of each series a horizon earlier."""

from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.learner import Fit, Fold, Learner, Model, Prediction, Rows
from foldwise.learners.past import Past
from foldwise.numerics import mean
from foldwise.splits import SEED
from foldwise.splits.spans import Span
from foldwise.steps import Work, then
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
    periods = past.periods(past.train)
    horizon = past.cadence.periods_in(reach.horizon) if reach else int(np.ptp(periods)) // 8
    gap = past.cadence.periods_in(reach.gap) if reach and reach.gap else 0
    shares = np.random.RandomState(SEED).random_sample(len(periods))
    return periods - 1 - gap - (shares * horizon).astype(np.int64)


class Lagged:
    """A fold with each row's past. Numbers become departures from their series' level, for trees' sake."""

    def __init__(self, fold: Fold, reach: Reach) -> None:
        self.past, rows = Past(fold), np.concatenate([fold.train, fold.test])
        as_of = np.concatenate([known_until(self.past, reach), self.past.known_for(fold.rows(fold.test))])
        level, lags = _lags(self.past, fold.rows(rows), as_of)
        train, test = np.split(np.arange(len(rows), dtype=np.int64), [len(fold.train)])
        has_past = ~np.isnan(level[train])
        train = train[has_past] if np.count_nonzero(has_past) > 1 else train
        labels = _moved(fold, fold.labels[train], level[train], -1)
        self._level, copied = level, fold.of_rows(rows)
        self.fold = replace(copied, features=[*copied.features, *lags], train=train, test=test, labels=labels)

    def restored(self, prediction: Prediction) -> Prediction:
        """Turn a prediction for `fold` into one for the fold that was given."""
        given, train, held_out = self.past.fold, self.fold.train, None
        if prediction.held_out is not None:
            held_out = np.full((len(given.train), *prediction.held_out.shape[1:]), np.nan)
            held_out[train] = _moved(given, prediction.held_out, self._level[train])
        values = _moved(given, prediction.values, self._level[self.fold.test])
        return replace(prediction, values=values, held_out=held_out)


@dataclass(frozen=True)
class Forecaster:
    learner: Learner
    reach: Reach

    def fit(self, fold: Fold) -> Work[Fit]:
        lagged = Lagged(fold, self.reach)
        return then(
            self.learner.fit(lagged.fold),
            lambda fit: Fit(_Forecast(lagged.past, fit.model), lagged.restored(fit.prediction)),
        )


@dataclass(frozen=True)
class _Forecast:
    past: Past
    model: Model

    def predict(self, rows: Rows) -> Work[Floats]:
        level, lags = _lags(self.past, rows, self.past.known_for(rows))
        lagged = Rows.of([*(column.take(rows.at) for column in rows.features), *lags])
        return then(self.model.predict(lagged), lambda values: _moved(self.past.fold, values, level))


def _moved(fold: Fold, values: Floats | Ints, level: Floats, sign: int = 1) -> Floats:
    """Add their level to numbers. A series without a past has the mean of all."""
    return np.asarray(values if fold.classes else values + sign * np.nan_to_num(level, nan=mean(fold.labels)))


def _lags(past: Past, rows: Rows, as_of: Ints) -> tuple[Floats, list[Column]]:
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
