import io
import re
import zipfile
from datetime import date, datetime, time

import pytest

from foldwise.errors import InputError
from tests.table.helpers import as_xlsx, codes, contents, finding, read, workbook

ROWS = [
    ["day", "amount", "paid"],
    [date(2020, 11, 13), 1.234, True],
    [datetime(2021, 1, 2, 18, 30), 5, False],
]
SHEET = "xl/worksheets/sheet1.xml"


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


def edited(data, part, edit):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {part: edit(parts[part])})


def ods(rows, manifest=""):
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t"><office:body><office:spreadsheet>'
        f'<table:table table:name="S">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        {"mimetype": mimetype, "META-INF/manifest.xml": f"<m>{manifest}</m>", "content.xml": content}
    )


def ods_row(rows, columns, value='office:value-type="float" office:value="1"'):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" {value}/>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


@pytest.mark.parametrize("date_1904", [False, True])
def test_a_workbook_is_the_same_table_as_its_csv_in_either_date_system(date_1904):
    table = read(as_xlsx(ROWS, date_1904=date_1904))
    text = read("day,amount,paid\n2020-11-13,1.234,TRUE\n2021-01-02 18:30,5,FALSE\n")
    assert [column.type for column in table.columns] == ["date", "number", "boolean"]
    assert (contents(table), table.digest, codes(table)) == (contents(text), text.digest, [])


def test_the_serial_44148_is_13_november_2020():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write("A1", "when")
        sheet.write_number("A2", 44148, book.add_format({"num_format": 14}))

    assert contents(read(workbook(fill))) == {"when": ["2020-11-13"]}


def test_rows_and_columns_are_numbered_as_the_sheet_shows_them():
    table = read(as_xlsx([["a", None], [1, 2]], top=4, left=2))
    assert (table.row_number(0), table.columns[1].name) == (6, "column D")


def test_stored_numbers_keep_their_value_beside_text_with_decimal_commas():
    table = read(as_xlsx([["n", "x"], [1, 1.234], [2, "2,5"], [3, "1.234"]]))
    assert contents(table)["x"] == ["1.234", "2.5", "1234"]


def test_a_time_of_day_is_seconds():
    data = as_xlsx([["n", "at"], [1, time(10, 10, 10)]], default_date_format="hh:mm:ss")
    assert contents(read(data))["at"] == ["36610"]


def test_error_cells_are_missing_and_reported():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_column("B2", ["n", 1, 2, 3])
        sheet.write_column("C2", ["ratio", 0.5, None, 2])
        sheet.write_formula("C4", "=1/0", None, "#DIV/0!")

    table = read(workbook(fill))
    assert contents(table)["ratio"] == ["0.5", "", "2"]
    assert '"#DIV/0!" in row 4' in finding(table, "error_cells").quoting


def test_formulas_without_a_stored_result_are_reported():
    data = edited(
        as_xlsx([["n", "twice"], [1, "=A2*2"]]), SHEET, lambda xml: xml.replace(b"</f><v>0</v>", b"</f><v/>")
    )
    assert codes(read(data)) == ["uncalculated"]


def several_sheets(book):
    book.add_worksheet("Cover").write("A1", "Annual report")
    for name in ("Old", "Sales & costs", "Staff"):
        sheet = book.add_worksheet(name)
        sheet.write_row("A1", [name, "n"])
        sheet.write_row("A2", ["x", 1])
    book.get_worksheet_by_name("Old").hide()
    book.add_worksheet("Blank")


def test_the_first_visible_table_is_read_and_any_sheet_can_be_chosen():
    data = workbook(several_sheets)
    assert read(data).columns[0].name == "Sales & costs"
    assert '"Staff"' in finding(read(data), "sheet").message
    assert read(data, sheet=" old").columns[0].name == "Old"


@pytest.mark.parametrize(
    ("sheet", "message"), [("Staf", 'Did you mean "Staff"'), ("Blank", '"Blank" .* is empty')]
)
def test_a_wrong_choice_of_sheet_is_explained(sheet, message):
    with pytest.raises(InputError, match=message):
        read(workbook(several_sheets), sheet=sheet)


def far_apart(book):
    book.add_worksheet().write("A1", "cover")
    sheet = book.add_worksheet("R&D")
    sheet.write("A1", 1)
    sheet.write("XFD1048576", 2)


OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
REFUSED = {
    "cut off": (lambda: as_xlsx(ROWS)[:2000], "cut off or damaged"),
    "broken sheet": (lambda: edited(as_xlsx(ROWS), SHEET, lambda xml: xml[:-200]), "cut off or damaged"),
    "broken xls": (lambda: OLE, "cut off or damaged"),
    "encrypted xlsx": (lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "encrypted ods": (lambda: ods("", "<manifest:encryption-data/>"), "password"),
    "no cells": (lambda: as_xlsx([]), "is empty"),
    "zip": (lambda: zipped({"sales.csv": "a,b"}), 'zip archive of "sales.csv"'),
    "docx": (lambda: zipped({"word/document.xml": ""}), "Word document"),
    "inflating": (lambda: edited(as_xlsx(ROWS), SHEET, lambda xml: xml + b" " * 51_000_000), "would inflate"),
    "stray far cell": (lambda: workbook(far_apart), "reaches XFD1048576"),
    "repeated ods cells": (lambda: ods(ods_row(1_000_000, 1000)), "reaches ALL1000000"),
}


@pytest.mark.parametrize(("make", "message"), REFUSED.values(), ids=REFUSED)
def test_a_workbook_that_cannot_be_read_is_called_what_it_is(make, message):
    with pytest.raises(InputError, match=message):
        read(make())


def test_empty_cells_far_from_the_table_do_not_count_towards_its_size():
    whole_sheet = edited(
        as_xlsx(ROWS), SHEET, lambda xml: re.sub(rb'ref="A1:C3"', b'ref="A1:XFD1048576"', xml)
    )
    assert read(whole_sheet).rows == 2
    assert read(ods(ods_row(3, 2) + ods_row(1_048_000, 16_384, value=""))).rows == 3


@pytest.mark.parametrize(("shown", "reported"), [("#DIV/0!", "#DIV/0!"), ("Err:502", "#ERROR!")])
def test_error_cells_of_an_ods_file_are_reported(shown, reported):
    error = (
        '<table:table-row table:number-rows-repeated="2">'
        '<table:table-cell office:value-type="float" office:value="5"/>'
        '<table:table-cell office:value-type="string" office:string-value="" calcext:value-type="error">'
        f"<text:p>{shown}</text:p></table:table-cell></table:table-row>"
    )
    table = read(ods(ods_row(2, 2) + error))
    assert contents(table)["column B"] == ["1", "1", "", ""]
    assert f'"{reported}" in rows 3, 4' in finding(table, "error_cells").quoting
