"""How many decimals an estimate of a column deserves, and how a workbook shows it."""

from contextlib import suppress

import numpy as np

from foldwise.aliases import Floats
from foldwise.table.model import Column, Table
from foldwise.table.numbers import EXACT_DIGITS
from foldwise.table.output import NumberFormat
from foldwise.table.write_xlsx import plain_format
from foldwise.table.xlsx.looks import stored_format
from foldwise.table.xlsx.markup import UnusualWorkbookError

SHARE_FORMAT = plain_format("%", 3)

_PARTS_OF_A_WHOLE = np.array([10**decimals for decimals in range(4, 10)], np.float64)
_FEWEST_PARTS = 100
_MOST_OWN_DIGITS, _DIGITS_OF_COMPUTED_VALUES = 7, 3
_NEARLY_ALL = 0.98
_FEWEST_STEPS = 10
_MOST_DECIMALS = 30


def decimals_for(known: Floats) -> int:
    """Give as many as the known values have, and more only where those would blur the estimates.

    A count that is mostly 0 or 1 needs a decimal. Values that were computed, and have decimals without end,
    get a few digits of their spread.
    """
    low, high = np.sort(known)[[len(known) // 20, -1 - len(known) // 20]].tolist()
    spread = (high - low) or float(np.ptp(known)) or abs(high) or 1.0
    if (own := own_decimals(known, _MOST_OWN_DIGITS - _exponent(spread))) is not None:
        return max(own, -_exponent(spread / _FEWEST_STEPS))
    # Sizes may span many powers of ten, and the small ones must not become 0.
    sizes = np.sort(np.abs(known[known != 0]))
    small = float(sizes[len(sizes) // 10])
    return max(0, _DIGITS_OF_COMPUTED_VALUES - _exponent(spread), 1 - _exponent(small))


def own_decimals(known: Floats, most: int = EXACT_DIGITS) -> int | None:
    """Count the decimals that nearly all of the values stop at, if that is `most` or fewer."""
    for decimals in range(min(max(0, most), _MOST_DECIMALS) + 1):
        is_round = np.isclose(known.round(decimals), known, rtol=1e-12, atol=0)
        if np.count_nonzero(is_round) >= _NEARLY_ALL * len(known):
            return decimals
    return None


def rounded_shares(shares: Floats) -> Floats:
    """Round each row of probabilities so that they still add up to 1.

    They get from four to nine decimals, to leave three digits of the smallest. With fewer, the likeliest
    rows would tie, and a rare outcome would be called impossible.
    """
    smallest = np.where(shares > 0, shares, 1).min(axis=1, keepdims=True)
    too_coarse = np.count_nonzero(smallest * _PARTS_OF_A_WHOLE[:-1] < _FEWEST_PARTS, axis=1)
    total = _PARTS_OF_A_WHOLE[too_coarse, np.newaxis]
    parts = shares * total
    whole = np.floor(parts)
    ranks = np.argsort(np.argsort(whole - parts, axis=1, kind="stable"), axis=1, kind="stable")
    lacking = total - whole.sum(axis=1, keepdims=True)
    return np.asarray((whole + (ranks < lacking)) / total)


def format_like(table: Table, column: Column, decimals: int) -> NumberFormat:
    """Take the column's own format in its workbook, or else make one of its unit."""
    plain = plain_format(column.reading.unit, decimals)
    with suppress(UnusualWorkbookError):
        return plain._replace(code=stored_format(table, column) or plain.code)
    return plain


def _exponent(size: float) -> int:
    """A logarithm could differ between hosts."""
    return int(f"{size:e}".partition("e")[2])
