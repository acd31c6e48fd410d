"""The linear learner: weaken the penalty for as long as held-out rows gain by it."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.fitting import chunks, predict_in_steps
from foldwise.learners.inner import InnerSplit, inner_splits
from foldwise.learners.learner import Fold, Prediction
from foldwise.learners.linear.design import Design, learn_design
from foldwise.learners.linear.solver import Solver
from foldwise.learners.objectives import Objective
from foldwise.learners.sampling import thinned
from foldwise.numerics import mean
from foldwise.splits import SEED
from foldwise.steps import Steps, between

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
    def predict(self, fold: Fold) -> AsyncGenerator[float | Prediction]:
        return predict_in_steps(_fit_and_predict, fold)


def _fit_and_predict(fold: Fold, objective: Objective) -> Steps[Prediction]:
    design = yield from between(0.0, 0.05, learn_design(fold.features, fold.train, objective.outputs))
    work_per_row = (design.cells_per_row + CELLS_PER_SCORE) * objective.outputs
    everything = np.arange(len(fold.train), dtype=np.int64)
    most_rows = max(MOST_WORK // work_per_row, FEWEST_ROWS)
    rows = thinned(fold, everything, most_rows, np.random.RandomState(SEED))
    splits = inner_splits(fold, _SPLITS if len(rows) * work_per_row <= _WORK_PER_STEP else _FEWER_SPLITS)

    solver = Solver(design, objective, [*(split.fit for split in splits), everything])
    rows_per_step = _WORK_PER_STEP // work_per_row
    for chunk in chunks(len(rows), rows_per_step):
        solver.add(design.matrix(fold.train[rows[chunk]]), rows[chunk])
        yield 0.05
    weights = yield from between(0.05, 0.9, _best_weights(solver, objective, splits, rows))

    values = yield from between(
        0.9, 0.95, _values(design, objective, weights[:, -1], fold.test, rows_per_step)
    )
    if not fold.needs_held_out:
        return Prediction(values)
    held_out = np.full((len(fold.train), *values.shape[1:]), np.nan)
    for member, split in enumerate(splits):
        steps = _values(design, objective, weights[:, member], fold.train[split.held], rows_per_step)
        held_out[split.held] = yield from between(0.95, 0.95, steps)
    return Prediction(values, held_out=held_out)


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


def _values(design: Design, objective: Objective, weights: Floats, rows: Ints, size: int) -> Steps[Floats]:
    weights = design.rounded(weights)
    values = [objective.values(np.zeros((objective.outputs, 0)))]
    for chunk in chunks(len(rows), size):
        values.append(objective.values(objective.means(design.matrix(rows[chunk]).scores(weights))))
        yield chunk.stop / len(rows)
    return np.concatenate(values)
