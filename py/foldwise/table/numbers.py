"""Numbers as people write them: 1,234.5  1.234,5  (12)  $3  4 €  5%  1e-3.

A column has few shapes (see `shapes`), so the grammar here runs once for each, and numpy then computes the
values of all cells of that shape together.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from foldwise.aliases import Floats
from foldwise.table.cells import Bytes

EXACT_DIGITS = 15
"""A float64 holds every whole number of this many digits."""
FIRST_INEXACT = 2.0**53
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])

_CURRENCY_WORDS = (
    "USD EUR GBP JPY CHF CAD AUD NZD CNY RMB INR BRL MXN SEK NOK DKK PLN CZK HUF RUB ZAR KRW SGD HKD TRY "
    "kr zł Kč Ft Fr Rs Rp lei руб 元 円 원"
)
_UNIT = re.compile(rf"%|[A-Z]{{0,2}}\$|[€£¥￥₹₩₽₺₪฿₫₴₦₱]|(?:{'|'.join(_CURRENCY_WORDS.split())})\.?")
_SIGNS = {("", ""): 1, ("+", ""): 1, ("-", ""): -1, ("(", ")"): -1, ("", "-"): -1}
_MINUS_SIGNS = str.maketrans("−–", "--")


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"9{{1,3}}(?P<group>[{thousands}'’ \u00a0\u202f\u2009])(?:99(?P=group))*999(?:(?P=group)999)*"
    return re.compile(
        rf"(?P<before>[^9]*?)(?=[{decimal}]?9)(?P<whole>{grouped}|9*)(?P<point>[{decimal}](?P<fraction>9*))?"
        rf"(?:[eE](?P<exponent>[-+]?9{{1,3}}))?(?P<after>[^9]*)"
    )


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}


@dataclass(frozen=True)
class NumberForm:
    sign: int
    whole_digits: int
    fraction_digits: int
    exponent_sign: int
    unit: str
    is_grouped: bool
    is_bare: bool
    """Nothing but digits, as in a postcode or an account number."""

    def values(self, digits: Bytes) -> Floats:
        """Correctly rounded values, or NaN, for `digits` of shape (digits in a cell, cells)."""
        length = self.whole_digits + self.fraction_digits
        shift = self.fraction_digits + (2 if self.unit == "%" else 0)
        if length <= EXACT_DIGITS and not self.exponent_sign:
            # Both operands are exact, so the one division rounds as `float` would.
            values = whole_numbers(digits) / _EXACT_POWERS[shift]
        else:
            values = _scaled(digits[:length], self.exponent_sign * whole_numbers(digits[length:]) - shift)
        if self.is_grouped:
            values[digits[0] == 0] = np.nan
        return np.asarray(self.sign * values + 0.0)


@lru_cache(maxsize=4096)
def number_form(shape: str, decimal: str) -> NumberForm | None:
    match = _GRAMMARS[decimal].fullmatch(shape.translate(_MINUS_SIGNS))
    if not match:
        return None
    affixes = ["".join(match[side].split()) for side in ("before", "after")]
    units = _UNIT.findall(" ".join(affixes))
    before, after = (_UNIT.sub("", affix) for affix in affixes)
    # Ledgers write 12.50- for a debit, but 5- is a grade or the start of a range.
    if len(units) > 1 or (before, after) not in _SIGNS or (after == "-" and not match["fraction"]):
        return None
    exponent = match["exponent"]
    return NumberForm(
        sign=_SIGNS[before, after],
        whole_digits=match["whole"].count("9"),
        fraction_digits=len(match["fraction"] or ""),
        exponent_sign=0 if not exponent else -1 if exponent.startswith("-") else 1,
        unit=units[0] if units else "",
        is_grouped=bool(match["group"]),
        is_bare=not shape.strip().strip("9"),
    )


def unit_in(number: str) -> str:
    found = _UNIT.search(number)
    return found[0] if found else ""


def whole_numbers(digits: Bytes) -> Floats:
    total = np.zeros(digits.shape[1])
    for digit in digits:
        total *= 10
        total += digit
    return total


def _scaled(digits: Bytes, exponents: Floats) -> Floats:
    """Digits times a power of ten. Too many of either need a real parser to be rounded correctly."""
    sizes = np.abs(exponents).astype(np.intp)
    if len(digits) <= EXACT_DIGITS and sizes.max() < len(_EXACT_POWERS):
        mantissas, powers = whole_numbers(digits), _EXACT_POWERS[sizes]
        return np.asarray(np.where(exponents < 0, mantissas / powers, mantissas * powers))
    text = np.empty((len(sizes), len(digits) + 6), np.uint8)
    text[:, :-6] = digits.T + ord("0")
    text[:, -6] = ord("e")
    text[:, -5] = np.where(exponents < 0, ord("-"), ord("+"))
    text[:, -4:] = sizes[:, None] // (1000, 100, 10, 1) % 10 + ord("0")
    values = np.fromiter(map(float, text.view(f"S{text.shape[1]}").ravel().tolist()), np.float64, len(sizes))
    return np.where(np.isfinite(values), values, np.nan)
