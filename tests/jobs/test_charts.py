import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from foldwise.desktop.files import load_table
from foldwise.jobs.evaluate import EvaluateOptions, Evaluation
from foldwise.jobs.evaluate.charts import chart_data
from foldwise.jobs.evaluate.trial import Outcome
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.learners.learner import Prediction
from foldwise.network.backend import DESKTOP


def evaluated(columns, predict, **question):
    """`predict(split)` gives the predictions for its test rows. The target is the column "y"."""
    frame = pd.DataFrame({"x": np.arange(len(columns["y"])) % 7, **columns})
    problem = prepare(load_table(frame, None), Question("y", **question))
    evaluation = Evaluation(problem, EvaluateOptions(models=("constant",)), DESKTOP, None)
    evaluation.trials[0].outcomes["constant"] = [
        Outcome.of(problem, split, problem.fold(split.train, split.test), Prediction(predict(split)), 0.8)
        for split in problem.splits
    ]
    return evaluation


def charts_of(columns, predicted, **question):
    """Later repeats predict otherwise, so that a chart which counts them is found out."""
    evaluation = evaluated(
        columns, lambda split: predicted[split.test][:: -1 if split.repeat else 1], **question
    )
    return json.loads(json.dumps(chart_data(evaluation), allow_nan=False))["models"]["constant"]


@pytest.mark.parametrize(("share", "lowest"), [(0.3, 0.01), (0.02, 0.001)])
def test_every_threshold_has_scikit_learns_counts(share, lowest):
    random = np.random.default_rng(0)
    actual = random.random(600) < share
    chance = (random.beta(1, 1 / share, 600) * 0.8 + actual * 0.2).round(3)
    labels = np.where(actual, "yes", "no")
    curve = charts_of({"y": labels}, np.column_stack([1 - chance, chance]))["thresholds"]
    assert (curve["threshold"][0], curve["threshold"][-1]) == (lowest, 0.99)
    for at, threshold in enumerate(curve["threshold"]):
        counts = metrics.confusion_matrix(actual, chance >= threshold).ravel().tolist()
        assert [curve[cell][at] for cell in ("tn", "fp", "fn", "tp")] == counts


def test_the_scatter_and_the_errors_are_numpys_histograms():
    random = np.random.default_rng(1)
    actual = random.normal(50, 10, 900).round(1)
    predicted = actual + random.normal(1, 4, 900)
    charts = charts_of({"y": actual}, predicted)
    scatter, errors = charts["scatter"], charts["errors"]
    grid = np.zeros((len(scatter["edges"]) - 1,) * 2)
    grid[scatter["actual"], scatter["predicted"]] = scatter["rows"]
    assert np.array_equal(grid, np.histogram2d(actual, predicted, [scatter["edges"]] * 2)[0])
    assert (grid.sum(), scatter["outside"]) == (900, 0)
    edges = [*errors["low"], errors["high"][-1]]
    assert 0 in edges
    assert errors["rows"] == np.histogram(predicted - actual, edges)[0].tolist()
    misses = np.abs(predicted - actual)
    assert np.mean(misses <= errors["half_within"]) == 0.5
    assert np.mean(misses <= errors["nine_tenths_within"]) == 0.9

    bands = pd.Series(predicted - actual).groupby(pd.qcut(predicted, 12, labels=False))
    for name, level in (("low", 0.1), ("median", 0.5), ("high", 0.9)):
        assert charts["error_bands"][name] == pytest.approx(bands.quantile(level).tolist())


def test_a_wild_value_is_counted_but_does_not_squeeze_the_rest():
    actual = np.append(np.linspace(0, 100, 999), 1e9)
    scatter = charts_of({"y": actual}, actual.clip(max=100))["scatter"]
    assert (scatter["edges"][-1], scatter["outside"], sum(scatter["rows"])) == (100, 1, 999)


@pytest.mark.parametrize("scale", [1e-200, 1e-3, 1e30])
def test_perfect_predictions_of_any_size_fall_on_the_diagonal(scale):
    actual = np.linspace(1, 2, 60) * scale
    charts = charts_of({"y": actual}, actual, task="regression")
    assert charts["scatter"]["actual"] == charts["scatter"]["predicted"]
    assert 20 <= len(charts["scatter"]["rows"]) <= 40
    assert charts["errors"]["rows"] == [60]


def test_a_large_table_gives_small_charts():
    actual = np.random.default_rng(2).normal(size=50_000)
    evaluation = evaluated({"y": actual}, lambda split: actual[split.test][::-1])
    assert len(json.dumps(chart_data(evaluation))) < 20_000


def test_the_line_over_time_holds_means_and_no_single_row():
    days = pd.date_range("2024-01-01", periods=300)
    actual = np.random.default_rng(3).normal(size=300)
    evaluation = evaluated({"y": actual, "day": days}, lambda split: actual[split.test] + 1, time="day")
    charts, splits = chart_data(evaluation), evaluation.problem.splits
    line, tested = charts["models"]["constant"]["over_time"], np.unique(np.hstack([s.test for s in splits]))
    assert min(line["rows"]) >= 5
    runs = np.split(actual[tested], np.cumsum(line["rows"])[:-1])
    assert line["actual"] == pytest.approx([run.mean() for run in runs])
    assert line["predicted"] == pytest.approx([run.mean() + 1 for run in runs])
    for item, split in zip(charts["splits"]["items"], splits, strict=True):
        assert item["spans"]["training"][1] == days[split.train].max().timestamp()
        assert item["spans"]["test"][0] == days[split.test].min().timestamp()


def test_the_picture_of_grouped_splits_keeps_each_group_together():
    person, actual = np.arange(72) % 12, np.linspace(0, 1, 72)
    evaluation = evaluated({"y": actual, "person": person}, lambda split: actual[split.test], group="person")
    picture = chart_data(evaluation)["splits"]
    assert picture["order"] == "group"
    for item, split in zip(picture["items"], evaluation.problem.splits, strict=False):
        assert item["roles"] == "".join(("T" if one in person[split.test] else "L") * 6 for one in range(12))
        assert item["rows"] == {"training": len(split.train), "test": len(split.test)}


def test_there_is_nothing_to_draw_before_the_first_split():
    evaluation = evaluated({"y": np.linspace(0, 1, 60)}, lambda split: np.zeros(len(split.test)))
    evaluation.trials[0].outcomes.clear()
    assert chart_data(evaluation) is None
