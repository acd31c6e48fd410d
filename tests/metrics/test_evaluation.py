import json

import numpy as np
import pytest

from foldwise import metrics
from foldwise.errors import InputError
from foldwise.metrics import IntervalDesign, compare_models, report_model
from tests.metrics import samples

ROWS = np.arange(300)


def width(summary):
    return summary["interval"][1] - summary["interval"][0]


def errors_of(errors, rows=ROWS):
    return metrics.ScoredSplit(rows, metrics.NumberPredictions(rows, rows + errors), 600)


def test_a_split_where_a_metric_is_undefined_is_left_out_of_the_mean_and_counted():
    splits = [
        metrics.ScoredSplit(
            np.arange(len(actual)), metrics.ClassPredictions(actual, columns, ["n", "y"], 1), 8
        )
        for actual, scores in [([1, 1, 1], [0.2, 0.5, 0.9]), ([0, 1, 0, 1], [0.5, 0.5, 0.2, 0.9])]
        for columns in [[[1 - score, score] for score in scores]]
    ]
    summary = report_model(splits, IntervalDesign("folds"))["metrics"]["roc_auc"]
    assert (summary["mean"], summary["splits"], summary["undefined"]) == (0.875, [None, 0.875], 1)
    assert (summary["reason"], summary["std"], summary["interval"]) == (
        "only one class is present",
        None,
        None,
    )


def test_a_row_tested_in_many_repeats_counts_once():
    sample = samples.classes(2, 3, 300)
    once, often = (
        report_model(samples.folds(sample, repeats), IntervalDesign("folds")) for repeats in (1, 5)
    )
    assert np.sum(often["confusion"]["matrix"]) == often["tested_rows"] == 300
    assert [row["support"] for row in often["per_class"].values()] == np.bincount(sample.actual).tolist()
    assert often["curves"] == once["curves"]


def test_the_confusion_matrix_comes_from_the_first_repeat_whatever_the_order_of_the_splits():
    perfect, poor = samples.classes(2, 2, 300, noise=0.5), samples.classes(2, 2, 300, noise=9)
    splits = [samples.scored(poor, ROWS, 600, repeat=1), samples.scored(perfect, ROWS, 600, repeat=0)]
    confusion = report_model(splits, IntervalDesign("folds"))["confusion"]
    assert (confusion["fp"], confusion["fn"], confusion["tp"]) == (0, 0, perfect.actual.sum())


def test_more_repeats_of_the_same_rows_do_not_shrink_the_interval_to_nothing():
    summary = report_model(samples.folds(samples.numbers(1, 300), 20), IntervalDesign("folds"))["metrics"][
        "mae"
    ]
    assert summary["interval_method"] == "corrected_resampled_t"
    assert width(summary) > 5 * (2 * 1.96 * summary["std"] / np.sqrt(60))


def test_a_holdout_tested_twice_is_no_more_certain_than_once():
    split, design = errors_of(samples.numbers(1, 300).actual), IntervalDesign("holdout", resamples=50)
    once, twice = (report_model([split] * times, design)["metrics"]["mae"] for times in (1, 2))
    assert twice["interval"] == pytest.approx(once["interval"])


def test_an_interval_stays_inside_the_range_of_its_metric():
    splits = samples.folds(samples.classes(2, 2, 60, noise=1.3), 1)
    summary = report_model(splits, IntervalDesign("folds"))["metrics"]["accuracy"]
    assert summary["interval"][0] < summary["mean"] < summary["interval"][1] == 1


@pytest.mark.parametrize(
    ("design", "method"),
    [
        (IntervalDesign("holdout", groups=ROWS // 30, resamples=200), "group_bootstrap"),
        (IntervalDesign("windows", time=ROWS, resamples=200), "block_bootstrap"),
        (IntervalDesign("windows", resamples=200), "block_bootstrap"),
    ],
)
def test_errors_that_come_in_runs_widen_the_intervals_of_groups_and_of_time(design, method):
    split = errors_of(np.repeat(samples.numbers(1, 10).actual, 30))
    by_rows = report_model([split], IntervalDesign("holdout", resamples=200))["metrics"]["mae"]
    summary = report_model([split], design)["metrics"]["mae"]
    assert summary["interval_method"] == method
    assert width(summary) > 2 * width(by_rows)


def test_differences_between_windows_widen_the_interval():
    windows = [errors_of(float(at), ROWS[at * 50 : at * 50 + 50]) for at in range(6)]
    summary = report_model(windows, IntervalDesign("windows", time=ROWS // 50, resamples=100))["metrics"][
        "mae"
    ]
    assert summary["interval"][0] < 2 < summary["mean"] == 2.5 < 3 < summary["interval"][1]


def test_windows_that_are_drawn_alike_again_keep_their_scores(monkeypatch):
    errors = samples.numbers(1, len(ROWS)).actual
    windows = [errors_of(errors[rows], rows) for rows in np.split(ROWS, 6)]
    design = IntervalDesign("windows", time=ROWS // 10, resamples=200)
    remembered = report_model(windows, design)
    monkeypatch.setattr(metrics.evaluation, "_FEW_UNITS", 0)
    assert report_model(windows, design) == remembered


def test_a_holdout_of_independent_rows_gives_rates_wilsons_interval():
    sample = samples.classes(2, 2, 300)
    report = report_model([samples.scored(sample, ROWS, 600)], IntervalDesign("holdout", resamples=20))[
        "metrics"
    ]
    right = (sample.actual == sample.predicted).sum()
    assert report["accuracy"]["interval"] == list(metrics.wilson_interval(right, 300))
    assert (report["recall"]["interval_method"], report["f1"]["interval_method"]) == ("wilson", "bootstrap")


def test_too_few_groups_give_no_interval_and_say_why():
    report = report_model([errors_of(1.0)], IntervalDesign("holdout", groups=ROWS % 3))
    assert report["metrics"]["mae"]["interval"] is None
    assert report["uncertainty"]["reason"] == "a bootstrap needs 5 groups, and there are 3"


@pytest.mark.parametrize("kind", ["folds", "holdout", "windows"])
def test_a_comparison_names_the_better_model_only_when_there_is_one(kind):
    good, poor = (samples.folds(samples.classes(2, 2, 600, noise), 2) for noise in (1.5, 9))
    design = IntervalDesign(kind, resamples=45)
    verdicts = compare_models(good, poor, design)["metrics"]
    assert verdicts["roc_auc"]["difference"] > 0 > verdicts["log_loss"]["difference"]
    assert verdicts["roc_auc"]["better"] == verdicts["log_loss"]["better"] == "first"
    assert verdicts["roc_auc"]["p_value"] < 0.05
    same = compare_models(good, good, design)["metrics"]["roc_auc"]
    assert (same["difference"], same["interval"], same["p_value"], same["better"]) == (0, [0, 0], 1, None)


def test_pairing_reveals_a_small_steady_difference_that_separate_intervals_hide():
    errors, design = samples.numbers(1, 300).actual, IntervalDesign("holdout", resamples=100)
    first, second = [errors_of(errors + 0.001)], [errors_of(errors)]
    assert width(report_model(first, design)["metrics"]["mae"]) > 0.01
    assert compare_models(first, second, design)["metrics"]["mae"]["better"] == "second"


def test_models_on_different_splits_cannot_be_compared():
    sample = samples.numbers(1, 300)
    with pytest.raises(InputError, match="same splits"):
        compare_models(
            samples.folds(sample, 1, seed=0), samples.folds(sample, 1, seed=1), IntervalDesign("folds")
        )


def test_reported_curves_are_short_and_keep_both_ends_and_their_area():
    report = report_model(samples.folds(samples.classes(2, 2, 5_000), 1), IntervalDesign("folds"))
    roc = report["curves"]["c1"]["roc"]
    across, up = roc["false_positive_rate"], roc["true_positive_rate"]
    assert len(up) <= 101
    assert (across[0], up[0], across[-1], up[-1]) == (0, 0, 1, 1)
    assert np.trapezoid(up, across) == pytest.approx(report["per_class"]["c1"]["roc_auc"], abs=1e-3)


def test_the_binned_curves_of_numbers_hold_every_row():
    sample = samples.numbers(1, 300)
    curves = report_model(samples.folds(sample, 2), IntervalDesign("folds"))["curves"]
    assert curves["errors"]["rows"] == np.histogram(sample.predicted - sample.actual, 20)[0].tolist()
    assert curves["calibration"]["rows"] == [30] * 10
    assert np.mean(curves["calibration"]["observed"]) == pytest.approx(sample.actual.mean())


def test_every_report_is_strict_json():
    reports = samples.every_report()
    assert json.loads(json.dumps(reports, allow_nan=False)) == [list(pair) for pair in reports]
