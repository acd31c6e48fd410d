"""What the grouped splitters know about each group: its size and its classes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Ints
from foldwise.splits.counting import number_by_appearance, number_by_value, stable_order, tally


@dataclass(frozen=True, eq=False)
class Groups:
    """Classes are held as (group, class) pairs, since a full table of the two could be huge."""

    of_row: Ints
    sizes: Ints
    pair_group: Ints
    pair_class: Ints
    pair_rows: Ints

    @classmethod
    def of(cls, groups: Ints, labels: Ints | None) -> "Groups":
        of_row = number_by_appearance(groups)
        sizes = tally(of_row)
        if labels is None:
            return cls(of_row, sizes, np.arange(len(sizes), dtype=np.int64), np.zeros_like(sizes), sizes)
        labels = number_by_appearance(labels)
        classes = int(labels.max()) + 1
        pairs, rows = np.unique(of_row * classes + labels, return_counts=True)
        return cls(of_row, sizes, pairs // classes, pairs % classes, rows.astype(np.int64))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def holders(self) -> Ints:
        """How many groups hold each class."""
        return tally(self.pair_class)

    @cached_property
    def kind(self) -> Ints:
        """A number that is equal for groups with the same scarcest class in about the same share."""
        shades = 8
        scarcity = stable_order(stable_order(self.holders))[self.pair_class]
        shade = self.pair_rows * shades // (self.sizes[self.pair_group] + 1)
        kind = np.full(len(self), np.iinfo(np.int64).max)
        np.minimum.at(kind, self.pair_group, scarcity * shades + shade)
        return number_by_value(kind)

    def by_class(self, place: Ints, places: int, amounts: Ints | int) -> Ints:
        """A table of places by classes that sums the pairs' `amounts`, given the place of each group."""
        totals = np.zeros(places * len(self.holders), np.int64)
        np.add.at(totals, place[self.pair_group] * len(self.holders) + self.pair_class, amounts)
        return totals.reshape(places, -1)
