"""The views of a table that TabICL's ensemble averages, drawn exactly as upstream draws them."""

from dataclasses import dataclass
from random import Random

import numpy as np

from foldwise.aliases import Ints

_SEED = 42


@dataclass(frozen=True)
class Member:
    column_order: Ints
    class_codes: Ints
    """The code under which the network sees each class."""
    power: bool
    """Whether features pass through a Yeo-Johnson transform."""


def draw_members(count: int, columns: int, classes: int) -> list[Member]:
    """Up to `count` members: a narrow table has fewer distinct views than that."""
    codes = np.arange(classes, dtype=np.int64)
    if count == 1:
        return [Member(np.arange(columns, dtype=np.int64), codes, power=False)]
    orders, shifts = _latin_square(columns), max(classes, 1)
    views = _shuffled(Random(_SEED), columns * shifts)[:count]
    return [
        Member(orders[view // shifts], np.roll(codes, view % shifts), power)
        for view in views
        for power in (False, True)
    ][:count]


def _latin_square(size: int) -> Ints:
    """Orders in which each column takes each place once: a random circulant, shuffled both ways."""
    random, remaining = Random(_SEED), list(range(size))
    symbols = [remaining.pop(random.randrange(len(remaining))) for _ in range(size - 1)] + remaining
    places, orders = _shuffled(random, size), _shuffled(random, size)
    square: Ints = np.array(symbols, np.int64)[np.subtract.outer(orders, places) % size]
    return square


def _shuffled(random: Random, size: int) -> list[int]:
    values = list(range(size))
    random.shuffle(values)
    return values
