import json
import sys

import pytest

import foldwise
from foldwise import InputError, UnavailableError
from foldwise.jobs.tournament.index import parse_index, read_entries
from tests.tournament.samples import write_index

GOOD = {"file": "data/sales.v2.csv", "target": "y"}


@pytest.mark.parametrize(
    ("index", "message"),
    [
        (b'[{"file": "a.csv",}]', r"is not JSON: .*\(line 1, column"),
        (b"\xff\xfa\xfb", "not UTF-8"),
        ({"tables": [GOOD]}, "must be a list"),
        ([], "one table or more"),
        ([GOOD, "b.csv"], "table 2: It must be an object"),
        ([{"target": "y"}], 'needs a "file"'),
        ([{"file": "a.csv"}], 'needs a "target"'),
        ([{**GOOD, "name": 7}], '"name" that is text'),
        ([{**GOOD, "exlude": ["id"]}], 'Did you mean "exclude" by "exlude"'),
        ([{**GOOD, "groups": "shop"}], 'Did you mean "group"'),
        ([{**GOOD, "exclude": 3}], "`exclude` takes text"),
        ([{**GOOD, "splits": 5}], "path of a split file"),
        ([{**GOOD, "reading": {"shet": "A"}}], "no option"),
        ([{**GOOD, "name": "a/b"}, {**GOOD, "name": "A:B"}], 'table 2: An earlier table is called "a/b"'),
    ],
)
def test_a_bad_index_is_refused_with_the_place_of_the_fault(index, message):
    with pytest.raises(InputError, match=message):
        parse_index(index if isinstance(index, bytes) else json.dumps(index).encode(), "index.json")


def test_a_name_defaults_to_the_files_and_a_time_format_settles_the_order_of_dates():
    (entry,) = read_entries([{**GOOD, "time_format": "%d/%m/%Y", "notes": "Ours."}], "index.json")
    assert (entry.name, entry.reading.date_order) == ("sales.v2", "dmy")


def test_fields_that_are_no_options_are_named_and_either_spelling_gives_a_licence(tmp_path, capsys):
    index = write_index(tmp_path, more=[{**GOOD, "license": "CC0", "drop": ["id"], "group_by": "shop"}])
    assert parse_index(index.read_bytes(), "index.json")[0].credit == {"licence": "CC0"}
    with pytest.raises(InputError):
        foldwise.tournament(index)
    assert "are ignored: drop, group_by." in capsys.readouterr().err


def test_the_public_index_is_read_whole(shared):
    entries = parse_index((shared / "tables" / "index.json").read_bytes(), "index.json")
    questions = {entry.name: entry.question for entry in entries}
    assert len(questions) == 16
    assert not any(entry.ignored for entry in entries)
    assert (questions["contraception"].group, questions["contraception"].exclude) == (
        ("district",),
        ("woman",),
    )
    assert questions["garment_productivity"].time == "date"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "forest"}, 'cannot be "forest"'),
        ({"models": "trees+constant"}, 'cannot be "constant"'),
        ({"models": []}, "There is no entrant"),
        ({"anchor": "liner"}, 'Did you mean "linear"'),
        ({"predictions": {"trees": "p.csv"}}, '"trees" is taken'),
        ({"estimators": [object()]}, "is a dict"),
        ({"estimators": {"mine": object()}}, '"mine" is not an estimator'),
        ({"as_frame": "mine"}, "not among the estimators"),
        ({"workers": 0}, "`workers` takes a whole number"),
        ({"workers": 2, "scheduler": "tcp://127.0.0.1:1"}, "With `scheduler`, leave it out"),
    ],
)
def test_bad_options_are_refused_before_the_index_is_read(options, message):
    with pytest.raises(InputError, match=message):
        foldwise.tournament("absent.json", **options)


def test_an_index_without_one_usable_table_is_bad_input(tmp_path):
    index = write_index(tmp_path, more=[GOOD])
    with pytest.raises(InputError, match=r"No table of the index can be played.*There is no file"):
        foldwise.tournament(index)


def test_the_index_is_never_overwritten(tmp_path):
    index = write_index(tmp_path, "churn").rename(tmp_path / "tournament.json")
    with pytest.raises(InputError, match="never overwritten"):
        foldwise.tournament(index, out=tmp_path)


def test_a_scheduler_without_dask_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UnavailableError, match=r"pip install \"dask\[distributed\]\""):
        foldwise.tournament("absent.json", scheduler="tcp://127.0.0.1:1")
