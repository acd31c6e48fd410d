"""TF-IDF: the terms that training rows hold, each weighed by its rarity, and any rows as a matrix of them."""

from functools import cached_property

import numpy as np

from foldwise.aliases import Codes, Floats, Floats32
from foldwise.features.text.grams import KIND_BITS, PAIR, Bags
from foldwise.features.text.lists import Lists, Sums
from foldwise.numerics import log, totals_by
from foldwise.numerics.hashing import Hashes
from foldwise.splits.counting import positions

# By kind of term. A word has a dozen runs, so these give runs half the weight, and words and pairs the rest.
_WEIGHTS = np.array([1.0, 3.0, 1.7, 1.0])


class SparseMatrix:
    """Rows of length 1. Weights are (outputs, terms), and scores and residuals (outputs, rows)."""

    def __init__(self, units: Lists, terms: Lists, rarities: Floats, lengths: Floats) -> None:
        self._units, self._terms = units, terms
        self._over_units, self._over_terms = Sums(units), Sums(terms)
        self._rarities = rarities.astype(np.float32)[:, None]
        self._scales = (1 / np.maximum(lengths, 1.0)).astype(np.float32)[:, None]

    def scores(self, weights: Floats32) -> Floats:
        return (self._over_units(self._over_terms(weights.T * self._rarities)) * self._scales).T.astype(
            float, "C"
        )

    def gradient(self, residuals: Floats) -> Floats32:
        over_rows, over_units = self._backwards
        return (over_units(over_rows(residuals.T.astype(np.float32, "C") * self._scales)) * self._rarities).T

    @cached_property
    def _backwards(self) -> tuple[Sums, Sums]:
        return Sums(self._units.transposed(len(self._terms))), Sums(
            self._terms.transposed(len(self._rarities))
        )


class Vocabulary:
    def __init__(self, bags: Bags, codes: Codes, most_terms: int) -> None:
        """Learn from the texts with these codes, one for each training row."""
        self._rows = len(codes)
        of_unit = totals_by(bags.units.take(codes).items, None, len(bags.terms))
        # A run counts once for each of a text's words that has it, which is near enough.
        counts = np.minimum(
            totals_by(bags.terms.items, of_unit[bags.terms.owners], len(bags.keys)), len(codes)
        )
        # Most pairs occur once. They would double the work, and tell nothing that their words do not.
        seen = positions(counts > (bags.keys & KIND_BITS == PAIR))
        kept = np.sort(seen[np.argsort(-counts[seen], kind="stable")[:most_terms]])
        self._keys, self._counts = bags.keys[kept], counts[kept]

    def matrix(self, bags: Bags, codes: Codes) -> SparseMatrix:
        """A term that training lacks has no weight, but adds to its row's length, and so to the doubt."""
        units = bags.units.take(codes)
        is_used = np.zeros(len(bags.terms), bool)
        is_used[units.items] = True
        units, terms = units.renumbered(np.cumsum(is_used) - 1, is_used), bags.terms.take(positions(is_used))
        keys = bags.keys[terms.items]
        places = np.searchsorted(self._keys, keys).astype(np.int64)
        is_known = np.append(self._keys, np.uint64(0))[places] == keys
        squares = self._squares(keys, np.append(self._counts, 0)[places] * is_known)
        lengths = totals_by(
            units.owners, totals_by(terms.owners, squares, len(terms))[units.items], len(units)
        )
        known = Lists(terms.lengths, np.arange(len(keys), dtype=np.int32)).renumbered(places, is_known)
        counts = known.lengths > 0
        return SparseMatrix(
            units.renumbered(np.cumsum(counts) - 1, counts),
            Lists(known.lengths[counts], known.items),
            np.sqrt(self._squares(self._keys, self._counts)),
            np.sqrt(lengths),
        )

    def _squares(self, keys: Hashes, counts: Floats) -> Floats:
        by_count = np.square(1 + log((1 + self._rows) / np.arange(1.0, self._rows + 2)))
        squares: Floats = _WEIGHTS[(keys & KIND_BITS).astype(np.intp)] * by_count[counts.astype(np.intp)]
        return squares
