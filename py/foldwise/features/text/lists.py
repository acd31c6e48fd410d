"""Lists of different lengths in one array, and sums over them: a sparse matrix of ones, and its product."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Codes, Floats32, Ints, Mask
from foldwise.splits.counting import stable_order, tally

_LONGEST_RUN = 32


@dataclass(frozen=True, eq=False)
class Lists:
    lengths: Ints
    items: Codes

    @classmethod
    def of_pairs(cls, owners: Ints, items: Ints, count: int) -> "Lists":
        """Gather the different items of each of `count` owners, in rising order."""
        pairs = np.sort(owners.astype(np.int64) << 32 | items)
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        return cls(tally(pairs >> 32, count), (pairs & 0xFFFFFFFF).astype(np.int32))

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @property
    def owners(self) -> Ints:
        """The list that each item is in."""
        return np.repeat(np.arange(len(self), dtype=np.int64), self.lengths.astype(np.intp))

    def take(self, some: Ints | Codes) -> "Lists":
        lengths = self.lengths[some]
        shifts = np.repeat(self.starts[some] - (np.cumsum(lengths) - lengths), lengths.astype(np.intp))
        return Lists(lengths, self.items[shifts + np.arange(len(shifts))])

    def renumbered(self, numbers: Ints, kept: Mask) -> "Lists":
        """Give each item its number, and drop those that are not kept."""
        stays = kept[self.items]
        return Lists(tally(self.owners[stays], len(self)), numbers[self.items[stays]].astype(np.int32))

    def transposed(self, count: int) -> "Lists":
        """List, for each of `count` items, the lists that hold it."""
        owners = self.owners.astype(np.int32)[stable_order(self.items.astype(np.int64))]
        return Lists(tally(self.items.astype(np.int64), count), owners)


class Sums:
    """Adds up the rows that each list names, in an order that depends on nothing but that list.

    All first items are added at once, then all second ones, and so on. Long lists are added in runs.
    """

    def __init__(self, lists: Lists) -> None:
        self._of_runs = None
        if lists.lengths.max(initial=0) > _LONGEST_RUN:
            counts = -(-lists.lengths // _LONGEST_RUN)
            runs = Lists(counts, np.arange(counts.sum(), dtype=np.int32))
            left = lists.lengths[runs.owners] - _LONGEST_RUN * (runs.items - runs.starts[runs.owners])
            lists, self._of_runs = Lists(np.minimum(left, _LONGEST_RUN), lists.items), Sums(runs)
        longest_first = stable_order(lists.lengths.max(initial=0) - lists.lengths)
        starts, lengths = lists.starts[longest_first], lists.lengths[longest_first]
        self._places = stable_order(longest_first).astype(np.intp)
        self._layers = [
            lists.items[starts[lengths > depth] + depth].astype(np.intp)
            for depth in range(lengths.max(initial=0))
        ]

    def __call__(self, values: Floats32) -> Floats32:
        sums = np.zeros((len(self._places), *values.shape[1:]), np.float32)
        for layer in self._layers:
            sums[: len(layer)] += values.take(layer, axis=0)
        sums = sums.take(self._places, axis=0)
        return self._of_runs(sums) if self._of_runs else sums
