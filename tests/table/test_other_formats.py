"""JSON, Parquet, gzip and xlsb give the table that their CSV twin gives."""

import gzip
import io
import json
import struct

import numpy as np
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from foldwise.errors import InputError
from foldwise.table import limits, reader, write_table
from tests.table.helpers import as_xlsx, codes, contents, read
from tests.table.test_workbooks import zipped

RECORDS = [
    {"name": "Zoë", "paid": True, "home": None, "fee": 0.1},
    {"name": "Total", "paid": False, "home": {"zip": "08123"}, "fee": float("nan"), "tags": ["a", "b"]},
    {"paid": False, "name": "Bo", "fee": 12},
]
CSV = "name,paid,fee,home.zip,tags\nZoë,TRUE,0.1,,\nTotal,FALSE,,08123,a; b\nBo,FALSE,12,,\n"
TWIN = read(CSV, skip_subtotals=False)
LINES = "\r\n".join(map(json.dumps, RECORDS)) + "\n\n"
FILES = {
    "lines": LINES.encode(),
    "array": json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-8-sig"),
    "under a key": json.dumps({"count": 3, "data": RECORDS, "errors": []}).encode("utf-16"),
    "packed lines": gzip.compress(LINES.encode()),
}


@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
def test_json_records_are_rows_and_their_fields_columns(data):
    table = read(data)
    assert (contents(table), table.digest) == (contents(TWIN), TWIN.digest)
    assert "ragged_rows" not in codes(table)
    assert contents(read(write_table(table, {"new": [1, 2, 3]}, "csv").data))["new"] == ["1", "2", "3"]
    assert read(data, skip_rows=(3,)).rows == 2


def parquet(compression="zstd(3)"):
    moments = Array(np.array([1_710_324_000 * 10**9, 5 * 10**8], np.int64))
    columns = {
        "name": Array(["Zoë", None], DataType.string()),
        "share": Array(np.array([0.1, 2], np.float32)),
        "at": moments.cast(DataType.timestamp("ns", tz="+01:00")),
        "__index_level_0__": Array(np.array([4, 9], np.int64)),
    }
    file = io.BytesIO()
    write_parquet(Table.from_pydict(columns), file, compression=compression)
    return file.getvalue()


@pytest.mark.parametrize("compression", ["uncompressed", "snappy", "zstd(3)"])
def test_parquet_keeps_its_values(compression):
    twin = read("name,share,at\nZoë,0.1,2024-03-13 11:00+01:00\n,2,1970-01-01 00:00:00.5\n")
    table = read(parquet(compression))
    assert (contents(table), table.digest) == (contents(twin), twin.digest)


def test_gzip_may_have_several_members_and_blocks(monkeypatch):
    monkeypatch.setattr(reader, "BLOCK_BYTES", 32)
    data = gzip.compress(CSV[:40].encode()) + gzip.compress(CSV[40:].encode())
    assert read(data).digest == read(CSV).digest
    assert read(gzip.compress(as_xlsx([["a", "b"], [1, 2]]))).rows == 1


@pytest.mark.parametrize("line", [b"1,2\n", b'{"a": 1}\n'])
def test_the_limit_on_size_applies_after_unpacking(monkeypatch, line):
    monkeypatch.setattr(reader, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_BYTES", 5000)
    with pytest.raises(InputError, match="more than 5,000 bytes"):
        read(gzip.compress(line * 10_000))


def xlsb(*cells, merges=()):
    """A sheet of (row, column, value), where a value is a number or None for #DIV/0!."""

    def record(kind, content=b""):
        return (
            bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(content)]) + content
        )

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, 1, 0, 1)) + record(145)
    for row, column, value in cells:
        kind, content = (3, b"\x07") if value is None else (5, struct.pack("<d", value))
        sheet += record(0, struct.pack("<I", row) + bytes(21))
        sheet += record(kind, struct.pack("<2I", column, 0) + content)
    sheet += record(146) + b"".join(record(176, struct.pack("<4I", *each)) for each in merges) + record(130)
    listed = record(143) + record(156, bytes(8) + text("rId1") + text("Data")) + record(144)
    link = '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"/></Relationships>'
    return zipped(
        {
            "_rels/.rels": '<Relationships><Relationship Id="r" Target="xl/workbook.bin" '
            'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>'
            "</Relationships>",
            "xl/workbook.bin": record(131) + listed + record(157) + record(132),
            "xl/_rels/workbook.bin.rels": link,
            "xl/worksheets/sheet1.bin": sheet,
        }
    )


def test_xlsb_has_its_errors_and_merged_cells():
    data = xlsb((0, 0, 7), (0, 1, 1.5), (1, 1, None), (2, 0, 8), (2, 1, 3), merges=[(0, 1, 0, 0)])
    table = read(data, header_row=0)
    assert contents(table) == {"column A": ["7", "7", "8"], "column B": ["1.5", "", "3"]}
    assert (table.origin.source.format, codes(table)) == ("xlsb", ["merged_cells", "error_cells"])


def test_xlsb_as_excel_saves_it(shared):
    table = read((shared / "more/workbooks/date.xlsb").read_bytes(), header_row=0, last_row=2)
    assert contents(table) == {"column A": ["2021-01-01", "2021-01-02"], "column B": ["15", "16"]}


REFUSED = {
    "cut lines": (lambda: LINES[:-20].encode(), "cut off or damaged in line 3"),
    "cut array": (lambda: FILES["array"][:-20], "cut off or damaged in line"),
    "no records": (lambda: b"[]", "holds no records"),
    "columns": (lambda: b'{"a": {"0": 1}, "b": {"0": 2}}', "not one array of records"),
    "cut gzip": (lambda: gzip.compress(CSV.encode())[:-9], "cut off or damaged"),
    "gzip twice": (lambda: gzip.compress(FILES["packed lines"]), "compressed twice"),
    "cut parquet": (lambda: parquet("snappy")[:-30], "Parquet file that is cut off"),
    "far cell": (lambda: xlsb((0, 0, 1), (1_048_575, 16_383, 2)), "reaches XFD1048576"),
    "sign-in": (lambda: b"<table><tr><td>Name<tr><td><input type=password></table>", "sign-in page"),
}


@pytest.mark.parametrize(("make", "message"), REFUSED.values(), ids=REFUSED)
def test_a_file_that_cannot_be_read_says_why(make, message):
    with pytest.raises(InputError, match=message):
        read(make())
