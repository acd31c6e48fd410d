import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as oracle

from foldwise import metrics
from foldwise.errors import InputError
from tests.metrics import samples


@pytest.mark.parametrize("seed", range(18))
def test_every_metric_of_numbers_agrees_with_scikit_learn(seed):
    each = samples.numbers(seed)
    pair, weighted = (each.actual, each.predicted), {"sample_weight": each.weights}
    expected = {
        "mse": oracle.mean_squared_error(*pair, **weighted),
        "rmse": oracle.root_mean_squared_error(*pair, **weighted),
        "mae": oracle.mean_absolute_error(*pair, **weighted),
        "mape": 100 * oracle.mean_absolute_percentage_error(*pair, **weighted),
        "rmsle": oracle.root_mean_squared_log_error(*pair, **weighted),
        "r2": oracle.r2_score(*pair, **weighted),
    }
    close = pytest.approx(expected, rel=1e-9, abs=0)
    assert metrics.score_numbers(*pair, weights=each.weights).values == close
    assert {name: getattr(metrics, name)(*pair, weights=each.weights) for name in expected} == close


@pytest.mark.parametrize("seed", range(4))
def test_adjusted_r2_is_one_less_the_ratio_of_the_unbiased_variances(seed):
    random = np.random.RandomState(seed)
    design = np.column_stack([np.ones(40), random.normal(size=(40, 6))])
    actual = design[:, 1] + random.normal(size=40)
    coefficients, (squares,), rank, _ = np.linalg.lstsq(design, actual)
    expected = 1 - squares / (40 - rank) / np.var(actual, ddof=1)
    assert metrics.adjusted_r2(actual, design @ coefficients, features=6) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("season", [1, 4])
@pytest.mark.parametrize("seed", range(4))
def test_mase_agrees_with_pandas_on_interleaved_series_of_unequal_length(seed, season):
    random = np.random.RandomState(seed)
    rows = pd.DataFrame({"series": random.choice(list("abc"), 150), "actual": random.normal(size=150)})
    rows["actual"] *= rows["series"].map({"a": 1, "b": 100, "c": 0.01})
    rows["predicted"] = rows["actual"] * random.normal(1, 0.5, 150)
    training, tested = rows[:110], rows[110:]
    naive = training.groupby("series")["actual"].diff(season).abs().groupby(training["series"]).mean()
    errors = (tested["predicted"] - tested["actual"]).abs().groupby(tested["series"]).mean()

    history = metrics.History(training["actual"], training["series"], season)
    ours = metrics.mase(tested["actual"], tested["predicted"], history=history, series=tested["series"])
    assert ours == pytest.approx((errors / naive).mean(), rel=1e-9)


def test_mase_leaves_out_and_names_a_series_without_a_history():
    history = metrics.History([1, 3, 5], ["old"] * 3)
    scores = metrics.score_numbers([7, 7], [8, 0], history=history, series=["old", "new"])
    assert scores.values["mase"] == 0.5
    assert "'new'" in scores.notes["mase"]


def test_coverage_agrees_with_pandas_and_includes_both_ends():
    actual, low, width = np.random.RandomState(0).randint(5, size=(3, 200))
    assert (
        metrics.interval_coverage(actual, low, low + width)
        == pd.Series(actual).between(low, low + width).mean()
    )
    assert metrics.interval_width(actual, low, low + width) == width.mean()


@pytest.mark.parametrize("series", [pd.Series, pl.Series, lambda values: pd.array(values, dtype="string")])
def test_columns_of_data_frames_are_accepted_and_their_blanks_found(series):
    assert metrics.accuracy(series(["a", "b"]), series(["a", "a"])) == 0.5
    with pytest.raises(InputError, match="blank in row 1"):
        metrics.accuracy(series(["a", None]), series(["a", "a"]))
