"""Text that could run as a formula is written with an apostrophe, and is the same text when it is read."""

from pathlib import Path

import pandas as pd
import pytest

import foldwise
from foldwise.table import ReadOptions, read_table, write_table

QUICKLY = {"model": "linear", "repeats": 1}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The category under "+/-" gives the class away, but for one row in ten."""
    monkeypatch.chdir(tmp_path)
    lines = ["x,+/-,y"]
    for row in range(90):
        is_positive = (row % 3 == 0) != (row % 10 == 7)
        label = "" if row >= 84 else "+ve" if is_positive else "-ve"
        lines.append(f"{row * 7 % 13},{'@home' if row % 3 == 0 else '=away'},{label}")
    Path("a.csv").write_text("\n".join(lines))


def cells(table):
    return {column.name: [column.label(row) for row in range(table.rows)] for column in table.columns}


@pytest.mark.parametrize("output_format", ["csv", "tsv", "xlsx"])
def test_a_table_that_is_written_reads_as_it_did(output_format):
    words = ["+ve", "=1+1", " @a", "\tb", "＝c", "'tis", "'007", "'-5", "''+ve", "'+ve", "'", "'-", "-"]
    lines = ["n,+x,mass", *(f'{row},"{word}",{5 - row} kg' for row, word in enumerate(words))]
    options = ReadOptions(types={"mass": "number"})
    table = read_table("\n".join(lines).encode(), "a.csv", options)
    again = read_table(write_table(table, {}, output_format).data, f"b.{output_format}", options)
    assert cells(again) == cells(table)
    assert cells(again)["+x"][5:12] == ["'tis", "'007", "'-5", "''+ve", "+ve", "'", "'-"]
    assert (cells(again)["mass"][-1], again.findings) == ("-7", table.findings)


def test_the_digest_of_guarded_cells_is_the_first_releases():
    table = read_table(b"'+x,y\n'-5 kg,'+ve\n'=1+1,+ve\n'tis,'-ve\n", "a.csv", ReadOptions(header_row=1))
    assert table.digest == "t1-ab3bed2d4d7c2f9cc03d967cd549d4d6ec5ce26f4a245daec2bd4b06937e231e"
    assert table.column("'+x") is table.column("+x")
    assert table.column("y").levels == ("+ve", "-ve")


@pytest.mark.parametrize("as_frame", [False, True])
def test_predictions_are_scored_and_audited_against_the_users_own_labels(as_frame):
    foldwise.predict("a.csv", target="y", rows="a.csv", out="filled.csv", **QUICKLY)
    assert "'+ve" in Path("filled.csv").read_text()
    filled = pd.read_csv("filled.csv") if as_frame else "filled.csv"
    options = {"actual": "y", "predicted": "y_predicted", "probability": {"+ve": "y_p_+ve"}, "resamples": 0}
    for check in (foldwise.score, foldwise.audit):
        for report in (check("a.csv", predictions=filled, **options), check(filled, **options)):
            assert (report["classes"], report["metrics"]["accuracy"]) == (
                ["+ve", "-ve"],
                pytest.approx(76 / 84),
            )


def test_a_filled_file_serves_as_the_table_and_as_the_rows():
    first = foldwise.predict("a.csv", target="y", rows="a.csv", **QUICKLY)
    foldwise.predict("a.csv", target="y", out="filled.csv", **QUICKLY)
    for table, rows in (("a.csv", "filled.csv"), ("filled.csv", "a.csv")):
        again = foldwise.predict(table, target="y", rows=rows, **QUICKLY)
        assert (again["target"], again["features"]) == (first["target"], ["x", "+/-"])
        assert again["predictions"][again["predicted"]["columns"][0]] == first["predictions"]["y_predicted"]


def test_an_evaluations_predictions_are_audited_beside_their_source_and_an_earlier_log():
    foldwise.evaluate("a.csv", target="y", models="linear", repeats=1, out="out")
    Path("log.json").write_text(
        """{"format": 1, "entries": [{"row": 0, "given": "'+ve", "label": "'-ve"}]}"""
    )
    report = foldwise.audit(
        "out/predictions.csv", source="a.csv", workload={"+ve": 1, "-ve": 3}, relabel="log.json", resamples=0
    )
    assert [(each["class"], each["workload_share"]) for each in report["by_class"]] == [
        ("+ve", 0.25),
        ("-ve", 0.75),
    ]
    assert [(each["given"], each["label"]) for each in report["relabel"]["log"]["entries"]] == [
        ("+ve", "-ve")
    ]
