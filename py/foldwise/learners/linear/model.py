"""The linear learner: weaken the penalty for as long as held-out rows gain by it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.fitting import chunks, fit_in_steps
from foldwise.learners.inner import InnerSplit, inner_splits
from foldwise.learners.learner import Fit, Fold, Prediction, Rows
from foldwise.learners.linear.design import LinearDesign, learn_design
from foldwise.learners.linear.solver import Solver
from foldwise.learners.objectives import Objective
from foldwise.learners.sampling import thinned
from foldwise.numerics import mean
from foldwise.splits import SEED
from foldwise.steps import Steps, Work, as_work, between

_SPLITS = 4
_FEWER_SPLITS = 2
_STRONGEST_PER_ROW = 10.0
_WEAKEST = 0.003
_WEAKENING = 4.0
# A level's weight only moves once the strength nears its count of rows, so the search goes at least this far.
_ALWAYS_TRIED = 10.0
_LEAST_GAIN = 1e-3
_TOLERANCE = 5e-5
_MOST_STEPS = 30

# Work is counted in cells of the design times outputs. Turning a score into a probability counts as 20 cells.
CELLS_PER_SCORE = 20
MOST_WORK = 12_000_000
_WORK_PER_STEP = 2_000_000
FEWEST_ROWS = 2000


@dataclass(frozen=True)
class Linear:
    def fit(self, fold: Fold) -> Work[Fit]:
        return fit_in_steps(_fit, fold)


@dataclass(frozen=True)
class _Model:
    design: LinearDesign
    objective: Objective
    weights: Floats
    rows_per_step: int

    def predict(self, rows: Rows) -> Work[Floats]:
        return as_work(self.values(rows))

    def values(self, rows: Rows) -> Steps[Floats]:
        design, objective, weights = self.design, self.objective, self.design.rounded(self.weights)
        values = [objective.values(np.zeros((objective.outputs, 0)))]
        for chunk in chunks(len(rows), self.rows_per_step):
            values.append(objective.values(objective.means(design.matrix(rows[chunk]).scores(weights))))
            yield chunk.stop / len(rows)
        return np.concatenate(values)


def _fit(fold: Fold, objective: Objective) -> Steps[Fit]:
    design = yield from between(0.0, 0.05, learn_design(fold.features, fold.train, objective.outputs))
    work_per_row = (design.cells_per_row + CELLS_PER_SCORE) * objective.outputs
    everything = np.arange(len(fold.train), dtype=np.int64)
    most_rows = max(MOST_WORK // work_per_row, FEWEST_ROWS)
    rows = thinned(fold, everything, most_rows, np.random.RandomState(SEED))
    splits = inner_splits(fold, _SPLITS if len(rows) * work_per_row <= _WORK_PER_STEP else _FEWER_SPLITS)

    solver = Solver(design, objective, [*(split.fit for split in splits), everything])
    rows_per_step = _WORK_PER_STEP // work_per_row
    for chunk in chunks(len(rows), rows_per_step):
        solver.add(design.matrix(fold.rows(fold.train[rows[chunk]])), rows[chunk])
        yield 0.05
    weights = yield from between(0.05, 0.9, _best_weights(solver, objective, splits, rows))

    *inner, model = (_Model(design, objective, own, rows_per_step) for own in weights.swapaxes(0, 1))
    values = yield from between(0.9, 0.95, model.values(fold.rows(fold.test)))
    if not fold.needs_held_out:
        return Fit(model, Prediction(values))
    held_out = np.full((len(fold.train), *values.shape[1:]), np.nan)
    for member, (_, held) in zip(inner, splits, strict=True):
        held_out[held] = yield from between(0.95, 0.95, member.values(fold.rows(fold.train[held])))
    return Fit(model, Prediction(values, held_out=held_out))


def _best_weights(
    solver: Solver, objective: Objective, splits: Sequence[InnerSplit], rows: Ints
) -> Steps[Floats]:
    held = [np.flatnonzero(np.isin(rows, split.held, kind="table")) for split in splits]
    held_rows = rows[np.concatenate(held)]
    strengths = [_STRONGEST_PER_ROW * len(rows)]
    while strengths[-1] > _WEAKEST:
        strengths.append(strengths[-1] / _WEAKENING)

    best, least, last = solver.weights, np.inf, np.inf
    for tried, strength in enumerate(strengths):
        for _ in solver.solve(strength, _TOLERANCE * min(least, 1.0), _MOST_STEPS):
            yield tried / len(strengths)
        scores = solver.scores()
        scores = np.concatenate([scores[:, member, own] for member, own in enumerate(held)], axis=1)
        loss = mean(objective.losses(objective.means(scores), held_rows))
        if loss < least:
            best, least = solver.weights, loss
        if strength < _ALWAYS_TRIED and loss > last * (1 - _LEAST_GAIN):
            break
        last = loss
    return best
