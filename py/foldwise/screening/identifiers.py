"""Columns that say nothing about a row: constants, and labels that only tell rows apart."""

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.screening.flag import Flag
from foldwise.screening.hints import suggests_identifier, suggests_key
from foldwise.screening.profile import Profile

FEWEST_ROWS = 8
UNIQUE_SHARE = 0.95
UNIQUE_SHARE_OF_A_KEY = 0.8
"""Of a column that is named as an ID. With fewer values of its own, it is taken for an entity."""
MOST_WORDS = 4
"""Values with more words than this, on average, are prose, which a model may learn from."""
TELLING_NEIGHBOURS = 24
LONG_NUMBER = 10_000_000


def constant(sampled: Profile, rows: Ints) -> Flag | None:
    """A column with one value and blanks is not constant, since a blank can say something."""
    if sampled.codes.max() > 0:
        return None
    column = sampled.column
    if column.missing[rows].all():
        return Flag.excluding("constant", column.name, "is blank in every row that is used")
    cells = column.stored[rows]
    if (cells != cells[0]).any():
        return None
    return Flag.excluding("constant", column.name, "has the same value in every row that is used")


def identifier(sampled: Profile, rows: Ints, repeated_rows: int) -> Flag | None:
    """`repeated_rows` are copies of whole rows, which repeat an identifier without meaning anything."""
    if not sampled.is_key:
        return None
    unique_share = UNIQUE_SHARE_OF_A_KEY if suggests_key(sampled.name) else UNIQUE_SHARE
    distinct_share = 1 - repeated_rows / len(rows)
    if sampled.size < max(FEWEST_ROWS, unique_share * distinct_share * sampled.filled_rows):
        return None
    census = sampled.census()
    values = census.distinct
    repeats = max(0, census.filled_rows - repeated_rows - len(values))
    if len(values) < unique_share * (len(values) + repeats):
        return None
    if not (_is_label(sampled) if sampled.column.is_coded else _is_serial(sampled, values, repeats)):
        return None
    every = "every row" if len(values) == census.filled_rows else "nearly every row"
    fault = f"looks like an identifier: {every} has its own value, which says nothing about new rows"
    return Flag.excluding("identifier", sampled.name, fault)


def _is_label(profile: Profile) -> bool:
    examples = profile.examples()
    return sum(len(example.split()) for example in examples) <= MOST_WORDS * len(examples)


def _is_serial(profile: Profile, values: Floats, repeats: int) -> bool:
    """Whether whole numbers that hardly repeat were handed out rather than measured."""
    if suggests_identifier(profile.name):
        return True
    # Measured amounts tie about half as often as they differ by one. Serial numbers never tie.
    gaps = np.diff(values)
    closest = int(np.count_nonzero(gaps == gaps.min()))
    if closest >= min(TELLING_NEIGHBOURS, len(gaps)) and 20 * repeats <= closest:
        return True
    return repeats == 0 and _is_evenly_spread(values) and (profile.is_sorted or _is_long_code(values))


def _is_long_code(values: Floats) -> bool:
    lowest, highest = int(values[0]), int(values[-1])
    return lowest >= LONG_NUMBER and len(str(lowest)) == len(str(highest))


def _is_evenly_spread(values: Floats) -> bool:
    """Amounts bunch in the middle or at the low end; numbers handed out or drawn at random do not."""
    if len(values) < 100:
        return False
    drift = (values - values[0]) / (values[-1] - values[0]) - np.arange(len(values)) / (len(values) - 1)
    return bool(np.abs(drift).max() <= max(0.05, 1.5 / np.sqrt(len(values))))
