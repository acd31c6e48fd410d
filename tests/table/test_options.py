import json

import pytest

from foldwise.errors import InputError
from foldwise.jobs.inspect import describe, preview
from foldwise.table import ReadOptions, read_table
from tests.table.helpers import contents, read

TEXT = "Report\nwho;day;size\nNA;04/05/2024;1,5\nBob;06/07/2024;\nCy;08/09/2024;-\n\nTotal;;1,5\n"


def test_options_survive_json():
    options = ReadOptions(separator="tab", header_row=0, types={"a": "text"}, missing=("x",), skip_rows=(3,))
    assert ReadOptions.from_json(json.loads(json.dumps(options.to_json()))) == options
    assert ReadOptions().to_json() == {}


def test_none_leaves_any_option_unset():
    assert ReadOptions(**dict.fromkeys(vars(ReadOptions()))) == ReadOptions()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seperator": ";"}, 'Did you mean "separator"'),
        ({"separator": "::"}, "one ASCII character"),
        ({"encoding": "klingon"}, "not a text encoding"),
        ({"encoding": "hex"}, "not a text encoding"),
        ({"types": {"a": "float"}}, '`types` cannot be "float"'),
        ({"date_order": "dym"}, "dmy, mdy, ymd"),
        ({"missing": ["x", None]}, "`missing` takes text, or a list of such"),
        ({"header_row": -1}, "from 0"),
        ({"header_row": "2"}, "a whole number"),
        ({"header_row": 3, "first_row": 2}, "`first_row` must be at least 4"),
    ],
)
def test_a_bad_option_names_what_is_allowed(options, message):
    with pytest.raises(InputError, match=message):
        ReadOptions.from_json(options)


def test_every_guess_can_be_given_back_as_an_option():
    table = read(TEXT)
    guesses = describe(table)["guesses"]
    assert {guess["option"] for guess in guesses} == {
        *("encoding", "separator", "quote", "escape", "header_row", "first_row", "last_row"),
        *("types", "decimal", "date_order", "missing"),
    }
    assert [guess["option"] for guess in guesses if guess["ambiguous"]] == ["date_order"]
    for guess in guesses:
        value = {guess["column"]: guess["value"]} if guess["option"] == "types" else guess["value"]
        again = read_table(TEXT.encode(), "table.csv", ReadOptions.from_json({guess["option"]: value}))
        assert contents(again) == contents(table)
        assert guess | {"given": True, "ambiguous": False} in describe(again)["guesses"]


def test_every_row_is_used_to_be_predicted_or_skipped_with_a_reason():
    report = describe(read(TEXT.replace("Bob", "Al;01/02/2024;3\nAl;01/03/2024;4\nBob")), target="SIZE")
    reasons = {"blank": 1, "a title or note above the table": 1, "totals": 1}
    expected = {"total": 9, "header": 1, "used": 3, "to_predict": 2, "skipped": 3, "reasons": reasons}
    assert report["accounting"] == expected
    assert report["skipped"][-1] == {"first_row": 9, "last_row": 9, "reason": "totals", "text": "Total | 1,5"}


def test_a_preview_shows_cells_as_they_were_understood_and_stops_at_the_end():
    assert preview(read(TEXT), 0, 1) == [["", "2024-05-04", "1.5"]]
    assert preview(read(TEXT), 2, 50) == [["Cy", "2024-09-08", ""]]
