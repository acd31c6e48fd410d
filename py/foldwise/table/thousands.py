"""The decimal mark for a column of cells like 1,234 or 1.234, from what the rest of the file shows."""

import re
from dataclasses import dataclass

from foldwise.table.numbers import unit_in
from foldwise.table.scan import Scan

# Where these follow the amount, the comma is the decimal mark.
_CONTINENTAL_MONEY = re.compile(r"\d\)?\s?(?:€|kr|zł|Kč|Ft|lei|₽|руб|₺|₫|₴)\.?\)?$")


@dataclass(frozen=True)
class Doubt:
    """What a column says of itself."""

    cell: str
    has_bare_digits: bool
    has_whole_amounts: bool

    @classmethod
    def of(cls, scan: Scan) -> "Doubt | None":
        cell = scan.decimal.doubtful_cell if scan.decimal else None
        return cls(cell, scan.has_bare_digits, scan.has_whole_amounts) if cell else None


@dataclass(frozen=True)
class Surroundings:
    """Each method gives the decimal mark, and whether it is beyond doubt."""

    separator: str | None
    shown: str | None
    """The decimal mark of the other columns."""
    has_dotted_dates: bool

    def by_marks(self, doubt: Doubt) -> tuple[str, bool]:
        written = "," if "," in doubt.cell else "."
        # 1.234 and 2.000 beside 987 look like thousands: three decimal places would have made it 987.000.
        is_plain = written == "." and not doubt.has_bare_digits
        if is_plain and (self.separator == "," or (self.shown is None and self.separator != ";")):
            return ".", True
        if self.shown:
            return self.shown, self.shown == written or (self.shown == "." and self.separator == ",")
        # Semicolons separate where the comma is taken, as the decimal mark.
        return ("," if self.separator == ";" and not is_plain else "."), False

    def by_all_clues(self, doubt: Doubt) -> tuple[str, bool]:
        """Money seldom has three decimals, and those who put dots in dates mostly put them in thousands."""
        mark, is_certain = self.by_marks(doubt)
        if self.shown == ".":
            return mark, is_certain
        has_commas = self.separator == ","
        if "," in doubt.cell:
            is_decimal = self.has_dotted_dates and not (has_commas or doubt.has_whole_amounts)
            return ("," if is_decimal else mark), is_certain
        is_money = unit_in(doubt.cell) not in ("", "%")
        is_continental = bool(_CONTINENTAL_MONEY.search(doubt.cell))
        clues = is_continental + self.has_dotted_dates + (self.shown == ",")
        if is_money and clues > 1:
            return ",", True
        if clues and (is_money + doubt.has_whole_amounts > has_commas):
            return ",", False
        return mark, is_certain and has_commas and not is_money
