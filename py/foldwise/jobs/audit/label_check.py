"""Whether a class's failures come from wrong labels or from cases that are hard.

Wrong labels leave a mark: the failures look like ordinary cases of another class, and few cases lie between
the two. Hard classes shade into each other. A review outweighs either.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Mask
from foldwise.jobs.audit.cases import Cases, how_many
from foldwise.jobs.audit.doubts import Confidence, Doubts
from foldwise.jobs.audit.fields import CheckResult
from foldwise.metrics.inputs import Positions
from foldwise.numerics import mean
from foldwise.table.labels import counted

FEWEST_WRONG = 5
LEAST_SHARE_WRONG = 0.05
ENOUGH_REVIEWED = 10
# The bounds below part flipped labels from overlapping classes. Between each pair, neither is claimed.
EDGE_LIKENESS, ORDINARY_LIKENESS = 0.25, 0.33
CROWDED_GAP, EMPTY_GAP = 2.0, 2.5
LEAST_SPAN = 0.7


@dataclass(frozen=True)
class LabelCheck:
    result: CheckResult
    evidence: str
    strays: int = 0
    """About how many cases of this class bear another's label."""


@dataclass(frozen=True, eq=False)
class Review:
    """What a reviewer has settled."""

    reviewed: Mask
    changed: Mask
    failed_before: Mask

    @classmethod
    def not_begun(cls, cases: Cases) -> "Review":
        nobody = np.zeros(len(cases), dtype=bool)
        return cls(nobody, nobody, ~cases.passed)


def check_labels(cases: Cases, doubts: Doubts | None, review: Review) -> list[LabelCheck]:
    """One check for each class of the cases."""
    checks = []
    for name, members in zip(cases.classes, cases.members, strict=True):
        check = _by_review(members, cases.passed, review)
        if check is None and doubts is not None:
            check = _by_doubts(name, members, cases, doubts, ~review.reviewed)
        checks.append(
            check or LabelCheck("unknown", "Without probabilities, only a review can check its labels.")
        )
    return checks


def _by_review(members: Positions, passed: Mask, review: Review) -> LabelCheck | None:
    failures = members[~passed[members]]
    waiting = how_many(~review.reviewed[failures])
    seen = members[(review.reviewed & review.failed_before)[members]]
    if len(failures) and not waiting:
        return LabelCheck("pass", "Every failure has been reviewed, and its label stands.")
    if len(seen) < ENOUGH_REVIEWED:
        return None
    changed = how_many(review.changed[seen])
    found = f"Of {len(seen):,} failures that were reviewed, {changed:,} had a wrong label."
    if 5 * changed <= len(seen):
        return LabelCheck("pass", found)
    return LabelCheck("fail", f"{found} {counted(waiting, 'failure')} went unreviewed.") if waiting else None


def _by_doubts(
    name: str, members: Positions, cases: Cases, doubts: Doubts, waiting: Mask
) -> LabelCheck | None:
    failures = members[(~cases.passed & waiting)[members]]
    check = None
    if (confidence := doubts.confidence) and confidence.is_graded:
        check = _by_confidence(members[waiting[members]], len(members), confidence, doubts.classes)
        if check.result != "fail" and (label := _label_of(name, members, doubts)) is not None:
            check = _strays(label, len(members), confidence, doubts.classes, waiting) or check
    conflicting = how_many(doubts.outvoted[failures])
    if (check is None or check.result != "fail") and 2 * conflicting >= max(len(failures), FEWEST_WRONG):
        evidence = (
            f"{conflicting:,} of its {len(failures):,} failures have the same inputs as a case with another "
            "label. Either a label is wrong, or the inputs do not tell the cases apart."
        )
        return LabelCheck("unknown", evidence)
    return check


def _by_confidence(members: Positions, size: int, confidence: Confidence, classes: list[str]) -> LabelCheck:
    disputed = members[confidence.disputed[members]]
    if not len(disputed):
        return LabelCheck("pass", "The probabilities dispute none of its labels.")
    result, far = _pattern(members, size, confidence)
    misses = counted(len(disputed), "wrong prediction")
    if result == "fail":
        rival = classes[_commonest(confidence.rival[far])]
        evidence = (
            f"{len(far):,} of its {misses} look like ordinary cases of another class, "
            f'most often "{rival}", and few cases lie in between. That is the mark of wrong labels.'
        )
    elif result == "pass":
        rival = classes[_commonest(confidence.rival[disputed])]
        evidence = (
            f'Its wrong predictions lie near the border with other classes, most often "{rival}". '
            "That is the mark of hard cases, not of wrong labels."
        )
    else:
        evidence = f"The probabilities of its {misses} fit wrong labels as well as hard cases."
    return LabelCheck(result, evidence)


def _strays(
    label: int, size: int, confidence: Confidence, classes: list[str], waiting: Mask
) -> LabelCheck | None:
    """A class whose cases were given other labels fails too, because the model learned from those."""
    result, far = _pattern(np.flatnonzero((confidence.rival == label) & waiting), 2 * size, confidence)
    if result != "fail":
        return None
    evidence = (
        f"{counted(len(far), 'case')} with other labels, "
        f'most often "{classes[_commonest(confidence.given[far])]}", '
        "look like ordinary cases of this class, and few cases lie in between. "
        "That is the mark of wrong labels."
    )
    return LabelCheck("fail", evidence, strays=len(far))


def _pattern(members: Positions, size: int, confidence: Confidence) -> tuple[CheckResult, Positions]:
    """Whether the labels of these cases pass, and which cases lie well within their rival class."""
    disputed, far = members[confidence.disputed[members]], members[confidence.within_rival[members]]
    if len(far) < LEAST_SHARE_WRONG * size:
        return "pass", far
    if len(far) < FEWEST_WRONG:
        return "unknown", far
    gap = len(far) / (_crowd(members, far, confidence) + 1)
    likeness = mean(confidence.likeness[disputed])
    if likeness < EDGE_LIKENESS or gap < CROWDED_GAP or mean(confidence.span[disputed]) < LEAST_SPAN:
        return "pass", far
    return "fail" if likeness >= ORDINARY_LIKENESS and gap >= EMPTY_GAP else "unknown", far


def _crowd(members: Positions, far: Positions, confidence: Confidence) -> float:
    """The cases in between. A border counts by how many of the far cases have crossed it."""

    def borders(cases: Positions) -> Counter[tuple[int, int]]:
        return Counter(zip(confidence.given[cases].tolist(), confidence.rival[cases].tolist(), strict=True))

    crossings, crowds = borders(far), borders(members[confidence.in_between[members]])
    return sum(count * crowds[border] for border, count in crossings.items()) / max(crossings.values())


def _label_of(name: str, members: Positions, doubts: Doubts) -> int | None:
    """None if the class is a kind of case rather than a label."""
    label = int(doubts.given[members[0]])
    return label if doubts.classes[label] == name else None


def _commonest(codes: Positions) -> int:
    return int(Counter(codes.tolist()).most_common(1)[0][0])
