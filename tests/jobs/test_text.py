"""Tables with text, from the screen to the report."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import foldwise
from foldwise.desktop.files import load_table
from foldwise.desktop.tournament.estimators import Estimator
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.jobs.words import telling_words
from tests.learners.folds import draw, noise
from tests.learners.texts import made_up, messages

ROWS = 150
KINDS = np.arange(ROWS) % 3
TOPICS = np.array(["card_lost", "refund", "other"])[KINDS]
QUICKLY = {"target": "topic", "repeats": 1, "models": "linear"}


def tickets(**more):
    return pd.DataFrame({"message": messages(KINDS), "topic": TOPICS} | more)


def planned(frame, target="topic", **options):
    return prepare(load_table(frame), Question(target, **options))


def excluded(problem):
    return {each.column: each.code for each in problem.excluded}


def test_telling_names_are_used_while_codes_and_other_names_stay_out():
    people = [f"{first} {last}" for first, last in zip(made_up(4, ROWS), made_up(5, ROWS), strict=True)]
    frame = tickets(
        product=[f"{made_up(6, 3)[kind]} {word}" for kind, word in zip(KINDS, made_up(7, ROWS), strict=True)],
        person=people,
        invoice=[f"INV-{kind}{row:04}" for row, kind in enumerate(KINDS)],
        parcel=[f"Parcel {number}" for number in draw(8, 150, ROWS)],
    )
    assert excluded(planned(frame, regime="iid")) == dict.fromkeys(
        ["person", "invoice", "parcel"], "identifier"
    )
    assert "parcel" not in excluded(planned(frame, regime="iid", keep=("parcel",)))


@pytest.mark.parametrize("form", ["{text} Label: {label}", "[{label}] {text}, no refund"])
def test_a_text_that_spells_out_the_class_is_a_leak(form):
    labels = (topic.replace("_", " ").title() for topic in TOPICS)
    notes = [
        form.format(text=text, label=label) for text, label in zip(made_up(1, ROWS), labels, strict=True)
    ]
    problem = planned(tickets(note=notes))
    assert excluded(problem) == {"note": "leakage"}


@pytest.mark.parametrize(
    ("shift", "warnings"), [(0, ['"note" spells out "topic" in 50% of the rows.']), (1, [])]
)
def test_a_text_that_spells_out_the_class_in_some_rows_is_kept_with_a_warning(shift, warnings):
    said = np.where(np.arange(ROWS) < 60, np.roll(TOPICS, shift), TOPICS)
    notes = messages(draw(3, 3, ROWS), 1)
    notes = [f"{text} Label: {said[row]}" if row % 2 else text for row, text in enumerate(notes)]
    problem = planned(pd.DataFrame({"note": notes, "topic": TOPICS}))
    assert excluded(problem) == {}
    assert [each.message for each in problem.findings if each.code == "leakage"] == warnings


def test_a_text_that_gives_the_amount_is_a_leak_and_one_with_other_numbers_is_not():
    prices, words = 1000 + draw(1, 9000, ROWS), messages(KINDS)
    notes = [f"{text} sold for ${price:,}" for text, price in zip(words, prices, strict=True)]
    others = [f"{text} size {price // 2}" for text, price in zip(messages(KINDS, 1), prices, strict=True)]
    frame = pd.DataFrame({"note": notes, "other": others, "price": prices})
    assert excluded(planned(frame, "price")) == {"note": "leakage"}


def test_long_texts_that_are_nearly_alike_stay_together_and_short_answers_do_not():
    frame = tickets()
    frame.loc[90:119, "message"] = [f"{text.upper()} thanks" for text in frame["message"][:30]]
    frame.loc[120:, "message"] = ["ok", "see above", "call me", "no comment", "same"] * 6
    problem = planned(frame)
    assert [each.rows[0] for each in problem.findings if each.code == "similar_texts"] == [90]
    assert problem.copied_rows == 30
    sides = np.array([np.isin(np.arange(ROWS), split.test) for split in problem.splits])
    np.testing.assert_array_equal(sides[:, :30], sides[:, 90:120])
    assert (sides[:, 120] != sides[:, 125]).any()


@pytest.mark.parametrize(("teams", "crossing"), [(10, []), (7, [list(range(90, 96))])])
def test_a_grouped_test_warns_of_texts_that_are_alike_across_groups(teams, crossing):
    frame = tickets(team=[f"t{row % teams}" for row in range(ROWS)])
    frame.loc[90:95, "message"] = [f"{text} thanks" for text in frame["message"][:6]]
    findings = planned(frame, group=("team",)).findings
    assert [list(each.rows) for each in findings if each.code == "similar_texts"] == crossing


def test_a_text_is_one_column_in_the_importance_and_its_words_are_saved_only_if_asked():
    frame, refund_words = tickets(x=noise(1, ROWS)), set(made_up(1, 18)[6:12])
    report = foldwise.evaluate(frame, **QUICKLY, importance=True)
    assert [each["column"] for each in report["importance"]["columns"]] == ["message", "x"]
    assert not any(word in json.dumps(report) for word in refund_words)
    words = {
        each["label"]: each["words"] for each in foldwise.evaluate(frame, **QUICKLY, words=True)["words"]
    }
    assert set(words["refund"][:6]) == refund_words


def test_telling_words_are_whole():
    said = np.array(["It doesn\u2019t", "it WI-FI", "it 3.50, 'Straße'-"])[KINDS]
    frame = tickets(message=[f"{text} {word}" for text, word in zip(said, made_up(7, ROWS), strict=True)])
    words = {each["label"]: each["words"] for each in telling_words(planned(frame))}
    assert words == {"card_lost": ["doesn't"], "refund": ["wi-fi"], "other": ["3.50", "straße"]}


def test_each_class_of_the_sample_has_telling_words():
    sample = pd.read_csv(Path(__file__).parents[2] / "web/samples/tenant_messages.csv")
    words = {each["label"]: each["words"] for each in telling_words(planned(sample))}
    assert set(words) == set(sample["topic"].dropna())
    assert "deposit" in words["rent"]
    assert "fob" in words["keys"]


def test_the_terminal_shows_the_words_that_the_saved_files_lack(tmp_path):
    tickets().to_csv(table := tmp_path / "tickets.csv", index=False)
    options = ["--target", "topic", "--models", "constant", "--repeats", "1", "--out", tmp_path / "out"]
    shown = subprocess.check_output(
        [sys.executable, "-m", "foldwise", "evaluate", table, *options], text=True
    )
    word = made_up(1, 18)[6]
    assert word in shown
    assert not any(word in path.read_text("utf-8") for path in (tmp_path / "out").iterdir())


def test_blanks_are_filled_from_text_that_is_new_without_being_unusual():
    frame = tickets()
    report = foldwise.predict(frame[:120], rows=frame[120:].drop(columns="topic"), **QUICKLY)
    assert report["predictions"]["topic_predicted"] == list(TOPICS[120:])
    assert report["predicted"]["unusual_rows"] == 0


def test_a_forecast_learns_from_a_text_that_is_known_ahead():
    kinds = draw(1, 3, ROWS)
    sales = 50.5 + 20 * kinds + noise(2, ROWS)
    frame = pd.DataFrame({"day": np.arange(ROWS), "event": messages(kinds), "sales": sales})
    frame.loc[ROWS - 10 :, "sales"] = None
    report = foldwise.predict(frame, target="sales", time="day", horizon=10, keep="event", model="linear")
    assert np.abs(report["predictions"]["sales_predicted"] - sales[-10:]).mean() < 8


def test_a_report_from_before_text_was_read_is_repeated_without_it():
    frame = tickets(x=KINDS + noise(1, ROWS))
    frame.loc[90:119, "message"] = list(frame["message"][:30])
    before = foldwise.evaluate(frame, **QUICKLY, text=False)
    assert [each["code"] for each in before["excluded"]] == ["free_text"]
    del before["settings"]["text"]
    again = foldwise.evaluate(frame, settings=before)
    assert (again["features"], again["protocol"]["digest"]) == (["x"], before["protocol"]["digest"])
    assert again["models"]["linear"]["metrics"] == before["models"]["linear"]["metrics"]


def test_an_estimator_reads_text_with_tabicl_too():
    frame = tickets()[["message"]]
    model = foldwise.FoldwiseClassifier("tabicl", weights="compact", ensemble=1).fit(
        frame[:120], TOPICS[:120]
    )
    assert model.score(frame[120:], TOPICS[120:]) > 0.9


def test_an_entrant_gets_the_scores_of_a_text():
    problem = planned(tickets())
    split = problem.splits.items[0]
    values = (
        Estimator(LogisticRegression(), False).predict(problem.fold(split.train, split.test), None).values
    )
    assert np.mean(values.argmax(axis=1) == problem.target.values[split.test]) > 0.9
