"""The test is like the use."""

import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.jobs.evaluate.verdict import figure
from foldwise.jobs.planning import flattery, prepare
from foldwise.jobs.predict import prepare_to_fill
from foldwise.jobs.question import Question
from foldwise.learners.inner import inner_splits
from foldwise.learners.linear import Linear
from foldwise.splits import format_splits, parse_splits
from tests.jobs.fill_tables import Filled, evaluated, pulled, table_of
from tests.jobs.untidy import (
    QUICK,
    copied,
    covered,
    daily,
    filled,
    finding,
    hidden,
    listed,
    normals,
    patients,
    planned,
    scored,
    stores,
    trend,
    wandering,
)


def regimes(table, second=None):
    problems = prepare_to_fill(table_of(table), Question("y"), second=second and table_of(second))
    return [(each.splits.regime, len(each.upcoming)) for each in problems]


@pytest.mark.parametrize("design", [{}, {"holdout": True}, {"folds": 5, "stratify": False}])
@pytest.mark.parametrize("numbered", [False, True])
def test_copies_stay_on_one_side_of_every_split_inner_ones_too(design, numbered):
    table = copied() | ({"serial": list(range(300))} if numbered else {})
    problem, cells = planned(table, **design), list(zip(table["x"], table["z"], strict=True))
    for split in problem.splits.first_repeats(2):
        parts = [{cells[row] for row in rows} for rows in split.parts.values()]
        assert sum(map(len, parts)) == 100
        for fit, held in inner_splits(problem.fold(split.train, split.test), 4):
            assert {cells[row] for row in split.train[fit]}.isdisjoint(
                cells[row] for row in split.train[held]
            )


def answers(rows, columns, likeness):
    """Yes/no columns that follow one hidden trait more or less closely."""
    trait, *own = normals(columns + 1, rows)
    cells = {f"q{at}": np.where(likeness * trait + each > 0, "yes", "no") for at, each in enumerate(own)}
    return listed(**cells, y=np.where(own[0] + own[1] + likeness * trait > 0, "a", "b"))


def catalogue():
    product, size = np.random.RandomState(0).randint(0, [[60], [3]], (2, 600))
    return listed(name=[f"item {p}" for p in product], price=product * 1.5, size=size, y=product * 1.5 * size)


@pytest.mark.parametrize(
    "table", [answers(600, 4, 0), answers(300, 10, 0), answers(2000, 12, 2), answers(600, 16, 3), catalogue()]
)
def test_rows_that_agree_by_chance_are_no_copies(table):
    assert planned(table).layout.copies is None


@pytest.mark.parametrize(("table", "group"), [(copied(), []), (patients(), ["patient"])])
def test_noise_that_random_splits_flatter_has_no_signal_and_both_scores(table, group):
    report = scored(table)
    (random,) = report["other_scores"]
    own = report["models"]["blend"]["metrics"]["roc_auc"]["mean"]
    assert (report["protocol"]["group"], report["verdict"]["signal"]) == (group, False)
    assert own < 0.7 < 0.9 < random["mean"]
    assert figure(own) in report["verdict"]["sentence"]
    assert report["verdict"]["sentence"].endswith(f"{figure(random['mean'])} {random['phrase']}.")


def test_an_entity_counts_when_its_name_is_excluded_or_missing():
    table = patients()
    assert planned(table, exclude="patient").layout.origin.group == ("patient",)
    del table["patient"]
    problem = planned(table)
    assert sorted(problem.layout.origin.group) == ["age", "height", "weight"]
    assert [each.name for each in problem.features] == ["height", "weight", "age", "pulse"]


def test_a_drifting_target_is_tested_on_later_rows():
    problem, asked = planned(daily(wandering)), planned(daily(wandering), time="date")
    assert (problem.splits.regime, problem.splits.digest) == ("temporal", asked.splits.digest)


def settings():
    """Each of 40 set-ups is measured at 12 frequencies, and its thickness follows from the set-up."""
    setup, (angle, speed, effect) = np.arange(480) // 12, normals(3, 40)
    frequency = np.arange(480) % 12 * 100
    y = 5 * effect[setup] + frequency / 200 + normals(1, 480, 1)[0]
    return listed(
        angle=angle[setup].round(),
        speed=speed[setup].round(1),
        thickness=effect[setup] % 0.01,
        f=frequency,
        y=y,
    )


@pytest.mark.parametrize("table", [stores(effect=0), daily(np.zeros_like), daily(trend), settings()])
def test_where_a_stricter_test_changes_little_or_rows_are_only_settings_the_indices_stay(table):
    assert planned(table).splits.digest == planned(table, regime="iid").splits.digest


def test_what_the_user_says_wins():
    table = table_of(patients())
    random = prepare(table, Question("y", regime="iid")).splits
    assert (random.regime, random.chosen) == ("iid", False)
    assert prepare(table, Question("y"), parse_splits(format_splits(random))).splits.digest == random.digest
    assert prepare(table, Question("y", group="pulse")).layout.origin.group == ("pulse",)
    assert "patient" in [each.name for each in prepare(table, Question("y", keep="patient")).features]
    assert planned(copied(), regime="iid").layout.copies is None
    with pytest.raises(InputError, match="deals rows at random"):
        Question("y", regime="iid", group="patient")
    with pytest.raises(InputError, match='cannot be "grouped"'):
        Question("y", regime="grouped")


@pytest.mark.parametrize("table", [copied(), patients(), daily(wandering)])
def test_chosen_splits_give_the_same_problem_when_they_are_read_back(table):
    first = planned(table)
    stored = parse_splits(format_splits(first.splits))
    again = prepare(first.source, Question("y"), stored)
    assert again.to_json() == first.to_json()
    assert [each.kind for each in again.variants] == ["random"]
    with pytest.raises(InputError, match=r"not at random \(iid\)"):
        prepare(first.source, Question("y", regime="iid"), stored)


@pytest.mark.parametrize("table", [copied(), patients()])
def test_random_splits_can_be_compared_with_chosen_ones(table):
    report = evaluated(table, {"target": "y"}, **QUICK, compare_random=True)
    assert report["random_split"]["models"]["blend"]["roc_auc"]["flattered_by"] > 0.25


def test_blank_rows_of_known_entities_keep_an_evaluation_random_and_the_other_score_is_given():
    report = scored(hidden(stores(), slice(3, None, 6)))
    assert report["protocol"]["regime"] == "iid"
    assert 'for a new "store"' in report["verdict"]["sentence"]


def test_the_rows_to_predict_settle_the_test():
    assert regimes(hidden(stores(effect=0), slice(480, None))) == [("grouped", 60)]
    assert regimes(hidden(stores(), slice(3, None, 6))) == [("iid", 90)]
    assert regimes(hidden(daily(np.zeros_like), slice(280, None))) == [("temporal", 20)]
    assert regimes(hidden(daily(wandering), slice(4, None, 5))) == [("iid", 60)]
    assert regimes(stores(), {"store": ["S1", "new", "newer"], "x": [0, 1, 2]}) == [
        ("grouped", 2),
        ("iid", 1),
    ]


@pytest.mark.parametrize(
    ("effect", "level", "regime"), [(9, np.zeros_like, "grouped"), (0, wandering, "temporal")]
)
def test_rows_that_are_new_and_later_get_the_test_that_errs_more(effect, level, regime):
    table, which = daily(level, 330), np.append(np.arange(300) * 7 % 30, np.arange(30, 60))
    table |= listed(store=[f"S{each}" for each in which], y=table["y"] + effect * normals(1, 60, 3)[0][which])
    assert regimes(hidden(table, slice(300, None))) == [(regime, 30)]


@pytest.mark.parametrize("folds", [None, 30])
def test_new_values_of_any_category_get_a_grouped_test(folds):
    farm = np.random.RandomState(0).randint(0, 8, 200)
    table = listed(
        farm=[f"Farm {chr(65 + each)}" for each in farm],
        x=normals(1, 200)[0],
        y=normals(1, 200, 1)[0] + farm % 3,
    )
    rows = table_of({"farm": ["Hill", "Dale"] * 3, "x": [0] * 6})
    (problem,) = prepare_to_fill(table_of(table), Question("y", folds=folds), second=rows)
    assert (problem.layout.origin.group, problem.splits.folds) == (("farm",), min(folds or 3, 8))


@pytest.mark.parametrize(
    ("labels", "regime"),
    [([f"{2019 + at // 4}-Q{1 + at % 4}" for at in range(24)], "temporal"), (list("ABCDEFGHIJKL"), "iid")],
)
def test_periods_and_a_category_that_the_sheet_is_sorted_by_are_no_entities(labels, regime):
    which = np.arange(240) * len(labels) // 240
    x, noise = normals(2, 240)
    assert planned(listed(part=np.array(labels)[which], x=x, y=x + which % 5 + noise)).splits.regime == regime


def test_an_entity_that_is_the_only_column_gets_both_scores():
    table = stores()
    report = scored({name: table[name] for name in ("store", "y")})
    assert (report["verdict"]["signal"], report["other_scores"][0]["kind"]) == (False, "random")


def test_a_baseline_whose_guesses_all_tie_has_ranges():
    year, (x, noise) = 2020 + np.arange(500) // 100, normals(2, 500)
    result = filled(hidden(listed(year=year, x=x, y=50 + year % 7 + x + noise), slice(400, None)))
    assert result.report["evaluation"]["models"]["constant"]["coverage"]["mean_width"] > 0


def test_a_far_input_of_a_later_row_is_not_followed_beyond_reason():
    truth = daily(np.zeros_like)
    truth["x"][299] = 12
    result = filled(hidden(truth, slice(270, None)), model="linear", check=False)
    assert 104 < result.new["y_predicted"][-1] < 110


def test_each_kind_of_row_has_its_own_score_and_ranges():
    truth = stores(count=150)
    is_new = np.arange(900) >= 540
    is_blank = is_new | (np.arange(900) % 6 == 0)
    result = filled(hidden(truth, is_blank))
    new, returning = result.report["kinds"]
    assert (new["regime"], new["count"], returning["regime"], returning["count"]) == (
        "grouped",
        360,
        "iid",
        90,
    )
    assert new["score"] > 3 * returning["score"]
    assert all(figure(each["score"]) in result.report["summary"] for each in (new, returning))
    assert 0.7 <= covered(result, truth, is_new[is_blank]) <= 0.9
    assert 0.7 <= covered(result, truth, ~is_new[is_blank]) <= 0.9


def test_the_likeliest_rows_are_flagged_across_kinds():
    table = stores()
    table["y"] = ["high" if each > 54 else "low" for each in table["y"]]
    result = filled(hidden(table, (np.arange(540) >= 480) | (np.arange(540) % 6 == 0)), top=10, check=False)
    likeliest = np.argsort(result.new["y_p_high"])[-10:]
    assert len(result.report["kinds"]) == 2
    assert sorted(likeliest) == np.flatnonzero(np.array(result.new["y_predicted"]) == "high").tolist()


@pytest.mark.parametrize("question", [{}, {"time": "date"}])
def test_a_trend_is_predicted_no_worse_than_by_its_last_value(question):
    truth = daily(trend)
    result = Filled(hidden(truth, slice(270, None)), {"target": "y", **question})
    misses, of_last = (
        np.subtract(each, truth["y"][270:]) for each in (result.new["y_predicted"], truth["y"][269])
    )
    assert np.abs(misses).mean() <= np.abs(of_last).mean() + 1e-6
    assert result.report["model"]["name"] not in result.report["evaluation"]["verdict"]["worse_than_baseline"]


def test_the_ranges_of_later_rows_hold():
    truth = daily(trend, 500)
    assert 0.7 <= covered(filled(hidden(truth, slice(400, None))), truth) <= 0.9


def test_a_model_that_the_user_names_is_used_and_the_better_baseline_is_named():
    result = Filled(hidden(daily(trend), slice(270, None)), {"target": "y", "time": "date"}, model="linear")
    assert result.report["model"]["name"] == "linear"
    assert "did clearly better than the linear model" in finding(result.report, "better_model")["message"]


def test_a_saved_winner_in_time_gives_way_where_the_rows_are_not_later():
    result = filled(hidden(daily(wandering), slice(4, None, 5)), winner="last_value", check=False)
    assert result.report["model"]["name"] == "blend"


def test_three_positives_in_noise_seldom_pass_for_signal():
    def claims(seed):
        x, z, order = normals(3, 200, seed)
        table = listed(x=x, z=z, y=np.where(order.argsort() < 3, "yes", "no"))
        return evaluated(table, {"target": "y"}, models="linear", repeats=6)["verdict"]["signal"] is True

    assert sum(map(claims, range(40))) <= 2


def test_a_table_that_is_asked_the_same_again_fits_no_trial_split_again(monkeypatch):
    fitted, predicted = [], flattery._predicting
    monkeypatch.setattr(flattery, "_predicting", lambda *asked: fitted.append(asked) or predicted(*asked))
    table, counts = table_of(patients()), []
    for question in Question("y"), Question("y"), Question("y", exclude=("age",)):
        fitted.clear()
        assert prepare(table, question).splits.regime == "grouped"
        counts.append(len(fitted))
    assert counts[0] == counts[2] > counts[1] == 0


def test_a_fills_second_check_fits_the_quick_models_to_nothing_again(monkeypatch):
    filling = Filled(hidden(stores(), range(5)), {"target": "y"}, model="linear")
    (part,) = filling.job.parts
    before = part.evaluation["importance"]
    monkeypatch.delattr(Linear, "fit")
    list(pulled(part.check()))
    assert before["columns"]
    assert part.evaluation["importance"] == before
