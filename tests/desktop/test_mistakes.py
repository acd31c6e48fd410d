"""A newcomer's mistakes are caught before the work, in words that name the fix."""

import pytest

import foldwise
from tests.support.long_runs import csv_text


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sales.csv").write_text(csv_text())
    (tmp_path / "folder.csv").mkdir()


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("sale.csv", "There is no file sale.csv. Did you mean sales.csv?"),
        ("other.xlsx", "There is no file other.xlsx. Check its name and folder."),
        ("nowhere/sales.csv", "Check its name and folder."),
        ("https://foldwise.invalid/sales.csv", "is an address. Download the table"),
    ],
)
def test_a_table_that_is_not_there(table, said):
    with pytest.raises(foldwise.InputError) as refusal:
        foldwise.inspect(table)
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    ("function", "out", "said"),
    [
        ("predict", "sales.csv/filled.csv", "sales.csv is not a folder that can be written"),
        ("predict", "folder.csv", "it is a folder"),
        ("audit", "sales.csv", "sales.csv is not a folder that can be written"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused_before_the_table_is_read(function, out, said):
    with pytest.raises(foldwise.InputError, match=said):
        getattr(foldwise, function)("absent.csv", out=out)


@pytest.mark.parametrize(("typed", "meant"), [("modles", "models"), ("groups", "group")])
def test_a_mistyped_keyword(typed, meant):
    with pytest.raises(foldwise.InputError, match=f'There is no option "{typed}". Did you mean "{meant}"'):
        foldwise.evaluate("sales.csv", target="y", **{typed: "kind"})
