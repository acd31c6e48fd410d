"""K-fold splits that keep each group whole.

Groups are placed greedily in a random order, and then exchanged between folds for as long as that
improves, first, the number of classes that training always sees and, second, the balance of sizes
and classes. Every cost is an integer, so that `@` is exact and all hosts break ties alike.
"""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.random import RandomState

from foldwise.aliases import Ints, Mask
from foldwise.errors import InputError
from foldwise.splits.counting import number_by_appearance, positions, stable_order
from foldwise.splits.groups import Groups
from foldwise.splits.iid import splits_from_folds
from foldwise.splits.model import Split
from foldwise.wording import mention

# The search moves this many of the largest groups one by one, and the others in as many bundles.
LOOSE_GROUPS = 60
WHOLE = 1 << 22
"""All of a class, or all rows, in the units of a fold's load. Sums of squares stay within 64 bits."""
SWEEPS = 6
ATTEMPTS = 12


def grouped_k_fold(groups: Groups, folds: int, repeats: int, seed: int) -> list[Split]:
    """Up to `repeats` different partitions. A handful of groups may not allow that many."""
    if len(groups) < folds:
        fix = (
            f"Ask for fewer folds ({mention('folds', len(groups))}), or choose"
            if len(groups) > 1
            else "Choose"
        )
        raise InputError(
            f"{folds:,} folds need at least {folds:,} groups, but the rows form only {len(groups):,}. "
            f"{fix} a column with more groups."
        )
    if len(groups) == folds:
        return splits_from_folds([groups.of_row], folds)
    partitions = islice(_different_partitions(groups, folds, RandomState(seed)), repeats)
    return splits_from_folds((fold_of_group[groups.of_row] for fold_of_group in partitions), folds)


def _different_partitions(groups: Groups, folds: int, random: RandomState) -> Iterator[Ints]:
    def search() -> _Search:
        return _Search(groups, folds, random)

    # Whether training can always see every class is a colouring problem, so a miss earns more tries.
    best = search()
    for _ in range(4 * ATTEMPTS if len(groups) <= LOOSE_GROUPS else 2):
        if best.confined_classes():
            best = min(best, search(), key=_Search.confined_classes)
    allowed = best.confined_classes()

    seen: set[bytes] = set()
    searches = iter([best])
    while True:
        attempts = chain(searches, (search() for _ in range(ATTEMPTS)))
        options = (option for attempt in attempts for option in attempt.options(allowed))
        partition = next((option for option in options if option.tobytes() not in seen), None)
        if partition is None:
            return
        seen.add(partition.tobytes())
        yield partition


def _bundle(groups: Groups, folds: int, random: RandomState) -> Ints:
    """The unit that each group moves with. Dealing sorted groups round makes the bundles alike."""
    loose = folds * max(1, LOOSE_GROUPS // folds)
    shuffled = random.permutation(len(groups)).astype(np.int64)
    if len(groups) <= 2 * loose:
        return shuffled
    by_size = shuffled[stable_order(groups.sizes.max() - groups.sizes[shuffled])]
    largest, others = by_size[:loose], by_size[loose:]
    unit = np.empty(len(groups), np.int64)
    unit[largest] = loose + random.permutation(loose)
    unit[others[stable_order(groups.kind[others])]] = np.arange(len(others)) % loose
    return unit


def _row_dots(first: Ints, second: Ints) -> Ints:
    dots: Ints = np.einsum("ij,ij->i", first, second)
    return dots


class _Search:
    """Units of groups, settled in folds. Each fold also has an empty unit, so a move is a kind of swap."""

    def __init__(self, groups: Groups, folds: int, random: RandomState) -> None:
        self.unit_of_group = _bundle(groups, folds, random)
        self.units = int(self.unit_of_group.max()) + 1
        rows = groups.by_class(self.unit_of_group, self.units + folds, groups.pair_rows)
        self.sizes = rows.sum(axis=1)
        self.group_sizes = groups.sizes

        # A class in a single group is missing from one training set whatever is done.
        shared = groups.holders > 1
        self.holds = groups.by_class(self.unit_of_group, self.units + folds, 1)[:, shared]
        self.holders = groups.holders[shared]
        self.most_held = self.holds.max(axis=0)

        # Each class counts alike however rare it is, and size counts twice as much as all of them.
        amounts = np.column_stack([self.sizes, rows])
        self.loads = amounts * WHOLE // amounts.sum(axis=0)
        self.weighted = self.loads * np.array([2 * rows.shape[1]] + [1] * rows.shape[1], np.int64)
        self.squares = _row_dots(self.weighted, self.loads)

        self.fold = np.concatenate([np.zeros(self.units, np.int64), np.arange(folds, dtype=np.int64)])
        self.fold_loads = np.zeros((folds, self.loads.shape[1]), np.int64)
        self.fold_holds = np.zeros((folds, len(self.holders)), np.int64)
        self._place_greedily()
        self.crowding = _row_dots(self.weighted, self.fold_loads[self.fold])
        for _ in range(SWEEPS):
            if not sum(self._improve(unit) for unit in range(self.units)):
                break

    def confined_classes(self) -> int:
        """How many classes lie in one fold alone although several groups hold them."""
        return int((self.fold_holds == self.holders).sum())

    def options(self, most_confined: int) -> Iterator[Ints]:
        """The fold of each group as settled, then after each single exchange that keeps the folds even."""
        if self.confined_classes() > most_confined:
            return
        yield self._partition(self.fold)
        widest = self._widest_spread()
        exchanges = []
        for unit in range(self.units):
            allowed, confined, imbalance = self._exchanges(unit)
            others = positions(allowed & (confined <= 0))
            exchanges += [(int(imbalance[other]), unit, other) for other in others.tolist() if other > unit]
        for _, unit, other in sorted(exchanges):
            fold = self._exchanged(unit, other)
            if self._spread(fold) <= widest:
                yield self._partition(fold)

    def _place_greedily(self) -> None:
        folds = len(self.fold_loads)
        for unit in range(self.units):
            crowding = self.fold_loads @ self.weighted[unit]
            fold = unit if unit < folds else int(crowding.argmin())
            self.fold[unit] = fold
            self.fold_loads[fold] += self.loads[unit]
            self.fold_holds[fold] += self.holds[unit]

    def _exchanges(self, unit: int) -> tuple[Mask, Ints, Ints]:
        """For a swap with each other unit: if it is allowed, and the change in confined classes and cost."""
        here = self.fold[unit]
        allowed = self.fold != here
        if np.count_nonzero(~allowed) == 2:  # Only this unit and the empty one: it may not leave alone.
            allowed[self.units :] = False
        return allowed, self._change_in_confined(unit), self._change_in_cost(unit)

    def _change_in_cost(self, unit: int) -> Ints:
        """Σ weight × moved × (moved + load there − load here), multiplied out to spare units × classes."""
        here = self.fold[unit]
        of_unit = (
            self.squares[unit] + (self.fold_loads @ self.weighted[unit])[self.fold] - self.crowding[unit]
        )
        crossed = self.weighted @ (self.fold_loads[here] - 2 * self.loads[unit])
        change: Ints = of_unit + self.squares - self.crowding + crossed
        return change

    def _change_in_confined(self, unit: int) -> Ints:
        """Only the classes that a fold lacks little of are looked at. One swap cannot confine any other."""
        here, held = self.fold[unit], self.holds[unit]
        lacking = self.holders - self.fold_holds
        before = (lacking == 0).sum(axis=1, dtype=np.int64)
        near = positions(lacking[here] + held <= self.most_held)
        after = (self.holds[:, near] == (lacking[here] + held)[near]).sum(axis=1, dtype=np.int64)
        near = positions((lacking == held).any(axis=0))
        after += (lacking[:, near][self.fold] + self.holds[:, near] == held[near]).sum(axis=1)
        change: Ints = after - before[here] - before[self.fold]
        return change

    def _improve(self, unit: int) -> bool:
        allowed, confined, imbalance = self._exchanges(unit)
        best = positions(allowed & (confined == confined[allowed].min()))
        other = int(best[imbalance[best].argmin()])
        if (confined[other], imbalance[other]) >= (0, 0):
            return False
        here, there = self.fold[unit], self.fold[other]
        for totals, amounts in ((self.fold_loads, self.loads), (self.fold_holds, self.holds)):
            totals[here] -= amounts[unit] - amounts[other]
            totals[there] += amounts[unit] - amounts[other]
        self.fold = self._exchanged(unit, other)
        self.crowding = _row_dots(self.weighted, self.fold_loads[self.fold])
        return True

    def _exchanged(self, unit: int, other: int) -> Ints:
        fold = self.fold.copy()
        fold[unit] = self.fold[other]
        if other < self.units:
            fold[other] = self.fold[unit]
        return fold

    def _widest_spread(self) -> int:
        """How far fold sizes may differ: by one group, or by one more if a giant already forces more."""
        sizes, settled = self.group_sizes, self._spread(self.fold)
        ordinary = sizes[sizes * len(self.fold_loads) <= sizes.sum()]
        return max(settled, min(int(sizes.max()), settled + int(ordinary.max())))

    def _spread(self, fold: Ints) -> int:
        sizes = np.zeros(len(self.fold_loads), np.int64)
        np.add.at(sizes, fold, self.sizes)
        return int(sizes.max() - sizes.min())

    def _partition(self, fold: Ints) -> Ints:
        # Numbering folds by their first group makes equal partitions equal arrays.
        return number_by_appearance(fold[self.unit_of_group])
