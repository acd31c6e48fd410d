import hashlib
import json
import struct
from pathlib import Path

import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.splits import format_splits, parse_splits
from foldwise.table import read_table
from tests.splits.samples import REGIMES, every_design, million_row_holdouts, mixed_table
from tests.splits.tables import rows_tested, splits_of, table_of

SAVED = Path(__file__).with_name("saved")
TABLE = table_of(y=[*"ababab", ""], g=list("uuvvwww"), t=[1, 1, 2, 2, 3, np.nan, 3], x=[3, 1, 4, 1, 5, 9, 2])
HEADER = {"format": 1, "table": {"rows": 7, "digest": "digest"}, "target": "y", "regime": "iid"}
LATER_DIGEST = {"table": {"rows": 7, "digest": "t10-4636fc"}}


def load(content, table=TABLE, target="y", **choices):
    return prepare(table, Question(target, **choices), parse_splits(json.dumps(content)))


def one_split(train, test, validation=None, **header):
    extra = {} if validation is None else {"validation": {"0": {"0": validation}}}
    return {**header, "splits": {"0": {"0": [train, test]}}, **extra}


@pytest.mark.parametrize("design", [{}, {"holdout": True}, {"folds": 11}])
@pytest.mark.parametrize("regime", REGIMES)
def test_splits_survive_being_saved_and_loaded(regime, design):
    table, choices = mixed_table(300, 30), REGIMES[regime] | design
    made = splits_of(table, **choices)
    loaded = prepare(table, Question("y", **choices), parse_splits(format_splits(made).encode())).splits
    assert (loaded.regime, loaded.digest, loaded.to_json()) == (regime, made.digest, made.to_json())


@pytest.mark.parametrize(
    ("made_with", "respelled", "other"),
    [
        ({"horizon": "2 steps"}, {"horizon": "2step"}, {"horizon": "3 steps"}),
        ({"gap": "1"}, {"gap": "1.0"}, {"gap": "2"}),
        ({"shares": "80/20"}, {"shares": "80.0 / 20"}, {"shares": "75/25"}),
    ],
)
def test_a_file_fits_its_options_however_they_are_spelled(made_with, respelled, other):
    table = table_of(y=[*"ab"] * 30, t=list(range(60)), x=[1, 2, 3] * 20)
    made = splits_of(table, time="t", **made_with)
    assert load(made.to_json(), table, time="t", **respelled).splits.digest == made.digest
    with pytest.raises(InputError, match="it was made with"):
        load(made.to_json(), table, time="t", **other)


def test_a_file_saved_by_the_first_release_still_loads_and_is_still_what_is_made():
    table = read_table((SAVED / "visits.csv").read_bytes(), "visits.csv")
    text = (SAVED / "visits.recovered.splits.json").read_text(encoding="utf-8")
    question = Question("recovered", group=("patient",), holdout=True)
    assert prepare(table, question, parse_splits(text)).splits.to_json() == json.loads(text)
    assert format_splits(prepare(table, question).splits) == text


def test_every_design_still_gives_the_indices_of_the_first_release():
    saved = json.loads((SAVED / "digests.json").read_text(encoding="utf-8"))
    assert every_design() | million_row_holdouts() == saved


def test_the_digest_is_over_little_endian_integers():
    expected = hashlib.sha256(struct.pack("<8q", 0, 0, 2, 2, 0, 1, 1, 4)).hexdigest()
    assert parse_splits(json.dumps(one_split([0, 1], [4]))).digest == expected


def test_a_file_with_only_the_documented_fields_loads():
    problem = load(one_split([0, 2, 4, 5], [1, 3], **HEADER, group=[], time=None, seed=4267))
    assert rows_tested(problem.splits) == [[1, 3]]


def test_a_file_whose_indices_were_edited_no_longer_says_how_they_were_made():
    edited = splits_of(TABLE).to_json() | one_split([0, 1, 2, 3], [4, 5])
    protocol = load(edited).to_json()["protocol"]
    assert (protocol["method"], protocol["seed"]) == (
        "The rows are divided as the split file gives them.",
        None,
    )


def test_a_bare_file_loads_in_numeric_order_and_takes_the_questions_regime():
    pairs = {"10": {"0": [[1, 0], [4]]}, "2": {"0": [[0, 1], [3, 2]]}}
    splits = load({"splits": pairs, "splits_comment": "", "time_horizon": None}, time="t").splits
    assert (splits.regime, splits.repeats, splits.folds) == ("temporal", 2, 1)
    assert rows_tested(splits) == [[3, 2], [4]]
    assert rows_tested(splits.first_repeats(1)) == [[3, 2]]
    assert splits.to_json()["table"] == HEADER["table"]


def test_the_group_of_a_file_applies_when_none_is_named():
    problem = load(splits_of(TABLE, group="g").to_json())
    assert problem.splits.regime == "grouped"
    assert "g" not in [column.name for column in problem.features]


@pytest.mark.parametrize(
    ("content", "choices", "message"),
    [
        (one_split([0, 7], [1]), {}, "row 7 is out of range"),
        (one_split([0, -1], [1]), {}, "include -1"),
        (one_split([0, 10**30], [1]), {}, "out of range"),
        (one_split([0, 1.0], [2]), {}, "include 1.0"),
        (one_split([0, True], [2]), {}, "include true"),
        (one_split([0, 2, 0], [1]), {}, "row 0 is repeated in the training rows"),
        (one_split([0, 1], [1, 2]), {}, "training and test rows .* overlap: row 1"),
        (one_split([0, 1], [2], [2]), {}, "validation and test rows .* overlap: row 2"),
        (one_split([0, 1], []), {}, "no list of test rows"),
        (one_split([0, 1], [6]), {}, 'row 6 is used although its "y" is blank'),
        (one_split([0, 1], [5]), {"time": "t"}, 'row 5 is used although its "t" is blank'),
        (one_split([0, 1, 2], [3]), {"group": "g"}, "training row 2 and test row 3 belong to the same group"),
        (one_split([0, 1], [2], [3]), {"group": "g"}, "validation row 3 and test row 2 belong"),
        (one_split([0, 2], [3]), {"time": "t"}, "training row 2 is not earlier in time than test row 3"),
        (one_split([0], [2], [4]), {"time": "t"}, "validation row 4 is not earlier"),
        (one_split([0, 2], [3], **HEADER | {"regime": "grouped", "group": ["g"]}), {}, "same group"),
        (one_split([0], [2], **HEADER), {"group": "g"}, r'at random \(iid\), not by the group "g"'),
        (one_split([0], [2], **HEADER), {"folds": 5}, "made elsewhere, not with `folds=5`"),
        (one_split([0], [2], **HEADER), {"target": "g"}, 'for the target "y", not "g"'),
        (one_split([0], [2], **HEADER), {"table": table_of(y=list("abab"))}, "7 rows, and this one has 4"),
        (one_split([0], [2], **HEADER), {"table": table_of("new", y=list("abababa"))}, "other cells"),
        ({"format": 2, "folds": "laid out in a new way"}, {}, "format 2, from a newer Foldwise"),
        (one_split([0], [2], **HEADER | LATER_DIGEST), {}, "digest of version t10, from a newer Foldwise"),
        (one_split([0], [2], **HEADER | {"format": "1"}), {}, "Expected `int`, got `str` - at `..format`"),
        (one_split([0], [2], **HEADER | {"regime": "grouped"}), {}, 'make it "iid"'),
        (one_split([0], [2], table=HEADER["table"]), {}, 'no "format"'),
        (one_split([0], [2]) | {"validation": {"0": {"1": [3]}}}, {}, "same repeats and folds"),
        ({"splits": {"first": {"0": [[0], [1]]}}}, {}, "numbered from 0"),
        ({"splits": {"0": {"0": [[0]]}}}, {}, "not a pair"),
        ({"splits": {}}, {}, "no splits"),
        ([], {}, "not a JSON object"),
    ],
)
def test_an_unsound_file_is_refused_with_its_fault(content, choices, message):
    with pytest.raises(InputError, match=message):
        load(content, **choices)


def test_a_fold_given_twice_is_refused():
    with pytest.raises(InputError, match='"0" twice'):
        parse_splits('{"splits": {"0": {"0": [[0], [1]], "0": [[1], [0]]}}}')


def test_damaged_bytes_give_splits_or_a_clean_error():
    sound = format_splits(splits_of(TABLE, group="g", holdout=True)).encode()
    random, refused = np.random.RandomState(0), 0
    for _ in range(400):
        start = random.randint(len(sound))
        patch = random.choice([b"", b"9", b"-", b"null", b"[]", b"{}", b'"', b"\xff", b"1e999"])
        try:
            prepare(
                TABLE, Question("y"), parse_splits(sound[:start] + patch + sound[start + random.randint(4) :])
            )
        except InputError:
            refused += 1
    assert refused > 200
