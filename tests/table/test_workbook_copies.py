"""The user's workbook comes back with the new cells in it, and with nothing else changed."""

import re
from datetime import datetime

import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.table import read_table, write_table
from foldwise.table.created import CreatedRows
from foldwise.table.labels import date_label
from foldwise.table.output import Output
from foldwise.table.writer import write_output
from foldwise.table.xlsx import package
from foldwise.table.xlsx.styles import MARK_FILL
from tests.table.helpers import as_xlsx, codes, contents, finding, read, workbook
from tests.table.workbooks import (
    HEADER,
    INDEX,
    POUNDS,
    SHEET,
    STYLES,
    as_table,
    cells_of,
    changed_parts,
    copy_of,
    opened,
    parts,
    prices,
    rewritten,
    values,
)

pytest.importorskip("openpyxl")

TABLE = "xl/tables/table1.xml"
FILLED = {"price": {2: 12.75, 5: 15.25}}


def two_more_days(table):
    times = table.column("day").values[4:] + 2 * 86_400
    return CreatedRows(np.array([4, 5]), ("shop",), {"day": [*map(date_label, times.tolist())]}, times)


def test_new_columns_look_like_the_table_and_nothing_else_changes():
    def more(book, sheet):
        sheet.freeze_panes(1, 0)
        sheet.write_comment("A2", "first")
        sheet.set_column("B:H", 30, book.add_format({"italic": True}))
        other, chart = book.add_worksheet("Other"), book.add_chart({"type": "line"})
        other.write_formula("A1", "=SUM(Data!C:C)", None, 50)
        chart.add_series({"values": "=Data!$C$2:$C$7"})
        other.insert_chart("C3", chart)

    data = prices(more)
    written = copy_of(data)
    assert (changed_parts(data, written.data), written.findings) == ({SHEET, STYLES}, ())
    before, sheet = opened(data)["Data"], opened(written.data)["Data"]
    assert values(sheet, "A1:C7") == values(before, "A1:C7")
    assert values(sheet, "D1:E2") == ["guess", "note", 0.25, "n0"]
    assert (sheet["E1"].font.b, sheet["E1"].fill.fgColor.rgb) == (True, "FF225588")
    assert (sheet["D4"].number_format, sheet["E4"].number_format) == (POUNDS, "General")
    spans = [(each.min, each.max, round(each.width)) for each in sheet.column_dimensions.values()]
    assert spans == [(2, 3, 31), (4, 4, 31), (5, 5, 31), (6, 8, 31)]
    assert copy_of(data).data == written.data


PREFIXED = [(r"<(/?)(?![?/]|\w+:)", r"<\1x:"), ("xmlns=", "xmlns:x=")]
SPELLINGS = {
    "prefixes": lambda data: rewritten(data, *PREFIXED, only="sheet1.xml$|styles|table1|workbook.xml$"),
    "no names": lambda data: rewritten(data, (r' r="[A-Z]*\d+"', "")),
    "names last": lambda data: rewritten(data, (r'<c (r="\w+")([^>/]*)', r"<c\2 \1")),
    "single quotes": lambda data: rewritten(data, ('"', "'"), only="sheet1.xml$|table1"),
    "indented": lambda data: rewritten(data, (r"(<(?:row|c|/row|/sheetData)\b)", r"\n  \1")),
    "comments": lambda data: rewritten(data, ("</row>", '<!-- <c r="D1"><v>1</v></c></row> --></row>')),
    "no flag": lambda data: rewritten(data, ("<calcPr[^>]*>", ""), only=INDEX),
    "strict": lambda data: rewritten(
        data,
        ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
        ("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
        only="^xl/|^_rels",
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_way_to_spell_a_sheet_gives_the_same_copy(spelling, monkeypatch):
    usual = prices(lambda book, sheet: as_table(sheet))
    expected = copy_of(usual, created=two_more_days, changes=FILLED).data
    monkeypatch.setattr(package, "PIECE", 7)
    written = copy_of(SPELLINGS[spelling](usual), created=two_more_days, changes=FILLED)
    assert written.findings == ()
    assert contents(read(written.data)) == contents(read(expected))
    copy = parts(written.data)
    assert copy[TABLE].count(b'ref="A1:E9"') == 2
    assert b'fullCalcOnLoad="1"' in copy[INDEX]
    assert MARK_FILL.encode() in copy[STYLES]


def test_inline_text_and_a_workbook_without_styles():
    data = rewritten(
        as_xlsx([["a", "b"], ["x", 1], ["y", 2]]),
        (r't="s"><v>2</v>', 't="inlineStr"><is><t>x<![CDATA[<c>]]></t></is>'),
    )
    data = rewritten(data, ("<(Relationship|Override) [^>]*styles[^>]*>", ""), only="rels|Content")
    sheet = opened(copy_of(data).data).active
    assert (values(sheet, "A2:C2"), sheet["C2"].number_format) == (["x<c>", 1, 0.25], POUNDS)


def test_text_stays_text():
    texts = ["=1+1", "<b>&amp;", " a\nb ", "_x0041_", "\x01東京", "007"]
    written = copy_of(prices(lambda book, sheet: as_table(sheet)), columns={'=p_"<x>"': texts})
    sheet = opened(written.data).active
    assert {cell.data_type for cell in sheet["D"]} == {"s"}
    assert sheet.tables["Sales"].column_names[-1] == sheet["D1"].value == '=p_"<x>"'
    grid = read(written.data).origin.source.grid
    assert [grid.row(row)[3] for row in range(1, 7)] == texts


def test_an_excel_table_grows_with_its_filter_and_its_totals_stay():
    data = prices(lambda book, sheet: as_table(sheet, "A1:C8", total_row=True))
    written = copy_of(data)
    table = opened(written.data).active.tables["Sales"]
    assert (table.ref, table.autoFilter.ref, table.column_names) == (
        "A1:E8",
        "A1:E7",
        [*HEADER, "guess", "note"],
    )
    assert [each.id for each in table.tableColumns] == [1, 2, 3, 4, 5]
    assert (changed_parts(data, written.data), written.findings) == ({SHEET, STYLES, TABLE}, ())


@pytest.mark.parametrize(
    ("change", "name"),
    [(("<table ", '<table tableType="queryTable" '), "guess"), (("Sales", "Sold"), "PRICE")],
)
def test_a_table_that_excel_would_refuse_with_more_columns_stays(change, name):
    data = rewritten(prices(lambda book, sheet: as_table(sheet)), change, only=TABLE)
    written = copy_of(data, columns={name: [1.0] * 6})
    assert (TABLE in changed_parts(data, written.data), codes(written)) == (False, ["table_not_grown"])


def test_a_filter_grows_with_its_hidden_name_and_hidden_rows_stay_hidden():
    def more(book, sheet):
        sheet.autofilter("A1:C7")
        sheet.set_row(2, options={"hidden": True})
        book.add_worksheet("Other").autofilter("A1:C7")

    written = copy_of(prices(more), created=two_more_days)
    sheet = opened(written.data)["Data"]
    assert (sheet.auto_filter.ref, sheet.row_dimensions[3].hidden, sheet["D3"].value) == ("A1:E9", True, 1.25)
    assert re.findall(rb"\w+!\$[^<]+", parts(written.data)[INDEX]) == [b"Data!$A$1:$E$9", b"Other!$A$1:$C$7"]


def hide_a_note(book, sheet):
    sheet.write("E20", "secret")
    sheet.set_column("E:E", None, None, {"hidden": True})


@pytest.mark.parametrize(
    ("obstacle", "first"),
    [
        (lambda book, sheet: (sheet.write("E4", "mine"), sheet.write("H30", "far")), "I"),
        (lambda book, sheet: sheet.write_formula("E4", '=""', None, ""), "F"),
        (lambda book, sheet: sheet.merge_range("E3:G4", "", book.add_format()), "H"),
        (lambda book, sheet: sheet.add_table("E5:F12", {"header_row": False}), "G"),
        (hide_a_note, "F"),
    ],
)
def test_taken_space_is_passed_over_and_the_range_is_left_alone(obstacle, first):
    data = prices(lambda book, sheet: (as_table(sheet), obstacle(book, sheet)))
    written = copy_of(data, last_row=7)
    before, sheet = opened(data).active, opened(written.data).active
    assert (sheet[f"{first}1"].value, sheet[f"{first}2"].value) == ("guess", 0.25)
    assert all(sheet[cell.coordinate].value == cell.value for row in before for cell in row if cell.value)
    assert changed_parts(data, written.data) == {SHEET, STYLES}
    assert f"column {first}. The table's range is not" in finding(written, "space_taken").message


def test_styles_a_wide_title_and_hidden_empty_columns_take_no_space():
    def more(book, sheet):
        sheet.merge_range("A1:Z1", "Prices", book.add_format())
        for row in range(2, 9):
            sheet.write_blank(row, 3, None, book.add_format({"border": 1}))
            sheet.write_blank(row, 6, None, book.add_format({"border": 1}))
        sheet.set_column("D:XFD", None, None, {"hidden": True})
        sheet.protect()

    written = copy_of(prices(more, top=2))
    sheet = opened(written.data).active
    assert (values(sheet, "D3:E3"), sheet["G4"].border.top.style, written.findings) == (
        ["guess", "note"],
        "thin",
        (),
    )
    assert [(each.max, each.hidden) for each in sheet.column_dimensions.values()] == [
        (4, False),
        (5, False),
        (16_384, True),
    ]
    assert sheet.protection.sheet


def test_a_chart_over_the_new_columns_is_pointed_out():
    def more(book, sheet):
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Data!$C$2:$C$7"})
        sheet.insert_chart("E2", chart)

    assert codes(copy_of(prices(more))) == ["covered_columns"]


def test_no_room_left_in_the_sheet_is_refused():
    data = prices(lambda book, sheet: sheet.merge_range("D2:XFC2", "", book.add_format()))
    with pytest.raises(InputError, match="16,384 columns"):
        copy_of(data)
    assert b'r="XFD2"' in parts(copy_of(data, columns={"guess": [1.0] * 6}).data)[SHEET]


@pytest.mark.parametrize("date_1904", [False, True])
def test_new_rows_continue_the_table(date_1904):
    written = copy_of(prices(lambda book, sheet: as_table(sheet), date_1904=date_1904), created=two_more_days)
    sheet = opened(written.data).active
    assert values(sheet, "A8:E8") == [datetime(2024, 1, 7), "a", None, 6.25, "n6"]
    assert (sheet["A9"].number_format, sheet["C8"].number_format) == ("yyyy-mm-dd", POUNDS)
    assert (sheet.tables["Sales"].ref, written.findings) == ("A1:E9", ())
    assert b'<dimension ref="A1:E9"/>' in parts(written.data)[SHEET]


def test_new_rows_go_after_totals_and_notes():
    def more(book, sheet):
        as_table(sheet, "A1:C8", total_row=True)
        sheet.write("A10", "Source: the tills")

    written = copy_of(prices(more), created=two_more_days)
    sheet = opened(written.data).active
    assert values(sheet, "A10:A11") == ["Source: the tills", datetime(2024, 1, 7)]
    assert (sheet.tables["Sales"].ref, sheet["D12"].value) == ("A1:E8", 7.25)
    assert "start at row 11" in finding(written, "space_taken").message


def test_a_table_without_a_header_has_its_new_columns_named_above_it_or_in_a_finding():
    rows = [[1, 2], [3, 4]]
    assert values(opened(copy_of(as_xlsx(rows, top=2)).data).active, "C2:C3") == ["guess", 0.25]
    assert '"guess", "note"' in finding(copy_of(as_xlsx(rows)), "unnamed_columns").message


def test_changed_cells_are_marked_and_have_their_columns_format_and_type():
    day = float(read(prices()).column("day").values[0])
    changes = FILLED | {"shop": {0: "=c"}, "day": {1: day - 86_400}}
    sheet = opened(copy_of(prices(date_1904=True), changes=changes).data).active
    assert [sheet[at].value for at in ("C4", "C7", "B2", "A3")] == [
        12.75,
        15.25,
        "=c",
        datetime(2023, 12, 31),
    ]
    marked = {cell.coordinate for row in sheet for cell in row if cell.fill.fgColor.rgb == MARK_FILL}
    assert (
        marked
        == {cell.coordinate for row in sheet for cell in row if cell.font.i}
        == {"C4", "C7", "B2", "A3"}
    )
    assert (sheet["C4"].number_format, sheet["B2"].data_type) == (POUNDS, "s")


@pytest.mark.parametrize(
    "holder",
    [
        lambda book, sheet: sheet.write_formula("C4", '=IF(TRUE,"")', None, ""),
        lambda book, sheet: sheet.merge_range("B4:C4", "a", book.add_format()),
        lambda book, sheet: sheet.write_array_formula("B4:C4", "{=A1:B1}", None, "a"),
    ],
)
def test_a_formula_or_a_merged_cell_is_never_written_over(holder):
    data = prices(holder)
    written = copy_of(data, changes=FILLED)
    cell = re.compile(rb'<c r="C4".*?(?=<c |</row)')
    assert cell.findall(parts(written.data)[SHEET]) == cell.findall(parts(data)[SHEET])
    assert (opened(written.data).active["C7"].value, finding(written, "cells_kept").rows) == (15.25, (2,))


DEPENDENT = [
    "=Data!C4",
    "=SUM(Data!$C:$C)",
    "=SUM(Data!4:4)",
    "=SUM(Sales[price])",
    "=ROWS(Sales[#All])",
    "=Latest*2",
    "=A1+1",
    "='It''s'!A7*LOG10(5)",
]
INDEPENDENT = ["=Data!C3", "=C4", "=SUM(Sales[[day]:[shop]])", '="Data!C4"', "=SUM(Data!C2:C3)", "=First"]


def test_only_formulas_that_depend_on_a_changed_cell_lose_their_results():
    def more(book, sheet):
        as_table(sheet)
        book.define_name("Latest", "=Data!$C$7")
        book.define_name("First", "=Data!$C$2")
        sums = book.add_worksheet("It's")
        for row, formula in enumerate(DEPENDENT + INDEPENDENT):
            sums.write_formula(row, 0, formula, None, 1)
        book.add_worksheet("Apart").write_formula("A1", "=Data!C2", None, 1)

    data = prices(more)
    copy = copy_of(data, changes=FILLED).data
    stored = [cell.value for cell in opened(copy, data_only=True)["It's"]["A"]]
    assert stored == [None] * len(DEPENDENT) + [1] * len(INDEPENDENT)
    assert [cell.value for cell in opened(copy)["It's"]["A"]] == DEPENDENT + INDEPENDENT
    assert changed_parts(data, copy) == {SHEET, STYLES, TABLE, "xl/worksheets/sheet2.xml"}


def test_a_tables_own_totals_are_recalculated_where_they_depend_on_a_changed_cell():
    columns = [{"header": each, "total_function": "count", "total_value": 1} for each in HEADER]
    data = prices(lambda book, sheet: as_table(sheet, "A1:C8", total_row=True, columns=columns))
    copy = copy_of(data, changes=FILLED, last_row=7).data
    assert values(opened(copy, data_only=True).active, "A8:C8") == [1, 1, None]


def test_shared_formulas_and_long_chains_are_followed():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["n", "x", "twice", "total"])
        for row in range(1, 41):
            sheet.write_row(row, 0, [row, None if row == 3 else row])
            sheet.write_formula(row, 2, f"=B{row + 1}*$B$2", None, 1)
            sheet.write_formula(row, 3, f"=N(D{row})+C{row + 1}", None, 1)

    first, others = (
        ("<f>B2", '<f t="shared" ref="C2:C41" si="0">B2'),
        (r"<f>B[^<]*</f>", '<f t="shared" si="0"/>'),
    )
    copy = copy_of(rewritten(workbook(fill), first, others), changes={"x": {2: 3.0}}).data
    sheet = opened(copy, data_only=True).active
    assert values(sheet, "C2:C41") == [1, 1, None] + [1] * 37
    assert values(sheet, "D4:D41") == [None] * 38
    assert parts(copy)[SHEET].count(b'si="0"') == 40


def test_values_only_is_one_new_sheet():
    table = read(prices(lambda book, sheet: book.add_worksheet("Other")))
    written = write_output(Output.of(table, {}, changes=FILLED), "xlsx", values_only=True)
    book = opened(written.data)
    assert (book.sheetnames, book.active["C4"].value, written.findings) == (["Data"], 12.75, ())


def test_a_workbook_that_cannot_be_changed_safely_gives_values_and_says_why():
    data = rewritten(prices(), (r'(<row r="2".*?</row>)(<row r="3".*?</row>)', r"\2\1"))
    written = copy_of(data)
    assert "out of order" in finding(written, "values_only").message
    assert contents(read(written.data))["price"] == contents(read(data))["price"]


@pytest.mark.parametrize("suffix", ["xls", "ods", "xlsb"])
def test_other_workbooks_give_values_and_say_so(shared, suffix):
    for path in sorted(shared.rglob(f"*.{suffix}")):
        try:
            table = read_table(path.read_bytes(), path.name)
        except InputError:
            continue
        assert f"it is an {suffix} file" in finding(write_table(table, {}, "xlsx"), "values_only").message
        assert not write_output(Output.of(table, {}), "xlsx", values_only=True).findings
        return
    pytest.skip(f"No {suffix} file can be read")


@pytest.mark.parametrize("name", ["autofilter01.xlsx", "pivots.xlsx", "table-multiple.xlsx"])
def test_workbooks_saved_by_excel_keep_their_other_parts(shared, name):
    data = (shared / "more/workbooks" / name).read_bytes()
    for sheet in read(data).origin.source.sheets:
        copy, before = copy_of(data, sheet=sheet).data, cells_of(data, sheet)
        changed = {re.sub(r"\d", "", each) for each in changed_parts(data, copy)}
        assert changed <= {"xl/worksheets/sheet.xml", "xl/tables/table.xml", STYLES, INDEX}
        assert before.items() < cells_of(copy, sheet).items()


def test_macros_keep_their_bytes_in_an_xlsm_and_are_left_out_of_an_xlsx(shared):
    rows = re.search(rb"<sheetData>.*</sheetData>", parts(as_xlsx([[1, 2], [3, 4]], top=1))[SHEET])[
        0
    ].decode()
    data = rewritten((shared / "more/workbooks/macro01.xlsm").read_bytes(), ("<sheetData.*sheetData>", rows))
    assert changed_parts(data, copy_of(data, "xlsm").data) == {SHEET, STYLES}
    plain = copy_of(data)
    assert codes(plain) == ["macros_left_out"]
    assert not any(re.search(b"vbaProject|macroEnabled", each) for each in parts(plain.data).values())
    assert b"macroEnabled" in parts(copy_of(prices(), "xlsm").data)["[Content_Types].xml"]
