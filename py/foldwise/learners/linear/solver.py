"""Penalised regression by L-BFGS, for several sets of rows at once.

The sets make one problem, whose loss is the sum of theirs. They are so alike that it converges about as
fast as one of them would, and each numpy call serves them all.
"""

from collections import deque
from collections.abc import Generator, Iterator, Sequence

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.learners.linear.design import LinearDesign, Matrix
from foldwise.learners.objectives import Objective
from foldwise.numerics import dot, row_totals

_REMEMBERED_STEPS = 8
_MOST_TRIALS = 12
_FLAT_ENOUGH = 0.7


class _Block:
    """As many rows as make one step between two reports of progress."""

    def __init__(self, matrix: Matrix, targets: Floats, members: Mask, intercepts: Floats) -> None:
        self.matrix, self.reach = matrix, matrix.reach()
        self.targets = targets[:, None]
        self.members = members
        self.scores = np.repeat(intercepts[:, :, None], members.shape[1], axis=2)
        self.change = np.zeros_like(self.scores)


class Solver:
    """Minimises the members' summed losses plus ½ · strength · |weights|², leaving the intercepts free."""

    def __init__(self, design: LinearDesign, objective: Objective, members: Sequence[Ints]) -> None:
        self._design, self._objective, self._members = design, objective, members
        self._blocks: list[_Block] = []
        priors = np.stack([objective.prior(rows) for rows in members], axis=1)
        self._intercepts = objective.scores(priors)
        self.weights = np.zeros((*priors.shape, design.terms))
        """(outputs, members, terms)"""
        self.weights[:, :, 0] = self._intercepts
        self._squares = np.zeros(design.terms)
        self._penalised = np.minimum(np.arange(design.terms), 1.0)
        self._rows = 0

    def add(self, matrix: Matrix, rows: Ints) -> None:
        """Take in these training rows, before solving."""
        members = np.stack([np.isin(rows, own, kind="table") for own in self._members])
        self._blocks.append(_Block(matrix, self._objective.targets(rows), members, self._intercepts))
        self._squares += matrix.squares()
        self._rows += len(rows)

    def scores(self) -> Floats:
        """(outputs, members, rows), also for the rows that a member does not learn from."""
        return np.concatenate([block.scores for block in self._blocks], axis=2)

    def solve(self, strength: float, tolerance: float, most_steps: int) -> Iterator[None]:
        """Go on from the present weights, until a step would gain less than `tolerance` for each row."""
        penalty = strength * self._penalised
        means = self._objective.means(self._blocks[0].scores)
        curvatures = row_totals(self._objective.curvatures(means)) / means.shape[2]
        scales = 1.0 / ((curvatures[:, :, None] + 1e-6) * self._squares + penalty)
        history: deque[tuple[Floats, Floats, float]] = deque(maxlen=_REMEMBERED_STEPS)
        gradient = yield from self._gradient(0.0, penalty * self.weights)
        for _ in range(most_steps):
            direction = self._design.rounded(_direction(gradient, history, scales))
            slope = dot(gradient, direction)
            if -slope < tolerance * self._rows * len(self._members):
                return
            length, reached = yield from self._search(direction, slope, penalty)
            step, turn = length * direction, reached - gradient
            self.weights = self.weights + step
            for block in self._blocks:
                block.scores += length * block.change
            gradient = reached
            if (bend := dot(step, turn)) > 0:
                history.append((step, turn, bend))

    def _search(
        self, direction: Floats, slope: float, penalty: Floats
    ) -> Generator[None, None, tuple[float, Floats]]:
        """A length at which the slope has flattened, and the gradient there. The loss is convex."""
        for block in self._blocks:
            flat = block.matrix.scores(direction.reshape(-1, direction.shape[2]))
            block.change = flat.reshape(block.scores.shape)
            yield
        length = 1.0
        for trial in range(_MOST_TRIALS):
            gradient = yield from self._gradient(length, penalty * (self.weights + length * direction))
            reached = dot(gradient, direction)
            if reached <= -_FLAT_ENOUGH * slope or trial == _MOST_TRIALS - 1:
                break
            length *= min(slope / (slope - reached), 0.5)
        return length, gradient

    def _gradient(self, length: float, gradient: Floats) -> Generator[None, None, Floats]:
        """Add the losses' gradient, `length` along the present direction, to the penalty's."""
        for block in self._blocks:
            residuals = self._objective.means(block.scores + length * block.change) - block.targets
            residuals *= block.members
            flat = residuals.reshape(-1, residuals.shape[2])
            gradient += block.matrix.gradient(flat, block.reach).reshape(gradient.shape)
            yield
        return gradient


def _direction(gradient: Floats, history: Sequence[tuple[Floats, Floats, float]], scales: Floats) -> Floats:
    """The two-loop recursion, starting from the inverse of the Hessian's diagonal."""
    direction, shares = -gradient, []
    for step, turn, bend in reversed(history):
        shares.append(dot(step, direction) / bend)
        direction -= shares[-1] * turn
    direction *= scales
    if history:
        _, turn, bend = history[-1]
        direction *= bend / dot(turn, scales * turn)
    for (step, turn, bend), share in zip(history, reversed(shares), strict=True):
        direction += (share - dot(turn, direction) / bend) * step
    return direction
