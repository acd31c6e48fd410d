"""The linear model of a table with text: free the text's terms for as long as held-out rows gain by it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Floats, Ints
from foldwise.learners.fitting import chunks
from foldwise.learners.inner import inner_splits
from foldwise.learners.learner import Fold, Rows
from foldwise.learners.linear.blocks import Block, Ngrams, OtherColumns, Products, Vectors
from foldwise.learners.linear.design import learn_design
from foldwise.learners.linear.dual import solve
from foldwise.learners.objectives import Objective
from foldwise.learners.sampling import thinned
from foldwise.learners.stacking import Opinions, stack_weights
from foldwise.numerics import mean
from foldwise.splits import SEED
from foldwise.steps import Steps, Work, as_work, between

SPLITS = 4
_SCORES_FOR_FEWER_SPLITS = 20_000
STEPS = 8
_FIRST_FREEDOM, _FREEING, _MOST_STAGES = 1.0, 4.0, 4
_LEAST_GAIN = 0.005
# What bounds time and memory. A score is one output of one row.
MOST_SCORES = 2_000_000
_MOST_CELLS = 40_000_000
_FEWEST_ROWS = 2_000
_ROWS_PER_STEP = 10_000


@dataclass(frozen=True)
class WordedModel:
    objective: Objective
    base: Floats
    weights: Sequence[tuple[Block, NDArray[Any]]]
    sharpness: float
    """Calibrates it. The penalty that ranks rows best leaves the scores too timid."""

    def predict(self, rows: Rows) -> Work[Floats]:
        return as_work(self.values(rows))

    def values(self, rows: Rows) -> Steps[Floats]:
        return self.objective.values(self.objective.means((yield from self.scores(rows))))

    def scores(self, rows: Rows, *, of_text: bool = False) -> Steps[Floats]:
        """(outputs, rows). Those `of_text` are what the text adds."""
        scores = np.zeros((len(self.base), len(rows)))
        for some in chunks(len(rows), _ROWS_PER_STEP):
            for block, weights in self.weights:
                if not (of_text and isinstance(block, OtherColumns)):
                    scores[:, some] += block.of(rows[some]).scores(weights)
                yield some.stop / len(rows)
        return self.sharpness * scores + (0 if of_text else self.base[:, None])


@dataclass(frozen=True)
class _Stage:
    """The inner splits' solutions under one penalty."""

    freedom: float
    blocks: int
    """How many it uses. Those of vectors come last."""
    coefficients: Sequence[Floats]
    sharpness: float = 1.0
    loss: float = np.inf


class Worded:
    """`fit` chooses the penalty. After that, it gives a model for any set of the training rows."""

    def __init__(self, fold: Fold, objective: Objective, worded: Sequence[int]) -> None:
        """`worded` are the positions of the columns whose words it reads."""
        self._fold, self._objective, self._worded = fold, objective, worded
        self.splits = inner_splits(
            fold, SPLITS - (len(fold.train) * objective.outputs > _SCORES_FOR_FEWER_SPLITS)
        )
        self._has_others = any(column.type != "text" for column in fold.features)
        self.used_vectors: bool | None = None

    def fit(self) -> Steps[None]:
        yield from between(0.0, 0.1, self._prepare())
        without_vectors = sum(not isinstance(block, Vectors) for block, _ in self._blocks)
        nothing = np.zeros((self._objective.outputs, len(self._rows)))
        first = _FIRST_FREEDOM * (_FREEING if self._fold.classes else 1)
        best = _Stage(first, without_vectors, [nothing] * len(self.splits))
        for done in range(_MOST_STAGES):
            # Other columns settle slowly, and until they have, the text would stand in for them.
            count = 2 * STEPS if self._has_others and not done else STEPS
            steps = self._stage(best, best.freedom * (_FREEING if done else 1), without_vectors, count)
            stage = yield from between(0.1 + 0.2 * done, 0.3 + 0.2 * done, steps)
            is_worth_more = stage.loss < best.loss * (1 - _LEAST_GAIN)
            best = stage if stage.loss < best.loss else best
            if not is_worth_more:
                break
        if without_vectors < len(self._blocks):
            stage = yield from between(
                0.9, 1.0, self._stage(best, best.freedom, len(self._blocks), 2 * STEPS)
            )
            self.used_vectors = stage.loss < best.loss * (1 - _LEAST_GAIN)
            best = stage if self.used_vectors else best
        self._best = best

    def inner_model(self, number: int) -> WordedModel:
        return self._model(self._best.coefficients[number], self.splits[number].fit)

    def model(self, fit: Ints, *, afresh: bool = False) -> Steps[WordedModel]:
        """Learn from these rows. Unless `afresh`, start from what the inner splits learned of all rows."""
        best = self._best
        start = np.add.reduce(best.coefficients) / len(self.splits) * (not afresh)
        coefficients, _ = yield from self._solve(best.freedom, best.blocks, fit, start, 2 * STEPS)
        return self._model(coefficients, fit)

    def _prepare(self) -> Steps[None]:
        fold, outputs = self._fold, self._objective.outputs
        plain = [at for at, column in enumerate(fold.features) if column.type != "text"]
        design = yield from between(
            0.0, 0.0, learn_design([fold.features[at] for at in plain], fold.train, outputs)
        )
        vectors = [Vectors(at) for at in self._worded if fold.features[at].vectors is not None]
        most = min(MOST_SCORES // outputs, _MOST_CELLS // (design.cells_per_row + 400 * len(vectors)))
        everything = np.arange(len(fold.train), dtype=np.int64)
        self._rows = thinned(fold, everything, max(most, _FEWEST_ROWS), np.random.RandomState(SEED))
        train = fold.rows(fold.train[self._rows])
        blocks: list[Block] = [OtherColumns(plain, design)]
        for at in self._worded:
            blocks += yield from between(0.0, 0.0, Ngrams.learn(train, at, outputs))
        self._blocks: list[tuple[Block, Products]] = []
        for block in (*blocks, *vectors):
            self._blocks.append((block, block.of(train)))
            yield len(self._blocks) / (len(blocks) + len(vectors))

    def _stage(self, last: _Stage, freedom: float, blocks: int, steps: int) -> Steps[_Stage]:
        objective, solved, bases, parts, held = self._objective, [], [], [], []
        count = len(self.splits)
        for done, (split, start) in enumerate(zip(self.splits, last.coefficients, strict=True)):
            solving = self._solve(freedom, blocks, split.fit, start * (last.freedom / freedom), steps)
            coefficients, moves = yield from between(done / count, (done + 1) / count, solving)
            is_held = np.isin(self._rows, split.held, kind="table")
            solved.append(coefficients)
            parts.append(moves[:, is_held])
            bases.append(np.broadcast_to(self._base(split.fit)[:, None], parts[-1].shape))
            held.append(self._rows[is_held])
        opinions, rows = Opinions(np.hstack(bases), np.hstack(parts)[None]), np.concatenate(held)
        sharpness = yield from between(1.0, 1.0, stack_weights(objective, opinions, rows, np.ones(1)))
        loss = mean(objective.losses(objective.means(opinions.scores(sharpness)), rows))
        return _Stage(freedom, blocks, solved, sharpness.item(), loss)

    def _solve(
        self, freedom: float, blocks: int, fit: Ints, start: Floats, steps: int
    ) -> Steps[tuple[Floats, Floats]]:
        def kernel(values: Floats) -> Floats:
            product = np.zeros_like(values)
            for block, matrix in self._blocks[:blocks]:
                product += _weight(block, freedom) * matrix.scores(matrix.gradient(values))
            return product

        return solve(
            kernel, self._objective, self._rows, np.isin(self._rows, fit, kind="table"), start, steps
        )

    def _base(self, fit: Ints) -> Floats:
        return self._objective.scores(
            self._objective.prior(self._rows[np.isin(self._rows, fit, kind="table")])
        )

    def _model(self, coefficients: Floats, fit: Ints) -> WordedModel:
        best = self._best
        weights = [
            (block, matrix.gradient(_weight(block, best.freedom) * coefficients))
            for block, matrix in self._blocks[: best.blocks]
        ]
        return WordedModel(self._objective, self._base(fit), weights, best.sharpness)


def _weight(block: Block, freedom: float) -> float:
    """The other columns keep one penalty, so that text which says nothing does not hold them back."""
    return block.weight * (1 if isinstance(block, OtherColumns) else freedom)
