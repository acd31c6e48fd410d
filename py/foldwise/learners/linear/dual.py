"""Penalised regression with far more terms than rows, solved for a coefficient on each row.

The best weights are a sum of the rows, so conjugate gradients can work on rows' coefficients alone, and need
the terms only for one product in each step. That is with the *kernel*, which holds how alike two rows are.
"""

from collections.abc import Callable

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.learners.objectives import LogLoss, Objective
from foldwise.learners.stacking import hessian
from foldwise.numerics import dot
from foldwise.steps import Steps

Kernel = Callable[[Floats], Floats]

# A Newton step trusts the present curvature, which is gone once a probability's score has moved this far.
_LONGEST_MOVE = 4.0
_CONVERGED = 1e-9


def solve(
    kernel: Kernel, objective: Objective, rows: Ints, is_fit: Mask, start: Floats, steps: int
) -> Steps[tuple[Floats, Floats]]:
    """Lower the loss of the rows that are fitted, plus ½ |weights|², going on from coefficients `start`.

    Gives the coefficients, and how far they move the scores from the prior's. Both are (outputs, rows).
    """
    targets, base = objective.targets(rows), objective.scores(objective.prior(rows[is_fit]))[:, None]
    coefficients, moves = start, kernel(start) if start.any() else start
    direction = change = earlier = np.zeros_like(start)
    last_size = np.inf
    for done in range(steps):
        means = objective.means(base + moves)
        gradient = (means - targets) * is_fit + coefficients
        pushed = kernel(gradient)
        if (size := dot(gradient, pushed)) < _CONVERGED:
            break
        kept = max((size - dot(gradient, earlier)) / last_size, 0.0)
        direction, change = kept * direction - gradient, kept * change - pushed
        curvature = hessian(objective, means, (change * is_fit)[None]).item() + dot(direction, change)
        length = -dot(gradient, change) / max(curvature, _CONVERGED)
        if isinstance(objective, LogLoss):
            length /= max(abs(length) * float(np.abs(change).max()) / _LONGEST_MOVE, 1.0)
        coefficients, moves = coefficients + length * direction, moves + length * change
        earlier, last_size = pushed, size
        yield done / steps
    return coefficients, moves
