"""Anything with scikit-learn's interface, as an entrant."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any, Self

import cloudpickle
import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.desktop.tournament.fingerprint import fingerprint
from foldwise.errors import InputError, UnavailableError
from foldwise.jobs.tournament.inputs import matrices
from foldwise.learners.forecasting import Lagged
from foldwise.learners.learner import Fold, Prediction
from foldwise.learners.past import Reach
from foldwise.network.config import Kind
from foldwise.splits import SEED
from foldwise.table import Column


@dataclass(frozen=True)
class Estimator:
    unfitted: Any
    takes_frame: bool
    config: dict[str, Any] = field(default_factory=lambda: _library("sklearn").get_config())
    """What `sklearn.set_config` has set, which another process would not know."""

    @cached_property
    def identity(self) -> object:
        libraries = _library("sklearn"), self.takes_frame and _library("pandas")
        return fingerprint(self.unfitted, self.config, libraries)

    def portable(self) -> Self:
        return self

    def predict(self, fold: Fold, reach: Reach | None) -> Prediction:
        learner = _Cloning(self.unfitted, _library("pandas") if self.takes_frame else None)
        started = time.perf_counter()
        with _library("sklearn").config_context(**self.config):
            lagged = reach and Lagged.of(fold, reach)
            made = lagged.restored(learner.predict(lagged.fold)) if lagged else learner.predict(fold)
        return Prediction(made.values, seconds=time.perf_counter() - started)


def estimators_by_kind(name: str, given: Any, *, takes_frame: bool) -> dict[Kind, Estimator]:
    """`given` is an estimator, or a classifier and a regressor that enter under one name."""
    base = _library("sklearn.base")
    if takes_frame:
        _library("pandas")
    found: dict[Kind, Estimator] = {}
    # Pipelines and forests can be indexed too, so only plain sequences are pairs.
    estimators: Sequence[Any] = given if isinstance(given, list | tuple) and given else [given]
    for estimator in estimators:
        try:
            unfitted = _seeded(base.clone(estimator))
            kind: Kind = "classifier" if base.is_classifier(unfitted) else "regressor"
            is_supervised = kind == "classifier" or base.is_regressor(unfitted)
            recipe = Estimator(unfitted, takes_frame)
            cloudpickle.dumps((recipe, recipe.identity))
        except Exception as error:
            raise InputError(
                f'The entrant "{name}" is not an estimator that can be copied: {error}'
            ) from None
        if not is_supervised or kind in found:
            raise InputError(f'The entrant "{name}" must be a classifier, a regressor, or one of each.')
        found[kind] = recipe
    return found


@dataclass(frozen=True)
class _Cloning:
    """Fits a fresh copy of the estimator to each fold."""

    unfitted: Any
    pandas: Any
    """The library, if the estimator takes frames."""

    def predict(self, fold: Fold) -> Prediction:
        train, test = self._frames(fold) if self.pandas else matrices(fold)
        estimator = _library("sklearn.base").clone(self.unfitted)
        np.random.seed(SEED)
        if not fold.classes:
            estimator.fit(train, fold.labels.copy())
            return Prediction(_shaped(np.ravel(estimator.predict(test)), (len(test),)))
        # Some estimators need classes that are numbered without gaps, and most refuse a single one.
        seen, codes = np.unique(fold.labels.astype(np.int64), return_inverse=True)
        values = np.zeros((len(test), fold.classes))
        if len(seen) == 1:
            values[:, seen] = 1
        else:
            estimator.fit(train, codes)
            chances = _shaped(_probabilities(estimator, test, len(seen)), (len(test), len(seen)))
            # Averages in 32 bits can end a hair above 1.
            values[:, seen] = np.where(np.isclose(chances, 1), np.minimum(chances, 1), chances)
        return Prediction(values)

    def _frames(self, fold: Fold) -> tuple[Any, Any]:
        train, test = (
            self.pandas.DataFrame({each.name: self._cells(each, rows, fold.train) for each in fold.features})
            for rows in (fold.train, fold.test)
        )
        return train, test

    def _cells(self, column: Column, rows: Ints, train: Ints) -> Any:
        """A category that training lacks is blank, since even the list of categories must not tell of it."""
        if not column.is_coded:
            values = column.values[rows]
            return self.pandas.to_datetime(values, unit="s") if column.type == "date" else values
        if column.type == "text":
            return [column.label(row) for row in rows.tolist()]
        seen, codes = np.setdiff1d(column.codes[train], [-1]), column.codes[rows]
        among_seen = np.where(np.isin(codes, seen), np.searchsorted(seen, codes), -1)
        return self.pandas.Categorical.from_codes(among_seen, [column.levels[code] for code in seen])


def _probabilities(estimator: Any, test: Any, classes: int) -> Any:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(test)
    if not hasattr(estimator, "decision_function"):
        return np.eye(classes)[np.ravel(estimator.predict(test)).astype(np.intp)]
    scores = np.asarray(estimator.decision_function(test), np.float64)
    if scores.ndim == 1:
        # ROC-AUC reads only the order, which a logistic curve would lose by rounding large scores to 1.
        second = 0.5 + np.arctan(scores) / np.pi
        return np.column_stack([1 - second, second])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _shaped(outputs: Any, shape: tuple[int, ...]) -> Floats:
    values = np.asarray(outputs, np.float64)
    if values.shape != shape:
        raise InputError(f"Its predictions have the shape {values.shape}, not {shape}.")
    if not np.isfinite(values).all():
        raise InputError("Some of its predictions are not numbers.")
    return values


def _seeded(estimator: Any) -> Any:
    """Left unseeded, its error would depend on the run that made it."""
    parameters = estimator.get_params()
    unseeded = [name for name, value in parameters.items() if name.endswith("random_state") and value is None]
    return estimator.set_params(**dict.fromkeys(unseeded, SEED))


def _library(name: str) -> Any:
    """Whoever enters an estimator has these, and Foldwise itself does not depend on them."""
    try:
        return import_module(name)
    except ImportError:
        package = "pandas" if name == "pandas" else "scikit-learn"
        raise UnavailableError(f"This entrant needs {package}. Install it: pip install {package}") from None
