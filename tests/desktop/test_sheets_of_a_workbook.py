"""A workbook whose data, summary and rows to predict each have a sheet."""

from pathlib import Path

import pytest

import foldwise
from tests.table.test_untidy_rows import SUMMARY, book_of


def test_predictions_go_to_the_other_sheet_and_a_placeholder_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [["age", "left"], *([20 + at, ["yes", "no", "TBD"][at % 3]] for at in range(30))]
    Path("book.xlsx").write_bytes(book_of(Summary=SUMMARY, Past=rows, New=[["age"], [33], [44]]))
    asked = {"target": "left", "model": "constant"}
    with pytest.raises(foldwise.InputError, match=r'"TBD" marks the rows to predict.*`missing.*`rows_sheet`'):
        foldwise.predict("book.xlsx", **asked)
    for naming in ({"rows": "book.xlsx"}, {"rows_sheet": "New"}):
        assert foldwise.predict("book.xlsx", **asked, **naming)["predictions"]["row"] == [0, 1]


def test_a_sheet_of_a_csv_does_not_stand_for_its_training_rows(tmp_path):
    path = tmp_path / "past.csv"
    path.write_text("age,left\n" + "".join(f"{20 + at},{'yn'[at % 2]}\n" for at in range(30)))
    with pytest.raises(foldwise.InputError, match=r"has no sheets.*`rows`"):
        foldwise.predict(path, target="left", model="constant", rows_sheet="New")
