from functools import partial

import numpy as np
import pytest
from sklearn import metrics

from foldwise.jobs.predict.threshold import METRICS, Rule

ORACLES = {
    "f1": metrics.f1_score,
    "f0_5": partial(metrics.fbeta_score, beta=0.5),
    "f2": partial(metrics.fbeta_score, beta=2),
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "mcc": metrics.matthews_corrcoef,
    "kappa": metrics.cohen_kappa_score,
}
RANDOM = np.random.RandomState(0)
SCORES = RANDOM.beta(1, 3, 300).round(1)
ACTUAL = RANDOM.random_sample(300) < SCORES


@pytest.mark.parametrize("name", METRICS)
def test_no_other_threshold_gives_scikit_learn_a_better_metric(name):
    flagged, chosen = Rule(name).apply(SCORES, SCORES, ACTUAL)
    best = max(ORACLES[name](ACTUAL, cut <= SCORES) for cut in np.unique(SCORES))
    assert ORACLES[name](ACTUAL, flagged) == pytest.approx(best)
    assert chosen["precision"] == metrics.precision_score(ACTUAL, flagged)
    assert chosen["recall"] == metrics.recall_score(ACTUAL, flagged)


@pytest.mark.parametrize("costs", [(1, 5), (5, 1), (1000, 1)])
def test_no_other_threshold_costs_less(costs):
    def cost(flagged):
        return costs[0] * (flagged & ~ACTUAL).sum() + costs[1] * (~flagged & ACTUAL).sum()

    flagged, _ = Rule(costs=costs).apply(SCORES, SCORES, ACTUAL)
    assert cost(flagged) == min(cost(cut <= SCORES) for cut in [*np.unique(SCORES), 2])


@pytest.mark.parametrize(("top", "count"), [(17, 17), (999, 300)])
def test_the_top_rows_are_exactly_as_many_as_asked_despite_ties(top, count):
    flagged, chosen = Rule(top=top).apply(SCORES, SCORES, ACTUAL)
    assert flagged.sum() == chosen["flagged"] == count
    assert SCORES[flagged].min() >= SCORES[~flagged].max(initial=0)
