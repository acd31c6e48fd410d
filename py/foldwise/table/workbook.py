"""xlsx, xlsb, xls and ods workbooks, from the bytes of a file to the grid of one sheet."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.table.archive import Archive, damaged, password_protected
from foldwise.table.formats import ZIP, WholeFile, is_panic
from foldwise.table.grid import Grid, GridBuilder
from foldwise.table.labels import counted
from foldwise.table.limits import require_within_limits
from foldwise.table.names import find_name, quoted
from foldwise.table.options import ReadOptions
from foldwise.table.sheet_choice import (
    ANY_TABLE,
    ROWS_SEEN,
    Glimpse,
    Sought,
    choose_sheet,
    other_sheets,
    sheet_of_rows,
)
from foldwise.table.source import Merge, Source
from foldwise.table.surveys import SheetSurvey

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

CELLS_AT_ONCE = 100_000
_ENCRYPTED_PART = "EncryptedPackage".encode("utf-16-le")


class WorkbookFile(WholeFile):
    def __init__(self, name: str, options: ReadOptions, sought: Sought = ANY_TABLE) -> None:
        super().__init__(name)
        self._wanted_sheet = options.sheet
        self._sought = sought

    def finish(self, block: bytes) -> Source:
        data = self.whole(block)
        archive = Archive(data, self._name) if data.startswith(ZIP) else None
        if archive is None and _ENCRYPTED_PART in data:
            raise password_protected(self._name)
        checksum = zlib.crc32(data)
        with self._failing_clearly():
            book = _Book(data, archive)
            chosen, first = self._choose(book, checksum)
            sheet, survey = book.load(chosen)
            if not sheet.start:
                raise InputError(
                    f'The sheet "{chosen}" of {self._name} is empty. Its sheets are {quoted(book.sheets)}.'
                )
            grid = self._grid(sheet, survey)
        merges = survey.merges or [Merge(*start, *end) for start, end in sheet.merged_cell_ranges or ()]
        others = other_sheets(chosen, book.sheets) if self._wanted_sheet is None else ()
        return Source(
            archive.format if archive else "xls",
            grid,
            sheet=chosen,
            sheets=book.sheets,
            findings=(*others, *_uncalculated(survey)),
            workbook=data if archive and archive.format == "xlsx" else None,
            merges=tuple(merges),
            first_table=first,
            checksum=checksum,
        )

    def _choose(self, book: "_Book", checksum: int) -> tuple[str, str | None]:
        """The sheet to read and, if that was a guess, the first that holds a table."""
        if self._wanted_sheet is not None:
            return book.sheets[find_name(self._wanted_sheet, book.sheets, "sheet", self._name)], None
        columns, training = self._sought.columns, self._sought.besides
        if training and training.sheet and training.checksum == checksum:
            glimpses = [book.glimpse(name) for name in book.visible]
            return sheet_of_rows(glimpses, columns, training.sheet, self._name), None
        for names in (book.visible, [name for name in book.sheets if name not in book.visible]):
            best, first = choose_sheet({name: book.size_of(name) for name in names}, book.glimpse, columns)
            if chosen := best or next((name for name in names if book.glimpse(name).height), None):
                return chosen, first
        raise InputError(f"{self._name} is empty: none of its sheets has any cells.")

    def _grid(self, sheet: "CalamineSheet", survey: SheetSurvey) -> Grid:
        last_row, last_column = sheet.end or (0, 0)
        width = last_column + 1
        require_within_limits(self._name, rows=last_row + 1, columns=width, cells=(last_row + 1) * width)
        builder = GridBuilder(self._name)
        rows = _rows(sheet, survey, width)
        while batch := list(islice(rows, CELLS_AT_ONCE // width)):
            builder.add_values(batch)
        return builder.finish()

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
            if is_panic(error) or isinstance(error, CalamineError | OSError | ValueError | OverflowError):
                raise damaged(self._name) from error
            raise


class _Book:
    """An open workbook, which keeps the two largest sheets that it has loaded."""

    def __init__(self, data: bytes, archive: Archive | None) -> None:
        # Imported here so that the page can read a CSV file without loading it.
        from python_calamine import SheetTypeEnum, SheetVisibleEnum

        self._archive = archive
        self._workbook = _opened(data, archive)
        of_cells = [each for each in self._workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(each.name for each in of_cells)
        self.visible = [each.name for each in of_cells if each.visible == SheetVisibleEnum.Visible]
        self._kept: dict[str, tuple[CalamineSheet, SheetSurvey]] = {}

    def size_of(self, name: str) -> int:
        return self._archive.size_of(name) if self._archive else 0

    def load(self, name: str) -> tuple["CalamineSheet", SheetSurvey]:
        if name in self._kept:
            return self._kept[name]
        survey = self._archive.survey(name) if self._archive else SheetSurvey()
        loaded = self._kept[name] = self._workbook.get_sheet_by_name(name), survey
        by_size = sorted(self._kept.items(), key=lambda item: -item[1][0].height * item[1][0].width)
        self._kept = dict(by_size[:2])
        return loaded

    def glimpse(self, name: str) -> Glimpse:
        sheet, _ = self.load(name)
        return Glimpse(name, sheet.to_python(nrows=ROWS_SEEN), sheet.height, sheet.width)


def _opened(data: bytes, archive: Archive | None) -> "CalamineWorkbook":
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        if archive is None:
            raise
    # calamine refuses a zip whose two listings of a part differ, even in its time alone. Excel does not.
    return CalamineWorkbook.from_filelike(archive.repacked())


def _rows(sheet: "CalamineSheet", survey: SheetSurvey, width: int) -> Iterator[list[object]]:
    """Rows from A1, with the error cells that calamine reads as blank put back."""
    for index, cells in enumerate(sheet.iter_rows()):
        row: list[object] = [*[""] * (width - len(cells)), *cells]
        for position, error in survey.errors.get(index, {}).items():
            if position < width:
                row[position] = error
        yield row


def _uncalculated(survey: SheetSurvey) -> Iterator[Finding]:
    if survey.uncalculated:
        message = (
            f"The workbook stores no result for {counted(survey.uncalculated, 'formula')}, read as blank."
        )
        yield Finding("uncalculated", message, remedy="Open it in a spreadsheet and save it again.")
