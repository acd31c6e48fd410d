"""Predictions that were made elsewhere."""

import json

import pandas as pd
import pytest

import foldwise
from tests.support.command_line import run_foldwise
from tests.tournament.samples import ENTRIES, errors_of, write_index


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """With what `evaluate` saves for each table, in the folder evaluated."""
    index = write_index(tmp_path_factory.mktemp("tables"), *ENTRIES)
    for name, entry in ENTRIES.items():
        out = index.parent / "evaluated" / name
        foldwise.evaluate(index.with_name(f"{name}.csv"), models="linear", repeats=1, out=out, **entry)
    return index


def lines_of(index, name):
    path = index.parent / "evaluated" / name / "predictions.csv"
    return pd.read_csv(path).assign(table=name)


def enter(index, lines, folder, repeats=1):
    lines.to_csv(folder / "mine.csv", index=False)
    return foldwise.tournament(index, models=[], predictions={"mine": folder / "mine.csv"}, repeats=repeats)


def test_the_predictions_of_evaluate_tie_with_the_model_that_made_them(index):
    entering = f"theirs={index.parent / 'evaluated'}"
    done = run_foldwise(
        "tournament", index, "--models=linear", "--repeats=1", "--predictions", entering, "--json"
    )
    report = json.loads(done.stdout)
    for name in ENTRIES:
        assert errors_of(report)[name, "theirs"] == errors_of(report)[name, "linear"]
    theirs = report["overall"]["standings"][1]
    assert (theirs["elo"], theirs["win_rate"], theirs["mean_split_seconds"]) == (1000, 0.5, None)


def test_one_file_may_hold_some_tables_in_any_order_with_times_and_one_of_two_probabilities(index, tmp_path):
    whole = pd.concat([lines_of(index, "churn"), lines_of(index, "sales")])
    others = whole.assign(model="other", p_yes=0.5, predicted=0)
    lines = pd.concat([whole.assign(model="mine"), others]).drop(columns="p_no").assign(seconds=2)
    report = enter(index, lines.sample(frac=1, random_state=0), tmp_path)
    chosen = foldwise.tournament(
        index, models=[], predictions={"old:other": tmp_path / "mine.csv"}, repeats=1
    )
    assert errors_of(chosen)["churn", "old:other"] == [0.5] * 3
    expected = errors_of(enter(index, whole, tmp_path))
    assert errors_of(report)["churn", "mine"] == pytest.approx(expected["churn", "mine"])
    assert errors_of(report)["sales", "mine"] == expected["sales", "mine"]
    assert errors_of(report)["grades", "mine"] == [None] * 3
    assert (report["overall"]["standings"][0]["mean_split_seconds"], report["failures"]) == (2, [])


def changed(line, **cells):
    def change(lines):
        lines = lines.astype(object)
        lines.loc[line, list(cells)] = list(cells.values())
        return lines

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines.drop(columns="fold"), 'has no column "fold"'),
        (lambda lines: lines.drop(columns="table"), "does not say which table"),
        (lambda lines: lines.drop(columns="p_low"), 'has no column "p_low"'),
        (lambda lines: lines[:0], "holds no predictions"),
        (lambda lines: lines[1:], r"no prediction for row \d+ in repeat 0, fold 0"),
        (lambda lines: pd.concat([lines, lines[:1]]), "line 92: row .* is on line 2 too"),
        (lambda lines: lines.assign(fold=(lines["fold"] + 1) % 3), "line 2: row .* is a training row"),
        (changed(3, row=900), "line 5: row 900 is not a test row"),
        (changed(3, row=1.5), 'line 5: "row" must be a whole number'),
        (changed(3, fold=7), "line 5: there is no repeat 0, fold 7"),
        (changed(3, table="other"), 'line 5: the index has no table "other"'),
        (changed(3, actual="highest"), 'line 5: "actual" is "highest", but row'),
        (changed(3, p_low=""), 'line 5: "p_low" must be a number'),
        (changed(3, p_low=0.9, p_high=0.9), "line 5: the probabilities must"),
        (changed(3, model="other"), 'holds the models "linear", "other".* such as "mine:linear"'),
    ],
)
def test_predictions_that_do_not_fit_are_refused_with_their_line(index, tmp_path, change, message):
    with pytest.raises(foldwise.InputError, match=message):
        enter(index, change(lines_of(index, "grades")), tmp_path)


def test_predictions_for_too_few_repeats_suggest_playing_fewer(index, tmp_path):
    with pytest.raises(foldwise.InputError, match=r"in repeat 1, fold 0 .* fewer repeats with `repeats`"):
        enter(index, lines_of(index, "churn"), tmp_path, repeats=2)
