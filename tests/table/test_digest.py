import hashlib
import struct

import pytest

from tests.table.helpers import read, read_cells

TEXT = "Name,Score,Day\nAnn,1.5,2024-03-25\nBob,NA,1969-12-31 23:59:59.5\nann,-0,\n08123,soon,2024-03-25\n"


def test_known_digests_never_change():
    assert read(TEXT).digest == "t1-8aba9d3cec83d607d0743d71dd92a62b029d03867f1d9196a89497eed0e7daba"
    table = read("Größe;ＩＤ\n1.234,5 €;12345678901234567890\n7%;STRASSE  Straße\n")
    assert table.digest == "t1-aef8e9c872bc273ba90e5776d03cede120163c7195b2643bf84382bebe1b99f4"


def test_the_digest_follows_its_definition_in_the_manual():
    def column(heading, kinds, values, *words):
        text = "\n".join([heading, *words]).encode()
        return hashlib.sha256(bytes(kinds) + struct.pack("<4d", *values) + text).digest()

    columns = (
        column("name", [3, 3, 3, 3], [1, 2, 1, 3], "ann", "bob", "08123")
        + column("score", [1, 0, 1, 3], [1.5, 0, 0, 1], "soon")
        + column("day", [2, 2, 0, 2], [1_711_324_800_000, -500, 0, 1_711_324_800_000])
    )
    assert read(TEXT).digest == "t1-" + hashlib.sha256(struct.pack("<Q", 4) + columns).hexdigest()


@pytest.mark.parametrize(
    "options",
    [
        {"types": {"b": "text", "c": "date"}},
        {"missing": ("x", "5")},
        {"not_missing": ("NA",)},
        {"keep_case": True},
    ],
)
def test_types_and_marks_do_not_change_the_digest(options):
    text = "a;b;c\nx;1,234;44148\nX;5;44149\nNA;2,000;44150\n"
    assert read(text, **options).digest == read(text).digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.5", "1.5000000000000002"),
        ("Bob", "Rob"),
        ("08123", "8123"),
        ("soon", ""),
        ("59.5", "59"),
        ("Day", "D"),
    ],
)
def test_a_changed_cell_or_name_changes_the_digest(old, new):
    assert read(TEXT.replace(old, new)).digest != read(TEXT).digest


def test_the_order_of_rows_changes_the_digest():
    assert read("a,b\nx,1\ny,1\n").digest != read("a,b\ny,1\nx,1\n").digest


@pytest.mark.parametrize("cells", ["WAHR FALSCH #NV #WERT!", "VRAI FAUX #N/A #VALEUR!"])
def test_the_language_of_a_spreadsheet_does_not_change_the_digest(cells):
    assert read_cells(cells.split()).digest == read_cells(["TRUE", "FALSE", "#N/A", "#VALUE!"]).digest
