"""Metrics of rankings, as plain functions.

Each row is an item: `actual` is its relevance, a higher `predicted` ranks it earlier, and `queries` says
which list it is in (by default, all in one). The answer is the mean over the queries that have a relevant
item, and None if there are none. Tied items get the mean over all of their orders.
"""

from numpy.typing import ArrayLike

from foldwise.metrics.rankings import DEFAULT_K, RankingPredictions
from foldwise.metrics.scores import metric


@metric
def mean_average_precision(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    queries: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """The mean precision at the relevant items; best at 1. Also exported under its report name, `map`."""
    predictions = RankingPredictions(actual, predicted, queries)
    return predictions.mean_of("map", predictions.query_weights(weights))


@metric
def ndcg(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    queries: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """The discounted gain of the whole list over that of its best order; best at 1. Gain is linear."""
    predictions = RankingPredictions(actual, predicted, queries)
    return predictions.mean_of("ndcg", predictions.query_weights(weights))


@metric
def ndcg_at_k(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    k: int = DEFAULT_K,
    queries: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """NDCG of the first k items; best at 1."""
    predictions = RankingPredictions(actual, predicted, queries, k=k)
    return predictions.mean_of("ndcg_at_k", predictions.query_weights(weights))


@metric
def precision_at_k(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    k: int = DEFAULT_K,
    queries: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """The share of the first k ranks that hold a relevant item; a shorter list still divides by k."""
    predictions = RankingPredictions(actual, predicted, queries, k=k)
    return predictions.mean_of("precision_at_k", predictions.query_weights(weights))


@metric
def recall_at_k(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    k: int = DEFAULT_K,
    queries: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """The share of the relevant items that are among the first k; best at 1."""
    predictions = RankingPredictions(actual, predicted, queries, k=k)
    return predictions.mean_of("recall_at_k", predictions.query_weights(weights))


@metric
def mrr(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    queries: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """The reciprocal of the first relevant item's rank; best at 1."""
    predictions = RankingPredictions(actual, predicted, queries)
    return predictions.mean_of("mrr", predictions.query_weights(weights))
