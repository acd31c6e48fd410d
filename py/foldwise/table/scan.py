"""What each cell of a column is by itself: a number, a date or a word. The column's type comes later."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.table.cells import Cells, Positions
from foldwise.table.conventions import Convention, Preference, date_order_of, decimal_of
from foldwise.table.dates import date_form
from foldwise.table.guard import unguarded_cells
from foldwise.table.names import fold_all, tidy_all
from foldwise.table.numbers import FIRST_INEXACT, NumberForm, number_form
from foldwise.table.options import DECIMAL_MARKS
from foldwise.table.shapes import ShapeGroup, shape_groups

TIME_UNIT = "seconds"

_PHONE_NUMBER = re.compile(r"\s*\+9{11,15}\s*")


@dataclass(frozen=True, eq=False)
class Scan:
    """Every array but `codes` has one entry for each different cell, in the order of the file."""

    cells: Cells
    codes: Positions
    counts: Positions
    numbers: Floats
    dates: Floats
    is_code: Mask
    """Digits that a number would not keep, as in 08123. They are in `numbers` too."""
    has_bare_digits: bool
    """Whether any number has no mark or sign at all."""
    has_whole_amounts: bool
    """Whether any has neither decimals nor thousands, as in 980 €."""
    has_dotted_dates: bool
    units: Mapping[str, int]
    decimal: Convention | None
    date_order: Convention | None
    has_short_year: Mask
    with_guards: "Scan | None" = None
    """If cells had a guard apostrophe, which this scan leaves out, the scan of them as they were written."""

    @cached_property
    def has_values(self) -> bool:
        return not (np.isnan(self.numbers).all() and np.isnan(self.dates).all())

    @property
    def is_mostly_values(self) -> bool:
        is_value = ~(np.isnan(self.numbers) & np.isnan(self.dates))
        return 2 * self.count(is_value) > self.count(self.cells.lengths > 0)

    @cached_property
    def word_positions(self) -> Positions:
        return np.flatnonzero((np.isnan(self.numbers) & np.isnan(self.dates)) | self.is_code)

    @cached_property
    def written_words(self) -> list[str]:
        return self.cells.take(self.word_positions).strings()

    @cached_property
    def words(self) -> list[str]:
        return tidy_all(self.written_words)

    @cached_property
    def folded_words(self) -> list[str]:
        return fold_all(self.words)

    def words_among(self, wanted: frozenset[str], *, folded: bool = False) -> Mask:
        words = self.folded_words if folded else self.words
        found = np.zeros(len(self.cells), np.bool_)
        if not wanted.isdisjoint(words):
            found[self.word_positions] = np.fromiter(map(wanted.__contains__, words), np.bool_, len(words))
        return found

    def spellings(self, which: Mask) -> list[str]:
        """The tidy text of some cells, in the order of the file."""
        return list(dict.fromkeys(tidy_all(self.cells.take(np.flatnonzero(which)).strings())))

    def count(self, which: Mask) -> int:
        return int(self.counts[which].sum())


def scan_cells(column: Cells, preference: Preference) -> Scan:
    scan = _scan(*column.distinct(), preference)
    if (bare := unguarded_cells(scan.cells)) is None:
        return scan
    return replace(_scan(*bare.take(scan.codes).distinct(), preference), with_guards=scan)


def _scan(cells: Cells, codes: Positions, preference: Preference) -> Scan:
    counts = np.bincount(codes, minlength=len(cells))
    groups = list(shape_groups(cells))
    numeric = [group for group in groups if any(number_form(group.shape, mark) for mark in DECIMAL_MARKS)]
    dated = [(group, form) for group in groups if (form := date_form(group.shape))]
    decimal = decimal_of(numeric, cells, counts, preference)
    date_order = date_order_of([pair for pair in dated if pair[1].needs_order], cells, counts, preference)

    numbers, dates = np.full(len(cells), np.nan), np.full(len(cells), np.nan)
    is_code, has_short_year = np.zeros((2, len(cells)), np.bool_)
    has_bare_digits = has_whole_amounts = False
    units: Counter[str] = Counter()
    for group in numeric:
        if number := number_form(group.shape, decimal.value if decimal and not group.is_native else "."):
            numbers[group.positions] = number.values(group.digits)
            is_code[group.positions] = _is_code(number, group, numbers[group.positions])
            has_bare_digits |= number.is_bare
            has_whole_amounts |= not (number.fraction_digits or number.is_grouped)
            units[number.unit] += int(counts[group.positions].sum())
    for group, form in dated:
        values = form.values(group.digits, date_order.value if date_order else "ymd")
        (numbers if form.is_time else dates)[group.positions] = values
        has_short_year[group.positions] = form.has_short_year
        if form.is_time:
            units[TIME_UNIT] += int(counts[group.positions].sum())
    return Scan(
        cells,
        codes,
        counts,
        numbers,
        dates,
        is_code,
        has_bare_digits,
        has_whole_amounts,
        any(form.needs_order and form.words["mark"] == "." for _, form in dated),
        units,
        decimal,
        date_order,
        has_short_year,
    )


def _is_code(form: NumberForm, group: ShapeGroup, values: Floats) -> Mask | bool:
    if _PHONE_NUMBER.fullmatch(group.shape):
        return True
    if not form.is_bare or form.whole_digits == 1:
        return False
    return np.asarray((group.digits[0] == 0) | (values >= FIRST_INEXACT))
