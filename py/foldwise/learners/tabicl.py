"""TabICLv2 as upstream's estimators run it: encode, scale, and average an ensemble of views."""

import hashlib
from collections.abc import AsyncGenerator
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats, Floats32, Ints
from foldwise.errors import InputError
from foldwise.learners.encoding import encode
from foldwise.learners.learner import Fold, Prediction
from foldwise.learners.members import Member, draw_members
from foldwise.learners.scaling import scale
from foldwise.network.inference import Context, Network, softmax
from foldwise.network.many_classes import ManyClassContext, many_class_context

DEFAULT_MEMBERS = 8
_SAMPLE_SEED = 4267

_OpenContext = AbstractAsyncContextManager[Context | ManyClassContext]


@dataclass(frozen=True)
class TabICL:
    network: Network
    members: int = DEFAULT_MEMBERS
    context_rows: int | None = None
    """The most training rows to learn from; by default, as many as the device holds."""

    async def predict(self, fold: Fold) -> AsyncGenerator[float | Prediction]:
        if len(fold.features) > (most := self.network.most_columns):
            raise InputError(
                f"TabICL takes up to {most:,} columns, not {len(fold.features):,}. Exclude some."
            )
        fold = _sampled(fold, self.context_rows or self.network.most_rows(len(fold.features)))
        train, test = encode(fold.features, fold.train, fold.test)
        labels = _ClassLabels(fold) if fold.classes else _NumberLabels(fold)
        members = draw_members(self.members, train.shape[1], labels.classes)
        scaled = {power: scale(train, test, power=power) for power in {member.power for member in members}}

        total = np.zeros((len(test), labels.classes or 1))
        for finished, member in enumerate(members):
            train_view, test_view = (matrix[:, member.column_order] for matrix in scaled[member.power])
            async with labels.context(self.network, train_view, member) as context:
                for rows in self.network.batches(test_view):
                    total[rows] += labels.read(await context.predict(test_view[rows]), member)
                    yield (finished + rows.stop / len(test)) / len(members)
        digest = _digest(train, fold.labels, test)
        yield Prediction(labels.conclude(total / len(members)), len(members), len(train), digest)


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


def _sampled(fold: Fold, size: int) -> Fold:
    """A seeded sample of the training rows that keeps every class, in proportion."""
    rows = len(fold.train)
    if rows <= size:
        return fold
    shuffled = np.random.RandomState(_SAMPLE_SEED).permutation(rows)
    strata = fold.labels[shuffled] if fold.classes else np.zeros(rows)
    place = np.empty(rows)
    for stratum in np.unique(strata):
        inside = np.flatnonzero(strata == stratum)
        place[inside] = np.arange(len(inside)) / len(inside)
    kept = np.sort(shuffled[np.argsort(place, kind="stable")[:size]])
    return replace(fold, train=fold.train[kept], labels=fold.labels[kept])


def _digest(*arrays: Floats | Ints) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(repr(array.shape).encode() + array.astype("<f8").tobytes())
    return digest.hexdigest()
