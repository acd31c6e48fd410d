"""One list of classes for columns that were read apart, and may spell a class differently."""

from collections.abc import Iterable, Sequence

from foldwise.jobs.score.cells import as_number
from foldwise.table.guard import unguarded
from foldwise.table.labels import number_label
from foldwise.table.names import fold, tidy

TRUTH_VALUES = {"true": "1", "false": "0"}


class Vocabulary:
    """The true labels set the spelling. Another label joins the one that it equals but for case or ".0".

    True and false also equal 1 and 0, as most models predict them.
    """

    def __init__(self, actual: Iterable[str]) -> None:
        self.actual = list(actual)
        self.respelled: dict[str, str] = {}
        self._known = set(self.actual)
        self._by_key: dict[str, list[str]] = {}
        for label in self.actual:
            self._by_key.setdefault(_key(label), []).append(label)

    def add(self, labels: Iterable[str]) -> list[str]:
        """The labels as the vocabulary spells them, which from now on includes the new ones."""
        spelled = []
        for label in labels:
            known = self.find(label)
            if known is None:
                known = tidy(unguarded(label))
                self._known.add(known)
                self._by_key.setdefault(_key(known), []).append(known)
            elif known != label:
                self.respelled[label] = known
            spelled.append(known)
        return spelled

    def find(self, label: str) -> str | None:
        if label in self._known:
            return label
        alike = self._by_key.get(_key(label), [])
        return alike[0] if len(alike) == 1 else None

    def classes(self) -> list[str]:
        return in_order(list(self._known))


def in_order(labels: Sequence[str]) -> list[str]:
    """Numbers in numeric order and words by code point, as for a target."""
    ordered = sorted(labels)
    return sorted(ordered, key=float) if all(as_number(label) is not None for label in labels) else ordered


def _key(label: str) -> str:
    label = TRUTH_VALUES.get(fold(label), unguarded(label))
    number = as_number(label)
    # Beyond 15 digits, different codes would round to the same number.
    return fold(label) if number is None or len(label) > 15 else number_label(number)
