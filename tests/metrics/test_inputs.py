import numpy as np
import pytest

from foldwise import metrics
from foldwise.errors import InputError

NAN = float("nan")


@pytest.mark.parametrize(
    ("name", "arguments", "options", "message"),
    [
        ("accuracy", ([0, 1, 1], [0, 1]), {}, "`actual` has 3 rows but `predicted` has 2"),
        ("mae", ([1, 2], [1, 2]), {"weights": [1]}, "`actual` has 2 rows but `weights` has 1"),
        ("mae", ([], []), {}, "`actual` is empty"),
        ("mae", ([1, 2, 3], [1, None, NAN]), {}, "`predicted` is blank in rows 1 and 2"),
        ("mae", ([1, np.inf], [1, 2]), {}, "`actual` is infinite in row 1"),
        ("mae", ([1, "many"], [1, 2]), {}, "must hold only numbers.*many"),
        ("mae", ([[1, 2], [2, 3]], [1, 2]), {}, r"one value a row, but has the shape \(2, 2\)"),
        ("mae", ([1, 2], [1, 2]), {"weights": [1, -1]}, "negative in row 1"),
        ("mae", ([1, 2], [1, 2]), {"weights": [0, 0]}, "Every weight is 0"),
        ("f1", (["a", NAN, "", None], list("abab")), {}, "`actual` is blank in rows 1, 2 and 3"),
        ("f1", (["a", NAN], ["a", "b"]), {}, "`actual` is blank in row 1"),
        ("f1", ([0, 1], ["0", "1"]), {}, "of different kinds"),
        ("f1", ([0, 1], [0.2, 0.9]), {}, "look like scores"),
        ("accuracy", ([0, 1], [0.2, 0.9]), {}, "look like scores"),
        ("hamming_loss", ([0, 1], ["0", "1"]), {}, "of different kinds"),
        ("mase", ([1], [1]), {"history": [1, 2]}, "must be a `History`"),
        ("f1", (["a", "b"], ["a", "z"]), {"classes": ["a", "b"]}, "`predicted` holds 'z'"),
        ("f1", (["a", "b"], ["a", "b"]), {"classes": ["a", "b", "a"]}, "names a class twice"),
        ("f1", (["a", "b"], ["a", "b"]), {"positive": "c"}, "'c' is not among the classes, 'a' and 'b'"),
        ("f1", ([1, 1], [1, 1]), {"positive": "1"}, "'1' is not among the classes"),
        ("f1", ([0, 1], [0, 1]), {"average": "samples"}, "'micro', 'macro' and 'weighted'"),
        ("f1", ([[0, 2]], [[0, 1]]), {}, "neither 0 nor 1"),
        ("f1", ([[0, 1]], [[0, 1, 1]]), {}, r"\(1, 2\) but `predicted` has \(1, 3\)"),
        ("f1", ([[0, 1], [1]], [[0, 1], [1]]), {}, "differ in length"),
        ("f_beta", ([0, 1], [0, 1]), {"beta": 0}, "`beta` must be from"),
        ("accuracy", ([0, 1], None), {}, "`predicted` must be one value a row"),
        ("f1", ([0, 1], np.array([0, 1], "M8[D]")), {}, "of different kinds"),
        ("log_loss", ([0, 1], [[0.5, 0.5], [0.7, 0.7]]), {}, "do not sum to 1 in row 1.*1.4"),
        ("log_loss", ([0, 1], [20, 80]), {}, "outside 0 to 1"),
        ("log_loss", ([0, 2], [[0.5, 0.3, 0.2]] * 2), {}, "have 3 columns"),
        ("roc_auc", ([0, 1, 2], [0.1, 0.2, 0.3]), {}, "suits two classes"),
        ("roc_auc", (["no", "yes"], [0.1, 0.9]), {}, "Name it with `positive`"),
        ("roc_curve", ([0, 1, 2], np.eye(3)), {}, "Name it with `positive`"),
        ("score_classes", ([0, 2], np.eye(2), ["a", "b"]), {}, "names no class in row 1"),
        ("score_classes", (["a", "b"], np.eye(2), ["a", "b"]), {}, "encode_classes"),
        ("score_classes", ([0, 1], None, ["a", "b"]), {}, "nothing to score"),
        ("interval_coverage", ([1, 2], [0, 3], [2, 1]), {}, "`low` is above `high` in row 1"),
        ("mase", ([1], [1]), {"history": metrics.History([1, 2], season=0)}, "`season` must be"),
        ("mase", ([1], [1]), {"history": metrics.History([1, 2]), "series": ["a"]}, "or of neither"),
        ("ari", ([0, 1], [0, 1]), {"weights": [1, 0.5]}, "not a whole number in row 1"),
        ("ndcg", ([1, -1], [1, 2]), {}, "negative in row 1"),
        ("ndcg", ([1, 0], [1, 2]), {"weights": [1, 2]}, "changes within a query"),
        ("precision_at_k", ([1, 0], [1, 2]), {"k": 0}, "`k` must be"),
        ("wilson_interval", (5, 4), {}, "not possible"),
        ("wilson_interval", (3, 4), {"level": 95}, "such as 0.95"),
    ],
)
def test_bad_input_is_refused_with_its_cause(name, arguments, options, message):
    with pytest.raises(InputError, match=message):
        getattr(metrics, name)(*arguments, **options)


def test_probabilities_rounded_to_two_decimals_are_used_as_given():
    assert metrics.log_loss([0, 1, 2], [[0.33] * 3] * 3) == pytest.approx(-np.log(0.33))


def test_the_positive_class_is_one_for_zero_and_one_and_otherwise_the_rarer():
    assert metrics.recall([1, 1, 1, 0], [1, 1, 0, 0]) == 2 / 3
    assert metrics.recall(list("yyyn"), list("yynn")) == 1
    assert metrics.recall(list("yyyn"), list("yynn"), positive="y") == 2 / 3
    assert metrics.ClassPredictions([1, 1, 1, 0], None, ["n", "y"], predicted=[1, 1, 0, 0]).positive == 0


def test_one_column_of_scores_belongs_to_the_positive_class_and_need_not_be_a_probability():
    assert metrics.roc_auc(["cat", "dog", "dog"], [7.5, -2, 3], positive="cat") == 1
    assert metrics.log_loss(["cat", "dog"], [0.9, 0.2], positive="cat") == pytest.approx(0.164252, abs=5e-7)


def test_the_rarer_class_is_the_one_with_less_weight():
    actual, predicted, weights = list("aabb"), list("abab"), [8, 2, 5, 985]
    assert metrics.recall(actual, predicted, weights=weights) == 0.8
    panel = metrics.score_classes([0, 0, 1, 1], None, ["a", "b"], predicted=[0, 1, 0, 1], weights=weights)
    assert panel.values["recall"] == 0.8


def test_a_matrix_of_one_column_is_one_value_a_row():
    assert metrics.mae([[1], [2]], [1, 4]) == 1
    assert metrics.accuracy([["a"], ["b"]], ["a", "a"]) == 0.5
    assert metrics.recall([[0], [1], [1]], [[0], [1], [0]], average="macro") == 0.75
    assert metrics.roc_auc([0, 1], [[0.2], [0.9]]) == 1


@pytest.mark.parametrize(("only", "other", "given"), [(1, 0, 0.9), (0, 1, 0.1), ("b", "a", 0.9)])
def test_columns_are_in_sorted_order_also_when_the_positive_class_has_no_rows(only, other, given):
    assert metrics.log_loss([only], [[0.1, 0.9]], positive=other) == pytest.approx(-np.log(given))


def test_the_micro_average_of_one_column_of_scores_is_that_columns_own_area():
    actual, scores = [0, 1, 0, 1], [0.5, 0.5, 0.2, 0.9]
    assert metrics.roc_auc(actual, scores, average="micro") == 0.875
    assert metrics.pr_auc(actual, scores, average="micro") == metrics.pr_auc(actual, scores)
