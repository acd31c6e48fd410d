import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from foldwise import metrics
from foldwise.metrics.resampling import SEED, Units
from tests.metrics import samples


@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
@pytest.mark.parametrize(("successes", "trials"), [(0, 7), (7, 7), (1, 1), (31, 40), (3, 1_000_000)])
def test_wilson_intervals_agree_with_scipy(successes, trials, level):
    expected = stats.binomtest(successes, trials).proportion_ci(level, method="wilson")
    assert metrics.wilson_interval(successes, trials, level=level) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_corrected_test_is_scipys_t_test_with_a_wider_standard_error(seed):
    values = np.random.RandomState(seed).normal(0.5, 1, 30)
    plain, uncorrected = stats.ttest_1samp(values, 0), metrics.corrected_estimate(values, 0)
    assert uncorrected.p_value == pytest.approx(plain.pvalue, rel=1e-9)
    assert uncorrected.interval == pytest.approx(plain.confidence_interval(), rel=1e-9)

    widening, corrected = np.sqrt(1 + 30 * 0.5), metrics.corrected_estimate(values, 0.5)
    expected = stats.t.interval(0.95, 29, values.mean(), stats.sem(values) * widening)
    assert corrected.interval == pytest.approx(expected, rel=1e-9)
    assert corrected.p_value == pytest.approx(2 * stats.t.sf(abs(plain.statistic) / widening, 29), rel=1e-9)


def test_the_bootstrap_agrees_with_scipys_on_the_same_draws():
    each = samples.classes(3, 2, 120)
    expected = stats.bootstrap(
        (each.actual, each.probabilities[:, 1]),
        roc_auc_score,
        paired=True,
        method="percentile",
        n_resamples=100,
        random_state=np.random.RandomState(SEED),
    ).confidence_interval
    ours = metrics.bootstrap(
        metrics.ClassPredictions(each.actual, each.probabilities, each.names, 1), resamples=100
    )
    assert ours.intervals["roc_auc"] == pytest.approx(expected, rel=1e-9)


def test_intervals_over_groups_cover_the_truth_where_intervals_over_rows_do_not():
    random, groups = np.random.RandomState(0), np.repeat(np.arange(40), 10)
    covered = []
    for _ in range(60):
        errors = random.uniform(0, 2, 40)[groups]
        predictions = metrics.NumberPredictions(np.zeros(400), errors)
        found = [
            metrics.bootstrap(predictions, groups=by, resamples=80).intervals["mae"] for by in (groups, None)
        ]
        covered.append([low <= 1 <= high for low, high in found])
    over_groups, over_rows = np.mean(covered, axis=0)
    assert over_groups > 0.85 > 0.6 > over_rows


def test_blocks_of_time_keep_rows_of_one_time_together_and_draw_every_time_equally():
    time = np.repeat(np.random.RandomState(0).permutation(30), 2)
    drawn = np.array(list(Units.choose(60, time=time).resamples(3_000, SEED)))
    assert (drawn[:, ::2] == drawn[:, 1::2]).all()
    assert (drawn.sum(axis=1) == 60).all()
    assert drawn.mean(axis=0) == pytest.approx(1, abs=0.07)
    in_order = drawn[:, np.argsort(time)[::2]]
    assert np.corrcoef(in_order[:, 10], in_order[:, 11])[0, 1] > 0.5


def test_the_seed_fixes_the_intervals():
    each = samples.numbers(1)
    predictions = metrics.NumberPredictions(each.actual, each.predicted)
    first, again, other = (
        metrics.bootstrap(predictions, resamples=30, seed=seed).intervals for seed in (1, 1, 2)
    )
    assert first == again != other
