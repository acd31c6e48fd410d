import itertools

import numpy as np
import pytest

from foldwise import metrics


@pytest.mark.parametrize("seed", range(12))
def test_tied_items_get_the_mean_over_all_of_their_orders(seed):
    random = np.random.RandomState(seed)
    relevance = np.append(random.randint(3, size=5) * random.randint(2, size=5), 1)
    scores = random.randint(1 + seed % 3, size=6)
    tie_breaks = np.array(list(itertools.permutations(range(6))))
    every_order = metrics.score_rankings(
        np.tile(relevance, len(tie_breaks)),
        (10 * scores + tie_breaks).ravel(),
        np.repeat(np.arange(len(tie_breaks)), 6),
        k=3,
    )
    assert metrics.score_rankings(relevance, scores, k=3).values == pytest.approx(
        every_order.values, rel=1e-12
    )


def test_equal_scores_in_different_queries_do_not_tie():
    assert metrics.mrr([1, 0, 1, 0], [2, 1, 1, 0], queries=list("aabb")) == 1


def test_a_query_with_nothing_relevant_is_left_out_and_counted():
    scores = metrics.score_rankings([0, 1, 0, 0], [2, 1, 2, 1], list("aabb"))
    assert scores.values["mrr"] == 0.5
    assert scores.notes["mrr"] == "leaves out 1 of 2 queries, which have nothing relevant"
