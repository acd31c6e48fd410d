"""The beat of a time column: how far apart its periods are, and after how many a season comes round."""

from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.numerics.months import first_day_of, month_of
from foldwise.periods.month_days import MonthDay, likeliest_day
from foldwise.splits.counting import tally
from foldwise.splits.spans import MONTHS, SECONDS, STEP, Span
from foldwise.table.labels import SECONDS_PER_DAY

WEEK = 7 * SECONDS_PER_DAY
_MEAN_MONTH = 30.436875 * SECONDS_PER_DAY
_NUMBERED_SEASONS = (4, 7, 12, 24, 52)
_NEARLY_ALL, _MOST = 0.9, 0.6
_WEEKS_OF_A_QUARTER = 13
_LONGEST_CYCLE = 20_160
_RARE = 0.15
"""A weekday that has rows this much less often than the usual one counts as closed."""


@dataclass(frozen=True)
class Cadence:
    """Periods are counted from the latest known one, which is 0, and pass over the times that are closed."""

    latest: float
    step: float
    """In months if there are `days`, and else in the time column's own unit."""
    dated: bool
    is_even: bool = True
    """Whether rows come at a regular beat. If not, they are gathered into days or typical gaps."""
    days: tuple[MonthDay, ...] = ()
    """Those of each month that has rows."""
    cycle: int = 1
    open: tuple[int, ...] = (0,)
    """The steps of each `cycle` that have rows, such as a week's working days, counted from `latest`."""

    @classmethod
    def of(cls, times: Floats, *, dated: bool) -> "Cadence":
        distinct = np.unique(times)
        latest, gaps = float(distinct[-1]), np.diff(distinct)
        if len(gaps) == 0:
            return cls(latest, SECONDS_PER_DAY if dated else 1.0, dated, is_even=False)
        # Rounded, since steps of 0.1 are not all equal as floats.
        lengths, of_gap = np.unique(gaps, return_inverse=True)
        rounded = np.array([float(f"{length:.9g}") for length in lengths])[of_gap]
        lengths, counts = np.unique(rounded, return_counts=True)
        usual, middle = float(lengths[counts.argmax()]), float(np.sort(rounded)[len(gaps) // 2])
        steady, share = cls(latest, usual, dated)._anchored(distinct)
        is_steady = 2 * counts.max() >= len(gaps) and share >= _NEARLY_ALL
        may_be_monthly = dated and middle > WEEK and not (is_steady and usual % WEEK == 0)
        if may_be_monthly and (monthly := _by_the_month(distinct, middle, is_steady=is_steady)):
            return monthly
        # Holidays move a weekly row by a day or two.
        if is_steady or (dated and usual >= WEEK and share >= _MOST and steady._parts(distinct)):
            return steady.without_closed(distinct)
        if dated and lengths[0] < WEEK and (distinct % SECONDS_PER_DAY == latest % SECONDS_PER_DAY).all():
            return cls(latest, SECONDS_PER_DAY, dated).without_closed(distinct)
        finest = cls(latest, float(lengths[0]), dated)
        if finest._anchored(distinct)[1] == 1 and 4 * counts[0] >= len(gaps) > 3:
            return finest.without_closed(distinct)
        return cls(latest, SECONDS_PER_DAY if dated and lengths[0] < WEEK else middle, dated, is_even=False)

    @classmethod
    def every(cls, unit: str, latest: float) -> "Cadence":
        """Make the beat of whole hours, days and so on, of which one starts at `latest`."""
        return cls(latest, MONTHS.get(unit) or SECONDS[unit], True, days=(MonthDay(0),) * (unit in MONTHS))

    def periods(self, times: Floats) -> Ints:
        """A time that is closed gets the period before it."""
        # Each year of 53 weeks has the fiscal months before it end a week early.
        return self._period_of(self._steps(times) + 2 * (self.step == WEEK and self.cycle > 1))

    def times(self, periods: Ints) -> Floats:
        cycles, places = np.divmod(periods, len(self.open))
        steps = cycles * self.cycle + np.array(self.open, np.int64)[places.astype(np.intp)]
        if not self.days:
            return np.array([float(f"{time:.15g}") for time in self.latest + steps * self.step])
        month, place = self._in_months(np.array([self.latest]))
        ahead, places = np.divmod(place + steps, len(self.days))
        days = np.choose(
            places.astype(np.intp), [each.days(month + ahead * int(self.step)) for each in self.days]
        )
        times: Floats = days.astype(np.float64) * SECONDS_PER_DAY + self.latest % SECONDS_PER_DAY
        return times

    def moved_to(self, time: float) -> "Cadence":
        """Count the periods from that of this time."""
        period = self.periods(np.array([time]))
        latest = self.times(period)
        places = sorted((np.array(self.open) - int(self._steps(latest)[0])) % self.cycle)
        return replace(self, latest=float(latest[0]), open=tuple(map(int, places)))

    def is_closed(self, times: Floats) -> Mask:
        return ~np.isin(self._steps(times) % self.cycle, self.open) & (self.step < WEEK)

    def periods_in(self, *spans: Span) -> int:
        """Count the whole periods that follow the latest within these spans, laid end to end."""
        steps = sum(self._steps_in(span) for span in spans if span.unit != STEP)
        counted = sum(int(span.amount) for span in spans if span.unit == STEP)
        return int(self._period_of(np.array([steps], np.int64))[0]) + counted

    @property
    def seasons(self) -> tuple[int, ...]:
        """The lengths of season, in periods, that are worth trying."""
        if not self.dated:
            return _NUMBERED_SEASONS
        lengths = (1, 12) if self.days else (SECONDS_PER_DAY, WEEK, 52 * WEEK)
        found = (self._periods_of(int(each // self.step)) for each in lengths if each % self.step == 0)
        return tuple(dict.fromkeys(season for season in found if season > 1))

    @property
    def noun(self) -> str:
        """What one period is called."""
        lengths = {} if not self.dated or self.days[1:] else MONTHS if self.days else SECONDS
        is_plain = self.cycle != _WEEKS_OF_A_QUARTER
        return next((name for name, length in lengths.items() if length == self.step and is_plain), "period")

    def without_closed(self, times: Floats) -> "Cadence":
        """Pass over the weekdays or hours that these times lack too steadily for chance."""
        for length in (WEEK, SECONDS_PER_DAY) if self.dated and not self.days and self.cycle == 1 else ():
            cycle = int(length // self.step)
            if (
                length % self.step == 0
                and 1 < cycle <= _LONGEST_CYCLE
                and np.ptp(times) >= 2 * length - self.step
            ):
                return self._in_cycles_of(cycle, times)
        return self

    def _in_cycles_of(self, cycle: int, times: Floats) -> "Cadence":
        steps = np.unique(self._steps(times))
        counts, rounds = tally(steps % cycle, cycle), (int(np.ptp(steps)) + 1) / cycle
        usual = int(np.median(counts[counts > 0]))
        is_open = counts > (_RARE * usual if usual >= 0.7 * rounds else 0)
        if is_open.all() or (usual < int(rounds) and usual < 6):
            return self
        last = int(steps[is_open[(steps % cycle).astype(np.intp)]][-1])
        places = np.flatnonzero(np.roll(is_open, -last)).tolist()
        return replace(self, latest=self.latest + last * self.step, cycle=cycle, open=tuple(places))

    def _anchored(self, times: Floats) -> tuple["Cadence", float]:
        """Put the latest period on the beat that most times keep, and give their share."""

        def share(anchor: float) -> float:
            steps = (times - anchor) / self.step
            return int(np.count_nonzero(np.abs(steps - np.rint(steps)) <= 1e-3)) / len(times)

        anchor = max(times[:-6:-1].tolist(), key=share)
        latest = anchor + round((self.latest - anchor) / self.step) * self.step
        return replace(self, latest=latest), share(anchor)

    def _parts(self, times: Floats) -> bool:
        return bool(np.diff(self._steps(times)).all())

    def _steps(self, times: Floats) -> Ints:
        if self.days:
            (months, places), (month, place) = (
                self._in_months(times),
                self._in_months(np.array([self.latest])),
            )
            steps = np.rint((months - month) / self.step) * len(self.days) + places - place
        elif self.dated and not self.is_even:
            steps = np.floor(times / self.step) - np.floor(self.latest / self.step)
        else:
            steps = (times - self.latest) / self.step
        whole: Ints = np.rint(steps).astype(np.int64)
        return whole

    def _in_months(self, times: Floats) -> tuple[Ints, Ints]:
        """Give each time's month, and the nearest of `days`."""
        days = np.floor(times / SECONDS_PER_DAY)
        months = month_of(days)
        if not self.days[1:]:
            return months, np.zeros_like(months)
        return months, np.argmin([np.abs(each.days(months) - days) for each in self.days], axis=0).astype(
            np.int64
        )

    def _period_of(self, steps: Ints) -> Ints:
        cycles, places = np.divmod(steps, self.cycle)
        periods: Ints = cycles * len(self.open) + np.searchsorted(self.open, places, "right") - 1
        return periods

    def _steps_in(self, span: Span) -> int:
        if span.unit in MONTHS:
            length = float(span.amount) * MONTHS[span.unit] * (len(self.days) or _MEAN_MONTH)
        else:
            length = float(span.amount) * SECONDS.get(span.unit or "", 1)
            length *= len(self.days) / _MEAN_MONTH if self.days else 1
        # The allowance lets 30 days hold a month, and 0.3 hold three steps of 0.1.
        return int(length / self.step + 0.02)

    def _periods_of(self, steps: int) -> int:
        """Count the periods in a stretch of steps, or give 0 if not every such stretch has as many."""
        if steps % self.cycle == 0:
            return steps // self.cycle * len(self.open) * (len(self.days) or 1)
        counts = set(tally(np.array(self.open, np.int64) % steps).tolist()) - {0}
        return len(self.open) // counts.pop() if len(counts) == 1 and self.cycle % steps == 0 else 0


def _four_four_five(times: Floats) -> Cadence | None:
    """A year of 53 weeks moves the pattern, so the latest quarters decide."""
    recent = times[-7:]
    weeks = (np.diff(recent) / WEEK).tolist()
    if len(weeks) < 6 or weeks[:3] != weeks[3:] or sorted(weeks[:3]) != [4, 4, 5]:
        return None
    places = np.cumsum([0, *weeks[:2]]).astype(np.int64).tolist()
    beat = Cadence(float(times[-1]), WEEK, True, cycle=_WEEKS_OF_A_QUARTER, open=tuple(places))
    return beat if (np.diff(beat.periods(times)) > 0).all() else None


def _by_the_month(times: Floats, usual_gap: float, *, is_steady: bool) -> Cadence | None:
    """Find a beat of one, two or three days in a month, or of four, four and five weeks."""
    latest, days = float(times[-1]), (times // SECONDS_PER_DAY).astype(np.int64)
    months, in_month, counts = np.unique(month_of(days), return_inverse=True, return_counts=True)
    each_month = max(1, round(_MEAN_MONTH / usual_gap))
    whole = days[counts[in_month] == each_month].reshape(-1, each_month)
    fiscal = _four_four_five(times)
    if len(whole) < 2 or whole.size < _MOST * len(days):
        return fiscal
    rules, shares = zip(*map(likeliest_day, whole.T), strict=True)
    step = float(np.gcd.reduce(np.diff(months))) if each_month == 1 else 1.0
    beat = Cadence(latest, step, True, days=rules)
    if min(shares) >= _NEARLY_ALL:
        return beat
    if fiscal or is_steady:
        return fiscal
    if min(shares) >= _MOST:
        return beat
    if each_month > 1 or whole.size < len(days):
        return None
    of_month = np.sort(days - first_day_of(month_of(days)))
    usual_day = MonthDay(int(of_month[len(days) // 2]))
    return replace(beat, days=(usual_day,), is_even=bool(np.ptp(of_month) <= 7))
