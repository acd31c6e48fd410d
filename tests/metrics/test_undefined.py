import numpy as np
import pytest

from foldwise import metrics
from foldwise.metrics import History

LINE = [[0.0], [1.0], [2.0], [3.0]]


@pytest.mark.parametrize(
    ("name", "arguments", "options", "reason"),
    [
        ("precision", ([0, 1], [0, 0]), {}, "the class '1' is never predicted"),
        ("recall", ([0, 0], [0, 0]), {}, "the class '1' has no rows"),
        ("recall", (["no"], ["no"]), {"positive": "yes"}, "the class 'yes' has no rows"),
        ("specificity", ([True, True], [True, True]), {}, "every row is of the class 'True'"),
        ("f1", ([0, 0], [0, 0]), {}, "neither present nor predicted"),
        ("f1", ([[0, 0]], [[0, 0]]), {"average": "micro"}, "neither present nor predicted"),
        ("precision", ([[1, 0]], [[0, 0]]), {"average": "macro"}, "never predicted"),
        ("mcc", ([0, 1, 1], [1, 1, 1]), {}, "only one class is predicted"),
        ("mcc", ([1, 1, 1], [0, 1, 1]), {}, "only one class is present"),
        ("kappa", (["a", "a"], ["a", "a"]), {}, "only one class"),
        ("roc_auc", (["a", "a"], [0.1, 0.2]), {"positive": "a"}, "only one class is present"),
        ("roc_auc", ([0, 1], [0.1, 0.2]), {"weights": [0, 1]}, "only one class is present"),
        ("roc_auc", ([0], [[0.5, 0.3, 0.2]]), {"classes": [0, 1, 2]}, "only one class is present"),
        ("pr_auc", ([0, 0], [0.1, 0.2]), {}, "no rows"),
        ("r2", ([1, 1, 5], [1, 2, 5]), {"weights": [1, 1, 0]}, "the same"),
        ("adjusted_r2", ([1, 2, 3], [1, 2, 4]), {"features": 2}, "at least 4 rows"),
        ("mse", ([1e200], [-1e200]), {}, "too large"),
        ("r2", ([0, 1e-200], [0, 1]), {}, "too large or too small"),
        ("mase", ([1], [2]), {"history": History([5, 5, 5])}, "never change"),
        ("mase", ([1], [2]), {"history": History([1, 2, 3], season=3)}, "fewer than 4"),
        ("silhouette", (LINE, [0, 0, 0, 0]), {}, "only one cluster"),
        ("silhouette", (LINE, [0, 1, 2, 3]), {}, "a cluster of its own"),
        ("davies_bouldin", (LINE, [0, 1, 1, 0]), {}, "the same centre"),
        ("calinski_harabasz", ([0.1, 0.1, 0.1, 7], [0, 0, 0, 1]), {}, "at the centre"),
        ("ari", ([0, 0], [1, 1]), {}, "only one class and one cluster"),
        ("nmi", ([0, 0], [1, 1]), {}, "only one class and one cluster"),
        ("ami", ([0, 1, 2], [2, 0, 1]), {}, "of its own"),
        ("ndcg", ([0, 0], [1, 2]), {}, "no query has a relevant item"),
    ],
)
def test_an_undefined_metric_is_none_with_a_reason(name, arguments, options, reason):
    function = getattr(metrics, name)
    assert function(*arguments, **options) is None
    assert reason in metrics.why_undefined(function, *arguments, **options)


def test_averages_leave_out_a_class_with_no_rows_and_say_so():
    probabilities = [[0.7, 0.1, 0.2], [0.2, 0.1, 0.7], [0.3, 0.1, 0.6], [0.1, 0.1, 0.8]]
    scores = metrics.score_classes([0, 0, 2, 2], probabilities, ["a", "b", "c"])
    assert scores.values["recall"] == scores.values["recall_macro"] == 0.75
    assert scores.values["roc_auc"] == 0.75
    assert scores.notes["recall"] == "leaves out 'b': the class has no rows"
    assert "'b'" in scores.notes["roc_auc"]
    assert not scores.undefined


def test_a_class_that_is_never_predicted_still_lowers_macro_f1():
    assert metrics.f1(list("aabc"), list("aaaa")) == pytest.approx((2 / 3 + 0 + 0) / 3)


def test_a_probability_of_zero_for_the_actual_class_is_floored_and_noted():
    scores = metrics.score_classes([0, 1], [[0.0, 1.0], [0.0, 1.0]], ["a", "b"])
    assert scores.values["log_loss"] == pytest.approx(-np.log(np.finfo(float).eps) / 2)
    assert "probability of 0" in scores.notes["log_loss"]
    assert not metrics.score_classes([0, 1], np.eye(2), ["a", "b"]).notes


def test_a_row_of_weight_zero_cannot_make_a_metric_undefined():
    assert metrics.mape([0, 10], [1, 11], weights=[0, 1]) == pytest.approx(10)
    assert metrics.rmsle([-5, 10], [1, 10], weights=[0, 1]) == 0
