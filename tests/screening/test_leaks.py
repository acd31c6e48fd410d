import numpy as np
import pytest

from tests.screening.planted import (
    Draws,
    excluded,
    found,
    message,
    names_in,
    patients,
    planted,
    screened,
    slow_series,
)

SEEDS = range(3)


@pytest.mark.parametrize("name", names_in("exact"))
def test_an_exact_leak_is_excluded(name):
    for seed in SEEDS:
        assert excluded(screened(planted("exact", name, seed))) == {"x": "leakage"}


@pytest.mark.parametrize("name", names_in("exact"))
@pytest.mark.parametrize("regime", ["group", "time"])
def test_an_exact_leak_is_excluded_in_the_other_regimes_too(name, regime):
    cells = planted("exact", name) | {"key": np.arange(600) // 20}
    assert excluded(screened(cells, **{regime: "key"})) == {"x": "leakage", "key": regime}


@pytest.mark.parametrize("name", names_in("suspicious"))
def test_a_suspicious_column_is_reported_and_kept(name):
    for seed in SEEDS:
        report = screened(planted("suspicious", name, seed))
        assert (found(report, "leakage"), excluded(report)) == (["x"], {})
        assert "--exclude x" in message(report, "leakage")


@pytest.mark.parametrize("name", names_in("honest"))
def test_an_honest_look_alike_is_left_alone(name):
    for seed in SEEDS:
        report = screened(planted("honest", name, seed))
        assert (found(report, "leakage"), found(report, "groups"), excluded(report)) == ([], [], {})


@pytest.mark.parametrize("name", names_in("identifiers"))
def test_an_identifier_is_excluded_whatever_its_name(name):
    for seed in SEEDS:
        assert excluded(screened(planted("identifiers", name, seed))) == {"x": "identifier"}


def test_serial_numbers_that_resemble_years_are_an_identifier_if_named_so():
    cells = {"y": np.arange(80) % 2, "x": np.arange(80) % 7, "Order No": np.arange(2001, 2081)}
    assert excluded(screened(cells)) == {"Order No": "identifier"}


def test_a_name_is_only_a_hint():
    d = Draws(0)
    cells = {"y": d.binary, "order_id": np.round(1e6 * d.skewed), "plan_id": d.whole(3), "leak_id": d.even()}
    assert excluded(screened(cells)) == {"order_id": "identifier"}


@pytest.mark.parametrize("name", ["a copy of classes", "other units", "the score behind a threshold"])
def test_a_leak_is_excluded_from_a_table_of_forty_rows(name):
    for seed in SEEDS:
        assert excluded(screened(planted("exact", name, seed, rows=40))) == {"x": "leakage"}


def test_a_copy_is_found_when_it_is_the_only_other_column():
    y = Draws(0).three
    assert excluded(screened({"y": y, "x": np.array(list("abc"))[y]})) == {"x": "leakage"}


def test_luck_excludes_nothing_from_a_short_wide_table():
    d = Draws(0, rows=12)
    cells = {f"x{column}": d.shuffled(np.arange(12) % 2) for column in range(1_000)}
    assert any(np.array_equal(column, np.arange(12) % 2) for column in cells.values())
    assert excluded(screened({"y": np.arange(12) % 2, **cells})) == {}


def test_a_leak_about_a_very_rare_class_is_found_in_a_long_table():
    d = Draws(0, rows=300_000)
    y = np.arange(d.rows) % 10_000 == 0
    cells = {"y": y, "x": y + 0.9 * d.even(), "near": 0.9 * y + d.even(), "customer": d.whole(100_000)}
    assert excluded(screened(cells)) == {"x": "leakage"}


def test_constants_are_judged_on_the_rows_that_are_used():
    cells = {
        "y": ["a", "b"] * 30 + [""],
        "same": [1] * 60 + [2],
        "blank": [""] * 60 + ["x"],
        "x": [1, 2, 3] * 20 + [1],
    }
    assert excluded(screened(cells)) == {"same": "constant", "blank": "constant"}


def test_a_column_that_varies_only_outside_the_sample_is_not_constant():
    rows = np.arange(200_000)
    cells = {f"x{row}": rows == row for row in range(5)}
    assert excluded(screened({"y": rows % 2, **cells})) == {}


def test_a_table_pasted_several_times_has_duplicates_and_no_leaks():
    once = planted("honest", "a unique measurement", rows=100) | {"serial": np.arange(100)}
    report = screened({name: np.tile(cells, 6) for name, cells in once.items()})
    assert (excluded(report), found(report, "leakage"), found(report, "groups")) == (
        {"serial": "identifier"},
        [],
        [],
    )
    assert "500 rows" in message(report, "duplicates")


def test_remembering_a_patient_is_not_mistaken_for_a_leak():
    cells = patients()
    assert found(screened(cells, group="who"), "leakage") == []
    at_random = screened(cells)
    assert (found(at_random, "groups"), list(excluded(at_random))) == (["who"], ["who"])
    del cells["who"]
    unnamed = screened(cells | {"age": np.round(cells["weight"] * 7) % 5})
    assert (len(found(unnamed, "groups")), found(unnamed, "leakage")) == (1, [])


def test_a_leak_is_found_between_groups_that_lie_far_apart():
    d = Draws(0)
    site = np.arange(d.rows) % 4
    y = 100 * site + d.even()
    assert excluded(screened({"y": y, "site": site, "x": np.sqrt(y)}, group="site"))["x"] == "leakage"


def test_yesterdays_value_is_kept_in_a_slow_series_and_todays_is_not():
    cells = slow_series()
    report = screened(cells | {"today": 2 * cells["y"]}, time="day")
    assert excluded(report) == {"day": "time", "today": "leakage"}
    assert found(report, "leakage") == ["yesterday", "today"]


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_extreme_magnitudes_change_no_decision(scale):
    cells = planted("exact", "other units")
    assert excluded(screened(cells | {"y": scale * cells["y"], "x": scale * cells["x"]})) == {"x": "leakage"}


@pytest.mark.parametrize("seed", range(60))
def test_any_small_table_is_screened_without_error(seed):
    d = Draws(seed, rows=4 + seed * seed // 20)

    def column():
        values = d.whole(d.random.choice([1, 2, 5, 30, 1_000])) * d.random.choice([1, -999, 0.1])
        values = np.where(d.even() < d.random.choice([0, 0, 0.3, 0.95, 1]), np.nan, values)
        return values if d.random.rand() < 0.6 else np.where(np.isnan(values), "", d.words(values))

    cells = {name: column() for name in ("a", "b", "customer_id", "year", "e", "f", "g", "h")}
    cells |= {"y": d.shuffled(np.arange(d.rows) % (2, 3, 50)[seed % 3]), "t": d.whole(9)}
    for choices in ({}, {"group": "a"}, {"time": "t", "group": "b"}):
        report = screened(cells, **choices)
        assert sorted([*report["features"], *excluded(report), "y"]) == sorted(cells)
