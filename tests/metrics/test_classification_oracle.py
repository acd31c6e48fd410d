import numpy as np
import pytest
from sklearn import metrics as oracle
from sklearn.calibration import calibration_curve

from foldwise import metrics
from tests.metrics import samples

AVERAGES = ["micro", "macro", "weighted"]
BETAS = {"f1": 1, "f0_5": 0.5, "f2": 2, "f1_5": 1.5}


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12, nan_ok=True)


def expected_rates(each, average, **options):
    pair = (each.actual, each.predicted)
    options |= {"average": average, "sample_weight": each.weights, "zero_division": np.nan}
    tn, fp, fn, tp = oracle.multilabel_confusion_matrix(*pair, sample_weight=each.weights).reshape(-1, 4).T
    specificity = {
        "binary": (tn / (tn + fp))[-1],
        "micro": tn.sum() / (tn + fp).sum(),
        "macro": np.mean(tn / (tn + fp)),
        "weighted": np.average(tn / (tn + fp), weights=tp + fn),
    }
    precision, recall, _, _ = oracle.precision_recall_fscore_support(*pair, **options)
    return {
        "precision": precision,
        "recall": recall,
        "specificity": specificity[average],
        **{name: oracle.fbeta_score(*pair, beta=beta, **options) for name, beta in BETAS.items()},
    }


def expected_areas(members, scores, weights, average="macro"):
    return {
        "roc_auc": oracle.roc_auc_score(members, scores, average=average, sample_weight=weights),
        "pr_auc": oracle.average_precision_score(members, scores, average=average, sample_weight=weights),
    }


def expected_averages(each, members=None):
    expected = {}
    for average in AVERAGES:
        areas = {} if members is None else expected_areas(members, each.probabilities, each.weights, average)
        values = expected_rates(each, average) | areas
        expected |= {f"{name}_{average}": value for name, value in values.items()}
        expected |= values if average == "macro" else {}
    return expected


def plain_value(name, each, probabilities):
    """What the plain function behind a report's name gives."""
    stem, _, average = name.rpartition("_")
    stem, options = (stem, {"average": average}) if average in AVERAGES else (name, {})
    stem, options = ("f_beta", options | {"beta": 1.5}) if stem == "f1_5" else (stem, options)
    predicted = probabilities if stem in ("roc_auc", "pr_auc", "log_loss", "brier") else each.predicted
    return getattr(metrics, stem)(each.actual, predicted, weights=each.weights, **options)


@pytest.mark.parametrize("count", [2, 3, 7])
@pytest.mark.parametrize("seed", range(12))
def test_every_metric_of_classes_agrees_with_scikit_learn(seed, count):
    each = samples.classes(seed, count if seed % 2 == 0 else min(count, 6))
    pair, weighted = (each.actual, each.predicted), {"sample_weight": each.weights}
    probabilities = each.probabilities[:, 1] if count == 2 else each.probabilities
    if count == 2:
        expected = expected_averages(each) | expected_rates(each, "binary")
        expected |= expected_areas(each.actual, probabilities, each.weights)
    else:
        expected = expected_averages(each, np.eye(len(each.names))[each.actual])
        expected["roc_auc"] = oracle.roc_auc_score(each.actual, probabilities, multi_class="ovr", **weighted)
    expected |= {
        "accuracy": oracle.accuracy_score(*pair, **weighted),
        "balanced_accuracy": oracle.balanced_accuracy_score(*pair, **weighted),
        "mcc": oracle.matthews_corrcoef(*pair, **weighted),
        "kappa": oracle.cohen_kappa_score(*pair, **weighted),
        "hamming_loss": oracle.hamming_loss(*pair, **weighted),
        "log_loss": oracle.log_loss(each.actual, probabilities, **weighted),
        "brier": oracle.brier_score_loss(each.actual, probabilities, **weighted),
    }
    arguments = (each.actual, each.probabilities, each.names, 1 if count == 2 else None)
    assert metrics.score_classes(*arguments, weights=each.weights, betas=[1.5]).values == close(expected)
    assert {name: plain_value(name, each, probabilities) for name in expected} == close(expected)


@pytest.mark.parametrize("seed", range(8))
def test_every_metric_of_several_labels_agrees_with_scikit_learn(seed):
    each = samples.labels(seed)
    pair, weighted = (each.actual, each.predicted), {"sample_weight": each.weights}
    columns = list(zip(each.actual.T, each.probabilities.T, strict=True))
    expected = expected_averages(each, each.actual) | {
        "accuracy": oracle.accuracy_score(*pair, **weighted),
        "hamming_loss": oracle.hamming_loss(*pair, **weighted),
        "log_loss": np.mean([oracle.log_loss(*column, **weighted) for column in columns]),
        "brier": np.mean([oracle.brier_score_loss(*column, **weighted) for column in columns]),
    }
    options = {"probabilities": each.probabilities, "weights": each.weights, "betas": [1.5]}
    assert metrics.score_labels(each.actual, None, **options).values == close(expected)
    assert {name: plain_value(name, each, each.probabilities) for name in expected} == close(expected)


@pytest.mark.parametrize("seed", range(8))
def test_classes_that_are_absent_or_never_predicted_are_averaged_as_with_zero_division_nan(seed):
    each = samples.classes(seed, 5, 80)
    each.actual[each.actual == 3] = 0
    each.predicted[each.predicted == 4] = 1
    for average in AVERAGES:
        expected = expected_rates(each, average)
        assert {name: plain_value(f"{name}_{average}", each, None) for name in expected} == close(expected)


@pytest.mark.parametrize("seed", range(6))
def test_the_confusion_matrix_and_the_table_of_classes_agree_with_scikit_learn(seed):
    each = samples.classes(seed, 4, 150)
    pair, weighted = (each.actual, each.predicted), {"sample_weight": each.weights}
    weights = np.ones(150) if each.weights is None else each.weights
    details = metrics.ClassPredictions(each.actual, each.probabilities, each.names).details(weights)
    matrix = oracle.confusion_matrix(*pair, **weighted)
    assert np.array(details["confusion"]["matrix"]) == close(matrix)
    assert metrics.confusion_matrix(*pair, weights=each.weights).matrix == close(matrix)

    names = ["tn", "fp", "fn", "tp", "precision", "recall", "f1", "support", "roc_auc"]
    expected = np.column_stack(
        [
            oracle.multilabel_confusion_matrix(*pair, **weighted).reshape(-1, 4),
            *oracle.precision_recall_fscore_support(*pair, **weighted),
            oracle.roc_auc_score(np.eye(4)[each.actual], each.probabilities, average=None, **weighted),
        ]
    )
    assert np.array([[row[name] for name in names] for row in details["per_class"].values()]) == close(
        expected
    )


@pytest.mark.parametrize("seed", range(6))
def test_curves_agree_with_scikit_learn(seed):
    each = samples.classes(seed, 2)
    pair = (each.actual, each.probabilities[:, 1])
    weights = None if each.weights is None else each.weights + 0.1

    roc = metrics.roc_curve(*pair, weights=weights)
    ours = [roc["false_positive_rate"], roc["true_positive_rate"], roc["threshold"]]
    assert np.array(ours) == close(
        np.array(oracle.roc_curve(*pair, sample_weight=weights, drop_intermediate=False))
    )

    curve = metrics.precision_recall_curve(*pair, weights=weights)
    precision, recall, thresholds = oracle.precision_recall_curve(*pair, sample_weight=weights)
    ours = [curve["precision"], curve["recall"], curve["threshold"]]
    assert np.array(ours)[:, ::-1] == close(np.array([precision[:-1], recall[:-1], thresholds]))

    calibration = metrics.calibration_curve(*pair)
    ours = [calibration["observed"], calibration["predicted"]]
    assert np.array(ours) == close(np.array(calibration_curve(*pair, n_bins=10)))

    table = metrics.threshold_curve(*pair, thresholds=[0.4, 0.5, 0.6], weights=weights)
    checks = {"f1": oracle.f1_score, "mcc": oracle.matthews_corrcoef, "accuracy": oracle.accuracy_score}
    for name, check in checks.items():
        expected = [check(each.actual, pair[1] >= at, sample_weight=weights) for at in table["threshold"]]
        assert table[name] == close(expected)
