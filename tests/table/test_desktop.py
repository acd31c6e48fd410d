"""Paths, standard input, frames and the inspect command, with pandas and openpyxl as second opinions."""

import io
import json
import os
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from foldwise.desktop.files import load_table, output_format, require_other_file, write_atomically
from foldwise.errors import InputError, UnavailableError
from foldwise.table import write_table
from tests.benchmarks.reading import mixed_csv
from tests.table.helpers import contents, read


@pytest.fixture
def mixed(tmp_path):
    path = tmp_path / "mixed.csv"
    path.write_bytes(mixed_csv(300))
    return path


def foldwise(*arguments, stdin=b""):
    command = [sys.executable, "-c", "from foldwise.desktop.cli import main; main()", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


def assert_agrees_with_pandas(path):
    table = load_table(path)
    frame = pd.read_csv(path, keep_default_na=False, na_values=["", "NA"])
    assert [column.name for column in table.columns] == list(frame.columns)
    for column in table.columns:
        theirs = frame[column.name]
        assert column.missing.tolist() == theirs.isna().tolist(), (path.name, column.name)
        if column.type == "number":
            np.testing.assert_array_equal(column.values, theirs)
        elif column.type == "date":
            np.testing.assert_array_equal(
                column.values, pd.to_datetime(theirs).dt.as_unit("s").astype("int64")
            )
        elif theirs.notna().any() and theirs.dtype != bool:
            np.testing.assert_array_equal(column.codes, pd.factorize(theirs.str.strip(), sort=True)[0])


def test_a_mixed_file_agrees_with_pandas(mixed):
    assert_agrees_with_pandas(mixed)


def test_the_public_tables_agree_with_pandas(shared):
    paths = sorted(shared.glob("tables/*.csv"))
    assert paths
    for path in paths:
        assert_agrees_with_pandas(path)


def test_frames_and_their_workbook_have_the_digest_of_the_csv(mixed, tmp_path):
    frame = pd.read_csv(mixed, parse_dates=["joined", "seen"])
    frame.to_excel(tmp_path / "mixed.xlsx", index=False, engine="openpyxl")
    sources = [frame, frame.convert_dtypes(), frame.set_index("customer"), tmp_path / "mixed.xlsx"]
    expected = load_table(mixed)
    for source in [*sources, pl.read_csv(mixed, try_parse_dates=True)]:
        table = load_table(source)
        assert table.digest == expected.digest
        assert [column.type for column in table.columns] == [column.type for column in expected.columns]


def test_every_row_of_a_frame_is_data():
    frame = pd.DataFrame({0: ["a", None, "Total"], "x": [1.234, np.nan, 1.234]})
    assert contents(load_table(frame)) == {"0": ["a", "", "Total"], "x": ["1.234", "", "1.234"]}


def test_what_is_not_a_table_is_refused(tmp_path):
    for source, message in [
        (tmp_path / "absent.csv", "There is no file"),
        (tmp_path, "Cannot read"),
        ([[1, 2]], "not a list"),
        (pd.DataFrame({"a": []}), "no rows"),
    ]:
        with pytest.raises(InputError, match=message):
            load_table(source)


def test_a_saved_workbook_holds_no_formula():
    table = load_table(pd.DataFrame({"=a": ["=1+1", "x"], "b": [-5, 2**62]}))
    written = write_table(table, {"class": ["=2+2", "@x"]}, output_format("out.XLSX"))
    rows = openpyxl.load_workbook(io.BytesIO(written.data)).active.iter_rows(min_row=2)
    assert [[(cell.value, cell.data_type) for cell in row] for row in rows] == [
        [("=1+1", "s"), (-5, "n"), ("=2+2", "s")],
        [("x", "s"), (str(2**62), "s"), ("@x", "s")],
    ]


def test_the_input_is_never_overwritten_under_any_name(mixed, tmp_path):
    (tmp_path / "link.csv").symlink_to(mixed)
    for path in (mixed, tmp_path / "link.csv"):
        with pytest.raises(InputError, match="never overwritten"):
            require_other_file(path, str(mixed), None, "-")


def test_an_unknown_output_format_is_refused():
    with pytest.raises(InputError, match=r"\.csv, \.tsv or \.xlsx"):
        output_format("out.ods")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "out.csv", b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(UnavailableError, match="No space left"):
        write_atomically(tmp_path / "out.csv", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"out.csv": b"old"}


def test_inspect_reads_standard_input_with_the_reading_options():
    options = [
        "--type",
        "a=b=category",
        "--missing=-1",
        "--missing",
        "x",
        "--skip-row",
        "3",
        "--decimal",
        ",",
    ]
    done = foldwise("inspect", "-", "--json", *options, stdin=b"a=b\tc\n1\t1,234\n2\t5\n3\t-1\n")
    report = json.loads(done.stdout)
    assert [(each["type"], each["examples"]) for each in report["columns"]] == [
        ("category", ["1", "3"]),
        ("number", ["1.234"]),
    ]


def test_inspect_prints_its_guesses_as_options():
    printed = foldwise("inspect", "-", stdin=b"Title\na;b\nx;1\ny;2\n").stdout.decode()
    assert "--separator semicolon" in printed
    assert "--header-row 2" in printed


def test_bad_input_exits_with_status_2_and_one_message():
    done = foldwise("inspect", "-", "--type", "a", stdin=b"a\n1\n")
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1)


@pytest.mark.parametrize("library", [pd, pl])
def test_narrow_and_huge_floats_of_a_frame_are_those_of_its_csv(library):
    frame = library.DataFrame({"a": np.float32([0.1, 1.25, np.nan]), "b": [9.5e15, 1.0, 2.0]})
    assert load_table(frame).digest == read("a,b\n0.1,9.5e15\n1.25,1\n,2\n").digest


@pytest.mark.parametrize(
    "index", [pd.date_range("2024-01-01", periods=2), pd.Index(["x", "y"]), pd.Index([7, 9], name=0)]
)
def test_an_index_that_does_more_than_count_the_rows_is_a_column(index):
    frame = pd.DataFrame({"a": [1, 2]}, index)
    assert load_table(frame).digest == read(frame.to_csv(), header_row=1).digest
    assert list(frame.columns) == ["a"]


def test_the_levels_of_a_frame_heading_are_joined():
    frame = pd.DataFrame({"shop": ["x", "y"], "sales": [1, 2]}).groupby("shop").agg(["min", "max"])
    assert list(contents(load_table(frame))) == ["shop", "sales min", "sales max"]


@pytest.mark.parametrize("options", [(), ("--target", "z")])
def test_terminal_codes_in_a_table_are_spelled_out(options):
    done = foldwise("inspect", "-", *options, stdin=b"a\x1b[2J,b\n1,\x1b[1mx\n2,y\n3,y\n\x1b[2Jx,y\n")
    assert b"\x1b" not in done.stdout + done.stderr
    assert rb"a\x1b[2J" in done.stdout + done.stderr
