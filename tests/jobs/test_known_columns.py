"""Which columns reach a model, going by what the rows to predict hold."""

import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.jobs.evaluate.verdict import figure
from tests.jobs.fill_tables import Filled
from tests.jobs.untidy import filled, finding, hidden, left_out, listed, normals, planned, scored

ROW = np.arange(300)
X, Z, NOISE = normals(3, 300)
CHURNED = np.where(X + NOISE > 0.7, "yes", "no")
LAST = slice(240, None)


def spending():
    vendor = ROW[:24] % 3
    names, kinds = np.array(["Shell", "Tesco", "Uber"]), np.array(["Fuel", "Food", "Travel"])
    return listed(vendor=names[vendor], amount=(30 + 9 * Z[:24]).round(), y=kinds[vendor])


def test_a_lookup_that_the_rows_have_is_used_and_named_with_the_score_without_it():
    result = filled(hidden(spending(), slice(21, None)))
    (without,) = result.report["evaluation"]["other_scores"]
    assert result.new["y_predicted"] == ["Fuel", "Food", "Travel"]
    assert finding(result.report, "lookup")["column"] == "vendor"
    assert f'{figure(without["mean"])} without "vendor"' in result.report["summary"]


def test_a_value_that_the_lookup_has_never_had_gets_its_own_test():
    result = filled(spending(), {"vendor": ["Tesco", "Shell", "Aldi"], "amount": [1, 2, 3]}, check=False)
    assert [(each["regime"], each["rows"]) for each in result.report["kinds"]] == [
        ("iid", [0, 1]),
        ("grouped", [2]),
    ]


def test_a_lookup_works_as_the_only_column():
    table = listed(vendor=[f"shop {each % 12}" for each in ROW], y=[f"kind {each % 12 % 5}" for each in ROW])
    assert filled(hidden(table, LAST), check=False).new["y_predicted"] == table["y"][LAST]


def test_with_no_rows_to_predict_a_near_exact_column_is_left_out_and_both_scores_are_given():
    report = scored(spending())
    (other,) = report["other_scores"]
    assert (left_out(report), other["kind"], other["columns"]) == ({"vendor": "leakage"}, "with", ["vendor"])
    assert other["mean"] < 0.3 < report["models"]["blend"]["metrics"]["log_loss"]["mean"]
    assert "vendor" in scored(hidden(spending(), slice(21, None)))["features"]


@pytest.mark.parametrize(
    ("y", "again"),
    [
        (CHURNED, np.char.upper(CHURNED)),
        (CHURNED, 1 * (CHURNED == "yes")),
        (np.array(["Male", "Female", "Other"])[ROW % 3], np.array(list("MFO"))[ROW % 3]),
        (ROW % 4, [f"grade {each % 4}" for each in ROW]),
        ((200 + 50 * X).round(2), ((200 + 50 * X) * 0.92).round(2)),
        ((15 + 9 * X).round(1), (32 + 1.8 * (15 + 9 * X)).round()),
    ],
)
def test_the_target_again_is_left_out_even_if_the_rows_have_it(y, again):
    assert left_out(planned(hidden(listed(z=Z, again=again, y=y), LAST)).to_json()) == {"again": "leakage"}


def late():
    return listed(x=X, reason=np.where((CHURNED == "yes") & (Z > -1), "price", ""), y=CHURNED)


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        (hidden(late(), LAST, "y", "reason"), None),
        (late(), listed(x=X[LAST], reason=[""] * 60)),
        (late(), listed(x=X[LAST])),
    ],
)
def test_a_column_that_the_rows_lack_is_left_out_of_model_and_score(table, rows):
    result = filled(table, rows)
    assert left_out(result.report) == {"reason": "not_known_yet"}
    assert sum(result.new["y_p_yes"]) == pytest.approx(np.count_nonzero(CHURNED[LAST] == "yes"), abs=6)
    assert result.report["kinds"][0]["score"] < 0.9


def test_an_evaluation_also_leaves_out_what_the_blank_rows_lack():
    table = listed(x=X, z=Z, y=X + Z + NOISE)
    assert left_out(planned(hidden(table, LAST, "y", "z")).to_json()) == {"z": "not_known_yet"}
    assert left_out(planned(hidden(table, [7], "y", "z")).to_json()) == {}
    assert left_out(planned(hidden(table, LAST, "y", "x", "z")).to_json()) == {}


def test_a_placeholder_in_all_the_rows_is_as_good_as_a_blank():
    table = hidden(listed(x=X, status=np.where(CHURNED == "yes", "closed", "open"), y=CHURNED), LAST)
    table["status"][LAST] = ["pending"] * 60
    assert list(left_out(planned(table).to_json())) == ["status"]


def test_a_flag_that_is_off_in_all_the_rows_stays():
    promotion = (ROW < 240) & (ROW % 2 == 0)
    assert left_out(planned(hidden(listed(x=X, on=1 * promotion, y=X + 9 * promotion), LAST)).to_json()) == {}


def test_rows_that_have_a_column_keep_it_while_those_that_lack_it_are_scored_without():
    table = hidden(hidden(listed(x=X, z=Z, y=X + 2 * Z + NOISE / 2), LAST), slice(260, None), "z")
    lacking, having = filled(table).report["kinds"]
    assert (lacking["kind"], lacking["features"], lacking["count"]) == ('without "z"', ["x"], 40)
    assert having["features"] == ["x", "z"]
    assert lacking["score"] > 3 * having["score"]


def test_a_stray_row_that_lacks_a_column_shares_the_model_of_its_kind():
    stores = [f"S{row % 30}" if row < 280 else "new" for row in ROW]
    table = listed(store=stores, x=X, z=Z, y=X + 2 * Z + 5 * NOISE[ROW % 30])
    kinds = filled(hidden(hidden(table, LAST), slice(260, 281), "z"), check=False).report["kinds"]
    assert [(each["kind"], each["count"]) for each in kinds] == [
        ("like the known ones", 20),
        ('without "z"', 20),
        ('of a new "store"', 20),
    ]


def test_rows_that_have_a_column_do_not_lose_it_by_sharing_a_model():
    stores = [f"S{row % 30}" if row < 294 else "new" for row in ROW]
    table = listed(store=stores, x=X, z=Z, y=X + 2 * Z + 5 * NOISE[ROW % 30])
    kinds = filled(hidden(hidden(table, LAST), slice(270, 297), "z"), check=False).report["kinds"]
    assert [each["features"] for each in kinds if 299 in each["rows"]] == [["x", "z"]]


def test_a_name_that_holds_the_target_is_a_lookup_and_no_spelling():
    brands = np.array(["Apple", "Dell", "Sony"])[ROW % 3]
    table = listed(product=[f"{brand} {row % 8}" for row, brand in enumerate(brands)], x=X, y=brands)
    assert filled(hidden(table, LAST), check=False).new["y_predicted"] == table["y"][LAST]


def test_a_column_that_is_often_blank_anyway_stays():
    table = listed(x=X, discount=np.where(ROW % 10 == 0, "5", ""), y=CHURNED)
    assert left_out(planned(hidden(table, slice(291, None))).to_json()) == {}


def test_a_column_under_a_slightly_different_name_is_asked_for():
    with pytest.raises(InputError, match=r'lacks 1 column .* "income"'):
        filled(listed(x=X, z=Z, income=NOISE, y=CHURNED), {"x": [1], "z": [2], "incomes": [3]})


def test_keep_and_exclude_always_win():
    table = hidden(late(), LAST, "y", "reason")
    assert Filled(table, {"target": "y", "keep": "reason"}, check=False).report["features"] == ["x", "reason"]
    assert left_out(planned(hidden(spending(), slice(21, None)), exclude="vendor").to_json()) == {
        "vendor": "flagged"
    }


def test_a_suspect_that_stays_in_gets_both_scores_until_it_is_settled():
    table = listed(x=X, calls=(5 * (CHURNED == "yes") + Z).round(), y=CHURNED)
    report, without = scored(table), scored(table, exclude="calls")
    honest = without["models"]["blend"]["metrics"]["roc_auc"]["mean"]
    assert f'{figure(honest)} without "calls"' in report["verdict"]["sentence"]
    assert scored(table, keep="calls")["other_scores"] == without["other_scores"] == []


@pytest.mark.parametrize("name", ["order_id", "Invoice No"])
def test_an_id_that_repeats_now_and_then_is_left_out(name):
    ids = 10_000 + np.sort(np.random.RandomState(0).randint(0, 1_200, 300))
    assert 0.8 < len(set(ids)) / 300 < 0.95
    assert left_out(planned(listed(**{name: ids}, x=X, y=np.where(ROW < 150, "a", "b"))).to_json()) == {
        name: "identifier"
    }
