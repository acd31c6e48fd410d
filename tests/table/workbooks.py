"""Workbooks as different programs write them, and ways to look into the copies."""

import io
import re
import zipfile
from datetime import date, timedelta
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from foldwise.table import ReadOptions, read_table
from foldwise.table.output import NumberFormat, Output
from foldwise.table.writer import write_output
from tests.table.helpers import workbook

SHEET, STYLES, INDEX = "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml"
HEADER = ["day", "shop", "price"]
ROWS = [[date(2024, 1, 1) + timedelta(day), "ab"[day % 2], 10.5 + day] for day in range(6)]
BLANK_ROWS = (2, 5)
POUNDS = '"£"#,##0.00'


def prices(more=lambda book, sheet: None, top=0, **options):
    """Six rows in A to C under a bold header, two of them without a price."""

    def fill(book):
        sheet, pounds = book.add_worksheet("Data"), book.add_format({"num_format": POUNDS})
        sheet.write_row(top, 0, HEADER, book.add_format({"bold": True, "bg_color": "#225588"}))
        for at, (day, shop, price) in enumerate(ROWS):
            sheet.write_row(top + 1 + at, 0, [day, shop])
            if at not in BLANK_ROWS:
                sheet.write(top + 1 + at, 2, price, pounds)
        more(book, sheet)

    return workbook(fill, **options)


def as_table(sheet, cells="A1:C7", **options):
    sheet.add_table(cells, {"name": "Sales", "columns": [{"header": each} for each in HEADER], **options})


def copy_of(data, output_format="xlsx", *, created=None, changes=None, columns=None, **reading):
    table = read_table(data, "book.xlsx", ReadOptions(**reading))
    new = created(table) if created else None
    rows = range(table.rows + len(new or ()))
    columns = columns or {"guess": [row + 0.25 for row in rows], "note": [f"n{row}" for row in rows]}
    alike = {"guess": "price"} if "price" in [each.name for each in table.columns] else {}
    formats = {"guess": NumberFormat(POUNDS)}
    output = Output.of(table, columns, new, changes=changes or {}, formats=formats, alike=alike)
    written = write_output(output, output_format)
    for name, content in parts(written.data).items():
        if name.endswith((".xml", ".rels")):
            ElementTree.fromstring(content)
    return written


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def changed_parts(before, after):
    first, second = parts(before), parts(after)
    return {name for name in {*first, *second} if first.get(name) != second.get(name)}


def rewritten(data, *substitutions, only=SHEET):
    """The workbook with patterns replaced in the parts whose names match `only`."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts(data).items():
            for pattern, replacement in substitutions if re.search(only, name) else ():
                content = re.sub(pattern.encode(), replacement.encode(), content)
            archive.writestr(name, content)
    assert changed_parts(data, file.getvalue())
    return file.getvalue()


def opened(data, **options):
    import openpyxl

    return openpyxl.load_workbook(io.BytesIO(data), **options)


def values(sheet, cells):
    return [cell.value for row in sheet[cells] for cell in row]


def cells_of(data, sheet):
    rows = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name(sheet).to_python(False)
    return {(row, at): cell for row, cells in enumerate(rows) for at, cell in enumerate(cells) if cell != ""}
