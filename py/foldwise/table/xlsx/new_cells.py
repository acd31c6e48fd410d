"""The cells that go into a sheet, each in a style that suits its neighbours."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import groupby
from operator import attrgetter

from foldwise.table.entries import Value
from foldwise.table.labels import number_label
from foldwise.table.names import column_letters
from foldwise.table.output import Output, plain_values
from foldwise.table.write_xlsx import Cell, Formatted, entered_cells, require_short
from foldwise.table.xlsx.looks import example_rows
from foldwise.table.xlsx.markup import text_content
from foldwise.table.xlsx.placement import Placement, data_area
from foldwise.table.xlsx.rows import Row
from foldwise.table.xlsx.styles import GENERAL, Styles, commonest

_DAYS_TO_1904 = 1462
_NARROWEST, _WIDEST, _ROOM_FOR_A_BUTTON = 10, 45, 4
_HIDDEN = re.compile(r"""\shidden\s*=\s*["'][^"']*["']""")


def watched_cells(output: Output) -> dict[int, set[int]]:
    """Choose, by the sheet's row, the columns whose cells are to change or are needed for their styles."""
    table, layout = output.table, output.origin.layout
    watched: dict[int, set[int]] = defaultdict(set)
    for name in (_model_column(output), *output.changes):
        at, own = output.position_of(name), [row for row in output.changes.get(name, ()) if row < table.rows]
        for row in (*example_rows(table, table.column(name)), *layout.data_rows[own].tolist()):
            watched[row].add(at)
    liked = set(layout.data_rows[output.created.like].tolist()) if output.created else ()
    return watched | {row: set(layout.headings) for row in (data_area(output).top, *liked)}


class NewCells:
    """Every style that the cells need is made at once, before any of them is written."""

    def __init__(self, place: Placement, styles: Styles, *, counts_from_1904: bool) -> None:
        self._place, self._styles, self._output = place, styles, place.output
        self._first_day = _DAYS_TO_1904 if counts_from_1904 else 0
        output, survey = place.output, place.survey
        self._headings = list(output.origin.layout.headings)
        self._header_style = commonest(survey.style(survey.data.top, at) for at in reversed(self._headings))
        self._usual = {output.position_of(name): self._usual_style(name) for name in output.changes}
        self._entered = {
            at: {
                index: (value, self._style_for(value, index, at))
                for index, value in values.items()
                if survey.may_change(place.sheet_rows[index], at)
            }
            for at, values in entered_cells(output).items()
        }
        body = self._usual_style(_model_column(output))
        formats = [output.formats.get(name) for name in output.new_columns]
        self._body_styles = [styles.derived(body, each.code if each else GENERAL) for each in formats]
        self._has_empty_cells = styles.shows_when_empty(body)
        self._columns = [
            _stored(plain_values(values), each.unit if each else 1)
            for values, each in zip(output.new_columns.values(), formats, strict=True)
        ]
        self._letters = [column_letters(at) for at in range(place.new_columns.stop)]

    def widths(self) -> dict[int, int]:
        named = zip(self._place.new_columns, self._output.new_names, self._columns, strict=True)
        return {
            at: min(_WIDEST, max(_NARROWEST, len(name), _width(cells))) + _ROOM_FOR_A_BUTTON
            for at, name, cells in named
        }

    def put_in(self, rows: Iterable[Row], prefix: str) -> Iterator[Row]:
        place, by_number = self._place, attrgetter("number")
        data_rows = {number: row for row, number in enumerate(place.sheet_rows)}
        # A sheet stores no row that is empty.
        wanted = (Row.empty(number, prefix) for number in sorted({*place.header_rows, *place.new_rows}))
        for number, (row, *_) in groupby(merge(rows, wanted, key=by_number), by_number):
            if number in data_rows:
                row.put(self._beside(row, data_rows[number]) | self._within(row, data_rows[number]))
            elif number in place.header_rows:
                names = zip(place.new_columns, self._output.new_names, strict=True)
                row.put({at: self._cell(row, at, name, self._header_style) for at, name in names})
            if number in place.new_rows:
                row.attributes = _HIDDEN.sub("", row.attributes)
            yield row

    def _beside(self, row: Row, index: int) -> dict[int, str]:
        return {
            at: self._cell(row, at, cells[index], style)
            for at, cells, style in zip(
                self._place.new_columns, self._columns, self._body_styles, strict=True
            )
            if cells[index] is not None or self._has_empty_cells
        }

    def _within(self, row: Row, index: int) -> dict[int, str]:
        cells = {at: by_row[index] for at, by_row in self._entered.items() if index in by_row}
        if index >= self._output.table.rows:
            styles = {at: self._place.survey.style(self._styled_as(index), at) for at in self._headings}
            cells = {at: (None, style) for at, style in styles.items() if style} | cells
        return {at: self._cell(row, at, *cell) for at, cell in cells.items()}

    def _styled_as(self, index: int) -> int:
        """A created row looks like the one that it continues."""
        created, later = self._output.created, index - self._output.table.rows
        return self._place.sheet_rows[created.like[later] if created and later >= 0 else index]

    def _style_for(self, value: Cell, index: int, at: int) -> int:
        """A blank cell often lacks the format of its column."""
        styles, own = self._styles, self._place.survey.style(self._styled_as(index), at)
        usual, fallback = self._usual.get(at, own), value.format if isinstance(value, Formatted) else None
        number_format = styles.number_format(own) or styles.number_format(usual) or fallback
        return styles.derived(
            own or usual, number_format, is_marked=self._output.entries[at][index].is_marked
        )

    def _usual_style(self, name: str) -> int:
        table, at = self._output.table, self._output.position_of(name)
        return commonest(self._place.survey.style(row, at) for row in example_rows(table, table.column(name)))

    def _cell(self, row: Row, at: int, value: Cell, style: int) -> str:
        x = row.prefix
        opening = f'<{x}c r="{self._letters[at]}{row.number + 1}" s="{style}"'
        if isinstance(value, Formatted):
            value = value.number - self._first_day * value.is_date
        if isinstance(value, bool):
            return f'{opening} t="b"><{x}v>{value:d}</{x}v></{x}c>'
        if isinstance(value, float):
            return f"{opening}><{x}v>{number_label(value)}</{x}v></{x}c>"
        if not value:
            return f"{opening}/>"
        require_short(value, row.number, at)
        # Inline text leaves the shared strings as they are, and is never taken for a formula.
        text = f'<{x}t xml:space="preserve">{text_content(value)}</{x}t>'
        return f'{opening} t="inlineStr"><{x}is>{text}</{x}is></{x}c>'


def _model_column(output: Output) -> str:
    """Name the column whose font and borders the new ones take."""
    return next(iter(output.alike.values()), output.table.columns[-1].name)


def _stored(values: Iterable[Value], unit: int) -> list[Value]:
    return [each / unit if unit != 1 and isinstance(each, float) else each for each in values]


def _width(cells: list[Value]) -> int:
    largest = max((abs(each) for each in cells if isinstance(each, float)), default=0)
    return max([len(f"{largest:,.2f}"), *(len(each) for each in cells if isinstance(each, str))])
