"""xlsx, xls and ods workbooks, from the bytes of a file to the grid of one sheet."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from foldwise.errors import InputError
from foldwise.findings import Action, Finding
from foldwise.table.archive import Archive, SheetSurvey, damaged, password_protected
from foldwise.table.formats import ZIP
from foldwise.table.grid import Grid, GridBuilder
from foldwise.table.labels import counted
from foldwise.table.limits import require_within_limits
from foldwise.table.names import column_letters, find_name, quoted
from foldwise.table.options import ReadOptions
from foldwise.table.source import Source
from foldwise.wording import mention

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

CELLS_AT_ONCE = 100_000
_ENCRYPTED_PART = "EncryptedPackage".encode("utf-16-le")


class WorkbookFile:
    """A workbook's index is at its end, so nothing can be read before the last block has come."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name = name
        self._wanted_sheet = options.sheet
        self._blocks: list[bytes] = []

    def add(self, block: bytes) -> None:
        self._blocks.append(block)
        require_within_limits(self._name, size=sum(map(len, self._blocks)))

    def finish(self, block: bytes) -> Source:
        # Imported here so that the page can read a CSV file without loading it.
        from python_calamine import CalamineWorkbook

        data, self._blocks = b"".join([*self._blocks, block]), []
        archive = Archive(data, self._name) if data.startswith(ZIP) else None
        if archive is None and _ENCRYPTED_PART in data:
            raise password_protected(self._name)
        with self._failing_clearly():
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
            sheet, survey = self._choose_sheet(workbook, archive)
            grid = self._grid(sheet, survey)
        sheets = tuple(_worksheets(workbook))
        findings = (*self._other_sheets(sheet.name, sheets), *_sheet_findings(sheet, survey))
        source = Source(archive.format if archive else "xls", grid, None, sheet.name, sheets, findings)
        return replace(source, workbook=data) if source.format == "xlsx" else source

    def _choose_sheet(
        self, workbook: "CalamineWorkbook", archive: Archive | None
    ) -> tuple["CalamineSheet", SheetSurvey]:
        """The first visible sheet that could be a table, which passes over a cover or a page of notes."""
        is_visible = _worksheets(workbook)
        names = sorted(is_visible, key=lambda name: not is_visible[name])
        if self._wanted_sheet is not None:
            names = [names[find_name(self._wanted_sheet, names, "sheet", self._name)]]
        fallback = None
        for name in names:
            if fallback and not is_visible[name]:
                break
            survey = archive.survey(name) if archive else SheetSurvey()
            sheet = workbook.get_sheet_by_name(name)
            if sheet.height > 1 and sheet.width > 1:
                return sheet, survey
            if sheet.start and not fallback:
                fallback = sheet, survey
        if fallback:
            return fallback
        if self._wanted_sheet is None:
            raise InputError(f"{self._name} is empty: none of its sheets has any cells.")
        raise InputError(
            f'The sheet "{names[0]}" of {self._name} is empty. Its sheets are {quoted(list(is_visible))}.'
        )

    def _grid(self, sheet: "CalamineSheet", survey: SheetSurvey) -> Grid:
        last_row, last_column = sheet.end or (0, 0)
        width = last_column + 1
        require_within_limits(self._name, rows=last_row + 1, columns=width, cells=(last_row + 1) * width)
        builder = GridBuilder(self._name)
        rows = _rows(sheet, survey, width)
        while batch := list(islice(rows, CELLS_AT_ONCE // width)):
            builder.add_values(batch)
        return builder.finish()

    def _other_sheets(self, chosen: str, sheets: tuple[str, ...]) -> Iterator[Finding]:
        if len(sheets) > 1 and self._wanted_sheet is None:
            others = quoted([sheet for sheet in sheets if sheet != chosen])
            message = f'The sheet "{chosen}" was read. The workbook also has {others}.'
            action = Action("Choose another sheet", "sheet")
            yield Finding(
                "sheet", message, remedy=f"Choose another with {mention('sheet')}.", actions=(action,)
            )

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        from python_calamine import CalamineError, PasswordError

        try:
            yield
        except PasswordError:
            raise password_protected(self._name) from None
        except InputError:
            raise
        except BaseException as error:
            # A panic in Rust arrives as a class that cannot be imported and is not an Exception.
            is_panic = type(error).__name__ == "PanicException"
            if is_panic or isinstance(error, CalamineError | OSError | ValueError | OverflowError):
                raise damaged(self._name) from error
            raise


def _worksheets(workbook: "CalamineWorkbook") -> dict[str, bool]:
    """Whether each sheet of cells is visible."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = (sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def _rows(sheet: "CalamineSheet", survey: SheetSurvey, width: int) -> Iterator[list[object]]:
    """Rows from A1, with the error cells that calamine reads as blank put back."""
    for index, cells in enumerate(sheet.iter_rows()):
        row: list[object] = [*[""] * (width - len(cells)), *cells]
        for position, error in survey.errors.get(index, {}).items():
            if position < width:
                row[position] = error
        yield row


def _sheet_findings(sheet: "CalamineSheet", survey: SheetSurvey) -> Iterator[Finding]:
    if survey.uncalculated:
        message = (
            f"The workbook stores no result for {counted(survey.uncalculated, 'formula')}, read as blank."
        )
        yield Finding("uncalculated", message, remedy="Open it in a spreadsheet and save it again.")
    if tall := sorted(start for start, end in sheet.merged_cell_ranges or () if end[0] > start[0]):
        row, column = tall[0]
        message = (
            f"Cells merged over several rows, as at {column_letters(column)}{row + 1}, fill only the first."
        )
        yield Finding(
            "merged_cells", message, remedy="If they apply to each row, unmerge them and fill down."
        )
