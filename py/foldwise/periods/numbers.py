"""Times that are plain numbers, and months as fractions of their years."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats
from foldwise.numerics.months import first_day_of, month_of
from foldwise.periods.dates import scanned
from foldwise.table.conventions import Preference
from foldwise.table.labels import EPOCH, SECONDS_PER_DAY, number_label


@dataclass(frozen=True)
class Numbers:
    decimal: str = "."
    dated = False
    unit = None

    def times(self, texts: Sequence[str]) -> Floats:
        scan = scanned(texts, Preference(self.decimal, decimal_is_given=True))
        return scan.numbers[scan.codes]

    def text(self, time: float) -> str:
        return number_label(time).replace(".", self.decimal)


@dataclass(frozen=True)
class YearFractions:
    """As statistical programs write them: 2015.083 is February."""

    numbers: Numbers
    decimals: int
    dated = True
    unit = "month"

    @classmethod
    def fitting(cls, values: Floats, numbers: Numbers) -> "YearFractions | None":
        known = np.unique(values[~np.isnan(values)])
        if len(known) < 12 or known[0] < 1800 or known[-1] > 2200:
            return None
        months = np.rint(12 * known)
        if np.abs(12 * known - months).max() > 0.05 or np.diff(months).min() != 1:
            return None
        return cls(numbers, max(len(number_label(each).partition(".")[2]) for each in known[-12:].tolist()))

    def of_numbers(self, values: Floats) -> Floats:
        days = first_day_of(np.rint(12 * (np.nan_to_num(values, nan=EPOCH.year) - EPOCH.year)))
        return np.where(np.isnan(values), np.nan, days.astype(np.float64) * SECONDS_PER_DAY)

    def times(self, texts: Sequence[str]) -> Floats:
        return self.of_numbers(self.numbers.times(texts))

    def text(self, time: float) -> str:
        return self.numbers.text(
            round(EPOCH.year + int(month_of(time // SECONDS_PER_DAY)) / 12, self.decimals)
        )
