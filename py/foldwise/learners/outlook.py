"""A fold as its series' own models see it: what they forecast for its test rows, and for earlier windows."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.effects import Effects
from foldwise.learners.learner import Fit, Fold, Prediction, Rows
from foldwise.learners.past import Past, Reach, Record, horizon_and_gap
from foldwise.learners.sampling import evenly_spaced
from foldwise.learners.series.methods import SERIES, forecast
from foldwise.learners.series.panel import Histories
from foldwise.numerics import mean
from foldwise.steps import Steps, Work, as_work, between, then

MOST_PERIODS = 2_000
"""Of a series' history. Smoothing has forgotten what came before."""
# Each window takes a fit of its own to every series.
FEWEST_WINDOWS, _MOST_WINDOWS, PERIODS_IN_WINDOWS = 4, 24, 20_000
MOST_HELD_ROWS = 12_000
_ROWS_TO_LEARN_FROM = 2_000


class Expected(NamedTuple):
    """Some rows' forecasts, each made when `as_of` was the last period known."""

    rows: Rows
    as_of: Ints
    values: Floats
    sizes: Floats
    """Of a usual miss."""


@dataclass(frozen=True, eq=False)
class SeriesModel:
    past: Past
    method: str
    effects: Effects
    record: Record
    """Of the labels without those effects."""

    @classmethod
    def of(cls, fold: Fold, method: str) -> "SeriesModel":
        past = Past(fold)
        effects, keys = Effects.fit(past), past.keys(past.train)
        if not effects.terms:
            return cls(past, method, effects, past.by_series)
        plain = past.labels - effects.of(past.train, keys)[:, None]
        return cls(past, method, effects, Record(keys, past.periods(past.train), plain))

    def predict(self, rows: Rows) -> Work[Floats]:
        return then(as_work(self.expected(rows)), lambda expected: expected.values)

    def expected(self, rows: Rows, as_of: Ints | None = None) -> Steps[Expected]:
        """Forecast from what came before each row. A series that has no values gets the mean of all."""
        past, record = self.past, self.record
        as_of = past.known_for(rows) if as_of is None else as_of
        is_known = record.has(keys := past.keys(rows))
        starts, stops = record.stretches(keys[is_known], as_of[is_known])
        # A row before its series' first value has only that to go by.
        stops, firsts, of_row = np.unique(
            np.maximum(stops, starts + 1), return_index=True, return_inverse=True
        )
        lasts = record.periods[stops - 1]
        _, forgotten = record.stretches(keys[is_known][firsts], lasts - MOST_PERIODS)
        histories = Histories(record.periods, record.means[:, 0], forgotten, stops)
        leads = np.maximum(past.periods(rows)[is_known] - lasts[of_row], 1)
        usual = mean(past.labels)
        values, sizes = np.full(len(rows), usual), np.full(len(rows), mean(np.abs(past.labels - usual)))
        steps = forecast(histories, past.cadence.seasons, of_row.astype(np.int64), leads, self.method)
        values[is_known], sizes[is_known] = yield from steps
        return Expected(rows, as_of, values + self.effects.of(rows, keys), sizes + record.scatter(keys))


@dataclass(frozen=True, eq=False)
class Outlook:
    model: SeriesModel
    held: Ints
    """The positions among the training rows of those in `earlier`."""
    earlier: Expected
    test: Expected

    @classmethod
    def of(cls, fold: Fold, reach: Reach | None, method: str = SERIES) -> Steps["Outlook"]:
        model = SeriesModel.of(fold, method)
        held, as_of = _windows(model.past, reach)
        earlier = yield from between(0.0, 0.6, model.expected(fold.rows(fold.train[held]), as_of))
        test = yield from between(0.6, 1.0, model.expected(fold.rows(fold.test)))
        return cls(model, held, earlier, test)

    @property
    def past(self) -> Past:
        return self.model.past

    @cached_property
    def judged(self) -> Ints:
        """The positions in `earlier` that are like the test rows, having half the history or more."""
        as_of, first = self.earlier.as_of, self.past.by_series.periods.min()
        is_late = as_of >= min(first // 2, as_of.max(initial=first))
        # A series that never moved gives no measure for a miss.
        has_size = self.earlier.sizes > 1e-9 * np.abs(self.earlier.values)
        return np.flatnonzero(is_late & has_size).astype(np.int64)

    @cached_property
    def runs(self) -> Ints:
        """A number for each row of `earlier`, which it shares with those of its series and window."""
        return self.past.by_series.stretches(self.past.keys(self.earlier.rows), self.earlier.as_of)[1]

    def misses(self, prediction: Prediction) -> Floats:
        """Give its misses of the judged rows in usual misses, with NaN where it held nothing out."""
        held = self.held[self.judged]
        guesses = np.nan if prediction.held_out is None else prediction.held_out[held]
        return np.asarray((self.past.fold.labels[held] - guesses) / self.earlier.sizes[self.judged])

    @cached_property
    def prediction(self) -> Prediction:
        held_out = np.full(len(self.past.labels), np.nan)
        held_out[self.held] = self.earlier.values
        return Prediction(self.test.values, held_out=held_out)

    def predict(self, rows: Rows) -> Work[Floats]:
        return self.model.predict(rows)


@dataclass(frozen=True)
class Method:
    """One of the series' own models as a learner, whose model is an `Outlook`."""

    name: str
    reach: Reach | None

    def fit(self, fold: Fold) -> Work[Fit]:
        steps = Outlook.of(fold, self.reach, self.name)
        return then(as_work(steps), lambda outlook: Fit(outlook, outlook.prediction))


def _windows(past: Past, reach: Reach | None) -> tuple[Ints, Ints]:
    """Cut the latest training rows into windows of the horizon. Give those rows, and what each may know."""
    train, record = past.train, past.by_series
    keys, ago = past.keys(train), -past.periods(train)
    (length, gap), span, series = horizon_and_gap(past, reach), int(ago.max()) + 1, np.unique(keys)
    count = min(
        max(2 * PERIODS_IN_WINDOWS // (len(series) * min(span, MOST_PERIODS)), FEWEST_WINDOWS), _MOST_WINDOWS
    )
    if past.fold.features:
        # What a column does to a series shows only over many rows, so the windows stretch to hold them.
        length = max(length, min(span, span * _ROWS_TO_LEARN_FROM // len(ago)) // count)
    length = max(min(length, span // 2), 1)
    as_of = -(ago // length + 1) * length - gap
    starts, stops = record.stretches(keys, as_of)
    is_held = (ago < count * length) & (stops - starts >= 2)
    if (rows := int(np.count_nonzero(is_held))) > MOST_HELD_ROWS:
        is_held &= np.isin(keys, evenly_spaced(series, len(series) * MOST_HELD_ROWS // rows + 1))
    return np.flatnonzero(is_held).astype(np.int64), as_of[is_held]
