"""A fold's labels as TabICL's network takes them, and its outputs as predictions."""

import numpy as np

from foldwise.aliases import Floats, Floats32, Ints
from foldwise.learners.learner import Fold
from foldwise.learners.members import Member
from foldwise.network.many_classes import softmax


class ClassLabels:
    """The network sees only the classes that occur in training; the others get probability 0."""

    def __init__(self, fold: Fold) -> None:
        self._seen, self._codes = np.unique(fold.labels.astype(np.int64), return_inverse=True)
        self._all_classes = fold.classes
        self.classes = len(self._seen)

    def given(self, member: Member) -> Ints:
        return member.class_codes[self._codes]

    def read(self, logits: Floats32, member: Member) -> Floats:
        return logits[:, member.class_codes].astype(np.float64)

    def conclude(self, logits: Floats) -> Floats:
        probabilities = np.zeros((len(logits), self._all_classes))
        probabilities[:, self._seen] = softmax(logits)
        return probabilities


class NumberLabels:
    """The network sees a standardised target, and the mean of its quantiles is the prediction."""

    classes = 0

    def __init__(self, fold: Fold) -> None:
        self._mean, self._deviation = float(fold.labels.mean()), float(fold.labels.std())
        self._scores = (fold.labels - self._mean) / (self._deviation or 1.0)

    def given(self, member: Member) -> Floats:
        return self._scores

    def read(self, quantiles: Floats32, member: Member) -> Floats:
        means: Floats = quantiles.mean(axis=1, keepdims=True, dtype=np.float64)
        return means

    def conclude(self, scores: Floats) -> Floats:
        return scores[:, 0] * self._deviation + self._mean
