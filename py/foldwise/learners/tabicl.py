"""TabICLv2 as upstream's estimators run it: encode, scale, and average an ensemble of views."""

import hashlib
from bisect import bisect_left
from collections.abc import AsyncGenerator
from contextlib import AbstractAsyncContextManager, aclosing
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from foldwise.aliases import Floats, Floats32, Ints
from foldwise.learners.encoding import encode
from foldwise.learners.inner import InnerSplit, inner_splits
from foldwise.learners.learner import Fold, Prediction
from foldwise.learners.members import Member, draw_members
from foldwise.learners.sampling import evenly_spaced, sampled
from foldwise.learners.scaling import scale
from foldwise.network.backend import Device, DeviceLostError
from foldwise.network.config import Config
from foldwise.network.inference import Context, Network, most_rows, softmax
from foldwise.network.layout import MAX_ROW_TOKENS
from foldwise.network.many_classes import ManyClassContext, many_class_context

DEFAULT_MEMBERS = 8
INNER_SPLITS = 4
MOST_HELD_OUT = 2_000
"""Enough rows to weigh a blend and place an interval."""
# A wide table gives up columns before its context falls below this many rows.
_ROWS_BEFORE_COLUMNS = 1_000

_OpenContext = AbstractAsyncContextManager[Context | ManyClassContext]


class Answers(Protocol):
    """Each member's answer on one fold, kept so that a later run of that fold need not work it out again."""

    def get(self, name: str, /) -> Floats | None: ...

    def __setitem__(self, name: str, answer: Floats, /) -> None: ...


@dataclass(frozen=True)
class TabICL:
    network: Network
    members: int = DEFAULT_MEMBERS
    context_rows: int | None = None
    """The most training rows to learn from; by default, as many as the device holds."""
    context_columns: int | None = None
    averaged: int | None = None
    """Average only the first so many members. Held-out rows are predicted as they would be with all."""
    answers: Answers | None = None

    def limits(self, rows: int, columns: int) -> tuple[int, int]:
        """How many it takes of this many training rows and columns."""
        held = self.context_columns or columns_held(self.network.config, self.network.backend.device, rows)
        columns = min(columns, held, self.network.most_columns)
        return min(rows, self.context_rows or self.network.most_rows(max(columns, 1))), columns

    async def predict(self, fold: Fold) -> AsyncGenerator[float | Prediction]:
        for is_last_try in (False, True):
            try:
                async with aclosing(self._attempt(fold)) as steps:
                    async for step in steps:
                        yield step
                return
            except DeviceLostError:
                # The backend has moved to WASM, which holds none of the contexts and fewer rows.
                if is_last_try:
                    raise

    async def _attempt(self, fold: Fold) -> AsyncGenerator[float | Prediction]:
        rows, columns = self.limits(len(fold.train), len(fold.features))
        is_sampled, is_narrowed = rows < len(fold.train), columns < len(fold.features)
        trials = held_out_splits(fold) if fold.needs_held_out else []
        passes = min(self.members, self.averaged or self.members) + len(trials)
        held_out = np.full((len(fold.train), fold.classes) if fold.classes else len(fold.train), np.nan)
        for number, split in enumerate(trials):
            # Another member each time, which together cost what a few members more would.
            inner = replace(fold.trained_on(split.fit), test=fold.train[split.held])
            async with aclosing(self._run(sampled(inner, rows, columns), only=number)) as steps:
                async for step in steps:
                    if isinstance(step, Prediction):
                        held_out[split.held] = step.values
                    else:
                        yield (number + step) / passes
        fold = sampled(fold, rows, columns)
        chosen = tuple(column.name for column in fold.features) if is_narrowed else None
        async with aclosing(self._run(fold)) as steps:
            async for step in steps:
                if isinstance(step, Prediction):
                    yield replace(
                        step,
                        held_out=held_out if trials else None,
                        is_sampled=is_sampled,
                        context_columns=chosen,
                    )
                else:
                    yield (len(trials) + step * (passes - len(trials))) / passes

    async def _run(self, fold: Fold, only: int | None = None) -> AsyncGenerator[float | Prediction]:
        train, test = encode(fold.features, fold.train, fold.test)
        labels = _ClassLabels(fold) if fold.classes else _NumberLabels(fold)
        members = draw_members(self.members, train.shape[1], labels.classes)
        members = members[: self.averaged] if only is None else [members[only % len(members)]]
        scaled = {power: scale(train, test, power=power) for power in {member.power for member in members}}

        total = np.zeros((len(test), labels.classes or 1))
        for finished, member in enumerate(members):
            # The context's size is in the name, since a run that loses its GPU may hold fewer rows.
            name = f"{'test' if only is None else 'held'}{only or finished}-{len(train)}x{train.shape[1]}"
            if (answer := None if self.answers is None else self.answers.get(name)) is None:
                answer = np.zeros(total.shape)
                train_view, test_view = (matrix[:, member.column_order] for matrix in scaled[member.power])
                async with labels.context(self.network, train_view, member) as context:
                    for rows in self.network.batches(test_view):
                        answer[rows] = labels.read(await context.predict(test_view[rows]), member)
                        yield (finished + rows.stop / len(test)) / len(members)
                if self.answers is not None:
                    self.answers[name] = answer
            total += answer
        digest = _digest(train, fold.labels, test)
        yield Prediction(labels.conclude(total / len(members)), len(members), len(train), digest)


def columns_held(config: Config, device: Device, rows: int) -> int:
    """The most columns that leave the device room for a useful share of `rows` training rows."""
    wanted, counts = min(rows, _ROWS_BEFORE_COLUMNS), range(1, MAX_ROW_TOKENS - config.row_num_cls + 1)
    return max(1, bisect_left(counts, True, key=lambda count: most_rows(config, device, count) < wanted))


def held_out_splits(fold: Fold) -> list[InnerSplit]:
    """The latest inner splits, cut off once they hold enough rows."""
    splits, room = [], MOST_HELD_OUT
    for fit, held in reversed(inner_splits(fold, INNER_SPLITS)):
        if room > 0:
            splits.append(InnerSplit(fit, evenly_spaced(held, room)))
            room -= len(held)
    return splits


class _ClassLabels:
    """The network sees only the classes that occur in training; the others get probability 0."""

    def __init__(self, fold: Fold) -> None:
        self._seen, self._codes = np.unique(fold.labels.astype(np.int64), return_inverse=True)
        self._all_classes = fold.classes
        self.classes = len(self._seen)

    def context(self, network: Network, features: Floats, member: Member) -> _OpenContext:
        codes = member.class_codes[self._codes]
        if self.classes > network.config.max_classes:
            return many_class_context(network, features, codes)
        return network.context(features, codes)

    def read(self, logits: Floats32, member: Member) -> Floats:
        return logits[:, member.class_codes].astype(np.float64)

    def conclude(self, logits: Floats) -> Floats:
        probabilities = np.zeros((len(logits), self._all_classes))
        probabilities[:, self._seen] = softmax(logits)
        return probabilities


class _NumberLabels:
    """The network sees a standardised target, and the mean of its quantiles is the prediction."""

    classes = 0

    def __init__(self, fold: Fold) -> None:
        self._mean, self._deviation = float(fold.labels.mean()), float(fold.labels.std())
        self._scores = (fold.labels - self._mean) / (self._deviation or 1.0)

    def context(self, network: Network, features: Floats, member: Member) -> _OpenContext:
        return network.context(features, self._scores)

    def read(self, quantiles: Floats32, member: Member) -> Floats:
        means: Floats = quantiles.mean(axis=1, keepdims=True, dtype=np.float64)
        return means

    def conclude(self, scores: Floats) -> Floats:
        return scores[:, 0] * self._deviation + self._mean


def _digest(*arrays: Floats | Ints) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repr(array.shape).encode() + array.astype("<f8").tobytes())
    return digest.hexdigest()
