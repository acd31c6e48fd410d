"""Offsets from UTC, and when they will change. Pyodide has no database of zones, so the cells show it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.numerics.months import first_day_of, month_of, weekday_of
from foldwise.table.labels import SECONDS_PER_DAY

HOUR = 3_600
_SUNDAY = 6


class _Change(NamedTuple):
    month: int
    day: int
    """It is on the first Sunday from this day on."""
    hour: int
    """In standard time, or in UTC where the rule says so."""


class _Rule(NamedTuple):
    start: _Change
    end: _Change
    standards: range
    """The offsets, in hours, of the zones that keep it."""
    is_in_utc: bool = False


_RULES = (
    _Rule(_Change(3, 25, 1), _Change(10, 25, 1), range(-1, 3), is_in_utc=True),  # Europe
    _Rule(_Change(3, 8, 2), _Change(11, 1, 1), range(-10, -2)),  # North America
    _Rule(_Change(10, 1, 2), _Change(4, 1, 2), range(9, 11)),  # Australia
    _Rule(_Change(9, 24, 2), _Change(4, 1, 2), range(12, 13)),  # New Zealand
)


@dataclass(frozen=True)
class Zone:
    standard: float
    rule: _Rule | None = None

    @classmethod
    def of(cls, moments: Floats, offsets: Floats) -> "Zone":
        """Take the rule that the last year's changes kept. Without any, the latest offset stays."""
        recent = moments > np.nanmax(moments) - 366 * SECONDS_PER_DAY
        kept = (each for each in cls._near(offsets[recent]) if each._gives(moments[recent], offsets[recent]))
        return next(kept, cls(float(offsets[np.nanargmax(moments)])))

    @classmethod
    def behind(cls, moments: Floats) -> "Zone | None":
        """Find the zone whose midnights these are, where they were saved in UTC."""
        half = SECONDS_PER_DAY // 2
        offsets = (half + HOUR - moments) % SECONDS_PER_DAY - half - HOUR
        offsets = np.where(offsets < -10 * HOUR, offsets + SECONDS_PER_DAY, offsets)
        return next((each for each in cls._near(offsets) if each._gives(moments, offsets)), None)

    def offsets(self, moments: Floats) -> Floats:
        return np.where(self._is_summer(moments), self.standard + HOUR, self.standard)

    def offset_at_wall(self, local: float) -> float:
        return float(self.offsets(np.array([local - self.standard - HOUR]))[0])

    @classmethod
    def _near(cls, offsets: Floats) -> Iterator["Zone"]:
        if np.ptp(offsets) == HOUR:
            standard = float(offsets.min())
            yield from (cls(standard, rule) for rule in _RULES if int(standard // HOUR) in rule.standards)

    def _gives(self, moments: Floats, offsets: Floats) -> bool:
        return bool((self.offsets(moments) == offsets).all())

    def _is_summer(self, moments: Floats) -> Mask:
        if self.rule is None:
            return np.zeros(len(moments), np.bool_)
        januaries = month_of(np.nan_to_num(moments) // SECONDS_PER_DAY) // 12 * 12

        def is_past(change: _Change) -> Mask:
            days = first_day_of(januaries + change.month - 1) + change.day - 1
            sundays = days + (_SUNDAY - weekday_of(days)) % 7
            shift = 0 if self.rule and self.rule.is_in_utc else self.standard
            return np.asarray(moments + shift >= sundays * SECONDS_PER_DAY + change.hour * HOUR)

        started, ended = is_past(self.rule.start), is_past(self.rule.end)
        return started & ~ended if self.rule.start.month < self.rule.end.month else started | ~ended
