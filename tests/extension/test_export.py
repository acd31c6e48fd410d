"""Finding the open tab in Google's export."""

import pytest

from foldwise.errors import InputError
from foldwise.jobs.sheets.export import Displayed, find_tab
from foldwise.table import ReadOptions, read_table
from foldwise.table.unticked import rows_in_use
from tests.extension.answers import tab_of
from tests.extension.spreadsheets import Formula, Sheet, Spreadsheet

LONG = "Customers of the northern region, "


def rows(word, number=1.234):
    return [["name", "value"], *([f"{word}{at}", number + at] for at in range(5))]


def found(book, sheet, file_name=None):
    displayed = Displayed(file_name or f"{book.title} - {sheet.name}.csv", book.csv(sheet))
    return find_tab(book.xlsx(), book.title, displayed)


def test_a_workbook_of_one_sheet_needs_no_second_download():
    book = Spreadsheet("Book", [Sheet(0, "A", rows("a")), Sheet(7, "B", rows("b"))])
    assert find_tab(book.xlsx(only=book.sheets[1]), "Book").file_name == "Book - B.xlsx"
    assert find_tab(book.xlsx(), "Book") is None


def test_every_tab_is_found_with_its_stored_values_and_without_the_others():
    sheets = [
        Sheet(0, "2024", rows("same", 1.111)),
        Sheet(1, "2025", rows("same", 2.222)),
        Sheet(2, "Q1/Q2 - R&D", rows("slash", 3.333)),
        Sheet(3, LONG + "old", rows("old", 4.444)),
        Sheet(4, "Données", rows("é", 5.555)),
    ]
    book = Spreadsheet("Sales - all", sheets)
    for sheet in sheets:
        table = read_table(found(book, sheet).alone(), "tab")
        assert table.column("value").values[0] == sheet.rows[1][1]
        assert len(table.origin.source.sheets) == 1
    with pytest.raises(InputError, match='no sheet "2024"'):
        read_table(found(book, sheets[1]).alone(), "tab", ReadOptions(sheet="2024"))


def test_content_settles_what_names_cannot():
    book = Spreadsheet("Book", [Sheet(0, "a/b", rows("one")), Sheet(1, "a b", rows("two"))])
    assert found(book, book.sheets[0]).name == "ab"
    assert found(book, book.sheets[1], "Google Sheet.csv").name == "a b"


def test_a_tab_that_cannot_be_told_from_another_is_refused():
    book = Spreadsheet("Book", [Sheet(0, "A", rows("same", 1.0)), Sheet(1, "B", rows("same", 2.0))])
    with pytest.raises(InputError, match="cannot tell which sheet"):
        found(book, book.sheets[1], "Google Sheet.csv")


def test_a_name_is_not_believed_against_the_cells():
    book = Spreadsheet("Book", [Sheet(0, "A", rows("a")), Sheet(1, "B", rows("b"))])
    with pytest.raises(InputError, match="cannot tell which sheet"):
        found(book, book.sheets[1], "Book - A.csv")


def test_an_empty_tab_is_not_swapped_for_a_full_one():
    book = Spreadsheet("Book", [Sheet(0, "A", rows("a")), Sheet(1, "B", [])])
    with pytest.raises(InputError, match='"B" is empty'):
        found(book, book.sheets[1])


def test_merged_cells_and_formulas_that_show_nothing_take_room():
    assert tab_of(Sheet(0, "A", rows("a"))).width == 2
    assert tab_of(Sheet(0, "A", [["Title"], *rows("a")], merged=("A1:E1",))).width == 5
    assert tab_of(Sheet(0, "A", [*rows("a"), [None, None, None, Formula('=""')]])).width == 4


@pytest.mark.parametrize(
    ("state", "in_filter_view", "codes"),
    [
        ({}, False, []),
        ({"is_filtered": True}, False, ["filter"]),
        ({"hidden_rows": (3, 4)}, False, ["hidden_rows"]),
        ({}, True, ["filter_view"]),
    ],
)
def test_rows_out_of_sight_are_warned_of(state, in_filter_view, codes):
    warnings = tab_of(Sheet(0, "A", rows("a"), **state)).paste_warnings(in_filter_view)
    assert [warning.code for warning in warnings] == codes


@pytest.mark.parametrize(
    ("stored", "shown", "mark"),
    [
        (1234.56, "1,235", "."),
        (1234.56, "1.234,56 €", ","),
        (0.125, "12,5%", ","),
        (7, "7", None),
        ("1.5", "1.5", None),
    ],
)
def test_the_decimal_mark_is_the_one_by_which_a_displayed_number_is_the_stored_one(stored, shown, mark):
    book = Spreadsheet("Book", [Sheet(0, "A", [["value"], [stored]])])
    assert find_tab(book.xlsx(), "Book", Displayed("Book - A.csv", f'value\n"{shown}"\n')).decimal == mark


def test_checkboxes_filled_down_a_column_are_no_rows():
    table = [["name", "value", "done"], *([f"n{at}", at + 0.5, at % 3 == 0] for at in range(20))]
    idle = [[None, Formula('=IF(A30,"","")'), False], *[[None, None, False]] * 99]
    sheet = Sheet(0, "A", [*table[:10], [None, None, False], *table[10:], *idle])
    tab = found(Spreadsheet("Book", [Sheet(1, "B", rows("b")), sheet]), sheet)
    clean = tab_of(Sheet(0, "A", [*table[:10], [], *table[10:]]))
    assert read_table(tab.alone(), "tab").digest == read_table(clean.alone(), "tab").digest
    assert rows_in_use(tab.grid) == 22


def test_a_table_of_nothing_but_checkboxes_keeps_its_unticked_rows():
    answers = [["tea", "milk"], *([at % 2 == 0, at % 3 == 0] for at in range(12))]
    assert read_table(tab_of(Sheet(0, "A", answers)).alone(), "tab").rows == 12
