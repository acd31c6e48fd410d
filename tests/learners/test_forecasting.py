from dataclasses import replace

import numpy as np
import pytest

from foldwise.learners.intervals import prediction_intervals
from foldwise.learners.lineup import Lineup
from foldwise.learners.outlook import Outlook
from foldwise.learners.past import Reach
from foldwise.learners.trend import has_trend
from foldwise.splits.spans import Span
from foldwise.steps import finished
from tests.jobs.fill_tables import pulled
from tests.learners.series import noise, panel_fold, predictions, wave

SIZES = np.geomspace(1, 10_000, 24)[:, None]


def noises(series, periods, seed=0):
    return noise(series * periods, seed).reshape(series, periods)


def reach(horizon, gap=None):
    return Reach(*(Span.optional(each, "horizon", dated=False) for each in (horizon, gap)))


def test_ranges_follow_each_series_and_grow_with_the_lead():
    values = np.tile(SIZES, (8, 1)) * (100 + noises(192, 46).cumsum(axis=1))
    fold = panel_fold(values, 6)
    low, high = prediction_intervals(fold, predictions(fold, 6, ["series"])["blend"], 0.8).T.reshape(
        2, 192, 6
    )
    holds, is_small = (low <= values[:, 40:]) & (values[:, 40:] <= high), np.tile(SIZES[:, 0] < 100, 8)
    for some in (holds[is_small], holds[~is_small], holds[:, :3], holds[:, 3:]):
        assert 0.72 < some.mean() < 0.88
    assert (np.diff(high - low) > 0).all()


def test_a_small_series_is_forecast_beside_large_ones_as_it_is_alone():
    values = SIZES * (100 + 20 * wave(54, 12) + noises(24, 54).cumsum(axis=1) + 2 * noises(24, 54, 1))
    alone, beside = (predictions(panel_fold(each, 6), 6)["blend"].values[:6] for each in (values[:1], values))
    assert np.abs(beside - alone).max() < 1


def test_young_series_take_the_season_of_their_elders():
    truth = SIZES * (100 + 25 * noise(12, 2)[np.arange(54) % 12])
    values = truth + 2 * SIZES * noises(24, 54)
    values[np.arange(54) < np.arange(24)[:, None] * 37 % 24 * 1.7] = np.nan
    made = predictions(panel_fold(values, 6), 6)
    errors = {
        name: np.abs(each.values.reshape(24, 6) / truth[:, 48:] - 1).mean() for name, each in made.items()
    }
    assert errors["blend"] < 0.85 * errors["series"]


def test_columns_known_ahead_act_on_each_series_at_its_own_scale():
    offers, price = noises(6, 60, 1) > 0.8, noises(6, 60, 2).cumsum(axis=1)
    truth = SIZES[::4] * (100 + 40 * offers - 3 * price + np.arange(60))
    fold = panel_fold(truth + SIZES[::4] * noises(6, 60), 6, offer=offers, price=price, idle=noises(6, 60, 3))
    misses = (predictions(fold, 6)["blend"].values.reshape(6, 6) - truth[:, 54:]) / SIZES[::4]
    assert np.abs(misses).mean() < 1.5


@pytest.mark.parametrize("gap", [0, 2])
def test_an_earlier_window_is_forecast_from_nothing_later_than_its_gap(gap):
    values = 100 + 10 * wave(50, 12) + noises(2, 50)
    changed = values + 50 * (np.arange(50) >= 42 - gap)
    before, after = (
        finished(Outlook.of(panel_fold(each, 4), reach("4", str(gap) if gap else None)))
        for each in (values, changed)
    )
    assert before.earlier.values.tolist() == after.earlier.values.tolist()
    assert before.earlier.as_of.max() == -4 - gap
    assert before.test.values.tolist() != after.test.values.tolist()


def test_a_fitted_blend_gives_any_row_the_forecast_that_it_has_among_all():
    offers = noises(3, 40, 1) > 0.5
    fold = panel_fold(SIZES[:3] * (50 + 9 * offers + noises(3, 40)), 4, offer=offers)
    *_, fitted = pulled(Lineup(["blend"], ["series", "linear"], reach=reach("4")).fit(fold))
    *_, values = pulled(fitted.predict(fold.rows(fold.test[5:7])))
    among_all = predictions(fold, 4, ["series", "linear"])["blend"]
    assert values.tolist() == among_all.values[5:7].tolist()
    ranges = fitted.intervals(fold.rows(fold.test[5:7]), values, 0.9)
    assert ranges.tolist() == prediction_intervals(fold, among_all, 0.9)[5:7].tolist()


def test_series_that_are_new_constant_or_one_value_long_get_sound_forecasts():
    values = 50 + noises(12, 24)
    values[0], values[1], values[2, :19], values[3, :20] = 0, 7, np.nan, np.nan
    fold = panel_fold(values, 4)
    for made in predictions(fold, 4).values():
        low, high = prediction_intervals(fold, made, 0.8).T
        assert made.values[:12] == pytest.approx([0] * 4 + [7] * 4 + [values[2, 19]] * 4)
        assert (low[8:] < made.values[8:]).all()
        assert (made.values[8:] < high[8:]).all()


def test_only_a_drift_that_no_column_explains_is_a_trend():
    time, x = np.arange(200)[None], noises(1, 200, 1)
    plain = 8 * x + noises(1, 200)
    assert has_trend(panel_fold(plain + time / 50, 1, x=x))
    assert has_trend(panel_fold(np.concatenate([plain + time / 5, plain - time / 5]), 1))
    assert not has_trend(panel_fold(plain, 1, x=x))
    assert not has_trend(panel_fold(plain + time / 5, 1, x=x + time / 40))
    assert not has_trend(replace(panel_fold(plain + time, 1), times=None))
