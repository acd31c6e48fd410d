import json
from pathlib import Path

import numpy as np
import pytest

from foldwise.learners.series.methods import METHODS
from foldwise.learners.series.panel import Panel
from foldwise.learners.series.seasons import best_seasons
from foldwise.learners.series.smoothing import Judge, Rates, States, smooth
from foldwise.steps import finished
from tests.learners.series import assorted, forecasts, noise, steps_to_forecast, wave

RECORDED = json.loads((Path(__file__).parent / "saved" / "statsforecast.json").read_text())


@pytest.mark.parametrize("name", ["trend", "added season", "multiplied season"])
def test_the_recursion_is_that_of_statsforecast(name):
    values, recursion = np.array([RECORDED[name]["values"]]), RECORDED[name]["recursion"]
    level, slope, *profile = recursion["first"]
    states = States(np.array([[level]]), np.array([[slope]]), np.array(profile[::-1] or [0.0])[:, None, None])
    rates, multiplies = Rates(*np.array(recursion["rates"])[:, None]), name == "multiplied season"
    judge = Judge(np.ones_like(values), np.full_like(values, np.inf), squares=True)
    finished(smooth(Panel(values), rates, states, judge, multiplies=multiplies))
    found = [states.level.item(), states.slope.item(), *states.profile.ravel()[::-1][: len(profile)]]
    assert found == pytest.approx(recursion["last"], rel=1e-9)


@pytest.mark.parametrize(
    ("name", "method"),
    [
        *((name, method) for name in ("level", "trend", "multiplied season") for method in ("ets", "theta")),
        ("added season", "ets"),
        ("rare counts", "intermittent"),
    ],
)
def test_a_method_is_nearer_to_statsforecasts_than_half_its_usual_miss(name, method):
    recorded = RECORDED[name]
    (values,), (misses,) = forecasts([recorded["values"]], [recorded["season"]], 12, method)
    assert np.abs(values - recorded["forecasts"][method]).mean() < misses.mean() / 2


def test_drift_is_that_of_statsforecast():
    values = forecasts([RECORDED["trend"]["values"]], [], 12, "drift")[0, 0]
    assert values == pytest.approx(RECORDED["trend"]["forecasts"]["drift"], rel=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_a_series_has_the_same_bits_alone_as_among_others(method):
    together = forecasts(assorted(), (4, 12), 14, method)
    assert np.isfinite(together).all()
    for at, series in enumerate(assorted()):
        assert forecasts([series], (4, 12), 14, method)[:, 0].tolist() == together[:, at].tolist()


@pytest.mark.parametrize(
    ("season", "seasons", "count"),
    [
        (4, [4], 24),
        (12, [12], 48),
        (52, [52], 160),
        (7, [7, 364], 90),
        (24, [24, 168], 400),
        (12, [4, 7, 12, 24, 52], 90),
    ],
)
def test_a_season_and_a_trend_are_carried_on_past_missing_periods(season, seasons, count):
    truth = 100 + np.arange(count + season) * 20 / count + 10 * wave(count + season, season)
    known = np.where(np.arange(count) % 11 == 5, np.nan, truth[:count] + noise(count))
    assert np.abs(forecasts([known], seasons, season)[0, 0] - truth[count:]).mean() < 1


def test_days_follow_the_week_and_the_year_at_once():
    truth = 100 + 10 * (np.arange(1160) % 7 > 4) + 20 * wave(1160, 364)
    assert np.abs(forecasts([truth[:1100] + 2 * noise(1100)], [7, 364], 60)[0, 0] - truth[1100:]).mean() < 1


@pytest.mark.parametrize(("season", "count"), [(12, 60), (52, 130), (364, 900)])
def test_a_random_walk_seldom_gets_a_season(season, count):
    walks = Panel(noise(40 * count).reshape(40, count).cumsum(axis=1))
    assert (best_seasons(walks, [season], np.full(40, 1.3)) > 1).mean() <= 0.1


def test_rare_counts_get_their_mean_and_a_line_that_ended_gets_next_to_nothing():
    counts = np.random.RandomState(0).poisson(0.4, (30, 90))
    values = forecasts([*counts, np.append(counts[0, :50] + 2, np.zeros(40))], [7], 1)[0, :, 0]
    assert np.abs(values[:-1] - 0.4).mean() < 0.08
    assert values[-1] < 0.1


@pytest.mark.parametrize(("opened", "closed"), [(5, 6), (10, 4), (18, 6), (30, 12)])
def test_a_shop_that_has_closed_gets_next_to_nothing(opened, closed):
    sales = np.append(2800 + 200 * noise(opened), np.zeros(closed))
    assert forecasts([sales], [12], 1)[0, 0, 0] < 0.05 * 2800


def test_one_far_value_may_be_a_fluke_and_a_second_is_a_new_level():
    walk = 100 + noise(80).cumsum() / 2
    once, twice = (
        forecasts([[*walk, walk[-1] + 30], [*walk, *[walk[-1] + 30] * 2]], [], 1)[0, :, 0] - walk[-1]
    )
    assert once < 5
    assert twice > 20


def test_only_a_series_that_has_been_negative_goes_below_zero():
    falling = np.arange(20.5, 0, -1)
    never, once = forecasts([falling, falling - 1], [], 5)[0]
    assert never.tolist() == [0] * 5
    assert once == pytest.approx([-1.5, -2.5, -3.5, -4.5, -5.5], abs=1e-3)


def test_the_work_comes_in_rising_steps():
    shares = list(steps_to_forecast([50 + noise(600, seed) for seed in range(3)], [7], 2))
    assert len(shares) > 8
    assert shares == sorted(shares)
    assert shares[-1] == 1
