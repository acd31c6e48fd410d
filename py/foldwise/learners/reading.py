"""Let any learner use text. A linear model reads the n-grams, and its scores become a few dense columns.

A training row's scores come from a model that never saw its label, or learners would trust them too much.
"""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.features.text.kinds import is_telling, is_untidy
from foldwise.learners.blend import is_held
from foldwise.learners.inner import inner_splits
from foldwise.learners.learner import Fit, Fold, Learner, Model, Prediction, Rows
from foldwise.learners.linear.worded import Worded, WordedModel
from foldwise.learners.objectives import objective_of
from foldwise.numerics import log, mean
from foldwise.splits.counting import positions, stable_order, tally
from foldwise.steps import Steps, Work, between, finished, then
from foldwise.table import Column

MOST_SCORE_COLUMNS = 12
_EARLY_SPLITS = 3
_READING_SHARE = 0.4
_LEAST_PROBABILITY = 1e-6


def worded_columns(fold: Fold) -> list[int]:
    """Find the texts, and the untidy categories whose spelling says something of the training labels."""
    if not (fold.reads_text and len(fold.train) and fold.labels.min() < fold.labels.max()):
        return []
    return [
        at
        for at, column in enumerate(fold.features)
        if column.type == "text"
        or (is_untidy(column, fold.train) and is_telling(column, fold.train, fold.labels, fold.classes))
    ]


@dataclass(frozen=True)
class _Scorer:
    model: WordedModel
    followed: Ints
    """The outputs that get a column each: those of the commonest classes."""

    def columns(self, scores: Floats) -> list[Column]:
        if len(scores) > 1:
            scores = self.model.objective.scores(self.model.objective.means(scores))
        columns = [Column(f"text: score {at + 1}", "number", scores[at].copy()) for at in self.followed]
        if len(self.followed) < len(scores):
            likeliest, levels = scores.argmax(axis=0).astype(np.int32), [""] * len(scores)
            columns += [
                Column("text: likeliest", "category", codes=likeliest, levels=levels),
                Column("text: highest score", "number", scores.max(axis=0)),
            ]
        return columns


@dataclass(frozen=True)
class WithScores:
    """A model that gets scores in place of text."""

    scorer: _Scorer | None
    """None if the text was not read, as when all labels are the same."""
    model: Model

    async def predict(self, rows: Rows) -> Work[Floats]:
        scores: list[Column] = []
        for share in self._score(rows, scores):
            yield _READING_SHARE * share
        plain = [column.take(rows.at) for column in _without_text(rows.features)]
        dense = Rows([*plain, *scores], np.arange(len(rows), dtype=np.int64))
        async with aclosing(self.model.predict(dense)) as steps:
            async for step in steps:
                yield step if isinstance(step, np.ndarray) else _READING_SHARE + (1 - _READING_SHARE) * step

    def _score(self, rows: Rows, columns: list[Column]) -> Steps[None]:
        if self.scorer:
            columns += self.scorer.columns((yield from self.scorer.model.scores(rows, of_text=True)))


@dataclass(frozen=True)
class _Reading:
    fit: Fit
    scorer: _Scorer
    dense: Fold
    """With the scores in place of the text."""


class Reader:
    """Reads one fold's text, once for all its learners."""

    def __init__(self) -> None:
        self._reading: _Reading | None = None
        self._is_read = False

    async def fit(self, learner: Learner, fold: Fold, *, is_linear: bool) -> Work[Fit]:
        start = 0.0
        if not self._is_read:
            for share in self._read(fold):
                start = _READING_SHARE
                yield start * share
        plain = _without_text(fold.features)
        if (reading := self._reading) is None:
            work = learner.fit(replace(fold, features=plain))
            if len(plain) < len(fold.features):
                work = then(work, lambda fit: Fit(WithScores(None, fit.model), fit.prediction))
        elif is_linear and not plain:
            yield reading.fit
            return
        else:
            dense = replace(reading.dense, test=fold.test, needs_held_out=fold.needs_held_out or is_linear)
            work = then(learner.fit(dense), lambda fit: _concluded(fit, reading, is_linear=is_linear))
        async with aclosing(work) as steps:
            async for step in steps:
                yield step if isinstance(step, Fit) else start + (1 - start) * step

    def _read(self, fold: Fold) -> Steps[None]:
        if worded := worded_columns(fold):
            self._reading = yield from _read(fold, worded)
        self._is_read = True


@dataclass(frozen=True)
class Reads:
    """A learner behind a reader."""

    learner: Learner
    reader: Reader
    is_linear: bool

    def fit(self, fold: Fold) -> Work[Fit]:
        return self.reader.fit(self.learner, fold, is_linear=self.is_linear)


def with_scores(fold: Fold) -> Fold:
    """Give the fold as the trees get it, for a learner that is not ours."""
    if worded := worded_columns(fold):
        return finished(_read(fold, worded)).dense
    return replace(fold, features=_without_text(fold.features))


def text_scores(fold: Fold) -> Steps[list[Column]]:
    """Give columns to stand for features that are all text. Training rows are scored out of fold."""
    reading = yield from _read(fold, range(len(fold.features)))
    return list(reading.dense.features[len(_without_text(fold.features)) :])


def _read(fold: Fold, worded: Sequence[int]) -> Steps[_Reading]:
    objective, everything = objective_of(fold), np.arange(len(fold.train), dtype=np.int64)
    linear = Worded(fold, objective, worded)
    yield from between(0.0, 0.8, linear.fit())
    model = yield from between(0.8, 0.9, linear.model(everything))
    values = yield from between(0.9, 0.9, model.values(fold.rows(fold.test)))
    scores = np.zeros((objective.outputs, len(fold.features[0].stored)))
    scores[:, fold.test] = yield from between(0.9, 0.9, model.scores(fold.rows(fold.test), of_text=True))
    held_out = np.full((len(fold.train), *values.shape[1:]), np.nan)
    for number, (_, held) in enumerate(linear.splits):
        inner, rows = linear.inner_model(number), fold.rows(fold.train[held])
        held_out[held] = yield from between(0.9, 0.9, inner.values(rows))
        scores[:, rows.at] = yield from between(0.9, 0.9, inner.scores(rows, of_text=True))
    # In time, no window holds out the earliest rows, so those score each other.
    early = positions(~is_held(held_out))
    for fit, held in inner_splits(replace(fold.trained_on(early), times=None), _EARLY_SPLITS):
        inner = yield from between(0.9, 0.9, linear.model(early[fit], afresh=True))
        rows = fold.rows(fold.train[early[held]])
        scores[:, rows.at] = yield from between(0.9, 0.9, inner.scores(rows, of_text=True))
    sizes = tally(objective.labels.astype(np.int64)) if objective.outputs > 1 else np.ones(1, np.int64)
    scorer = _Scorer(model, np.sort(stable_order(sizes.max() - sizes)[:MOST_SCORE_COLUMNS]))
    dense = replace(fold, features=[*_without_text(fold.features), *scorer.columns(scores)])
    return _Reading(
        Fit(model, Prediction(values, held_out=held_out, used_vectors=linear.used_vectors)), scorer, dense
    )


def _concluded(fit: Fit, reading: _Reading, *, is_linear: bool) -> Fit:
    """The reader is linear too, but holds the other columns to one penalty. The better one answers."""
    own = reading.fit.prediction
    if is_linear and _loss(reading.dense, own) <= _loss(reading.dense, fit.prediction):
        return reading.fit
    return Fit(WithScores(reading.scorer, fit.model), replace(fit.prediction, used_vectors=own.used_vectors))


def _loss(fold: Fold, prediction: Prediction) -> float:
    assert prediction.held_out is not None
    rows = positions(is_held(prediction.held_out))
    if fold.classes:
        return -mean(log(prediction.held_out[rows, fold.labels[rows].astype(np.intp)] + _LEAST_PROBABILITY))
    return mean(np.square(prediction.held_out[rows] - fold.labels[rows]))


def _without_text(columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if column.type != "text"]
