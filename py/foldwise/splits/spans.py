"""Lengths of time as users write them: "4", "14 days", "3 months"."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.numerics.months import first_day_of, month_of
from foldwise.table.labels import SECONDS_PER_DAY

SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": SECONDS_PER_DAY, "week": 7 * SECONDS_PER_DAY}
MONTHS = {"month": 1, "quarter": 3, "year": 12}
SHORT = {"s": "second", "min": "minute", "h": "hour", "d": "day", "w": "week", "mo": "month", "y": "year"}
STEP = "step"


@dataclass(frozen=True)
class Span:
    amount: Decimal
    unit: str | None
    """None for the time column's own unit. A step is the move from one distinct time to the next."""

    @classmethod
    def parse(cls, text: str, option: str) -> "Span":
        match = re.fullmatch(r"(\d{1,15}(?:\.\d+)?)\s*([a-z]*)", text.strip().lower())
        unit = (SHORT.get(match[2], match[2].removesuffix("s")) or None) if match else None
        if match is None or unit not in (None, STEP, *SECONDS, *MONTHS):
            raise InputError(
                f'{option} "{text}" is not a length of time. Write a number, alone or followed by steps, '
                'seconds, minutes, hours, days, weeks, months, quarters or years, such as "14 days".'
            )
        return cls(Decimal(match[1]), unit)

    @classmethod
    def optional(cls, text: str | None, option: str, *, dated: bool) -> "Span | None":
        """The span, if any, for a column of dates, where a bare number counts steps, or of numbers."""
        if text is None:
            return None
        span = cls.parse(text, option)
        if dated and span.unit is None:
            span = replace(span, unit=STEP)
        if not dated and span.unit not in (None, STEP):
            raise InputError(
                f'The time column holds numbers, not dates, so "{span}" has no meaning for it. '
                f"Give a bare number in the column's own unit, such as {span.amount}."
            )
        if span.unit in (STEP, *MONTHS) and span.amount % 1:
            raise InputError(f'"{span}" is not a whole number of {span.unit}s. Round it, or give it in days.')
        return span

    def __str__(self) -> str:
        if self.unit is None:
            return str(self.amount)
        return f"{self.amount} {'time step' if self.unit == STEP else self.unit}{'s' * (self.amount != 1)}"

    def window_start(self, times: Floats, last: int) -> int:
        """The first of the sorted distinct `times` in a window of this length that ends with `last`."""
        if self.unit == STEP:
            return max(0, last + 1 - int(self.amount))
        start = self._before(float(times[last]), keep_month_end=True)
        return min(last, int(np.searchsorted(times, start, side="right")))

    def count_before(self, times: Floats, first: int) -> int:
        """How many of the sorted distinct `times` lie more than this span before the one at `first`."""
        if self.unit == STEP:
            return max(0, first - int(self.amount))
        return int(np.searchsorted(times, self._before(float(times[first]), keep_month_end=False)))

    def _before(self, time: float, *, keep_month_end: bool) -> float:
        if self.unit in MONTHS:
            return _months_before(time, int(self.amount) * MONTHS[self.unit], keep_month_end)
        # In decimals, so that 0.1 before 0.3 is the 0.2 of the table, not 0.19999999999999998.
        return float(Decimal(repr(time)) - self.amount * SECONDS.get(self.unit or "", 1))


def _months_before(seconds: float, months: int, keep_month_end: bool) -> float:
    day, time_of_day = divmod(seconds, SECONDS_PER_DAY)
    month = int(month_of(day))
    start, end = first_day_of([month, month + 1]).tolist()
    earlier_start, earlier_end = first_day_of([month - months, month - months + 1]).tolist()
    # The month that ends on 28 February began after 31 January, not after the 28th.
    at_month_end = keep_month_end and day == end - 1
    earlier_day = earlier_end - 1 if at_month_end else min(earlier_start + day - start, earlier_end - 1)
    return float(earlier_day * SECONDS_PER_DAY + time_of_day)
