"""Years cut into numbered parts. Each part stands at its first day, a step from its neighbours."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from foldwise.table.labels import EPOCH, SECONDS_PER_DAY

WEEKS, FOUR_WEEKS = 52, 13
UNITS = {1: "year", 2: "half-year", 4: "quarter", 12: "month", FOUR_WEEKS: "period", WEEKS: "week"}

_LAST_YEAR = 2400


@dataclass(frozen=True)
class Calendar:
    per_year: int
    first: int = 1
    """The part with which the year's number goes up, such as April in a fiscal year."""
    long_years: frozenset[int] | None = None
    """Those with a week 53, if they are not ISO's."""
    anchor: int = EPOCH.year
    """With `long_years`, the one year that starts when ISO's does."""

    @classmethod
    def fitting(cls, per_year: int, places: Collection[tuple[int, int]]) -> "Calendar":
        """Learn from each period's year and part, in the order of the table."""
        latest = max(year for year, _ in places)
        if per_year == FOUR_WEEKS:
            return cls(per_year, long_years=frozenset(), anchor=latest)
        if per_year != WEEKS:
            return cls(per_year, _first_part(per_year, list(places)))
        seen = set(places)
        long_years = {year for year, week in seen if week == WEEKS + 1}
        ended = long_years | {year for year, week in seen if week == WEEKS and (year + 1, 1) in seen}
        if all((year in long_years) == _is_long_in_iso(year) for year in ended):
            return cls(per_year)
        if len(ended) > 1 and ended == long_years:
            long_years |= set(range(latest, _LAST_YEAR))
        return cls(per_year, long_years=frozenset(long_years), anchor=latest)

    def time(self, year: int, part: int) -> float:
        if self.per_year in (WEEKS, FOUR_WEEKS):
            day = self._start(year) + timedelta(weeks=(part - 1) * (WEEKS // self.per_year))
        else:
            day = date(year + (part < self.first), (part - 1) * (12 // self.per_year) + 1, 1)
        return float((day - EPOCH.date()).days * SECONDS_PER_DAY)

    def place(self, time: float) -> tuple[int, int]:
        """Give the year and the part in which a time falls."""
        day = EPOCH.date() + timedelta(days=time // SECONDS_PER_DAY)
        if self.per_year in (WEEKS, FOUR_WEEKS):
            year = next(year for year in range(day.year + 2, 0, -1) if self._start(year) <= day)
            return year, (day - self._start(year)).days // (7 * WEEKS // self.per_year) + 1
        part = (day.month - 1) // (12 // self.per_year) + 1
        return day.year - (part < self.first), part

    def _start(self, year: int) -> date:
        if self.long_years is None:
            return date.fromisocalendar(year, 1, 1)
        extra = sum((each < year) - (each < self.anchor) for each in self.long_years)
        return date.fromisocalendar(self.anchor, 1, 1) + timedelta(weeks=WEEKS * (year - self.anchor) + extra)


def has_part(per_year: int, part: int) -> bool:
    """Week 0 is the days before the first full week, which belong to the last week of the year before."""
    return 0 <= part <= WEEKS + 1 if per_year == WEEKS else 1 <= part <= per_year


def _is_long_in_iso(year: int) -> bool:
    return date(year, 12, 28).isocalendar().week > WEEKS


def _first_part(per_year: int, places: list[tuple[int, int]]) -> int:
    """It is not January if the year's number stays from December to January."""
    rising = places if places[0][0] <= places[-1][0] else places[::-1]
    moves = [
        (later - year, to) for (year, part), (later, to) in pairwise(rising) if to == part % per_year + 1
    ]
    firsts = {part for years, part in moves if years == 1} or {rising[0][1]}
    return firsts.pop() if (0, 1) in moves and len(firsts) == 1 else 1
