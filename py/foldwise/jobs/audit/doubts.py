"""Which labels are likely wrong, from out-of-sample probabilities and from duplicates that disagree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.jobs.audit.cases import members_of
from foldwise.jobs.audit.fields import Suspicion
from foldwise.metrics.inputs import Positions
from foldwise.numerics import log, mean, quantile

_SLACK = 1e-9
_LEAST = 1e-30
_SURE_LOG_ODDS = 2.5


@dataclass(frozen=True, eq=False)
class Confidence:
    """What a model's probabilities say about the given labels."""

    given: Positions
    probabilities: Floats

    @cached_property
    def in_given(self) -> Floats:
        return self._of(self.given)

    @cached_property
    def rival(self) -> Positions:
        """The most probable class but the given one."""
        others = self.probabilities.copy()
        others[np.arange(len(others)), self.given] = -1
        return np.asarray(np.argmax(others, axis=1))

    @cached_property
    def in_rival(self) -> Floats:
        return self._of(self.rival)

    @cached_property
    def disputed(self) -> Mask:
        return self.in_rival > self.in_given

    @cached_property
    def likely_wrong(self) -> Mask:
        """Confident learning: the rival is as probable here as it is on average for its own cases."""
        thresholds = np.array([mean(self.in_given[each]) if len(each) else 1.0 for each in self._members])
        return np.asarray(self.disputed & (self.in_rival >= thresholds[self.rival] - _SLACK))

    @cached_property
    def likeness(self) -> Floats:
        """The share of the rival's undisputed cases that the model is less sure of than it is of this one.

        Mislabelled cases are ordinary members of the rival class, so their mean is a half. Hard cases lie at
        its edge. Being a rank, it is not fooled by a model that is too sure of everything.
        """
        shares = np.zeros(len(self.given))
        for typical, cases in zip(self._undisputed, members_of(self.rival, len(self._members)), strict=True):
            if len(typical):
                ordered, values = np.sort(self.in_given[typical]), self.in_rival[cases]
                below = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
                shares[cases] = below / (2 * len(ordered))
        return shares

    @cached_property
    def span(self) -> Floats:
        """How far apart the model puts typical cases of the given class and of the rival, from 0 to 2."""
        return self._typical_lead[self.given] + self._typical_lead[self.rival]

    @cached_property
    def in_between(self) -> Mask:
        """In the middle third between typical cases of the two classes.

        A model that is too sure of itself leaves that empty, so the border also has a width in log-odds.
        """
        odds = log(np.maximum(self.in_given, _LEAST) / np.maximum(self.in_rival, _LEAST))
        typical = self._typical(odds)[self.rival]
        at_border = (typical > _SURE_LOG_ODDS) & (np.abs(odds) < typical / 3)
        return np.asarray(at_border | ((self._place >= 1 / 3) & (self._place < 2 / 3)))

    @cached_property
    def within_rival(self) -> Mask:
        return np.asarray(self.disputed & (self._place < 1 / 3) & ~self.in_between)

    @cached_property
    def is_graded(self) -> bool:
        """Probabilities that are all 0 or 1 say no more than the predictions do."""
        return bool(((self.probabilities > 0) & (self.probabilities < 1)).any())

    @cached_property
    def _typical_lead(self) -> Floats:
        return self._typical(self.in_given - self.in_rival)

    @cached_property
    def _place(self) -> Floats:
        """Where the case lies between a typical one of the rival, at 0, and of the given class, at 1."""
        lead = self.in_given - self.in_rival
        return (lead + self._typical_lead[self.rival]) / np.maximum(self.span, _SLACK)

    def _typical(self, values: Floats) -> Floats:
        return np.array([quantile(values[each], 0.5) if len(each) else 0.0 for each in self._undisputed])

    @cached_property
    def _members(self) -> list[Positions]:
        return members_of(self.given, self.probabilities.shape[1])

    @cached_property
    def _undisputed(self) -> list[Positions]:
        return [each[~self.disputed[each]] for each in self._members]

    def _of(self, classes: Positions) -> Floats:
        return self.probabilities[np.arange(len(classes)), classes]


@dataclass(frozen=True, eq=False)
class Conflicts:
    """Cases with the same inputs as another, but a different label."""

    twins: Positions
    """Equal for cases with the same inputs."""
    agreement: Floats
    """The share of a case's twins, itself included, that bear its label."""
    rival: Positions
    """The commonest other label among the twins."""
    outvoted: Mask
    """Whether that label is at least as common as the case's own."""

    @classmethod
    def find(cls, inputs: Ints, given: Positions) -> "Conflicts":
        twins = np.unique(inputs, return_inverse=True)[1]
        labels = int(given.max()) + 1
        pairs, pair_of, votes = np.unique(
            twins.astype(np.int64) * labels + given, return_inverse=True, return_counts=True
        )
        # Each set of twins, with its commonest label first and the runner-up, if there is one, second.
        order = np.lexsort((-votes, pairs // labels))
        starts = np.searchsorted(pairs[order] // labels, twins)
        leader, second = order[starts], order[np.minimum(starts + 1, len(order) - 1)]
        rival = np.where(leader == pair_of, second, leader)
        agreement = votes[pair_of] / np.bincount(twins)[twins]
        outvoted = (agreement < 1) & (votes[rival] >= votes[pair_of])
        return cls(twins, agreement, (pairs[rival] % labels).astype(np.intp), outvoted)


@dataclass(frozen=True, eq=False)
class Doubts:
    """Both kinds of evidence. Either may be lacking."""

    classes: list[str]
    given: Positions
    confidence: Confidence | None
    conflicts: Conflicts | None

    @cached_property
    def ranking(self) -> Positions:
        """Every case, most doubtful first: by the probability of its label, else by its twins' agreement."""
        keys = [self.conflicts.agreement] if self.conflicts else []
        keys += [self.confidence.in_given] if self.confidence else []
        return np.lexsort(keys) if keys else np.arange(0)

    @cached_property
    def disputed(self) -> Mask:
        return self.confidence.disputed if self.confidence else self._nobody

    @cached_property
    def likely_wrong(self) -> Mask:
        return self.confidence.likely_wrong if self.confidence else self._nobody

    @cached_property
    def outvoted(self) -> Mask:
        return self.conflicts.outvoted if self.conflicts else self._nobody

    @cached_property
    def is_suspect(self) -> Mask:
        return self.disputed | self.outvoted

    @cached_property
    def suspects(self) -> Positions:
        return self.ranking[self.is_suspect[self.ranking]]

    def suspicion(self, case: int) -> Suspicion:
        """Why a suspect is one."""
        return (
            "conflict" if self.outvoted[case] else "likely_wrong" if self.likely_wrong[case] else "disputed"
        )

    def suggestion(self, case: int) -> str:
        """The label that a suspect more likely has."""
        evidence = self.confidence if self.disputed[case] else self.conflicts
        assert evidence is not None
        return self.classes[int(evidence.rival[case])]

    def probability(self, case: int) -> float | None:
        """Of the label that it was given."""
        return float(self.confidence.in_given[case]) if self.confidence else None

    @property
    def _nobody(self) -> Mask:
        return np.zeros(len(self.given), dtype=bool)
