"""Every metric of classes or of labels at once, with the tables and curves that a report shows."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.metrics import classification
from foldwise.metrics.classes import OneClassEach, rarer_class
from foldwise.metrics.classification import AREAS, RATES, SHARES
from foldwise.metrics.confusion import count_pairs
from foldwise.metrics.curves import curves_json
from foldwise.metrics.inputs import as_weights
from foldwise.metrics.multilabel import SeveralLabels
from foldwise.metrics.per_class import Measure, OneVersusRest, PerClass, Rate
from foldwise.metrics.report import ClassCurves, Confusion, Details
from foldwise.metrics.scores import CALL_COST, Scores, json_count
from foldwise.numerics import log, total

MOST_CLASSES_WITH_CURVES = 20
MOST_CLASSES_IN_MATRIX = 1_000


class ClassPredictions(OneClassEach):
    """Predicted classes, ready to be scored under any weights.

    `actual` and `predicted` are positions in `classes`, which also names the columns of `probabilities`.
    Without `predicted`, a row's prediction is its most probable class, and the first of them in a tie.
    Of two classes, `positive` is by default the rarer. `betas` adds F-scores beyond F0.5, F1 and F2.
    """

    @property
    def cost(self) -> int:
        ranks_each_class = self.probabilities is not None and len(self.classes) > 2
        return (self.rows + CALL_COST) * (len(self.classes) if ranks_each_class else 1)

    def scores(self, weights: Floats) -> Scores:
        scores, per_class, measures = Scores(), PerClass(self, weights), _measures(self)
        scores.add("accuracy", classification.accuracy.compute, per_class.counts)
        scores.add("balanced_accuracy", classification.balanced_accuracy.compute, per_class)
        scores.note("balanced_accuracy", per_class.left_out(classification.RECALL))
        _add_plain_names(scores, per_class, measures)
        scores.add("mcc", classification.mcc.compute, per_class.counts)
        scores.add("kappa", classification.kappa.compute, per_class.counts)
        if self.probabilities is not None:
            _add_losses(scores, self, weights)
            scores.note("log_loss", self._floored_note)
        scores.add("hamming_loss", classification.hamming_loss.compute, per_class.counts)
        scores.trials.update(dict.fromkeys(["accuracy", "hamming_loss"], total(per_class.counts.support)))
        if len(self.classes) <= 2:
            # Two classes rank the rows in opposite orders, so averaging their areas would add nothing.
            measures = {name: measure for name, measure in measures.items() if isinstance(measure, Rate)}
        per_class.add_averages(scores, measures)
        return scores

    def details(self, weights: Floats) -> Details:
        per_class = PerClass(self, weights)
        return {
            "classes": self.classes,
            "positive": None if self.positive is None else self.classes[self.positive],
            "average": "macro" if self.positive is None else None,
            "confusion": self._confusion_json(per_class),
            "per_class": per_class.table(_measures(self)),
            "curves": _curves(per_class),
        }

    def _confusion_json(self, per_class: PerClass) -> Confusion | None:
        if len(self.classes) > MOST_CLASSES_IN_MATRIX:
            return None
        matrix = count_pairs(self.actual, self.predicted, len(self.classes), per_class.weights)
        reported: Confusion = {
            "rows": "actual",
            "columns": "predicted",
            "labels": self.classes,
            "matrix": [list(map(json_count, row)) for row in matrix.tolist()],
        }
        if self.positive is not None:
            for cell in ("tp", "fp", "fn", "tn"):
                reported[cell] = json_count(getattr(per_class.counts, cell)[self.positive])
        return reported

    @cached_property
    def _floored_note(self) -> str | None:
        worst = -log(np.array([classification.LEAST_PROBABILITY]))[0]
        floored = classification.row_log_losses(self).max() == worst
        return "counts a probability of 0 for the actual class as 2.2e-16" if floored else None


class LabelPredictions(SeveralLabels):
    """Predictions of several labels a row, ready to be scored under any weights.

    Each matrix has a row for every row and a column for every label; `actual` and `predicted` hold 0 or 1.
    Without `predicted`, a label is predicted where its probability is at least 0.5.
    """

    @property
    def cost(self) -> int:
        return (self.rows + CALL_COST) * len(self.classes)

    def scores(self, weights: Floats) -> Scores:
        scores, per_class, measures = Scores(), PerClass(self, weights), _measures(self)
        scores.add("accuracy", classification.accuracy.compute, (self, weights))
        scores.trials["accuracy"] = total(weights)
        scores.add("hamming_loss", classification.hamming_loss.compute, (self, weights))
        _add_plain_names(scores, per_class, measures)
        if self.probabilities is not None:
            _add_losses(scores, self, weights)
        per_class.add_averages(scores, measures)
        return scores

    def details(self, weights: Floats) -> Details:
        per_class = PerClass(self, weights)
        table = per_class.table(_measures(self))
        return {"classes": self.classes, "average": "macro", "per_class": table, "curves": _curves(per_class)}


def score_classes(
    actual: ArrayLike,
    probabilities: ArrayLike | None,
    classes: Sequence[str],
    positive: int | None = None,
    *,
    predicted: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    betas: Sequence[float] = (),
) -> Scores:
    """Compute every metric of classes, from one sort and one count. The arguments are `ClassPredictions`'."""
    predictions = ClassPredictions(actual, probabilities, classes, positive, predicted=predicted, betas=betas)
    if positive is None and len(classes) == 2:
        predictions.positive = rarer_class(predictions.actual, weights)
    return predictions.scores(as_weights(weights, predictions.rows))


def score_labels(
    actual: ArrayLike,
    predicted: ArrayLike | None,
    labels: Sequence[str] | None = None,
    *,
    probabilities: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    betas: Sequence[float] = (),
) -> Scores:
    """Compute every metric of several labels a row. The arguments are `LabelPredictions`'."""
    predictions = LabelPredictions(actual, predicted, labels, probabilities=probabilities, betas=betas)
    return predictions.scores(as_weights(weights, predictions.rows))


def _measures(predictions: OneVersusRest) -> dict[str, Measure]:
    further = {f"f{beta:g}".replace(".", "_"): classification.f_rate(beta) for beta in predictions.betas}
    return {**RATES, **further, **({} if predictions.probabilities is None else AREAS)}


def _add_plain_names(scores: Scores, per_class: PerClass, measures: dict[str, Measure]) -> None:
    """Add `precision` and its kin: the positive class's where there is one, else the macro average."""
    positive = per_class.predictions.positive
    for name, measure in measures.items():
        if positive is None:
            per_class.add_average(scores, name, measure, "macro")
            continue
        scores.add(name, per_class.of_class, measure, positive)
        if name in SHARES:
            scores.trials[name] = float(SHARES[name].fraction(per_class.counts)[1][positive])


def _add_losses(scores: Scores, rows: OneClassEach | SeveralLabels, weights: Floats) -> None:
    scores.add("log_loss", classification.log_loss.compute, rows, weights)
    scores.add("brier", classification.brier.compute, rows, weights)


def _curves(per_class: PerClass) -> dict[str, ClassCurves]:
    """Draw the curves of the positive class, or else of the commonest classes in their own order."""
    predictions, support = per_class.predictions, per_class.counts.support
    if predictions.probabilities is None:
        return {}
    by_size = np.argsort(-support, kind="stable")[:MOST_CLASSES_WITH_CURVES]
    commonest = sorted(by_size[support[by_size] > 0].tolist())
    drawn = commonest if predictions.positive is None else [predictions.positive]
    return {predictions.classes[at]: curves_json(per_class, at) for at in drawn}
