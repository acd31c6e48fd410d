"""A typed column from its scanned cells, with a finding for whatever was odd about them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.findings import Action, Finding
from foldwise.table.categories import coded_column
from foldwise.table.dates import dates_from_numbers
from foldwise.table.evidence import MOST_STEPS_OF_A_SCALE, Evidence
from foldwise.table.labels import ROWS_KEPT, counted, date_label
from foldwise.table.marks import SPREADSHEET_ERRORS
from foldwise.table.measures import shared_unit, units_among
from foldwise.table.model import Column, Reading
from foldwise.table.names import quoted
from foldwise.table.options import ColumnType, ReadOptions
from foldwise.table.scan import TIME_UNIT, Scan
from foldwise.table.source import GridLayout
from foldwise.table.tidying import Tidying
from foldwise.wording import mention

_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


@dataclass(frozen=True)
class ColumnBuilder:
    name: str
    scan: Scan
    given_type: ColumnType | None
    options: ReadOptions
    layout: GridLayout
    tidying: Tidying | None = None
    """What has been done to `scan`."""

    def build(self) -> tuple[Column, list[Finding]]:
        column, findings = self._typed()
        if self.tidying is None:
            return column, findings
        is_asked_for = self.options.negative if self.tidying.kind == "signs" else self.given_type
        column = replace(column, reading=replace(column.reading, tidying=self.tidying))
        return column, [*(() if is_asked_for else self.tidying.findings(self.name)), *findings]

    def _typed(self) -> tuple[Column, list[Finding]]:
        is_choices = self.tidying == Tidying("choices")
        column_type = self.given_type or ("category" if is_choices else self._evidence.likeliest_type())
        if column_type in ("number", "date"):
            return self._value_column(column_type)
        column, findings = coded_column(self.name, self.scan, column_type, self.options, self.layout)
        if column_type == "boolean" and len(column.levels) > 2:
            raise InputError(
                f'"{self.name}" cannot be a boolean: it holds {quoted(column.levels)}. '
                f"Make it a category, or name the marks for a missing value with {mention('missing')}."
            )
        return column, [*findings, *self._why_not_values(), *self._unit_in_cells(), *self._error_cells()]

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.name, self.scan, self.options.missing)

    def _value_column(self, column_type: ColumnType) -> tuple[Column, list[Finding]]:
        scan, is_missing = self.scan, self._evidence.is_missing
        values = np.where(is_missing, np.nan, scan.numbers if column_type == "number" else self._dates())
        is_stray = np.isnan(values) & ~is_missing
        if is_stray.any() and np.isnan(values).all():
            raise InputError(
                f'"{self.name}" cannot be a {column_type}: it holds {quoted(scan.spellings(is_stray)[:3])}. '
                "Choose another type."
            )
        marks = tuple(sorted(set(scan.spellings(is_missing)) - {""}))
        if column_type == "number":
            unit = max(sorted(scan.units), key=scan.units.__getitem__, default="")
            reading = Reading(decimal=scan.decimal, unit=unit, missing_marks=marks)
            findings = [*self._decimal_doubt(), *self._units()]
        else:
            reading = Reading(date_order=scan.date_order, missing_marks=marks)
            findings = list(self._date_doubts())
        column = Column(self.name, column_type, values=values.take(scan.codes), reading=reading)
        return column, [*findings, *self._strays(is_stray, column_type), *self._error_cells()]

    def _dates(self) -> Floats:
        """A lone number among dates is a stray, unless the user has said that they are all dates."""
        if (self.given_type is None and self._evidence.is_date.any()) or TIME_UNIT in self.scan.units:
            return self.scan.dates
        return np.where(self._evidence.is_date, self.scan.dates, dates_from_numbers(self.scan.numbers))

    def _finding_about(self, code: str, which: Mask, message: str, remedy: str, *actions: Action) -> Finding:
        rows = np.flatnonzero(which[self.scan.codes])
        where = self.layout.listed(rows)
        examples = quoted([cell[:40] for cell in self.scan.spellings(which)[:3]])
        kept, quoting = tuple(rows[:ROWS_KEPT].tolist()), f"{message}: {examples} in {where}."
        return Finding(code, f"{message}: see {where}.", self.name, remedy, kept, actions, quoting)

    def _first_row_with(self, cell: str) -> str:
        code = [each.strip() for each in self.scan.cells.strings()].index(cell)
        return self.layout.listed(np.flatnonzero(self.scan.codes == code)[:1])

    def _retyping(self, label: str, column_type: str) -> Action:
        return Action(label, "types", {self.name: column_type})

    def _strays(self, is_stray: Mask, column_type: ColumnType) -> Iterator[Finding]:
        if count := self.scan.count(is_stray):
            message = (
                f'{counted(count, "cell")} of "{self.name}" held no {column_type} and counted as missing'
            )
            remedy = f"Correct them, or keep them with {mention('types', {self.name: 'category'})}."
            actions = [self._retyping("Read the column as categories", "category")]
            if count == 1 and is_stray[self.scan.codes[0]]:
                row = self.layout.data_rows[0] + 1
                remedy += f" If row {row} is part of the header, use {mention('first_row', row + 1)}."
                actions.append(Action(f"Start the data at row {row + 1}", "first_row", int(row) + 1))
            yield self._finding_about("stray_cells", is_stray, message, remedy, *actions)

    def _error_cells(self) -> Iterator[Finding]:
        is_error = self.scan.words_among(SPREADSHEET_ERRORS.difference(self.options.not_missing))
        if is_error.any():
            message = f'Spreadsheet errors in "{self.name}" counted as missing'
            yield self._finding_about(
                "error_cells", is_error, message, "Mend the formulas to use these cells."
            )

    def _why_not_values(self) -> Iterator[Finding]:
        if self.given_type or self.tidying or not self.scan.has_values:
            return
        evidence, is_filled = self._evidence, ~self._evidence.is_missing
        for kind, is_value in (("number", evidence.is_number), ("date", evidence.is_date)):
            remedy = f"To read it as {kind}s, use {mention('types', {self.name: kind})}."
            action = self._retyping(f"Read it as {kind}s", kind)
            if evidence.is_nearly_all(is_value):
                message = f'"{self.name}" was read as codes, because a number would lose digits'
                yield self._finding_about("codes", evidence.is_code, message, remedy, action)
            elif 2 * self.scan.count(is_value) >= max(self.scan.count(is_filled), 4):
                message = f'"{self.name}" was read as words, because too many of its cells are not {kind}s'
                yield self._finding_about("mixed_column", is_filled & ~is_value, message, remedy, action)

    def _unit_in_cells(self) -> Iterator[Finding]:
        """A few doses or sizes are as good as categories."""
        if self.given_type or len(self.scan.cells) <= MOST_STEPS_OF_A_SCALE:
            return
        if len(units := units_among(self.scan)) > 1:
            said = f'"{self.name}" was read as words, because it mixes units'
            remedy = "Put the column in one unit."
            yield Finding(
                "mixed_units", f"{said}.", self.name, remedy, quoting=f"{said}: {', '.join(units)}."
            )
        elif unit := shared_unit(self.scan):
            message, quoting = (
                f'"{self.name}" was read as words, because {word} stands beside its numbers.'
                for word in ("a unit", f'"{unit}"')
            )
            remedy = f"To read it as numbers, use {mention('types', {self.name: 'number'})}."
            action = self._retyping("Read it as numbers", "number")
            yield Finding("unit_in_cells", message, self.name, remedy, actions=(action,), quoting=quoting)

    def _decimal_doubt(self) -> Iterator[Finding]:
        decimal = self.scan.decimal
        if decimal and (cell := decimal.doubtful_cell):
            roles = ("the decimal mark", "a thousands separator")
            taken, other = roles if decimal.value in cell else reversed(roles)
            mark = "comma" if "," in cell else "point"
            message, quoting = (
                f'In "{self.name}", the {mark} in {example} was read as {taken}. It could be {other}.'
                for example in (self._first_row_with(cell), cell)
            )
            other_mark = "," if decimal.value == "." else "."
            remedy = f"If so, use {mention('decimal', other_mark)}."
            action = Action(f"Read it as {other}", "decimal", other_mark)
            yield Finding("decimal_mark", message, self.name, remedy, actions=(action,), quoting=quoting)

    def _units(self) -> Iterator[Finding]:
        units = sorted(self.scan.units)
        if units == [TIME_UNIT]:
            yield Finding("times", f'"{self.name}" holds times, which were read as seconds.', self.name)
        elif len(units) > 1 and (len(units) > 2 or "" not in units or {"%", TIME_UNIT} & set(units)):
            names = ", ".join(unit or "plain numbers" for unit in units)
            message = (
                f'"{self.name}" mixes units: {names}. Percentages are read as fractions, the rest as written.'
            )
            yield Finding("mixed_units", message, self.name, "Put the column in one unit.")

    def _date_doubts(self) -> Iterator[Finding]:
        order = self.scan.date_order
        if order and order.doubtful_cell:
            other = "mdy" if order.value == "dmy" else "dmy"
            message, quoting = (
                f'Dates in "{self.name}", such as {example}, were read {_ORDERS[order.value]}. '
                f"They could be {_ORDERS[other]}."
                for example in (f"that in {self._first_row_with(order.doubtful_cell)}", order.doubtful_cell)
            )
            remedy = f"If so, use {mention('date_order', other)}."
            action = Action(f"Read them {_ORDERS[other]}", "date_order", other)
            yield Finding("date_order", message, self.name, remedy, actions=(action,), quoting=quoting)
        if len(short := np.flatnonzero(self.scan.has_short_year & self._evidence.is_date)):
            # The latest is the likeliest to be in the wrong century.
            latest = short[[self.scan.dates[short].argmax()]]
            cell, date = self.scan.cells.take(latest).strings()[0], self.scan.dates[latest].item()
            said, where = f'"{self.name}" has years of two digits', self._first_row_with(cell.strip())
            message = f"{said}: the latest, in {where}, was read as in the {date_label(date)[:2]}00s."
            quoting = f"{said}: {cell.strip()} was read as {date_label(date)}."
            remedy = "If the century is wrong, save the dates with four-digit years."
            actions: tuple[Action, ...] = ()
            if order and order.value != "ymd" and not self.options.date_order:
                remedy += f" If the year comes first, use {mention('date_order', 'ymd')}."
                actions = (Action("Read the year first", "date_order", "ymd"),)
            yield Finding("short_years", message, self.name, remedy, actions=actions, quoting=quoting)
        if self.given_type is None and not self._evidence.is_date.any():
            message = f'"{self.name}" holds numbers that were read as dates, as 44148 is 2020-11-13.'
            remedy = f"If they are not, use {mention('types', {self.name: 'number'})}."
            action = self._retyping("Read them as numbers", "number")
            yield Finding("numbered_dates", message, self.name, remedy, actions=(action,))
