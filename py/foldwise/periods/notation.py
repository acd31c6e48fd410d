"""What every way of writing periods can do, and how to choose between two that fit the same cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from foldwise.aliases import Floats
from foldwise.numerics.months import month_of
from foldwise.table.labels import SECONDS_PER_DAY

Place = tuple[int, int]

_REGULAR = 0.6
"""Of the periods from first to last, the share that must occur. Working days alone make 0.71."""
_ROWS_FOR_A_STRAY = 14
"""Any fewer, and twelve months that are misread as days would pass once the next January is set aside."""


class Notation(Protocol):
    @property
    def dated(self) -> bool:
        """Whether its times are seconds since 1970, and not bare numbers."""

    @property
    def unit(self) -> str | None:
        """The period that a label names, such as "quarter". None for dates and numbers."""

    def times(self, texts: Sequence[str]) -> Floats:
        """Read cells, with NaN for those that are written otherwise."""

    def text(self, time: float) -> str:
        """Spell a time as the cells that it was learned from do."""


@dataclass(frozen=True, eq=False)
class Interpretation:
    notation: Notation
    times: Floats

    @property
    def count(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.times)))

    @property
    def is_regular(self) -> bool:
        """Whether most periods occur, but for the odd one that lies far off."""
        times = np.unique(self.times[~np.isnan(self.times)])
        strays = len(times) // _ROWS_FOR_A_STRAY
        times = times[strays : len(times) - strays]
        if len(times) < 2:
            return False
        if self.notation.unit in ("week", "period"):
            return _usual_step(times) <= 28 * SECONDS_PER_DAY and _fills(times)
        if self.notation.dated:
            months = month_of(times // SECONDS_PER_DAY)
            if np.diff(months).min() > 0:
                step = _usual_step(months.astype(np.float64))
                return (12 % step == 0 or step % 12 == 0) and _fills(months.astype(np.float64))
        return _fills(times)


def respelled(example: str, pieces: Mapping[Place, str]) -> str:
    """Put new pieces in these places of a text."""
    for (start, end), piece in sorted(pieces.items(), reverse=True):
        example = example[:start] + piece + example[end:]
    return example


def ordinal_ending(number: int) -> str:
    return "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def _usual_step(times: Floats) -> float:
    steps, counts = np.unique(np.diff(times), return_counts=True)
    return float(steps[counts.argmax()])


def _fills(times: Floats) -> bool:
    return bool(len(times) >= _REGULAR * (np.ptp(times) / _usual_step(times) + 1))
