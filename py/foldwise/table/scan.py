"""What each cell of a column is by itself: a number, a date or a word. The column's type comes later."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.table.cells import PADDING, WIDEST, Bytes, Cells, Positions, distinct_rows
from foldwise.table.dates import DateForm, date_form
from foldwise.table.names import fold_all, tidy_all
from foldwise.table.numbers import FIRST_INEXACT, NumberForm, number_form
from foldwise.table.options import DATE_ORDERS, DECIMAL_MARKS

TIME_UNIT = "seconds"

_TO_SHAPE = bytes.maketrans(b"012345678", b"9" * 9)
_FULL_WIDTH = "０".encode()[0]
_FULL_WIDTH_DIGIT = re.compile(rb"\xef\xbc[\x90-\x99]")
_NARROWED = str.maketrans("０１２３４５６７８９．，－＋％／：（）", "0123456789.,-+%/:()")
_PHONE_NUMBER = re.compile(r"\s*\+9{11,15}\s*")
# Numbers and dates have a digit early on and few words. This spares free text the full grammars.
_MAY_BE_VALUE = re.compile(rb"\s*[^9]{0,22}9[^a-zA-Z]*(?:[a-zA-Z]{1,10}+[^a-zA-Z]*+){0,6}")


@dataclass(frozen=True)
class Preference:
    """How to settle a convention that a column's own cells leave open."""

    decimal: str | None = None
    date_order: str | None = None
    decimal_is_given: bool = False
    date_order_is_given: bool = False


@dataclass(frozen=True)
class Convention:
    """A decimal mark or a date order, and whether the column's cells show it."""

    value: str
    is_shown: bool
    doubtful_cell: str | None = None
    """A cell that would have another value under a convention that fits the column as well."""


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
    units: Mapping[str, int]
    decimal: Convention | None
    date_order: Convention | None
    has_short_year: Mask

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


@dataclass(frozen=True)
class _Group:
    """The cells of one shape."""

    shape: str
    is_native: bool
    positions: Positions
    digits: Bytes


def scan_cells(column: Cells, preference: Preference) -> Scan:
    cells, codes = column.distinct()
    counts = np.bincount(codes, minlength=len(cells))
    groups = list(_groups(cells))
    numeric = [group for group in groups if any(number_form(group.shape, mark) for mark in DECIMAL_MARKS)]
    dated = [(group, form) for group in groups if (form := date_form(group.shape))]
    decimal = _decimal(numeric, cells, counts, preference)
    date_order = _date_order([pair for pair in dated if pair[1].needs_order], cells, counts, preference)

    numbers, dates = np.full(len(cells), np.nan), np.full(len(cells), np.nan)
    is_code, has_short_year = np.zeros((2, len(cells)), np.bool_)
    has_bare_digits = False
    units: Counter[str] = Counter()
    for group in numeric:
        if number := number_form(group.shape, decimal.value if decimal and not group.is_native else "."):
            numbers[group.positions] = number.values(group.digits)
            is_code[group.positions] = _is_code(number, group, numbers[group.positions])
            has_bare_digits |= number.is_bare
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
        units,
        decimal,
        date_order,
        has_short_year,
    )


def _groups(cells: Cells) -> Iterator[_Group]:
    candidates = np.flatnonzero(cells.lengths <= WIDEST)
    matrix = cells.take(candidates).matrix()
    if _FULL_WIDTH in matrix and _FULL_WIDTH_DIGIT.search(matrix.data):
        narrowed = [cell.translate(_NARROWED) for cell in tidy_all(cells.take(candidates).strings())]
        matrix = Cells.of_lines(narrowed).matrix()
    shapes = np.frombuffer(matrix.tobytes().translate(_TO_SHAPE), np.uint8).reshape(matrix.shape)
    examples, codes = distinct_rows(shapes)
    sizes = np.bincount(codes)
    ends = np.cumsum(sizes)
    # numpy sorts integers of up to 16 bits by radix, in linear time.
    by_shape = np.argsort(codes.astype(np.min_scalar_type(len(examples))), kind="stable")
    with_digits = np.flatnonzero((shapes[examples] == ord("9")).any(axis=1))
    padded_shapes = shapes[examples[with_digits]].view(f"V{matrix.shape[1]}").ravel().tolist()
    for code, padded in zip(with_digits.tolist(), padded_shapes, strict=True):
        shape = padded.rstrip(bytes([PADDING]))
        if not (_MAY_BE_VALUE.fullmatch(shape) and _is_value_shape(shape.decode())):
            continue
        rows = by_shape[ends[code] - sizes[code] : ends[code]]
        places = [place for place, byte in enumerate(shape) if byte == ord("9")]
        digits, positions = matrix.take(rows, axis=0).T[places] - ord("0"), candidates[rows]
        if cells.native is None:
            yield _Group(shape.decode(), False, positions, digits)
            continue
        for is_native in (False, True):
            if (chosen := cells.native[positions] == is_native).any():
                yield _Group(shape.decode(), is_native, positions[chosen], digits[:, chosen])


def _is_value_shape(shape: str) -> bool:
    return bool(number_form(shape, ".") or number_form(shape, ",") or date_form(shape))


def _is_code(form: NumberForm, group: _Group, values: Floats) -> Mask | bool:
    if _PHONE_NUMBER.fullmatch(group.shape):
        return True
    if not form.is_bare or form.whole_digits == 1:
        return False
    return np.asarray((group.digits[0] == 0) | (values >= FIRST_INEXACT))


def _decimal(
    groups: list[_Group], cells: Cells, counts: Positions, preference: Preference
) -> Convention | None:
    votes = dict.fromkeys(DECIMAL_MARKS, 0)
    doubtful = []
    for group in groups:
        forms = {mark: number_form(group.shape, mark) for mark in DECIMAL_MARKS}
        if group.is_native or forms["."] == forms[","]:
            continue
        fitting = [mark for mark, form in forms.items() if form]
        if len(fitting) == 1:
            votes[fitting[0]] += int(counts[group.positions].sum())
        else:
            # 1,234 fits both marks, but 0,234 has no thousands.
            below_one = group.digits[0] == 0
            written = next(mark for mark, form in forms.items() if form and form.fraction_digits)
            votes[written] += int(counts[group.positions[below_one]].sum())
            doubtful.append(group.positions[~below_one])
    if not doubtful and not any(votes.values()):
        return None
    return _settle(votes, preference.decimal or ".", preference.decimal_is_given, _example(cells, doubtful))


def _date_order(
    dated: list[tuple[_Group, DateForm]], cells: Cells, counts: Positions, preference: Preference
) -> Convention | None:
    if not dated:
        return None
    votes = dict.fromkeys(DATE_ORDERS, 0)
    doubtful = []
    for group, form in dated:
        day_first, month_first, year_first = (form.values(group.digits, order) for order in DATE_ORDERS)
        fits_day, fits_month, fits_year = ~np.isnan([day_first, month_first, year_first])
        weights = counts[group.positions]
        votes["dmy"] += int(weights[fits_day & ~fits_month].sum())
        votes["mdy"] += int(weights[fits_month & ~fits_day].sum())
        votes["ymd"] += int(weights[fits_year & ~fits_day & ~fits_month].sum())
        if preference.date_order == "ymd" and preference.date_order_is_given:
            votes["ymd"] += int(weights[fits_year].sum())
        # Nobody writes the month first with dots.
        if form.words["mark"] != ".":
            doubtful.append(group.positions[fits_day & fits_month & (day_first != month_first)])
    usual = "mdy" if any(form.looks_american for _, form in dated) else "dmy"
    is_dotted = not doubtful and not preference.date_order_is_given
    preferred = usual if is_dotted else preference.date_order or usual
    return _settle(votes, preferred, preference.date_order_is_given, _example(cells, doubtful))


def _settle(
    votes: Mapping[str, int], preferred: str, is_given: bool, doubtful_cell: str | None
) -> Convention:
    """A given convention wins unless the column shows only another, so one table may hold both."""
    shown = [value for value, count in votes.items() if count]
    if is_given and (preferred in shown or not shown):
        return Convention(preferred, is_shown=False)
    if not shown:
        return Convention(preferred, is_shown=False, doubtful_cell=doubtful_cell)
    winner = max(shown, key=votes.__getitem__)
    is_clear = votes[winner] >= 0.9 * sum(votes.values())
    return Convention(winner, is_shown=is_clear, doubtful_cell=None if is_clear else doubtful_cell)


def _example(cells: Cells, positions: list[Positions]) -> str | None:
    chosen = np.concatenate([np.empty(0, np.intp), *positions])
    return cells.take(chosen.min(keepdims=True)).strings()[0].strip() if len(chosen) else None
