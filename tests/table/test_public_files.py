"""Files that other people wrote, against what their index says they hold."""

import json
import re

import pytest

from foldwise.table import ReadOptions, read_table
from foldwise.table.source import Role
from tests.table.helpers import written_rows

SUPERSETS = {"gbk": "gb18030", "shift_jis": "cp932"}


def entries(shared, *kinds):
    found = [
        each | {"folder": index.parent}
        for index in (shared / "formats/index.json", shared / "more/formats/index.json")
        if index.parent.parent == shared or index.exists()
        for each in json.loads(index.read_text("utf-8"))
        if each["kind"] in kinds
    ]
    assert found
    return found


def load(entry, **options):
    return read_table((entry["folder"] / entry["file"]).read_bytes(), entry["file"], ReadOptions(**options))


def stripped(cells):
    return [cell.strip() for cell in cells]


def as_text(cell):
    match cell:
        case None:
            return ""
        case bool():
            return str(cell).upper()
        case {"duration_seconds": seconds}:
            return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        case {"datetime": moment}:
            return moment.replace("T", " ")
        case dict():
            return next(iter(cell.values()))
    return str(cell)


def test_the_cases_of_csv_spectrum_give_their_exact_cells(shared):
    for entry in entries(shared, "csv-case"):
        table = load(entry)
        assert [column.name for column in table.columns] == entry["expected"]["header"], entry["file"]
        assert written_rows(table) == entry["expected"]["data"], entry["file"]


def test_messy_csv_files_read_as_their_index_says(shared):
    for entry in entries(shared, "csv-messy"):
        table, expected, name = load(entry), entry["expected"], entry["file"]
        source, layout = table.origin.source, table.origin.layout
        dialect = source.text.dialect
        assert source.text.encoding == SUPERSETS.get(expected["encoding"], expected["encoding"]), name
        assert (dialect.separator, dialect.quote) == (expected["delimiter"], expected["quote"]), name
        assert (dialect.escape == "backslash") == bool(expected["escape"]), name
        assert (None if layout.header_row is None else layout.header_row + 1) == expected["header_record"], (
            name
        )
        assert table.row_number(0) == expected["first_data_record"], name

        # The index counts a closing totals row, and the empty column after a trailing separator.
        rows = layout.data_rows.tolist()
        if expected["last_row"][0].lower() == "total":
            rows += layout.rows_that_are(Role.TOTALS).tolist()
        assert len(rows) == expected["rows"], name
        assert stripped(source.grid.row(rows[0])) == stripped(expected["first_row"]), name
        assert stripped(source.grid.row(rows[-1])) == stripped(expected["last_row"]), name
        is_trailing = (
            not any(row[-1].strip() for row in written_rows(table))
            and not (expected.get("header") or [""])[-1]
        )
        assert len(table.columns) == expected["columns"] - is_trailing, name
        if header := expected.get("header"):
            assert list(layout.headings.values()) == stripped(header)[: len(table.columns)], name


def test_workbooks_hold_the_cells_and_tables_that_their_index_says(shared):
    for entry in entries(shared, "workbook"):
        for sheet in filter(lambda sheet: sheet["non_empty_cells"], entry["expected"]["sheets"]):
            table, name = load(entry, sheet=sheet["name"]), (entry["file"], sheet["name"])
            grid = table.origin.source.as_stored
            filled = sum(cell != "" for row in range(len(grid)) for cell in grid.row(row))
            assert filled == sheet["non_empty_cells"], name
            for address, cell in sheet.get("cells", {}).items():
                letter, row = re.fullmatch(r"([A-Z])(\d+)", address).groups()
                assert grid.row(int(row) - 1)[ord(letter) - ord("A")] == as_text(cell), (name, address)
            if expected := sheet.get("table"):
                left = min(table.origin.layout.headings)
                rows = [row[left:] for row in written_rows(table)]
                assert grid.row(table.origin.layout.header_row)[left:] == list(
                    map(as_text, expected["header"])
                ), name
                assert len(rows) == expected["rows"], name
                assert rows[0] == list(map(as_text, expected["first_row"])), name
                assert rows[-1] == list(map(as_text, expected["last_row"])), name


@pytest.mark.parametrize(("column", "missing"), [("Sex", 11), ("Body Mass (g)", 2)])
def test_na_is_missing_among_the_penguins(shared, column, missing):
    table = read_table((shared / "tables/penguins_raw.csv").read_bytes(), "penguins")
    assert table.column(column).missing.sum() == missing
