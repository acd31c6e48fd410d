"""Numbers that have a unit typed beside them, as in 72.5 kg. To the digest and by default they are words."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from foldwise.table.cells import Cells
from foldwise.table.conventions import Preference
from foldwise.table.marks import MISSING_AMONG_VALUES
from foldwise.table.names import tidy_all
from foldwise.table.scan import Scan, scan_cells
from foldwise.table.top_rows import Kind, kind_of

_MEASURE = re.compile(r"(?P<amount>.{0,30}\d) ?(?P<unit>(?:[^\W\d_]|[°℃℉])[^\s\d]{0,11}[23]?)")
_WORDS_JUDGED = 100
_SHARE_WITH_THE_UNIT = 0.9


def shared_unit(scan: Scan) -> str | None:
    """The unit that nearly all cells have. Beside plain numbers but 0, the k of 5k may be no unit at all."""
    if np.nan_to_num(scan.numbers).any():
        return None
    words = [word for word in scan.words[:_WORDS_JUDGED] if word.casefold() not in MISSING_AMONG_VALUES]
    units = Counter(measure["unit"] for measure in map(_measure, words) if measure)
    return next((unit for unit, count in units.items() if count >= _SHARE_WITH_THE_UNIT * len(words)), None)


def without_unit(scan: Scan, unit: str, preference: Preference) -> Scan:
    """The scan that the column would have if this unit had been left out of its cells."""
    measures = zip(scan.word_positions.tolist(), map(_measure, scan.words), strict=True)
    amounts = {at: measure["amount"] for at, measure in measures if measure and measure["unit"] == unit}
    if not amounts:
        return scan
    texts = [amounts.get(at, text) for at, text in enumerate(tidy_all(scan.cells.strings()))]
    cells = replace(Cells.of_lines(texts), native=scan.cells.native)
    bare = scan_cells(cells.take(scan.codes), preference)
    return replace(bare, units={name or unit: count for name, count in bare.units.items()})


def _measure(word: str) -> re.Match[str] | None:
    match = _MEASURE.fullmatch(word)
    return match if match and kind_of(match["amount"]) is Kind.NUMBER else None
