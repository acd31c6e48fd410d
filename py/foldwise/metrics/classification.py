"""The metrics of classes, and of several labels a row."""

import math

import numpy as np

from foldwise.aliases import Floats
from foldwise.metrics.class_arguments import (
    Answers,
    read_all_classes,
    read_answers,
    read_beta,
    read_counts,
    read_labels,
    read_probabilities,
    read_scores,
)
from foldwise.metrics.classes import OneClassEach
from foldwise.metrics.confusion import Counts
from foldwise.metrics.definition import MetricFamily, Scale, once
from foldwise.metrics.multilabel import SeveralLabels
from foldwise.metrics.per_class import Area, PerClass, Rate, Which
from foldwise.metrics.scores import UndefinedError
from foldwise.metrics.thresholds import Sweep, rises
from foldwise.numerics import dot, log, mean, row_totals, total

CLASSES = MetricFamily("classes")
# Log loss is infinite at a probability of 0. This is scikit-learn's floor, and costs a row 36.04.
LEAST_PROBABILITY = float(np.finfo(np.float64).eps)


@CLASSES.metric(
    read_answers,
    title="Accuracy",
    formula="right answers / rows",
    scale=Scale("higher", low=0, high=1),
    use="The classes are balanced and every mistake costs the same.",
    pitfall=(
        "When 95% of rows are of one class, always answering it scores 0.95. "
        "With several labels a row, all of them must be right."
    ),
)
def accuracy(answers: Answers) -> float:
    """Compute the share of rows that are right; best at 1."""
    if isinstance(answers, Counts):
        return total(answers.tp) / total(answers.support)
    labels, weights = answers
    return mean(labels.wrong_labels == 0, weights)


@CLASSES.metric(
    read_all_classes,
    title="Balanced accuracy",
    formula="mean recall of the classes that have rows",
    scale=Scale("higher", low=0, high=1),
    use="Each class matters equally, however rare it is.",
    pitfall="A class of two rows moves it as much as a class of thousands, so it is noisy.",
)
def balanced_accuracy(classes: PerClass) -> float:
    """Compute the mean recall of the classes that have rows; best at 1."""
    return classes.averaged(RECALL, "macro")


PRECISION = Rate(lambda counts: (counts.tp, counts.predicted), "the class is never predicted")


@CLASSES.metric(
    read_labels,
    title="Precision",
    formula="TP / (TP + FP)",
    scale=Scale("higher", low=0, high=1),
    use="A false alarm is costly.",
    pitfall=(
        "Flagging one sure row scores 1. "
        "It is undefined for a class that is never predicted, and averages then leave that class out."
    ),
)
def precision(classes: PerClass, which: Which) -> float:
    """Compute the share of flagged rows that are right; best at 1. None, not 0, if none is flagged."""
    return classes.value(PRECISION, which)


RECALL = Rate(lambda counts: (counts.tp, counts.support), "the class has no rows")


@CLASSES.metric(
    read_labels,
    title="Recall",
    formula="TP / (TP + FN)",
    scale=Scale("higher", low=0, high=1),
    use="A missed case is costly.",
    pitfall="Flagging every row scores 1, so read it beside precision.",
)
def recall(classes: PerClass, which: Which) -> float:
    """Compute the share of a class's rows that are found; best at 1. None for a class with no rows."""
    return classes.value(RECALL, which)


SPECIFICITY = Rate(lambda counts: (counts.tn, counts.tn + counts.fp), "every row is of the class")


@CLASSES.metric(
    read_labels,
    title="Specificity",
    formula="TN / (TN + FP)",
    scale=Scale("higher", low=0, high=1),
    use="Rows outside the class must be left alone, as in screening.",
    pitfall="For a rare class it is near 1 even when most alarms are false.",
)
def specificity(classes: PerClass, which: Which) -> float:
    """Compute the share of other rows that are left alone; best at 1. None if every row is of the class."""
    return classes.value(SPECIFICITY, which)


def f_rate(beta: float) -> Rate:
    square = beta * beta
    return Rate(
        lambda counts: ((1 + square) * counts.tp, (1 + square) * counts.tp + square * counts.fn + counts.fp),
        "the class is neither present nor predicted",
    )


@CLASSES.metric(
    read_labels,
    title="F1",
    formula="2 TP / (2 TP + FP + FN)",
    scale=Scale("higher", low=0, high=1),
    use="One class is rare, and misses and false alarms matter alike.",
    pitfall="It ignores true negatives, and changes with the choice of positive class.",
)
def f1(classes: PerClass, which: Which) -> float:
    """Compute the harmonic mean of precision and recall; best at 1. It is 0 where just one is None."""
    return classes.value(f_rate(1), which)


@CLASSES.metric(
    read_labels,
    title="F0.5",
    formula="1.25 TP / (1.25 TP + FP + 0.25 FN)",
    scale=Scale("higher", low=0, high=1),
    use="False alarms matter more than misses.",
    pitfall="It rewards a model that flags only its surest rows.",
)
def f0_5(classes: PerClass, which: Which) -> float:
    """Compute the F-score that favours precision; best at 1."""
    return classes.value(f_rate(0.5), which)


@CLASSES.metric(
    read_labels,
    title="F2",
    formula="5 TP / (5 TP + FP + 4 FN)",
    scale=Scale("higher", low=0, high=1),
    use="Misses matter more than false alarms.",
    pitfall="Flagging every row scores well unless the class is rare.",
)
def f2(classes: PerClass, which: Which) -> float:
    """Compute the F-score that favours recall; best at 1."""
    return classes.value(f_rate(2), which)


@CLASSES.metric(
    read_beta,
    title="F-beta",
    formula="(1 + β²) TP / ((1 + β²) TP + FP + β² FN)",
    scale=Scale("higher", low=0, high=1),
    use="Recall matters β times as much as precision.",
    pitfall="β is not a ratio of costs: a miss weighs β² times a false alarm.",
)
def f_beta(classes: PerClass, which: Which, beta: float) -> float:
    """Compute the F-score in which recall matters `beta` times as much as precision; best at 1."""
    return classes.value(f_rate(beta), which)


@CLASSES.metric(
    read_counts,
    title="MCC",
    formula="(TP × TN − FP × FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN)), generalised to more classes",
    scale=Scale("higher", low=-1, high=1),
    use="The classes are imbalanced and one number must cover all of them. Chance scores 0.",
    pitfall="It is undefined when only one class is present or predicted.",
)
def mcc(counts: Counts) -> float:
    """Compute Matthews' correlation; best at 1. None if only one class is present or predicted."""
    if np.count_nonzero(counts.support) < 2:
        raise UndefinedError("only one class is present")
    if np.count_nonzero(counts.predicted) < 2:
        raise UndefinedError("only one class is predicted")
    rows = total(counts.support)
    actual, predicted = counts.support / rows, counts.predicted / rows
    spread = dot(actual, total(actual) - actual) * dot(predicted, total(predicted) - predicted)
    return max(-1.0, min(1.0, float(np.divide(_agreement_beyond_chance(counts), math.sqrt(spread)))))


@CLASSES.metric(
    read_counts,
    title="Cohen's kappa",
    formula="(observed agreement − chance agreement) / (1 − chance agreement)",
    scale=Scale("higher", low=-1, high=1),
    use="Two sets of labels are compared, allowing for agreement by luck.",
    pitfall="It depends on the mix of classes, so it does not compare across tables.",
)
def kappa(counts: Counts) -> float:
    """Compute Cohen's kappa; best at 1, and 0 by chance. None if both sides hold one and the same class."""
    if np.count_nonzero(counts.support + counts.predicted) < 2:
        raise UndefinedError("only one class is present or predicted")
    rows = total(counts.support)
    wrong_by_chance = dot(counts.support / rows, (counts.fn + counts.tn) / rows)
    return float(np.divide(_agreement_beyond_chance(counts), wrong_by_chance))


def _agreement_beyond_chance(counts: Counts) -> float:
    """Take expected from observed agreement, in a form that stays accurate when one class is very rare."""
    rows = total(counts.support)
    return total(counts.tp / rows * (counts.tn / rows) - counts.fp / rows * (counts.fn / rows))


def _area_under_roc(sweep: Sweep) -> float:
    """Add up trapezoids, which gives a tied pair half credit."""
    if not (sweep.positives and sweep.negatives):
        raise UndefinedError("only one class is present")
    heights = sweep.tp.copy()
    heights[1:] += sweep.tp[:-1]
    return min(1.0, dot(rises(sweep.fp), heights) / sweep.positives / sweep.negatives / 2)


ROC_AUC = Area(_area_under_roc, "the class has no rows, or has them all", "only one class is present")


@CLASSES.metric(
    read_scores,
    title="ROC-AUC",
    formula="chance that a row of the class scores above a row outside it, with ties counting half",
    scale=Scale("higher", low=0, high=1),
    use="Rows are to be ranked and the threshold is not yet chosen. Chance scores 0.5.",
    pitfall="It says nothing of calibration, and can look high for a rare class while precision is poor.",
)
def roc_auc(classes: PerClass, which: Which) -> float:
    """Compute the area under the ROC curve; best at 1. None if only one class is present."""
    return classes.value(ROC_AUC, which)


def _average_precision(sweep: Sweep) -> float:
    """Add up steps, because a straight line between two points of this curve overstates it."""
    if not sweep.positives:
        raise UndefinedError("the class has no rows")
    flagged = np.maximum(sweep.tp + sweep.fp, np.finfo(np.float64).tiny)
    return min(1.0, dot(rises(sweep.tp), sweep.tp / flagged) / sweep.positives)


PR_AUC = Area(_average_precision, "the class has no rows")


@CLASSES.metric(
    read_scores,
    title="PR-AUC",
    formula="Σ (gain in recall × precision) over thresholds: the average precision",
    scale=Scale("higher", low=0, high=1),
    use="A rare class is to be found.",
    pitfall="Chance scores the class's share of rows, not 0.5, so it does not compare across tables.",
)
def pr_auc(classes: PerClass, which: Which) -> float:
    """Compute the average precision; best at 1. Chance gives the class's share of the rows, not 0.5."""
    return classes.value(PR_AUC, which)


@CLASSES.metric(
    read_probabilities,
    title="Log loss",
    formula="mean of −ln(probability given to the actual class)",
    scale=Scale("lower", low=0),
    use="The probabilities themselves will be used.",
    pitfall="One confident mistake can outweigh many good answers. A probability of 0 counts as 2.2e-16.",
)
def log_loss(rows: OneClassEach | SeveralLabels, weights: Floats) -> float:
    """Compute the mean of −ln(probability of the actual class); best at 0. A probability of 0 costs 36.04."""
    return mean(row_log_losses(rows), weights)


@once
def row_log_losses(rows: OneClassEach | SeveralLabels) -> Floats:
    """Give each row's loss. Of several labels it is the mean, each being a question with two answers."""
    assert rows.probabilities is not None
    if isinstance(rows, OneClassEach):
        return -log(np.maximum(rows.probabilities[np.arange(rows.rows), rows.actual], LEAST_PROBABILITY))
    given_to_actual = np.where(rows.actual, rows.probabilities, 1.0 - rows.probabilities)
    return row_totals(-log(np.maximum(given_to_actual, LEAST_PROBABILITY))) / len(rows.classes)


@CLASSES.metric(
    read_probabilities,
    title="Brier score",
    formula="mean of Σ (probability − outcome)² over classes, halved for two classes",
    scale=Scale("lower", low=0, high=2),
    use="The probabilities will be used, and one confident mistake should not dominate.",
    pitfall="For a rare class, always giving its base rate already scores near 0.",
)
def brier(rows: OneClassEach | SeveralLabels, weights: Floats) -> float:
    """Compute the mean squared error of the probabilities; best at 0, and worst at 1 for two classes."""
    return mean(_row_briers(rows), weights)


@once
def _row_briers(rows: OneClassEach | SeveralLabels) -> Floats:
    assert rows.probabilities is not None
    if isinstance(rows, SeveralLabels):
        return row_totals(np.square(rows.probabilities - rows.actual)) / len(rows.classes)
    errors = rows.probabilities.copy()
    errors[np.arange(rows.rows), rows.actual] -= 1.0
    return row_totals(np.square(errors, out=errors)) / (2 if len(rows.classes) == 2 else 1)


@CLASSES.metric(
    read_answers,
    title="Hamming loss",
    formula="wrong labels / (rows × labels); with one class a row, 1 − accuracy",
    scale=Scale("lower", low=0, high=1),
    use="Rows have several labels, and a partly right row deserves part of the credit.",
    pitfall="When labels are sparse, predicting none at all scores near 0.",
)
def hamming_loss(answers: Answers) -> float:
    """Compute the share of labels that are wrong; best at 0."""
    if isinstance(answers, Counts):
        return total(answers.fn) / total(answers.support)
    labels, weights = answers
    return mean(labels.wrong_labels, weights) / len(labels.classes)


SHARES = {"precision": PRECISION, "recall": RECALL, "specificity": SPECIFICITY}
RATES = SHARES | {"f1": f_rate(1), "f0_5": f_rate(0.5), "f2": f_rate(2)}
AREAS = {"roc_auc": ROC_AUC, "pr_auc": PR_AUC}
