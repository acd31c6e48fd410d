"""Small inputs that trip other tools, with answers worked out independently."""

import numpy as np
import pytest

from foldwise import metrics
from foldwise.metrics import why_undefined


def six_places(value):
    return pytest.approx(value, abs=5e-7)


def test_roc_auc_of_one_class_is_undefined():
    assert metrics.roc_auc([1, 1, 1], [0.2, 0.5, 0.9]) is None
    assert why_undefined(metrics.roc_auc, [1, 1, 1], [0.2, 0.5, 0.9]) == "only one class is present"


def test_roc_auc_gives_a_tie_half_credit():
    assert metrics.roc_auc([0, 1, 0, 1], [0.5, 0.5, 0.2, 0.9]) == 0.875
    assert why_undefined(metrics.roc_auc, [0, 1, 0, 1], [0.5, 0.5, 0.2, 0.9]) is None


def test_f1_with_every_answer_wrong_is_zero():
    assert metrics.f1([0, 1], [1, 0]) == 0


def test_columns_of_probabilities_match_classes_by_name():
    columns = [[0.9, 0.1], [0.2, 0.8]]
    assert metrics.log_loss(["yes", "no"], columns, classes=["yes", "no"]) == six_places(0.164252)


def test_r2_of_a_constant_is_undefined_despite_rounding():
    assert why_undefined(metrics.r2, [0.1, 0.1, 0.1], [0.1, 0.1, 0.2]) == "every actual value is the same"


def test_mape_with_a_zero_and_rmsle_at_minus_one_are_undefined():
    assert why_undefined(metrics.mape, [0, 10], [1, 10]) == "an actual value is 0"
    assert why_undefined(metrics.rmsle, [-1, 2], [1, 2]) == "an actual value is −1 or less"
    assert why_undefined(metrics.rmsle, [1, 2], [-3, 2]) == "a predicted value is −1 or less"


def test_an_absent_class_does_not_shift_the_labels():
    actual, predicted = ["a", "c", "c"], ["a", "c", "a"]
    occurring = metrics.confusion_matrix(actual, predicted)
    assert (occurring.classes, occurring.matrix.tolist()) == (["a", "c"], [[1, 0], [1, 1]])
    listed = metrics.confusion_matrix(actual, predicted, classes=["a", "b", "c"])
    assert listed.matrix.tolist() == [[1, 0, 0], [0, 0, 0], [1, 0, 1]]
    assert listed.counts.support.tolist() == [1, 0, 2]


def test_large_counts_do_not_overflow():
    cells = [60_000, 10_000, 20_000, 110_000]
    actual, predicted = (np.repeat(np.array(side, np.int32), cells) for side in ([1, 1, 0, 0], [1, 0, 1, 0]))
    assert metrics.mcc(actual, predicted) == six_places(0.684737)
    assert metrics.ari(actual, predicted) == six_places(0.488155)
    assert metrics.roc_auc(actual, predicted) == pytest.approx((6 / 7 + 11 / 13) / 2, rel=1e-15)


def test_ndcg_uses_linear_gain():
    relevance, scores = [0, 3, 0, 1], [4, 3, 2, 1]
    assert metrics.ndcg(relevance, scores) == six_places(0.639909)
    assert metrics.mrr(relevance, scores) == metrics.map(relevance, scores) == 0.5


@pytest.mark.parametrize(
    ("passes", "cases", "percent"), [(31, 40, (62.5, 87.7)), (36, 40, (76.9, 96.0)), (380, 400, (92.4, 96.7))]
)
def test_wilson_intervals_match_the_readiness_cases(passes, cases, percent):
    assert tuple(round(100 * end, 1) for end in metrics.wilson_interval(passes, cases)) == percent
