"""The day of the month on which rows fall: the 15th, the last working day, the second Tuesday."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from foldwise.aliases import Ints
from foldwise.numerics.months import first_day_of, month_of, weekday_of

_LAST = 30
_FRIDAY = 4
_MONTHS_HEARD = 36


@dataclass(frozen=True)
class MonthDay:
    day: int
    """From 0. Months that are too short have their last day."""
    roll: int = 0
    """From a weekend, -1 goes back to Friday and 1 on to Monday."""
    weekday: int | None = None
    """Makes it the last such weekday up to `day`."""
    working_days: int = 0
    """How many to go on by, after rolling."""

    def days(self, months: Ints) -> Ints:
        days: Ints = np.minimum(first_day_of(months) + self.day, first_day_of(months + 1) - 1)
        if self.weekday is not None:
            return days - (weekday_of(days) - self.weekday) % 7
        if self.roll:
            weekdays = weekday_of(days)
            days = days + np.where(
                weekdays > _FRIDAY, 7 - weekdays if self.roll > 0 else _FRIDAY - weekdays, 0
            )
        if self.working_days:
            days = days + self.working_days + (weekday_of(days) + self.working_days) // 5 * 2
        return days


_FIXED = [MonthDay(day) for day in (_LAST, *range(_LAST))]
_MOVING = [
    *(MonthDay(each.day, roll) for each in _FIXED for roll in (-1, 1)),
    *(MonthDay(day, weekday=weekday) for day, weekday in product((_LAST, 6, 13, 20, 27), range(7))),
    *(MonthDay(0, 1, working_days=count) for count in range(1, 10)),
]


def likeliest_day(days: Ints) -> tuple[MonthDay, float]:
    """Find the simplest rule that gives most of these sorted days, and their share. Holidays break any."""
    days = days[-_MONTHS_HEARD:]
    months = month_of(days)
    best, most = _FIXED[0], -1
    for rule in (*_FIXED, *_MOVING):
        if (count := int(np.count_nonzero(rule.days(months) == days))) > most:
            best, most = rule, count
        if most == len(days):
            break
    return best, most / len(days)
