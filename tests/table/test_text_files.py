import bz2
import contextlib
import csv
import io
import random

import pytest

from foldwise.errors import InputError
from foldwise.flags import in_flags
from foldwise.jobs.inspect import describe
from foldwise.table import AmbiguousError, TableReader, limits, reader, text_file, write_table
from tests.table.helpers import as_csv, codes, contents, finding, labels, read, written_rows

AWKWARD = [
    "plain",
    "a,b",
    "a;b",
    "a|b",
    "a\tb",
    'say "hi"',
    '"',
    "two\nlines",
    "cr\r\nlf",
    " pad ",
    "é中😀",
    "",
]


def awkward_rows(draw, count):
    return [
        [
            str(row),
            draw.choice(AWKWARD) + draw.choice(AWKWARD),
            f"{draw.uniform(-9, 9):.2f}",
            draw.choice(AWKWARD),
        ]
        for row in range(count)
    ]


@pytest.mark.parametrize("seed", range(60))
def test_any_dialect_reads_back_as_the_same_table(seed):
    draw = random.Random(seed)
    rows = [["id", "remark", "amount", "kind"], *awkward_rows(draw, draw.randint(3, 40))]
    reference = read(as_csv(rows))
    separator = draw.choice(",;\t|")
    if draw.random() < 0.5:
        rows = [[id_, remark, amount.replace(".", ","), kind] for id_, remark, amount, kind in rows]
    ending = draw.choice(["\n", "\r\n", "\r"])
    # Python 3.11 leaves a line feed unquoted when rows end in a carriage return.
    quoting = csv.QUOTE_ALL if ending == "\r" else draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    text = as_csv(rows, delimiter=separator, lineterminator=ending, quoting=quoting)
    table = read(
        text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]))
    )
    assert written_rows(table) == rows[1:]
    assert (table.digest, contents(table)) == (reference.digest, contents(reference))


@pytest.mark.parametrize("block_bytes", [37, 64, 101])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_blocks_may_end_inside_a_quote_a_character_or_a_line_break(monkeypatch, block_bytes, encoding):
    rows = [["a", "b", "c", "d"], *awkward_rows(random.Random(0), 150)]
    # The bare quote sends some blocks down the slower path.
    text = as_csv(rows).replace(",plain\r", ',5" plain\r')
    monkeypatch.setattr(reader, "BLOCK_BYTES", block_bytes)
    table = read(text.encode(encoding), separator=",")
    assert written_rows(table) == list(csv.reader(io.StringIO(text, newline="")))[1:]
    assert len(table.origin.source.grid) == len(rows)


def test_the_result_does_not_depend_on_where_chunks_end():
    draw = random.Random(1)
    data = as_csv([["a", "b", "c", "d"], *awkward_rows(draw, 400) * 100]).encode()
    assert len(data) > reader.BLOCK_BYTES
    streaming, start = TableReader("table.csv"), 0
    while start < len(data):
        size = draw.choice([0, 1, 7, 5_000, 300_000])
        streaming.feed(data[start : start + size])
        start += size
    assert list(streaming.finishing()) == [0.25, 0.5, 0.75, 1]
    assert describe(streaming.finish()) == describe(read(data))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sep=;\na,b;c\n1,5;2\n", [["1,5", "2"]]),
        ('a, b\n1, "x, y"\n2, "z" \n', [["1", "x, y"], ["2", "z"]]),
        ('a,b\n1,5\'11"\n2,"x,y"\n', [["1", "5'11\""], ["2", "x,y"]]),
        ('a,b\n1,"Big" Joe\n2,"x,y"\n', [["1", '"Big" Joe'], ["2", "x,y"]]),
        ('a,b\n1,"Boots, 10" tall"\n2,"x"\n', [["1", 'Boots, 10" tall'], ["2", "x"]]),
        ('a,b\n1,"say \\"hi\\", ok"\n2,"x"\n', [["1", 'say "hi", ok'], ["2", "x"]]),
        ('a,b\n1,"C:\\dir\\"\n2,"x"\n', [["1", "C:\\dir\\"], ["2", "x"]]),
        ("'a','b'\n1,'x,y'\n", [["1", "x,y"]]),
        ("a,b\n1,'tis\n2,the 90s'\n", [["1", "'tis"], ["2", "the 90s'"]]),
        ("a,b\r1,2\r\n3,4\n5,6\x1a", [["1", "2"], ["3", "4"], ["5", "6"]]),
        ("id,tags\n1,a;b;c\n2,d;e;f\n", [["1", "a;b;c"], ["2", "d;e;f"]]),
        ("   x    y\n 1.5   20\n12.5    3\n", [["1.5", "20"], ["12.5", "3"]]),
        ("full name\nAnn Lee\nBob Ray\n", [["Ann Lee"], ["Bob Ray"]]),
        ("net sum\n1 200\n3 400\n", [["1 200"], ["3 400"]]),
        ("price\n1,5\n2,5\n3\n", [["1,5"], ["2,5"], ["3"]]),
        ("remark\nfine, thanks\nok\nwell, yes, no\n", [["fine, thanks"], ["ok"], ["well, yes, no"]]),
    ],
)
def test_separators_and_quotes_are_told_from_text(text, expected):
    assert written_rows(read(text)) == expected


def test_long_cells_are_read_from_a_file_too_large_for_one_32_bit_view():
    names = [f"{row % 1000:x>60}" for row in range(35_000)]
    table = read("n,name,essay\n" + "".join(f"1,{name},{'z' * 1000}\n" for name in names))
    assert labels(table.column("name")) == names


def test_a_file_with_no_known_separator_says_so():
    assert "--separator" in in_flags(finding(read("a:b\nx:1\ny:2\n"), "one_column").remedy)


def test_running_out_of_memory_is_explained(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(text_file, "mark_rows", exhausted)
    with pytest.raises(InputError, match="does not fit in the memory"):
        read("a,b\n1,2\n")


def test_the_dialect_can_be_given():
    assert written_rows(read("a b\n1 2\n", separator="space")) == [["1", "2"]]
    assert written_rows(read('a,b\n1,"x\n2,y\n', quote="none")) == [["1", '"x'], ["2", "y"]]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Genève Liège crème"),
        ("cp1252", "Köln Straße"),
        ("cp1252", "£12 €5 20°C O’Brien"),
        ("mac_roman", "Zürich Köln Straße"),
        ("cp1250", "Łódź Gdańsk Wrocław"),
        ("cp1250", "Plzeň Přerov Dvořák"),
        ("cp1254", "İstanbul Eskişehir Muğla"),
        ("cp1251", "Москва Казань Самара"),
        ("cp1253", "Αθήνα Θεσσαλονίκη Πάτρα"),
        ("gbk", "北京 上海 广州 深圳"),
        ("cp932", "東京 大阪 さいたま 予定表"),
        ("cp949", "서울 부산 대구 인천"),
    ],
)
def test_a_legacy_code_page_is_recognised_and_named(encoding, words):
    table = read(as_csv([("n", "place"), *enumerate(f"{word} x" for word in words.split())]).encode(encoding))
    assert labels(table.column("place")) == [f"{word} x" for word in words.split()]
    assert table.origin.source.text.encoding in finding(table, "encoding").message


def test_a_code_page_is_recognised_when_its_first_accent_comes_late(monkeypatch):
    late = "n,city\n" + "1,Oslo\n" * 9000 + "2,Genève\n3,Liège\n4,Besançon\n"
    assert read(late.encode("cp1252")).origin.source.text.encoding == "cp1252"
    monkeypatch.setattr(reader, "BLOCK_BYTES", 64)
    assert (
        read(("n,city\n" + "1,Oslo\n" * 50 + "2,Köln\n").encode("cp1252")).column("city").label(50) == "Köln"
    )


def test_damaged_utf8_is_refused_until_the_encoding_is_given(monkeypatch):
    monkeypatch.setattr(reader, "BLOCK_BYTES", 26)
    data = "n,city\n1,Köln\n2,Zürich\n".encode() + "3,Genève\n".encode("cp1252")
    with pytest.raises(AmbiguousError, match="near row 4") as refusal:
        read(data)
    assert refusal.value.to_json()["option"] == "encoding"
    table = read(data, encoding="utf-8")
    assert (table.column("city").label(2), codes(table)) == ("Gen\ufffdve", ["encoding"])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n,,\n", "is empty"),
        (b'a,b\n1,"cut off he', "quote opens in row 2 .* cut off"),
        (b"\n<!DOCTYPE html>\n<html><body>Sign in</body></html>", r"a web page \(HTML\)"),
        ("<table><tr><td>1</td></tr></table>".encode("utf-16"), r"a web page \(HTML\)"),
        (b'<?xml version="1.0"?><Workbook/>', "an XML document"),
        (b"[[1, 2],\n[3, 4]]", "is JSON, but its item 1 is no record"),
        (b"%PDF-1.7\n", "a PDF"),
        (bz2.compress(b"a,b\n1,2\n"), "compressed archive"),
        (random.Random(0).randbytes(4000), "binary file"),
        (bytes(500), "binary file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_table_is_called_what_it_is(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize(
    ("limit", "unit"),
    [("MAX_ROWS", "rows"), ("MAX_COLUMNS", "columns"), ("MAX_CELLS", "cells"), ("MAX_BYTES", "bytes")],
)
def test_a_table_past_a_limit_is_refused_while_it_is_fed(monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=f"more than 3 {unit}"):
        TableReader("table.csv").feed(b"1,2,3,4\n" * reader.BLOCK_BYTES)


@pytest.mark.parametrize(
    ("start", "message"), [(b"a,b\n", "Row 2 .* is longer"), (b'a,b\n1,"\n', "never closes")]
)
def test_an_endless_row_is_refused_while_it_is_fed(monkeypatch, start, message):
    monkeypatch.setattr(text_file, "MAX_ROW_BYTES", 1000)
    with pytest.raises(InputError, match=message):
        TableReader("table.csv").feed(start + b"x" * reader.BLOCK_BYTES)


PIECES = [
    *b", , , ; | \" ' \\ 1 25 0 . - % $ ( ) : / e999 a Total NA 2024-01-05 04/05/06 sep=".split(b" "),
    *(b"\n", b"\n", b"\r", b"\t", b" ", b"\0", b"\xe9", b"\xff\xfe", b"9" * 30),
    *(character.encode() for character in "é５\xa0\u3000\u200b"),
]


def arbitrary_bytes(seed):
    draw = random.Random(seed)
    pieces = draw.sample(PIECES, draw.randint(2, 12)) + [b"\n", b","][: draw.randint(0, 2)]
    return b"".join(draw.choices(pieces, k=draw.randint(1, 60)))


def test_arbitrary_bytes_give_a_table_or_a_clean_error():
    tables = 0
    for seed in range(400):
        with contextlib.suppress(InputError):
            table = read(arbitrary_bytes(seed))
            assert {len(column.missing) for column in table.columns} == {table.rows}, seed
            describe(table)
            write_table(table, {"new": [1.0] * table.rows}, "csv")
            tables += 1
    assert tables > 150


def test_an_encoding_that_cannot_apply_is_not_recommended_again():
    with pytest.raises(InputError, match="cannot be read as utf-16"):
        read("a,b\n1,2\n", encoding="utf-16")


@pytest.mark.parametrize("cell", ["£12.50", "12 €", "20°C", "5 µg"])
def test_a_western_sheet_whose_only_accent_is_a_sign(cell):
    text = "name,value,amount\n" + "".join(f"customer {row},{cell},{row * 3}\n" for row in range(40))
    assert read(text.encode("cp1252")).digest == read(text).digest
