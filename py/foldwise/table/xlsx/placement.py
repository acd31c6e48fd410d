"""Where in the sheet the new columns and rows go, and what the user is told of that."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from foldwise.findings import Finding
from foldwise.table.names import column_letters, quoted
from foldwise.table.output import Output
from foldwise.table.source import Role
from foldwise.table.write_xlsx import require_room
from foldwise.table.xlsx.areas import Area
from foldwise.table.xlsx.growth import Growth
from foldwise.table.xlsx.survey import Survey


def data_area(output: Output) -> Area:
    """A table without a header gets the new names in the row above it, if there is one."""
    layout = output.origin.layout
    first, last = layout.data_rows[[0, -1]].tolist()
    top = max(0, first - 1) if layout.header_row is None else layout.header_row
    return Area(top, min(layout.headings), last, max(layout.headings))


@dataclass(frozen=True, eq=False)
class Placement:
    output: Output
    survey: Survey
    new_rows: range
    new_columns: range

    @classmethod
    def of(cls, output: Output, survey: Survey) -> "Placement":
        rows, columns = len(output.created or ()), len(output.new_columns)
        top = survey.first_free_row(rows)
        left = survey.first_free_column(columns, top + rows - 1)
        require_room(top + rows, left + columns)
        return cls(output, survey, range(top, top + rows), range(left, left + columns))

    @cached_property
    def sheet_rows(self) -> list[int]:
        """Of each data row, and then of each created one."""
        return [*self.output.origin.layout.data_rows.tolist(), *self.new_rows]

    @cached_property
    def header_rows(self) -> list[int]:
        top, repeats = self.survey.data.top, self.output.origin.layout.rows_that_are(Role.REPEATED_HEADER)
        return [] if top == self.sheet_rows[0] else [top, *repeats.tolist()]

    @property
    def extent(self) -> Area:
        return self.survey.data.reaching(bottom=self.new_rows.stop - 1, right=self.new_columns.stop - 1)

    @property
    def growth(self) -> Growth:
        data = self.survey.data
        names = self.output.new_names if self.new_columns.start == data.right + 1 else []
        return Growth(data, names, len(self.new_rows) if self.new_rows.start == data.bottom + 1 else 0)

    def findings(self) -> Iterator[Finding]:
        growth, first = self.growth, column_letters(self.new_columns.start)
        alone = " The table's range is not stretched to reach them." * bool(
            self.survey.tables or self.survey.filter
        )
        if self.new_columns and not growth.names:
            message = f"The space beside the table is taken, so the new columns start at column {first}."
            yield Finding("space_taken", message + alone)
        if self.new_rows and not growth.rows:
            row = self.new_rows.start + 1
            message = f"The space below the table is taken, so the new rows start at row {row:,}."
            yield Finding("space_taken", message + alone)
        if self.new_columns and not self.header_rows:
            names = quoted(self.output.new_names)
            yield Finding("unnamed_columns", f"The table has no header. From column {first} on are {names}.")
        if self.new_columns and any(
            map(self.extent._replace(left=self.new_columns.start).overlaps, self.survey.drawings)
        ):
            message = f"A chart or picture lies over the new columns, which start at column {first}."
            yield Finding("covered_columns", message, remedy="Drag it aside to see them.")
