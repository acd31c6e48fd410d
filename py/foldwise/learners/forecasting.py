"""Let a model of tables forecast, by giving it what was known of each series a horizon earlier.

Of numbers it learns by how much the series' own models miss: across all series, each on its own scale.
"""

from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.lags import inputs_for_classes, inputs_for_numbers
from foldwise.learners.learner import Fit, Fold, Learner, Model, Prediction, Rows
from foldwise.learners.outlook import Outlook, SeriesModel
from foldwise.learners.past import Past, Reach, known_until
from foldwise.steps import Work, finished, then

_FEWEST_ROWS = 2


@dataclass(frozen=True, eq=False)
class Lagged:
    """A fold with each row's past."""

    past: Past
    fold: Fold
    taught: Ints
    """The positions of its training rows among those of the fold that was given."""
    bases: Floats | None = None
    scales: Floats | None = None
    """For numbers, each row's label is its departure from its base, in this unit."""

    @classmethod
    def of(cls, fold: Fold, reach: Reach, outlook: Outlook | None = None) -> "Lagged":
        if fold.classes:
            return cls._of_classes(fold, reach)
        return cls._of_numbers(fold, outlook or finished(Outlook.of(fold, reach)))

    @classmethod
    def _of_classes(cls, fold: Fold, reach: Reach) -> "Lagged":
        past, rows = Past(fold), np.concatenate([fold.train, fold.test])
        as_of = np.concatenate([known_until(past, reach), past.known_for(fold.rows(fold.test))])
        train, test = np.split(np.arange(len(rows), dtype=np.int64), [len(fold.train)])
        has_past = ~np.isnan(past.lead(past.train, as_of[train]))
        train = train[has_past] if np.count_nonzero(has_past) > 1 else train
        features, labels = inputs_for_classes(past, fold.rows(rows), as_of), fold.labels[train]
        lagged = replace(fold.of_rows(rows), features=features, train=train, test=test, labels=labels)
        return cls(past, lagged, train)

    @classmethod
    def _of_numbers(cls, fold: Fold, outlook: Outlook) -> "Lagged":
        past, held = outlook.past, outlook.held
        rows = fold.rows(np.concatenate([fold.train[held], fold.test]))
        earlier, test = outlook.earlier, outlook.test
        as_of, bases = np.append(earlier.as_of, test.as_of), np.append(earlier.values, test.values)
        scales = past.by_series.scale(past.keys(rows))
        train = np.flatnonzero(scales[: len(held)]).astype(np.int64)
        lagged = replace(
            fold.of_rows(rows.at),
            features=inputs_for_numbers(past, rows, as_of, bases, scales),
            train=train,
            test=np.arange(len(held), len(rows), dtype=np.int64),
            labels=(fold.labels[held[train]] - bases[train]) / scales[train],
            # The rows of a window miss alike, so no inner split may part them.
            times=as_of.astype(np.float64),
        )
        return cls(past, lagged, held[train], bases, scales)

    def restored(self, prediction: Prediction) -> Prediction:
        """Turn a prediction for `fold` into one for the fold that was given."""
        held_out = None
        if prediction.held_out is not None:
            held_out = np.full((len(self.past.labels), *prediction.held_out.shape[1:]), np.nan)
            held_out[self.taught] = self._in_units(prediction.held_out, self.fold.train)
        return replace(
            prediction, values=self._in_units(prediction.values, self.fold.test), held_out=held_out
        )

    def _in_units(self, values: Floats, rows: Ints) -> Floats:
        return (
            values
            if self.bases is None or self.scales is None
            else self.bases[rows] + self.scales[rows] * values
        )


@dataclass(frozen=True)
class Forecaster:
    learner: Learner
    reach: Reach
    outlook: Outlook | None
    """That of the fold, unless it has classes."""

    def fit(self, fold: Fold) -> Work[Fit]:
        lagged, outlook = Lagged.of(fold, self.reach, self.outlook), self.outlook
        if outlook and len(lagged.taught) < _FEWEST_ROWS:
            return _uncorrected(outlook)

        def restored(fit: Fit) -> Fit:
            model = _Corrected(outlook.model, fit.model) if outlook else _Classes(lagged.past, fit.model)
            return Fit(model, lagged.restored(fit.prediction))

        return then(self.learner.fit(lagged.fold), restored)


async def _uncorrected(outlook: Outlook) -> Work[Fit]:
    yield Fit(outlook.model, outlook.prediction)


@dataclass(frozen=True)
class _Corrected:
    own: SeriesModel
    model: Model

    def predict(self, rows: Rows) -> Work[Floats]:
        past, expected = self.own.past, finished(self.own.expected(rows))
        scales = past.by_series.scale(past.keys(rows))
        corrections = self.model.predict(
            Rows.of(inputs_for_numbers(past, rows, expected.as_of, expected.values, scales))
        )
        return then(corrections, lambda values: expected.values + scales * values)


@dataclass(frozen=True)
class _Classes:
    past: Past
    model: Model

    def predict(self, rows: Rows) -> Work[Floats]:
        return self.model.predict(Rows.of(inputs_for_classes(self.past, rows, self.past.known_for(rows))))
