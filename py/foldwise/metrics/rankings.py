"""The whole panel for items ranked within queries.

Tied items get the exact mean over all of their possible orders, so the order of the rows never matters.
A query with nothing relevant has no best order, so every mean leaves it out, and says so.
"""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.metrics.inputs import (
    Positions,
    as_codes,
    as_numbers,
    as_weights,
    refuse_rows,
    require_same_length,
    require_whole,
)
from foldwise.metrics.report import Details
from foldwise.metrics.scores import CALL_COST, Scores, UndefinedError, ratios
from foldwise.numerics import dot, log2, mean, totals_by

DEFAULT_K = 10


class RankingPredictions:
    """`actual` is each item's relevance, where above 0 is relevant, and a higher `predicted` ranks earlier.

    Queries are the rows here: `scores` takes a weight for each, and the bootstrap draws whole queries.
    """

    def __init__(
        self, actual: ArrayLike, predicted: ArrayLike, queries: ArrayLike | None = None, *, k: int = DEFAULT_K
    ) -> None:
        relevance, scores = as_numbers(actual, "actual"), as_numbers(predicted, "predicted")
        codes = np.zeros(len(scores), dtype=np.intp) if queries is None else as_codes(queries, "queries")
        require_same_length(actual=relevance, predicted=scores, queries=codes)
        require_whole(k, "k", least=1)
        refuse_rows(relevance < 0, "The relevance is negative", "Use 0 for an item that is not relevant.")
        self.k = int(k)
        self._query_of_item = codes
        self.rows = int(codes.max()) + 1
        self.cost = self.rows + CALL_COST

        # Sorting ties by relevance fixes the order of their sums, whatever the order of the input.
        order = np.lexsort((relevance, -scores, codes))
        self._query, self._gain, scores = codes[order], relevance[order], scores[order]
        self._relevant = (self._gain > 0).astype(np.float64)
        self._relevant_per_query = self._per_query(self._relevant)
        new_query = np.append(True, self._query[1:] != self._query[:-1])
        new_tie = new_query | np.append(True, scores[1:] != scores[:-1])
        self._query_start = np.flatnonzero(new_query)[self._query]
        self._tie: Positions = np.cumsum(new_tie, dtype=np.intp) - 1
        self._tie_start = np.flatnonzero(new_tie)[self._tie]
        self._rank = (np.arange(len(order)) - self._query_start + 1).astype(np.float64)

    def query_weights(self, weights: ArrayLike | None) -> Floats:
        """From a weight for each item, which must be the same throughout a query."""
        of_item = as_weights(weights, len(self._query_of_item))
        of_query = of_item[np.unique(self._query_of_item, return_index=True)[1]]
        remedy = "A weight applies to a whole query, so give all of its items the same one."
        refuse_rows(of_query[self._query_of_item] != of_item, "The weight changes within a query", remedy)
        return of_query

    def scores(self, weights: Floats) -> Scores:
        scores, empty = Scores(), np.count_nonzero(self._relevant_per_query == 0)
        note = (
            f"leaves out {empty:,} of {self.rows:,} queries, which have nothing relevant" if empty else None
        )
        for name in self._values:
            scores.add(name, self.mean_of, name, weights)
            scores.note(name, note)
        return scores

    def details(self, weights: Floats) -> Details:
        empty = int(np.count_nonzero(self._relevant_per_query == 0))
        return {"k": self.k, "queries": self.rows, "queries_without_relevant": empty}

    def mean_of(self, name: str, weights: Floats) -> float:
        counted = weights * (self._relevant_per_query > 0)
        if not counted.any():
            raise UndefinedError("no query has a relevant item")
        return mean(np.where(counted > 0, self._values[name], 0.0), counted)

    @cached_property
    def _values(self) -> dict[str, Floats]:
        in_top = self._rank <= self.k
        hits = self._per_query(self._tie_total(self._relevant) / self._tie_size * in_top)
        discount = 1.0 / log2(self._rank + 1.0)
        return {
            "map": ratios(self._per_query(self._precisions()), self._relevant_per_query),
            "ndcg": self._ndcg(discount),
            "ndcg_at_k": self._ndcg(discount * in_top),
            "precision_at_k": hits / self.k,
            "recall_at_k": ratios(hits, self._relevant_per_query),
            "mrr": self._reciprocal_ranks(),
        }

    def _ndcg(self, discount: Floats) -> Floats:
        expected = self._tie_total(self._gain) / self._tie_size
        best = self._gain[np.lexsort((-self._gain, self._query))]
        return np.minimum(ratios(self._per_query(expected * discount), self._per_query(best * discount)), 1.0)

    def _precisions(self) -> Floats:
        """At each rank, the chance of a relevant item times the expected precision if there is one."""
        in_tie = self._tie_total(self._relevant)
        earlier_in_tie = np.arange(len(in_tie)) - self._tie_start
        relevant_among_them = earlier_in_tie * (in_tie - 1.0) / np.maximum(self._tie_size - 1.0, 1.0)
        hits = self._relevant_before_tie + relevant_among_them + 1.0
        return np.asarray(in_tie / self._tie_size * hits / self._rank)

    def _reciprocal_ranks(self) -> Floats:
        in_tie = self._tie_total(self._relevant)
        starts_tie = self._tie_start == np.arange(len(in_tie))
        firsts = np.flatnonzero(starts_tie & (in_tie > 0) & (self._relevant_before_tie == 0))
        values = np.zeros(self.rows)
        values[self._query[firsts]] = 1.0 / self._rank[firsts]
        for first in firsts[in_tie[firsts] < self._tie_size[firsts]].tolist():
            places = np.arange(self._tie_size[first] - in_tie[first] + 1.0)
            hit = in_tie[first] / (self._tie_size[first] - places)
            none_earlier = np.append(1.0, np.cumprod(1.0 - hit[:-1]))
            values[self._query[first]] = dot(none_earlier * hit, 1.0 / (self._rank[first] + places))
        return values

    @cached_property
    def _tie_size(self) -> Floats:
        return self._tie_total(np.ones(len(self._tie)))

    @cached_property
    def _relevant_before_tie(self) -> Floats:
        before = np.cumsum(self._relevant) - self._relevant
        return before[self._tie_start] - before[self._query_start]

    def _tie_total(self, values: Floats) -> Floats:
        return totals_by(self._tie, values)[self._tie]

    def _per_query(self, values: Floats) -> Floats:
        return totals_by(self._query, values, self.rows)


def score_rankings(
    actual: ArrayLike,
    predicted: ArrayLike,
    queries: ArrayLike | None = None,
    *,
    k: int = DEFAULT_K,
    weights: ArrayLike | None = None,
) -> Scores:
    """Every metric of rankings. The arguments are `RankingPredictions`', and a weight for each item."""
    predictions = RankingPredictions(actual, predicted, queries, k=k)
    return predictions.scores(predictions.query_weights(weights))
