import csv
import io
from datetime import date, datetime

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from foldwise.errors import InputError
from foldwise.table import read_table, write_columns, write_table
from tests.table.helpers import as_csv, as_xlsx, codes, contents, read, written_rows

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1", '=HYPERLINK("x","y")']
HARMLESS = ["-5", "+1.5", "-$3.50", "-5%", "-1e-3", "-", "a=b", "08123", "12345678901234567890"]


def sheet_rows(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()


@pytest.mark.parametrize(
    ("source", "expected", "encoding"),
    [
        ("zip,x\n08123, 1.50\n00501,2e3\n", "zip,x,new\n08123, 1.50,0.25\n00501,2e3,\n", "utf-8"),
        ("ort;x\r\nKöln;1,50\r\nUlm;NA\r\n", "ort;x;new\r\nKöln;1,50;0,25\r\nUlm;NA;\r\n", "cp1252"),
        ("a;x\nb;1.5\nc;2\n", "a;x;new\nb;1.5;0.25\nc;2;\n", "utf-8-sig"),
        ('a\tx\n"b\rc"\t1\nd\t2\n', 'a\tx\tnew\n"b\rc"\t1\t0.25\nd\t2\t\n', "utf-16"),
        ("sep=|\na|x|\nb|1|\nc|2|\n", "sep=|\na|x|new\nb|1|0.25\nc|2|\n", "utf-8"),
        ("x\n1,5\n2,5\n", "x;new\n1,5;0,25\n2,5;\n", "utf-8"),
        ("1,2\n3,4\n", "column A,column B,new\n1,2,0.25\n3,4,\n", "utf-8"),
        ("x,y\nr1,1,2\nr2,3,4\n", ",x,y,new\nr1,1,2,0.25\nr2,3,4,\n", "utf-8"),
        ("a,new\nb,1\nc,2\n", "a,new,new (2)\nb,1,0.25\nc,2,\n", "utf-8"),
        ("Title\na,x\nb,1\n\nc,2\nTotal,3\n", "Title,,\na,x,new\nb,1,0.25\n,,\nc,2,\nTotal,3,\n", "utf-8"),
    ],
)
def test_csv_keeps_the_cells_the_rows_and_the_dialect(source, expected, encoding):
    written = write_table(read(source.encode(encoding)), {"new": np.array([0.25, np.nan])}, "csv")
    assert (written.data, written.findings) == (expected.encode(encoding), ())


@pytest.mark.parametrize("text", ["Fläche\tx\n1,5\ta\n2,5\tb\n", "Fläche\n1,5\n2,5\n"])
def test_pasted_cells_are_saved_with_commas_and_a_byte_order_mark(text):
    table = read_table(text.encode(), "pasted cells")
    data = write_table(table, {"new": [0.25, 1]}, "csv").data
    assert data.startswith("\ufeffFläche,".encode())
    assert contents(read(data)) == contents(table) | {"new": ["0.25", "1"]}
    assert b"\t" in write_table(table, {"new": [0.25, 1]}, "tsv").data


def test_utf16_keeps_its_byte_order_and_gets_the_mark_that_excel_needs():
    text = "a,x\nKöln,1\nUlm,2\n"
    assert write_table(read(text.encode("utf-16-be")), {}, "csv").data == f"\ufeff{text}".encode("utf-16-be")


def test_text_that_the_code_page_lacks_makes_the_file_utf8():
    written = write_table(read("a,x\nKöln,1\n".encode("cp1252")), {"new": ["東京"]}, "csv")
    assert (written.data.decode("utf-8-sig"), codes(written)) == ("a,x,new\nKöln,1,東京\n", ["encoding"])


@pytest.mark.parametrize(("output_format", "separator"), [("csv", ","), ("tsv", "\t"), ("clipboard", "\t")])
def test_only_text_that_would_be_a_formula_gets_an_apostrophe(output_format, separator):
    cells = FORMULAS + HARMLESS
    written = write_table(read(as_csv([("n", "=name"), *enumerate(cells)])), {"class": cells}, output_format)
    header, *rows = csv.reader(io.StringIO(written.data.decode(), newline=""), delimiter=separator)
    expected = [f"'{cell}" for cell in FORMULAS] + HARMLESS
    assert header == ["n", "'=name", "class"]
    assert [row[1] for row in rows] == [row[2] for row in rows] == expected
    assert written.findings[0].message.startswith(f"{2 * len(FORMULAS) + 1} cells")


def test_xlsx_keeps_text_as_text_and_needs_no_apostrophes():
    cells = [*FORMULAS, "08123", "12345678901234567890", "http://example.com", "<r>x</r>", "_x0041_", "{=1}"]
    written = write_table(read(as_csv([("n", "text"), *enumerate(cells)])), {"class": cells}, "xlsx")
    rows = sheet_rows(written.data)[1:]
    assert [row[1] for row in rows] == [row[2] for row in rows] == cells
    assert written.findings == ()


def test_xlsx_from_csv_stores_what_each_column_was_read_as():
    table = read(
        "x;day;old;zip\n-5;25.03.2024;1850-01-02;08123\n1.234,5 €;26.03.2024 18:00;1999-01-02;10115\n"
    )
    written = write_table(table, {"p": [0.1 + 0.2, None]}, "xlsx")
    assert sheet_rows(written.data)[1:] == [
        [-5, date(2024, 3, 25), "1850-01-02", "08123", 0.30000000000000004],
        [1234.5, datetime(2024, 3, 26, 18), date(1999, 1, 2), "10115", ""],
    ]


def test_xlsx_leaves_doubtful_dates_as_they_were_written():
    assert sheet_rows(write_table(read("n,day\n1,04/05/2024\n"), {}, "xlsx").data)[1] == [1, "04/05/2024"]


def test_xlsx_from_a_workbook_keeps_the_type_of_every_cell():
    rows = [["a", "b", 2024], [1.5, "7", True], ["n/a", 8, "TRUE"], [2, date(2020, 11, 13), False]]
    written = sheet_rows(write_table(read(as_xlsx(rows), header_row=1), {}, "xlsx").data)
    assert written == rows
    assert written[1][2] is True


@pytest.mark.parametrize("output_format", ["csv", "tsv", "xlsx", "clipboard"])
def test_what_is_written_reads_back_as_the_same_table(output_format):
    table = read('n;share;when;at;note\n1;12,5%;25.03.2024;10:30;"a;b"\n-2;7%;04.05.2024;23:59;"c\nd"\n')
    again = read(write_table(table, {}, output_format).data)
    assert (again.digest, contents(again)) == (table.digest, contents(table))


def test_new_columns_alone_can_follow_the_style_of_a_table():
    columns = {"row": np.arange(2), "p": np.array([0.1, 1], np.float32)}
    assert write_columns(columns, "csv").data == b"row,p\n0,0.1\n1,1\n"
    assert write_columns(columns, "clipboard", like=read("a;b\n1,5;2\n")).data == b"row\tp\n0\t0,1\n1\t1\n"


def test_what_cannot_be_written_is_refused():
    with pytest.raises(InputError, match="1 values for the 2 rows"):
        write_table(read("a\n1\n2\n"), {"new": [1.0]}, "csv")
    with pytest.raises(InputError, match="Cell A2 has 40,000 characters"):
        write_columns({"essay": ["x" * 40_000]}, "xlsx")


def test_a_repeated_header_gets_the_new_names_too():
    written = write_table(read("a,b\n1,2\na,b\n3,4\n"), {"p": [5, 6]}, "csv")
    assert contents(read(written.data)) == {"a": ["1", "3"], "b": ["2", "4"], "p": ["5", "6"]}


def test_phone_numbers_and_moments_with_a_zone_stay_text_in_a_workbook():
    row = ["+4915112345678", "2024/01/15 1:23:45 PM GMT+1"]
    written = write_table(read("a,b\n" + ",".join(row)), {}, "xlsx")
    assert written_rows(read(written.data)) == [row]
