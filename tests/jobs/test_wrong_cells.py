"""Sentinels, wild values, and answers that the target could not have."""

import numpy as np
import pytest

from foldwise.jobs.evaluate.verdict import figure
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.table import ReadOptions, read_table
from tests.jobs.fill_tables import Filled, as_csv
from tests.jobs.untidy import covered, filled, finding, hidden, listed, normals, planned, scored

ROW = np.arange(400)
X, Z, NOISE = normals(3, 400)
AMOUNT = (200 + 30 * X + 20 * Z + 15 * NOISE).round(1)
LAST = slice(300, None)


def with_cells(values, cells):
    return [cells.get(row, value) for row, value in enumerate(np.asarray(values).tolist())]


def error(result):
    return np.abs(result.new["y_predicted"] - AMOUNT[LAST]).mean()


def codes(problem):
    return [each.code for each in problem.findings]


def test_a_row_with_a_sentinel_target_is_named_and_neither_learned_from_scored_nor_predicted():
    void = [3, 50, 51, 120]
    result = filled(hidden(listed(x=X, z=Z, y=with_cells(AMOUNT, dict.fromkeys(void, -999))), LAST))
    assert error(result) < 14
    assert finding(result.report, "sentinel")["rows"] == void
    assert result.report["evaluation"]["models"]["linear"]["tested_rows"] == 296
    assert (result.lines[3]["y"], result.lines[3]["y_predicted"]) == ("-999.0", "")


@pytest.mark.parametrize("marks", [[-999], [9999], [-1], [-999, -99, 9999], [-9999.9], [-888], [-1000]])
def test_a_sentinel_in_an_input_is_as_good_as_a_blank_in_either_table(marks):
    age = (45 + 8 * X).round()
    cells = {row: marks[row % len(marks)] for row in range(0, 400, 10)}

    def predicted(cells):
        table = listed(age=with_cells(age, cells), y=AMOUNT)
        return filled(table, {"age": [cells[0], 40], "note": ["a", "b"]}, model="linear", check=False).new[
            "y_predicted"
        ]

    assert predicted(cells) == predicted(dict.fromkeys(cells, ""))


@pytest.mark.parametrize(
    "values",
    [
        with_cells(49 + 10 * (ROW % 20), dict.fromkeys(range(9), 999)),
        ROW % 100,
        ROW % 40 - 1,
        with_cells(900 * X, {0: -999, 1: -999, 2: -999}),
    ],
)
def test_nines_that_may_be_real_stay(values):
    assert not planned(listed(x=values, y=AMOUNT)).features[0].missing.any()


def test_not_missing_keeps_a_sentinel():
    text = as_csv(listed(x=X, y=with_cells(AMOUNT, dict.fromkeys(range(9), -999)))).encode()
    problem = prepare(read_table(text, "t.csv", ReadOptions(not_missing=("-999",))), Question("y"))
    assert (len(problem.target.labelled), codes(problem)) == (400, ["conflicting_duplicates"])


@pytest.mark.parametrize("factors", [{10: 100}, {10: 10}, {10: -100}, dict.fromkeys(range(10, 60, 10), 100)])
def test_a_wild_target_is_named_and_costs_next_to_nothing(factors):
    x, z, noise = normals(3, 3_000)
    truth = (200 + 30 * x + 20 * z + 15 * noise).round(1)
    mistyped = with_cells(truth, {row: truth[row] * factor for row, factor in factors.items()})
    clean, result = (
        filled(hidden(listed(x=x, z=z, y=y), slice(600, None)), check=False) for y in (truth, mistyped)
    )
    errors = [np.abs(each.new["y_predicted"] - truth[600:]).mean() for each in (clean, result)]
    assert errors[1] < 1.03 * errors[0]
    assert finding(result.report, "wild_value")["rows"] == list(factors)
    assert "row 12" in finding(result.report, "wild_value")["message"].replace("rows", "row")


def test_the_score_is_given_with_and_without_the_wild_row():
    report = scored(listed(x=X, z=Z, y=with_cells(AMOUNT, {10: 20_000})))
    model, sentence = report["models"]["blend"], report["verdict"]["sentence"]
    tame, whole = (model[part]["rmse"]["mean"] for part in ("without_wild_rows", "metrics"))
    assert tame < 17 < 500 < whole
    assert (report["verdict"]["signal"], figure(tame) in sentence, figure(whole) in sentence) == (True,) * 3


def test_wild_values_can_be_used_as_they_are():
    table = listed(x=X, y=with_cells(AMOUNT, {10: 20_000}))
    result = Filled(hidden(table, LAST), {"target": "y", "limit_wild": False}, model="constant", check=False)
    assert result.new["y_predicted"][0] == pytest.approx(np.mean(table["y"][:300]), abs=0.01)
    assert "wild_value" not in codes(result.job.problem)


def test_a_sentinel_and_a_slip_beyond_it_do_not_hide_each_other():
    problem = planned(listed(x=X, y=with_cells(AMOUNT, dict.fromkeys(range(16), 999) | {20: 21_000})))
    assert (problem.target.void.tolist(), problem.wild_rows.tolist()) == (list(range(16)), [20])


def test_the_dearest_of_a_few_prices_is_no_sentinel():
    prices = np.array([10, 12, 15, 18, 20, 24, 25, 30, 35, 40, 45, 99])[ROW % 12]
    assert len(planned(listed(x=X, y=prices), task="regression").target.void) == 0


@pytest.mark.parametrize("name", ["share price", "growth_pct"])
def test_what_may_pass_100_has_no_ceiling(name):
    table = listed(
        x=[*(ROW[:100] + 0.5), 130], **{name: [*(np.minimum(ROW[:100] + 3 * np.abs(NOISE[:100]), 99.5)), ""]}
    )
    assert Filled(table, {"target": name}, model="linear", check=False).new[f"{name}_predicted"][0] > 120


def test_a_wild_input_is_named_too():
    problem = planned(listed(x=with_cells(X, {5: 800}), z=Z, y=AMOUNT))
    assert [(each.column, each.rows) for each in problem.findings] == [("x", (5,))]


@pytest.mark.parametrize(
    "table",
    [
        listed(x=X, y=np.exp(1.5 * NOISE).round(3)),
        listed(x=X, y=np.where(ROW % 10, 0, np.exp(6 + NOISE).round())),
        listed(tier=np.where(ROW % 50, "small", "firm"), x=X, y=AMOUNT * np.where(ROW % 50, 1, 100)),
        listed(area=with_cells(100 + 20 * X, {3: 9_000}), z=Z, y=with_cells(AMOUNT, {3: 20_000})),
        listed(far=ROW % 7 == 0, fast=ROW % 8 == 0, y=AMOUNT * np.where(ROW % 56, 1, 20)),
        listed(kind=ROW % 50, x=X, y=AMOUNT * np.where(ROW % 50 == 4, 20, 1)),
    ],
)
def test_a_long_tail_and_values_that_their_rows_explain_stay(table):
    assert "wild_value" not in codes(planned(table))


SHARE = 1 / (1 + np.exp(-3 * X - NOISE / 2))


@pytest.mark.parametrize("model", ["linear", "blend"])
@pytest.mark.parametrize(
    ("y", "least", "most"),
    [
        (np.exp(3 + X + NOISE / 3).round(2), 0.01, np.inf),
        (-np.exp(3 + X + NOISE / 3).round(2), -np.inf, -0.01),
        ([f"{each:.1%}" for each in SHARE], 0, 1),
        (SHARE.round(3), 0, 1),
        ((100 * SHARE).round(1), 0, 100),
    ],
)
def test_predictions_and_bounds_keep_to_what_the_target_can_be(y, least, most, model):
    new = filled(hidden(listed(x=X, y=y), LAST), model=model, check=False).new
    assert least <= min(new["y_low"]) <= min(new["y_predicted"])
    assert max(new["y_predicted"]) <= max(new["y_high"]) <= most


BAND = (X + NOISE / 9).argsort().argsort() * 12 // 400
SHUFFLED = np.random.RandomState(3).permutation(12)


@pytest.mark.parametrize(
    ("name", "y", "task"),
    [
        ("dept_code", 100 + 37 * BAND, "multiclass"),
        ("desk", (101 + 61 * SHUFFLED)[BAND], "multiclass"),
        ("desk", (1 + SHUFFLED)[BAND], "multiclass"),
        ("desk", (11 + 7 * SHUFFLED)[BAND], "multiclass"),
        ("lines_of_code", 100 + 37 * BAND, "regression"),
        ("stars", BAND % 5, "multiclass"),
        ("desk", 101 + 61 * BAND, "regression"),
        ("age", (20 + SHUFFLED)[BAND], "regression"),
        ("when", (2001 + SHUFFLED)[BAND], "regression"),
        ("visits", np.random.RandomState(0).poisson(np.exp(1.5 + X / 2)), "regression"),
        ("noise", np.random.RandomState(0).randint(0, 15, 400), "regression"),
    ],
)
def test_whole_numbers_are_classes_where_they_are_codes(name, y, task):
    table = read_table(as_csv(listed(x=X, z=Z, **{name: y})).encode(), "t.csv")
    assert Question(name).layout(table).target.task == task


def test_ranges_hold_at_a_noisy_site_and_at_a_calm_one():
    (x, noise), is_noisy = normals(2, 2_600), np.arange(2_600) % 3 == 0
    truth = listed(x=x, site=np.where(is_noisy, "A", "B"), y=50 + 5 * x + noise * np.where(is_noisy, 8, 0.5))
    result = filled(hidden(truth, slice(600, None)), check=False)
    assert 0.7 <= covered(result, truth, is_noisy[600:]) <= 0.9
    assert 0.7 <= covered(result, truth, ~is_noisy[600:]) <= 0.9


def test_ranges_hold_at_both_ends_of_a_log_normal_target():
    x, noise = normals(2, 3_600)
    truth = listed(x=x, y=np.exp(3 + x + noise / 2))
    result = filled(hidden(truth, slice(600, None)), check=False)
    order = np.argsort(result.new["y_predicted"])
    assert 0.7 <= covered(result, truth, order[-300:]) <= 0.9
    assert 0.7 <= covered(result, truth, order[:1_000]) <= 0.9
