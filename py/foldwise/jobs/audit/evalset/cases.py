"""The cases of an eval set. Each counts once, however many trials it had."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Ints, Json, Mask
from foldwise.metrics.inputs import Positions
from foldwise.metrics.resampling import Units

TRIAL_RULES = ("all", "majority", "any", "first")


@dataclass(frozen=True, eq=False)
class Cases:
    rows: Ints
    """The row position by which a report names each case."""
    row_number: Callable[[int], int]
    """From that position to the number that a spreadsheet shows."""
    names: list[str] | None
    classes: list[str]
    class_of: Positions
    passed: Mask
    weights: Floats
    units: Units
    """What is independent: the cases themselves, groups of them, or blocks of time."""

    def __len__(self) -> int:
        return len(self.rows)

    def count(self, marked: Mask | None = None) -> list[int]:
        """How many cases, or marked cases, each class has."""
        chosen = self.class_of if marked is None else self.class_of[marked]
        counts: list[int] = np.bincount(chosen, minlength=len(self.classes)).tolist()
        return counts

    def by_class(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.class_of, values, len(self.classes)), dtype=np.float64)

    @cached_property
    def members(self) -> list[Positions]:
        return members_of(self.class_of, len(self.classes))

    def identify(self, case: int) -> Json:
        row = int(self.rows[case])
        return {
            "row": row,
            "row_number": self.row_number(row),
            "case": self.names[case] if self.names else None,
        }


@dataclass(frozen=True, eq=False)
class Trials:
    """Which case each line of a sheet is a trial of."""

    case_of: Positions
    order: Positions
    """The lines, earliest trial first."""

    @classmethod
    def of(cls, keys: Ints, repeats: Floats | None = None, *, by_key: bool = False) -> "Trials":
        """Lines with one key are one case, whose trials `repeats` numbers. Cases come as they appear."""
        _, first, case_of = np.unique(keys, return_index=True, return_inverse=True)
        if not by_key:
            case_of = np.argsort(np.argsort(first, kind="stable"), kind="stable")[case_of]
        return cls(case_of, np.arange(len(keys)) if repeats is None else np.argsort(repeats, kind="stable"))

    @cached_property
    def first(self) -> Positions:
        return self.earliest(np.ones(len(self.case_of), dtype=bool))

    @property
    def cases(self) -> int:
        return len(self.first)

    @cached_property
    def sizes(self) -> Ints:
        """How many trials each case had."""
        return np.bincount(self.case_of).astype(np.int64)

    def differs(self, codes: Positions) -> Mask:
        """The lines whose code is not that of their case's first trial."""
        return np.asarray(codes != codes[self.first][self.case_of])

    def earliest(self, marked: Mask) -> Positions:
        """The earliest marked line of each case that has one."""
        lines = self.order[marked[self.order]]
        return lines[np.unique(self.case_of[lines], return_index=True)[1]]

    def count(self, marked: Mask) -> Ints:
        return np.bincount(self.case_of[marked], minlength=self.cases).astype(np.int64)

    def combine(self, good: Mask, graded: Mask, rule: str) -> Mask:
        """Whether each case is good, going by its graded trials. A tie is no majority."""
        hits, tries = self.count(good & graded), self.count(graded)
        if rule == "first":
            lines, outcome = self.earliest(graded), np.zeros(self.cases, dtype=bool)
            outcome[self.case_of[lines]] = good[lines]
            return outcome
        needed = {"all": tries, "majority": tries // 2 + 1, "any": np.ones_like(tries)}[rule]
        return np.asarray((hits >= needed) & (tries > 0))

    def mean(self, values: Floats) -> Floats:
        """NaN for a case whose trials are all NaN."""
        known = ~np.isnan(values)
        sums = np.bincount(self.case_of[known], values[known], self.cases)
        counts = self.count(known)
        return np.asarray(np.where(counts > 0, sums / np.maximum(counts, 1), np.nan))


def members_of(codes: Positions, count: int) -> list[Positions]:
    """For each code, the positions that hold it."""
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes, minlength=count))[:-1])
