"""Dates, times of day and durations, read a shape at a time as numbers are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from foldwise.aliases import Floats
from foldwise.numerics.months import first_day_of
from foldwise.table.cells import Bytes
from foldwise.table.labels import SECONDS_PER_DAY
from foldwise.table.numbers import whole_numbers

FIRST_SHORT_YEAR = 1950
"""A year of two digits falls in the century that starts here."""
SERIAL_OF_1970 = 25_569
_LAST_SERIAL = 2_958_465
_LAST_SECOND = 253_402_300_799
_FIRST_SECOND = -62_135_596_800

_MONTH_NAMES = (
    "jan january januar janvier janv enero ene gennaio gen janeiro januari",
    "feb february februar février févr febrero febbraio fevereiro fev februari",
    "mar march märz mär mrz mars marzo março maart mrt",
    "apr april avril avr abril abr aprile",
    "may mai mayo maggio mag maio mei",
    "jun june juni juin junio giugno giu junho",
    "jul july juli juillet juil julio luglio lug julho",
    "aug august août agosto ago augustus",
    "sep sept september septembre septiembre settembre set setembro",
    "oct october oktober okt octobre octubre ottobre ott outubro out",
    "nov november novembre noviembre novembro",
    "dec december dezember dez décembre déc diciembre dic dicembre dezembro",
)
MONTH_NUMBERS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_SECONDS = r":(?P<minute>99)(?::(?P<second>99)(?:[.,](?P<fraction>9+))?)?"
_CLOCK = rf"(?P<hour>99?){_SECONDS}(?: ?(?P<half>[ap])\.?m\.?)?"
_ZONE = r"(?: ?(?:z|utc|gmt))?(?: ?(?P<zone_sign>[-+])(?P<zone_hour>99?)(?::?(?P<zone_minute>99))?)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_NAME = r"(?P<name>[^\W\d]{3,10})\.?"
_DAY = r"(?P<day>99?)(?:st|nd|rd|th|\.)?"
_DATES = (
    r"(?P<year>9999)(?P<mark>[-/.]) ?(?P<month>99?)(?P=mark) ?(?P<day>99?)\.?",
    r"(?P<year>9999) ?[年년] ?(?P<month>99?) ?[月월] ?(?P<day>99?) ?[日일]",
    r"(?P<left>99?)(?P<mark>[-/.]) ?(?P<middle>99?)(?P=mark) ?(?P<right>9999)",
    r"(?P<left>99?)(?P<mark>[-/])(?P<middle>99?)(?P=mark)(?P<right>99)",
    # With fewer digits this would be a version number.
    r"(?P<left>99)(?P<mark>\.)(?P<middle>99)\.(?P<right>99)",
    rf"{_DAY}(?:[- /]| de )?{_NAME}(?:[- /]|, | de )?(?P<year>9999|99)",
    rf"{_NAME}[- ]{_DAY}(?:[- ]|, ?)(?P<year>9999|99)",
    rf"(?P<year>9999)[- /]{_NAME}[- /](?P<day>99?)",
)
_GRAMMARS = [
    *(re.compile(rf"{_WEEKDAY}{date}(?:(?:t|,? | at ){_CLOCK}{_ZONE})?") for date in _DATES),
    re.compile(r"(?P<year>9999)-(?P<month>99)"),
    re.compile(rf"{_NAME}[- ](?P<year>9999)"),
    re.compile(_CLOCK),
    re.compile(rf"(?P<minus>-)?(?P<hour>9{{1,6}})(?=:99:){_SECONDS}"),
]
_FIELDS_IN_ORDER = {
    "dmy": {"day": "left", "month": "middle", "year": "right"},
    "mdy": {"month": "left", "day": "middle", "year": "right"},
    "ymd": {"year": "left", "month": "middle", "day": "right"},
}


@dataclass(frozen=True)
class DateForm:
    fields: Mapping[str, slice]
    """Which of a cell's digits make up each field."""
    words: Mapping[str, str]

    @property
    def is_time(self) -> bool:
        """A time of day or a duration, with no date."""
        return "year" not in self.fields and not self.needs_order

    @property
    def needs_order(self) -> bool:
        return "left" in self.fields

    @property
    def has_short_year(self) -> bool:
        return not self.is_time and _size(self.fields["right" if self.needs_order else "year"]) == 2

    @property
    def looks_american(self) -> bool:
        is_unpadded = any(_size(self.fields[field]) == 1 for field in ("left", "middle"))
        return self.words["mark"] != "." and (is_unpadded or "half" in self.words)

    def values(self, digits: Bytes, order: str) -> Floats:
        """Seconds since 1970 (since midnight, for a time), or NaN where there is no such moment."""
        seconds = self._clock(digits)
        if self.is_time:
            return np.asarray((-seconds if "minus" in self.words else seconds) + 0.0)
        fields = dict(self.fields)
        if self.needs_order:
            fields |= {field: fields[place] for field, place in _FIELDS_IN_ORDER[order].items()}
        year = whole_numbers(digits[fields["year"]])
        if _size(fields["year"]) <= 2:
            year = FIRST_SHORT_YEAR + (year - FIRST_SHORT_YEAR) % 100
        month = _field(digits, fields, "month", MONTH_NUMBERS.get(self.words.get("name", ""), 0))
        seconds[seconds > SECONDS_PER_DAY] = np.nan
        if "day" not in fields:
            # Without a day there is little to tell 2024-03 from the part number 7310-05.
            seconds[(year < 1800) | (year > 2200)] = np.nan
        zone = 3600 * _field(digits, fields, "zone_hour") + 60 * _field(digits, fields, "zone_minute")
        seconds += zone if self.words.get("zone_sign") == "-" else -zone
        return _within_calendar(_midnights(year, month, _field(digits, fields, "day", 1)) + seconds)

    def _clock(self, digits: Bytes) -> Floats:
        hour, minute, second = (_field(digits, self.fields, field) for field in ("hour", "minute", "second"))
        is_real = (minute < 60) & (second <= 60)
        if "half" in self.words:
            is_real &= hour <= 12
            hour = hour % 12 + (12 if self.words["half"] == "p" else 0)
        # A spreadsheet keeps time to the millisecond, so finer digits could not survive a save.
        fraction = digits[self.fields.get("fraction", slice(0))][:3]
        seconds = 3600 * hour + 60 * minute + second + whole_numbers(fraction) / 10 ** len(fraction)
        return np.where(is_real, seconds, np.nan)


@lru_cache(maxsize=4096)
def date_form(shape: str) -> DateForm | None:
    text = " ".join(shape.lower().split())
    for grammar in _GRAMMARS:
        match = grammar.fullmatch(text)
        if not match:
            continue
        parts = {name: part for name, part in match.groupdict().items() if part}
        if "name" in parts and parts["name"] not in MONTH_NUMBERS:
            continue
        fields = {
            name: slice(text.count("9", 0, match.start(name)), text.count("9", 0, match.end(name)))
            for name, part in parts.items()
            if part.isdigit()
        }
        return DateForm(fields, {name: part for name, part in parts.items() if name not in fields})
    return None


def dates_from_numbers(numbers: Floats) -> Floats:
    """Excel's serial days (44148) and compact dates (20201113) as seconds since 1970, else NaN."""
    is_serial = (numbers >= 1) & (numbers < _LAST_SERIAL + 1)
    is_compact = (numbers >= 1e7) & (numbers < 1e8) & (numbers == np.floor(numbers))
    serials, compact = np.where(is_serial, numbers, np.nan), np.where(is_compact, numbers, 0)
    # Excel counts a 29 February 1900, which never was, as day 60.
    days = serials + (serials < 60) - SERIAL_OF_1970
    from_serials = np.round(days * (SECONDS_PER_DAY * 1000)) / 1000
    from_compact = _midnights(compact // 10_000, compact // 100 % 100, compact % 100)
    return _within_calendar(np.where(is_compact, from_compact, from_serials))


def _field(digits: Bytes, fields: Mapping[str, slice], name: str, default: int = 0) -> Floats:
    return whole_numbers(digits[fields[name]]) if name in fields else np.full(digits.shape[1], float(default))


def _size(field: slice) -> int:
    return int(field.stop - field.start)


def _midnights(year: Floats, month: Floats, day: Floats) -> Floats:
    months = (year - 1970) * 12 + month - 1
    start, end = first_day_of(months), first_day_of(months + 1)
    is_real = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    return np.where(is_real, (start + day - 1) * SECONDS_PER_DAY, np.nan)


def _within_calendar(seconds: Floats) -> Floats:
    return np.where((seconds >= _FIRST_SECOND) & (seconds <= _LAST_SECOND), seconds, np.nan)
