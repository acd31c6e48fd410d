"""Whether a target of many whole numbers holds codes, whose order tells nothing, rather than amounts."""

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.sampling import evenly_spaced
from foldwise.numerics import dot, mean, total, totals_by
from foldwise.screening.hints import suggests_amount, suggests_code
from foldwise.screening.time_order import FIRST_YEAR, LAST_YEAR
from foldwise.splits.counting import number_by_value, tally
from foldwise.table import Column, Table
from foldwise.table.target import MOST_CLASSES, MOST_NUMBERED_CLASSES

_MOST_ROWS, _MOST_COLUMNS = 20_000, 100
_MOST_UNNAMED, _ROWS_PER_UNNAMED = 100, 5
_LEVELS_FOLLOWED = 5
_TELLING = 6.0
"""How many times as much as by chance a column must differ between the values."""
_SMOOTH, _ROUGH = 0.35, 0.6


def holds_codes(table: Table, column: Column, labelled: Ints) -> bool:
    """Rows with neighbouring amounts resemble each other. Rows with neighbouring codes do not."""
    if column.reading.unit or suggests_amount(column.name):
        return False
    rows = evenly_spaced(labelled, _MOST_ROWS)
    distinct, is_named = np.unique(column.values[rows]), suggests_code(column.name)
    most = (
        min(MOST_CLASSES, len(rows) // 2) if is_named else min(_MOST_UNNAMED, len(rows) // _ROWS_PER_UNNAMED)
    )
    if not MOST_NUMBERED_CLASSES < len(distinct) <= most or (distinct % 1).any() or distinct[0] < 0:
        return False
    if is_named:
        return len(np.unique(column.values[labelled])) <= MOST_CLASSES
    codes = number_by_value(column.values[rows])
    if (distinct[0] >= FIRST_YEAR and distinct[-1] <= LAST_YEAR) or _tails_off(distinct, tally(codes)):
        return False
    if not _look_like_codes(distinct, tally(codes)):
        return False
    # Each plan has its own round fee, in no order, so categories prove nothing of round numbers.
    is_round = 4 * np.count_nonzero(distinct % 5 == 0) > 3 * len(distinct)
    others = [other for other in table.columns if other is not column and not (is_round and other.is_coded)][
        :_MOST_COLUMNS
    ]
    found = [_roughness(codes, each) for other in others for each in _readings(other, rows)]
    telling = [each for each in found if each is not None]
    return bool(telling) and min(telling) > _SMOOTH and mean(telling) > _ROUGH


def _look_like_codes(distinct: Floats, counts: Ints) -> bool:
    """Numbered from the start, spread over two digits, or longer. Counts crowd at their low end."""
    is_numbered = distinct[0] <= 1 and distinct[-1] <= 1.5 * len(distinct)
    is_long = distinct[0] >= 100 or 10 <= distinct[0] <= distinct[-1] / 2
    return bool((is_numbered or is_long) and 3 * counts[:2].sum() <= counts.sum())


def _tails_off(distinct: Floats, counts: Ints) -> bool:
    """As counts and ages do: hardly a number is skipped, and each is about as common as its neighbours."""
    roots = np.sqrt(counts)
    steps, spread = np.diff(roots), roots - mean(roots)
    is_dense = 2 * len(distinct) > distinct[-1] - distinct[0]
    return bool(is_dense and dot(steps, steps) < 2 * _SMOOTH * dot(spread, spread))


def _readings(column: Column, rows: Ints) -> list[Floats]:
    """Its ranks, or whether it is each of its commonest categories."""
    codes = number_by_value(column.stored[rows])
    if not column.is_coded:
        return [codes.astype(np.float64)]
    return [1.0 * (codes == level) for level in np.argsort(-tally(codes), kind="stable")[:_LEVELS_FOLLOWED]]


def _roughness(codes: Ints, values: Floats) -> float | None:
    """Von Neumann's ratio of the mean at each code: about 1 in a random order. None if all are alike."""
    counts, values = totals_by(codes, None), values - mean(values)
    means = totals_by(codes, values) / counts
    between = dot(means * means, counts)
    noise = max(dot(values, values) - between, 0.0) / (len(codes) - len(counts))
    if between <= _TELLING * noise * (len(counts) - 1):
        return None
    weights = counts[1:] * counts[:-1] / (counts[1:] + counts[:-1])
    steps = np.diff(means)
    return (dot(steps * steps, weights) - noise * len(steps)) / total(weights) / (2 * between / len(codes))
