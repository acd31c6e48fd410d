"""Whether a column that predicts the target near-exactly is the target again, in another unit or spelling.

Otherwise it is a lookup, as a vendor is for a category, and may well be known when the target is not.
"""

import re

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.numerics import dot, mean
from foldwise.screening.sample import in_unit_range
from foldwise.table import Column
from foldwise.table.marks import is_boolean

_AGREEMENT = 0.99
_MOST_SPELLINGS = 1_000
_SPELLINGS_OF_EACH = 1.5
_LAST_DIGITS = 1e-4


def restates(column: Column, target: Column, rows: Ints) -> bool:
    rows = rows[~column.missing[rows]]
    if not (column.is_coded or target.is_coded):
        return _is_rescaled(column.values[rows], target.values[rows])
    _, firsts, counts = np.unique(column.stored[rows], return_index=True, return_counts=True)
    if len(firsts) > _MOST_SPELLINGS:
        return False
    # A product's name may hold its brand's, and still be much more than a spelling of it.
    if len(firsts) > _SPELLINGS_OF_EACH * len(np.unique(target.stored[rows])):
        return False
    pairs = [(_plain(column.label(row)), _plain(target.label(row))) for row in rows[firsts].tolist()]
    if len(pairs) == 2 and all(_is_yes_or_no(set(side)) for side in zip(*pairs, strict=True)):
        return True
    return int(counts[[_is_spelling(*pair) for pair in pairs]].sum()) >= _AGREEMENT * len(rows)


def _is_rescaled(values: Floats, target: Floats) -> bool:
    """Whether a straight line gives one from the other, but for the rounding of each."""
    x, y = (scaled - mean(scaled) for scaled in map(in_unit_range, (values, target)))
    if not (x.any() and y.any()):
        return False
    slope = dot(x, y) / dot(x, x)
    rounding = _step(y) + abs(slope) * _step(x)
    return mean(np.abs(y - slope * x) <= max(rounding, _LAST_DIGITS * float(np.ptp(y)))) >= _AGREEMENT


def _step(values: Floats) -> float:
    """Among a few values, the smallest gap is not their rounding."""
    gaps = np.diff(np.unique(values))
    return float(gaps.min()) if len(gaps) >= 20 else 0.0


def _plain(label: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", label.casefold()))


def _is_yes_or_no(labels: set[str]) -> bool:
    return labels == {"0", "1"} or (len(labels) == 2 and is_boolean(labels))


def _is_spelling(one: str, other: str) -> bool:
    """Such as "M" and "Male", "NY" and "New York", or "2" and "grade 2"."""
    short, long = sorted((one, other), key=len)
    joined, words = short.replace(" ", ""), long.split()
    return bool(short) and (
        "".join(words).startswith(joined)
        or joined == "".join(word[0] for word in words)
        or f" {short} " in f" {long} "
    )
