"""What a column's name and scanned cells say about its type."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from foldwise.aliases import Mask
from foldwise.table.dates import dates_from_numbers
from foldwise.table.marks import MISSING_AMONG_VALUES
from foldwise.table.names import fold
from foldwise.table.numbers import FIRST_INEXACT
from foldwise.table.options import ColumnType
from foldwise.table.scan import Scan

STRAY_SHARE = 0.1
MOST_STEPS_OF_A_SCALE = 10
SHORTEST_CODE = 4

_DATE_HEADINGS = frozenset({"date", "datum", "fecha"})
_CODE_HEADINGS = frozenset({"version", "firmware", "code", "icd"})
_CLOSING_ZERO = re.compile(r"\.\d*[1-9]0+\s*$")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
_YEARS_1950_TO_2100 = (-631_152_000, 4_102_444_800)


@dataclass(frozen=True)
class Evidence:
    """Each mask has one entry for each different cell."""

    name: str
    scan: Scan
    given_marks: tuple[str, ...]
    """The user's own marks for a missing value."""

    @cached_property
    def is_missing(self) -> Mask:
        """Cells that are missing if this is a column of numbers or dates."""
        given = {fold(mark) for mark in self.given_marks}
        missing = self.scan.words_among(MISSING_AMONG_VALUES | given, folded=True)
        for mark in given:
            if re.fullmatch(r"-?[0-9]+(?:[.,][0-9]+)?", mark):
                missing |= self.scan.numbers == self._value_of(mark)
            elif any(map(str.isdigit, mark)):
                missing |= np.array([fold(cell) == mark for cell in self.scan.cells.strings()])
        return missing

    @cached_property
    def is_number(self) -> Mask:
        return ~np.isnan(self.scan.numbers) & ~self.is_missing

    @cached_property
    def is_date(self) -> Mask:
        return ~np.isnan(self.scan.dates) & ~self.is_missing

    @cached_property
    def _name_words(self) -> list[str]:
        """Those of order_date, OrderDate and Order date alike."""
        return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", self.name).lower())

    @cached_property
    def is_code(self) -> Mask:
        """Versions 1.1 and 1.10 are two, though as amounts they would be one."""
        is_code = self.scan.is_code
        if not _CODE_HEADINGS.isdisjoint(self._name_words[-1:]):
            is_code = is_code | [bool(_CLOSING_ZERO.search(cell)) for cell in self.scan.cells.strings()]
        return is_code & self.is_number

    def _value_of(self, mark: str) -> float:
        """9,999 is what such a cell of this column would be. -99.9 is the same in any column."""
        decimal = self.scan.decimal
        is_grouped = decimal and decimal.value not in mark and _THOUSANDS.fullmatch(mark)
        return float(re.sub("[.,]", "" if is_grouped else ".", mark))

    def likeliest_type(self) -> ColumnType | None:
        """None for a column of words."""
        if not self.scan.has_values:
            return None
        if self.is_nearly_all(self.is_date):
            return "date"
        if not self.is_nearly_all(self.is_number) or self._holds_codes():
            return None
        return "date" if self._holds_numbered_dates() else "number"

    def is_nearly_all(self, is_value: Mask) -> bool:
        is_stray = ~is_value & ~self.is_missing
        values, strays = self.scan.count(is_value), self.scan.count(is_stray)
        if not strays or not values:
            return values > 0
        if np.count_nonzero(is_value) > MOST_STEPS_OF_A_SCALE * 2 and np.count_nonzero(is_stray) <= 3:
            return strays < values
        is_few = strays <= STRAY_SHARE * (values + strays) or (strays <= 2 and 3 * strays <= values)
        # The last step of a scale, as in 0, 1, 2, 3+, is no slip of the pen.
        return is_few and not (
            np.count_nonzero(is_value) <= MOST_STEPS_OF_A_SCALE
            and any(re.search(r"\d", word) for word in self.scan.spellings(is_stray & (self.scan.counts > 2)))
        )

    def _holds_codes(self) -> bool:
        """A postcode such as 08123 is no amount, but the odd 05 among ages is, and so is one huge value."""
        is_code = self.is_code
        is_padded = is_code & (self.scan.numbers < FIRST_INEXACT) & (self.scan.cells.lengths >= SHORTEST_CODE)
        are_many = self.scan.count(is_code) > STRAY_SHARE * self.scan.count(self.is_number)
        return bool(is_padded.any()) or are_many

    def _holds_numbered_dates(self) -> bool:
        is_named_so = not _DATE_HEADINGS.isdisjoint(self._name_words)
        is_running_total = ("to", "date") in pairwise(self._name_words)
        if not is_named_so or is_running_total or set(self.scan.units) != {""}:
            return False
        dates = dates_from_numbers(self.scan.numbers[self.is_number])
        return bool(((dates >= _YEARS_1950_TO_2100[0]) & (dates < _YEARS_1950_TO_2100[1])).all())
