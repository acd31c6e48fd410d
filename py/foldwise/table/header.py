"""Finding the top of a table: its header, if it has one, and its first row of data."""

import re
from itertools import pairwise, takewhile
from typing import Literal

from foldwise.table.top_rows import Kind, Row, TopRows

_UNIT = re.compile(r"[(\[].*[)\]]")
_RULE = re.compile(r"[-=:_+ ]{3,}")
_YEAR = re.compile(r"(?:19|20)\d\d(?:\.0)?")
_PLAIN_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_TOO_LONG_FOR_CHANCE = 8


def find_header(sample: TopRows) -> Row | None:
    first_data = _first_data_row(sample)
    if first_data is None:
        return _header_among_words(sample)
    above = [row for row in sample.rows if row.index < first_data.index and _may_be_header(sample, row)]
    if above:
        return max(above, key=lambda row: _header_rank(sample, row, first_data))
    # Some names may be numbers, but nothing else puts a word on top of a column of numbers.
    return first_data if sample.clashing(first_data) else None


def first_row_without_header(sample: TopRows) -> int:
    rows = (row for row in sample.rows if sample.is_wide(row) or sample.agreeing(row) > sample.clashing(row))
    return next(rows).index


def subheadings(sample: TopRows, header: Row) -> list[Row]:
    """The rows straight under the header that go on describing the columns: units, codes or a rule."""
    below = [row for row in sample.rows if row.index > header.index]
    return list(takewhile(lambda row: _is_subheading(sample, row, header), below[:-1]))


def is_without_units(row: Row) -> bool:
    """A row of units in which every column has a dash."""
    return len(row) > 1 and set(row.cells.values()) <= {"-", "–", "—"}


def _first_data_row(sample: TopRows) -> Row | None:
    data = [row for row in sample.rows if sample.is_wide(row) and sample.agreeing(row) > sample.clashing(row)]
    first = next((row for row in data if not _is_series_of_names(sample, row)), None)
    if first is None:
        return None
    # Details of an export, such as "Rows: 344", can pass for data until a real header turns up under them.
    for previous, row in pairwise(sample.rows):
        if row.index > first.index and sample.is_all_names(row):
            before = [earlier for earlier in sample.rows if earlier.index < row.index]
            after = [later for later in data if later.index > row.index]
            widest = max(map(len, before))
            is_set_apart = row.index > previous.index + 1 and widest <= 2
            if (
                len(after) > len(before)
                and (len(row) > widest or is_set_apart)
                and row.cells != before[0].cells
            ):
                return after[0]
    return first


def _may_be_header(sample: TopRows, row: Row) -> bool:
    is_title = len(row) == 1 and sample.usual_size > 1 and min(row.cells) <= min(sample.rows[-1].cells)
    return 2 * len(row) >= sample.usual_size and not is_title


def _header_rank(sample: TopRows, row: Row, first_data: Row) -> tuple[bool, int, bool, bool, int]:
    """Most names first; then no comment; then touching the data; then the upper, unless it is a grouping."""
    names = len(set(row.cells.values()))
    between = sum(row.index <= other.index < first_data.index for other in sample.rows)
    is_heading = not row.first_cell.endswith(":") or sample.usual_size > 2
    is_comment = row.first_cell.startswith("# ")
    touches_data = between == first_data.index - row.index
    order = -row.index if names == len(row) else row.index
    return is_heading and not _is_rule(row), len(row) + names, not is_comment, touches_data, order


def _header_among_words(sample: TopRows) -> Row | None:
    """With no numbers to go by, the first full row is the header unless it plainly belongs with the rest."""
    sizes = sorted(map(len, sample.rows))
    full = sizes[len(sizes) * 9 // 10]
    first = next(row for row in sample.rows if 4 * (len(row) + (min(row.cells) == 1)) >= 3 * full)
    return None if _blends_in(sample, first) else first


def _blends_in(sample: TopRows, row: Row) -> bool:
    recurring = patterned = 0
    for at, cell in row.cells.items():
        others = sample.column(at, besides=row)
        if len(others) < 5:
            return False
        patterns = set(map(_pattern, others))
        if cell in others:
            recurring += 1
        elif patterns == {_pattern(cell)}:
            patterned += 1
        elif len(patterns) == 1 or 4 * len(set(others)) <= len(others) or len(cell) < min(map(len, others)):
            return False
    return recurring > 0 or patterned > 1


def _pattern(cell: str) -> str:
    return "".join("9" if c.isdigit() else "A" if c.isupper() else "a" if c.islower() else c for c in cell)


def _is_series_of_names(sample: TopRows, row: Row) -> bool:
    """Numbers that name their columns, in a series that the rows below do not share."""
    series = _series_in(row)
    below = [other for other in sample.rows if other.index > row.index]
    if not series or not below or series in map(_series_in, below[:5]):
        return False
    # Answers on a scale run 2, 3, 4 now and then.
    numbers = [at for at, kind in row.kinds.items() if kind is Kind.NUMBER]
    return series != "steps" or not all(row.cells[at] in sample.column(at, besides=row) for at in numbers)


def _series_in(row: Row) -> Literal["years", "count", "steps"] | None:
    """Steps are even, as hours are, or only rise but for too long to be chance, as wavelengths do."""
    cells = [cell for at, cell in row.cells.items() if row.kinds[at] is Kind.NUMBER]
    if not cells or not all(map(_PLAIN_NUMBER.fullmatch, cells)):
        return None
    if all(map(_YEAR.fullmatch, cells)):
        return "years"
    start = 1 if cells[0] == "1" and Kind.WORD in row.kinds.values() else 0
    if len(cells) > 2 and cells == [str(start + step) for step in range(len(cells))]:
        return "count"
    steps = {float(right) - float(left) for left, right in pairwise(cells)}
    is_even = len(cells) > 2 and len(steps) == 1 and row.kinds[min(row.cells)] is Kind.WORD
    return "steps" if (is_even or len(cells) >= _TOO_LONG_FOR_CHANCE) and min(steps) > 0 else None


def _is_subheading(sample: TopRows, row: Row, header: Row) -> bool:
    if _is_rule(row) or is_without_units(row):
        return True
    labels = [kind for at, kind in row.kinds.items() if at not in sample.typed]
    if _is_series_of_names(sample, row) and len(row) >= _TOO_LONG_FOR_CHANCE:
        has_label_column = any(at not in sample.typed for at in sample.rows[-1].cells)
        return has_label_column and Kind.WORD not in labels
    words = {at: row.cells[at] for at in sample.typed if row.kinds.get(at) is Kind.WORD}
    if not words or sample.agreeing(row):
        return False
    if all(map(_UNIT.fullmatch, words.values())):
        return True
    # Survey tools repeat some of the names in the row of questions under them.
    is_recurring = any(
        cell != header.cells.get(at) and cell in sample.column(at, besides=row)
        for at, cell in row.cells.items()
        if row.kinds[at] is Kind.WORD
    )
    return not is_recurring and (len(words) > 1 or (Kind.WORD not in labels and sample.usual_size > 1))


def _is_rule(row: Row) -> bool:
    return all(map(_RULE.fullmatch, row.cells.values()))
