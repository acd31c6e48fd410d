"""Long texts that are the same or nearly so, such as one message sent twice with another name in it."""

from collections.abc import Iterator, Sequence

import numpy as np

from foldwise.aliases import Ints, Mask
from foldwise.features.text.grams import grams_of
from foldwise.features.text.kinds import LONG_TEXT, is_prose
from foldwise.features.text.lists import Lists
from foldwise.learners.fitting import chunks
from foldwise.numerics.hashing import stirred
from foldwise.splits.counting import number_by_value, positions, stable_order, tally
from foldwise.steps import finished
from foldwise.table import Column

LEAST_LIKENESS = 0.7
"""The share of two texts' words and pairs of words that both have."""

# Texts that alike agree in all the least hashes of some band 998 times in 1,000.
_BANDS, _HASHES_A_BAND = 15, 3
_PAIRS_PER_STEP = 20_000
_MOST_ROWS_A_TEXT = 5
# What more rows share is a form or a stock answer, and so a category.
_MOST_SHARE, _MOST_IN_A_SMALL_TABLE = 0.05, 10


def similar_rows(columns: Sequence[Column], rows: Ints, copies: Ints | None) -> Ints | None:
    """Join to `copies` those of these rows whose long texts are alike, or give None if none are.

    Both hold a number for every table row, which it shares only with its copies.
    """
    found = [kinds for column in columns if (kinds := _kinds(column, rows)) is not None]
    if not found:
        return None
    links = [_links(rows, kinds) for kinds in (*found, *([] if copies is None else [copies[rows]]))]
    return number_by_value(_joined(len(columns[0].stored), np.hstack(links)))


def _kinds(column: Column, rows: Ints) -> Ints | None:
    """Give each of these rows a number that it shares with those whose long text is like its own."""
    if _MOST_ROWS_A_TEXT * len(column.levels) < np.count_nonzero(~column.missing) or not is_prose(column):
        return None
    grams, codes = finished(grams_of(column)), column.codes[rows].astype(np.int64)
    long = np.intersect1d(codes, positions(grams.words >= LONG_TEXT))
    if len(long) == 0:
        return None
    alike = np.hstack(list(_alike(grams.wording.units.take(long))))
    is_long, own = np.isin(codes, long), len(column.levels) + np.arange(len(rows), dtype=np.int64)
    kinds, most = own, max(_MOST_SHARE * len(rows), _MOST_IN_A_SMALL_TABLE)
    for of_text in (codes, _joined(len(column.levels), long[alike])[codes]):
        shared = np.where(is_long, of_text, own)
        kinds = np.where(tally(shared)[shared] <= most, shared, kinds)
    return kinds if tally(kinds).max() > 1 else None


def _alike(texts: Lists) -> Iterator[Ints]:
    """Yield (2, pairs) of texts. MinHash (Broder, 1997) names the few that are worth comparing."""
    hashes, starts = np.arange(int(texts.items.max()) + 1, dtype=np.uint64), texts.starts.astype(np.intp)
    each, candidates = np.arange(len(texts), dtype=np.int64), []
    for _ in range(_BANDS):
        band = np.zeros(len(texts), np.uint64)
        for _ in range(_HASHES_A_BAND):
            hashes = stirred(stirred(hashes + np.uint64(1)))
            band = stirred(band + np.minimum.reduceat(hashes[texts.items], starts))
        earlier, later = _links(each, number_by_value(band))
        candidates.append(earlier * len(texts) + later)
    pairs = np.stack(np.divmod(np.unique(np.concatenate(candidates)), len(texts)))
    yield pairs[:, :0]
    for some in chunks(pairs.shape[1], _PAIRS_PER_STEP):
        yield pairs[:, some][:, _are_alike(*map(texts.take, pairs[:, some]))]


def _are_alike(first: Lists, second: Lists) -> Mask:
    owners, items = np.concatenate([first.owners, second.owners]), np.concatenate([first.items, second.items])
    either = Lists.of_pairs(owners, items.astype(np.int64), len(first)).lengths
    return first.lengths + second.lengths - either >= LEAST_LIKENESS * either


def _links(things: Ints, kinds: Ints) -> Ints:
    """Give (2, pairs) that link each thing to the one before it of its kind."""
    order = stable_order(kinds)
    follows = np.diff(kinds[order]) == 0
    return np.stack([things[order[:-1][follows]], things[order[1:][follows]]])


def _joined(count: int, links: Ints) -> Ints:
    """Give each of `count` things the lowest one that a chain of links leads to."""
    lowest = np.arange(count, dtype=np.int64)
    while (lowest[links[0]] != lowest[links[1]]).any():
        ends = lowest[links]
        np.minimum.at(lowest, ends.max(axis=0), ends.min(axis=0))
        while (lowest[lowest] != lowest).any():
            lowest = lowest[lowest]
    return lowest
