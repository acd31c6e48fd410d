"""Weights for a model's parts. They also calibrate it, as their sum sharpens or softens its scores."""

from dataclasses import dataclass
from functools import reduce
from operator import add, mul

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.objectives import LogLoss, Objective, sum_of_outputs
from foldwise.numerics import dot, mean
from foldwise.steps import Steps

_PULL_IN_ROWS = 10.0
_NEWTON_STEPS = 6
_LONGEST_STEP = 0.5
_SWEEPS = 30


@dataclass(frozen=True)
class Opinions:
    """What the parts of a model make of some rows."""

    base: Floats
    """(outputs, rows): the scores of a model without features."""
    parts: Floats
    """(parts, outputs, rows): how far each part moves them."""

    def scores(self, weights: Floats) -> Floats:
        return self.base + sum_of_outputs(self.parts * weights[:, None, None])


def stack_weights(objective: Objective, opinions: Opinions, rows: Ints, usual: Floats) -> Steps[Floats]:
    """Find the weights, none negative, of least loss on these training rows. Few rows leave them `usual`."""
    weights, parts, targets = usual, opinions.parts, objective.targets(rows)
    for done in range(_NEWTON_STEPS):
        means = objective.means(opinions.scores(weights))
        errors = means - targets
        noise = 1.0 if isinstance(objective, LogLoss) else mean(np.square(errors)) + 1e-12
        pull = _PULL_IN_ROWS * noise
        gradient = np.array([dot(part, errors) for part in parts]) + pull * (weights - usual)
        bends = hessian(objective, means, parts) + pull * np.eye(len(parts))
        step = _step_within_bounds(weights, gradient, bends)
        weights = weights + step * (_LONGEST_STEP / max(np.abs(step).max(), _LONGEST_STEP))
        yield done / _NEWTON_STEPS
    return weights


def hessian(objective: Objective, means: Floats, parts: Floats) -> Floats:
    if objective.outputs == 1:
        changes = list(parts * objective.curvatures(means))
    else:
        changes = [means * (part - sum_of_outputs(means * part)) for part in parts]
    return np.array([[dot(change, part) for part in parts] for change in changes])


def _step_within_bounds(weights: Floats, gradient: Floats, bends: Floats) -> Floats:
    """In plain floats, since there are only a few parts."""
    parts = list(zip(weights.tolist(), gradient.tolist(), bends.tolist(), strict=True))
    step = [0.0] * len(parts)
    for _ in range(_SWEEPS):
        for part, (weight, slope, row) in enumerate(parts):
            bent = reduce(add, map(mul, row, step))
            step[part] = max(-weight, step[part] - (slope + bent) / row[part])
    return np.array(step)
