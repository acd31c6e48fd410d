"""Items sorted by score within their queries, with the runs of them that tie."""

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
from foldwise.numerics import totals_by

DEFAULT_K = 10


class Queries:
    """Ranked items. Each array has a value for every item in that order, unless its name says per query."""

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

        # Sorting ties by relevance fixes the order of their sums, whatever the order of the input.
        order = np.lexsort((relevance, -scores, codes))
        self.query, self.gain, scores = codes[order], relevance[order], scores[order]
        self.relevant = (self.gain > 0).astype(np.float64)
        self.relevant_per_query = self.per_query(self.relevant)
        new_query = np.append(True, self.query[1:] != self.query[:-1])
        new_tie = new_query | np.append(True, scores[1:] != scores[:-1])
        self._query_start = np.flatnonzero(new_query)[self.query]
        self._tie: Positions = np.cumsum(new_tie, dtype=np.intp) - 1
        self.tie_start = np.flatnonzero(new_tie)[self._tie]
        self.rank = (np.arange(len(order)) - self._query_start + 1).astype(np.float64)

    def query_weights(self, weights: ArrayLike | None) -> Floats:
        """Turn a weight for each item, which must be the same throughout a query, into one a query."""
        of_item = as_weights(weights, len(self._query_of_item))
        of_query = of_item[np.unique(self._query_of_item, return_index=True)[1]]
        remedy = "A weight applies to a whole query, so give all of its items the same one."
        refuse_rows(of_query[self._query_of_item] != of_item, "The weight changes within a query", remedy)
        return of_query

    @cached_property
    def tie_size(self) -> Floats:
        return self.tie_total(np.ones(len(self._tie)))

    @cached_property
    def relevant_before_tie(self) -> Floats:
        before = np.cumsum(self.relevant) - self.relevant
        return before[self.tie_start] - before[self._query_start]

    def tie_total(self, values: Floats) -> Floats:
        return totals_by(self._tie, values)[self._tie]

    def per_query(self, values: Floats) -> Floats:
        return totals_by(self.query, values, self.rows)
