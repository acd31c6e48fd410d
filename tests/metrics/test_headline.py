import pytest

from foldwise import metrics


def names(headline):
    assert all(metrics.describe(pick["metric"]) and pick["reason"].endswith(".") for pick in headline)
    return [pick["metric"] for pick in headline]


@pytest.mark.parametrize(
    ("actual", "options", "expected"),
    [
        ([0] * 60 + [1] * 40, {}, ["accuracy", "roc_auc", "log_loss"]),
        ([0] * 70 + [1] * 30, {}, ["mcc", "f1", "pr_auc", "roc_auc", "log_loss"]),
        (list("aaaabbbbc"), {"probabilities": False}, ["mcc", "f1"]),
        ([0, 1], {"probabilities": False, "weights": [9, 1]}, ["mcc", "f1"]),
        (["a", "a"], {}, ["accuracy", "log_loss"]),
    ],
)
def test_accuracy_leads_only_for_balanced_classes(actual, options, expected):
    assert names(metrics.headline_for_classes(actual, **options)) == expected


def test_the_reason_quotes_the_data():
    assert "95% accurate" in metrics.headline_for_classes([0] * 95 + [1] * 5)[0]["reason"]
    assert "(50% of rows each)" in metrics.headline_for_classes([0, 1])[0]["reason"]


@pytest.mark.parametrize(
    ("actual", "options", "expected"),
    [
        ([1, 2, 3, 4], {}, ["rmse", "mae", "r2", "mape"]),
        ([0, 2, 3, 4], {}, ["rmse", "mae", "r2"]),
        ([-1, 2, 3, 4], {}, ["rmse", "mae", "r2"]),
        ([1, 2, 3, 4, 5, 500], {}, ["mae", "rmse", "r2", "mape"]),
        ([0, 0], {"forecast": True}, ["mase", "rmse", "mae"]),
    ],
)
def test_mae_leads_with_outliers_and_mape_needs_values_away_from_zero(actual, options, expected):
    assert names(metrics.headline_for_numbers(actual, **options)) == expected
