"""Dates as periods. New ones are spelled by changing the fields of a cell that is there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from foldwise.aliases import Floats
from foldwise.periods.month_names import month_names
from foldwise.periods.notation import Place, ordinal_ending, respelled
from foldwise.periods.zones import Zone
from foldwise.table.cells import Cells
from foldwise.table.conventions import Preference
from foldwise.table.dates import SERIAL_OF_1970, DateForm, date_form, dates_from_numbers
from foldwise.table.labels import EPOCH, SECONDS_PER_DAY, date_label, number_label
from foldwise.table.scan import Scan, scan_cells
from foldwise.table.zones import with_offset

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_WEEKDAY = re.compile(r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*", re.IGNORECASE)
_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE)
_HALF = re.compile(r"(?<![a-z])[ap](?=\.?m\b)", re.IGNORECASE)
_OFFSET = re.compile(r":\d\d(?:[.,]\d+)? ?(?:utc|gmt)? ?([-+])(\d\d?):?(\d\d)?$", re.IGNORECASE)
_HOURS = re.compile(r"(?:t|,? | at )\d\d?:\d\d.*", re.IGNORECASE)
_DIGIT = re.compile("[0-9]")
_LONGEST_FRAMED = 60


@dataclass(frozen=True, eq=False)
class Dates:
    examples: Sequence[str]
    """Some cells, with the latest last. A date may have words around it, or a second date after it."""
    order: str | None = None
    zone: Zone | None = None
    is_local: bool = False
    """Whether times are those on the wall, where a day that changes the clocks is as long as any other."""
    dated = True
    unit = None

    def times(self, texts: Sequence[str]) -> Floats:
        texts = [with_offset(text) or text for text in texts]
        cells = [text[slice(*places[0])] if (places := dates_in(text)) else text for text in texts]
        scan = scanned(cells, Preference(date_order=self.order, date_order_is_given=bool(self.order)))
        numbered = dates_from_numbers(scan.numbers) if not dates_in(self._example) else np.nan
        moments = np.where(np.isnan(scan.dates), numbered, scan.dates)[scan.codes]
        if not (self.is_local and self.zone):
            return moments
        offsets = offsets_of(cells)
        return moments + (offsets if offsets.any() else self.zone.offsets(moments))

    def text(self, time: float) -> str:
        offset = self._offset_at(time)
        example = self._by_zone_name.get(offset, self._example)
        if not (places := dates_in(example)):
            return _numbered(time, example)
        # A cell that states its offset or its zone shows the time on the wall.
        time += offset * (bool(_OFFSET.search(with_offset(example) or example)) - self.is_local)
        starts = self._starts
        pieces = {
            place: self._date(time + start - starts[0], offset, example[slice(*place)])
            for place, start in zip(places, starts, strict=True)
        }
        return respelled(example, pieces)

    def without_hours(self) -> "Dates | None":
        """Give the notation of the days alone, or None if the cells hold more than one date each."""
        if dates_in(self._example) not in ((), ((0, len(self._example)),)):
            return None
        return Dates([_HOURS.sub("", text) for text in self.examples], self.order)

    @cached_property
    def _example(self) -> str:
        """A frame leaves the time of day out at midnight, so take the latest that has the most fields."""
        return max(reversed(self.examples), key=lambda text: len(re.findall(r"\d+", text)))

    @cached_property
    def _by_zone_name(self) -> dict[float, str]:
        """An example for each offset that is written as a name, such as CET and CEST."""
        named = [text for text in self.examples if with_offset(text)]
        return dict(zip(offsets_of(named).tolist(), named, strict=True))

    def _offset_at(self, time: float) -> float:
        if self.zone is None:
            return 0.0
        return (
            self.zone.offset_at_wall(time) if self.is_local else float(self.zone.offsets(np.array([time]))[0])
        )

    @cached_property
    def _starts(self) -> list[float]:
        return list(self.times([self._example[slice(*place)] for place in dates_in(self._example)]).tolist())

    @cached_property
    def _written(self) -> list[dict[str, str]]:
        """The text of each field of each example."""
        dates = [text[slice(*place)] for text in self.examples for place in dates_in(text)]
        return [{name: each[slice(*at)] for name, at in self._fields(each).items()} for each in dates]

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return month_names(each["name"] for each in self._written if "name" in each)

    @cached_property
    def _widths(self) -> dict[str, int]:
        """A field that was never below 10 is padded as the others are."""
        shown = {
            name: len(digits)
            for each in self._written
            for name in ("hour", "month", "day")
            if (digits := each.get(name)) and int(digits) < 10
        }
        usual = shown.get("day", shown.get("month", 2))
        return {name: shown.get(name, usual) for name in ("hour", "month", "day")}

    def _date(self, time: float, offset: float, example: str) -> str:
        fields = self._fields(example)
        moment = EPOCH + timedelta(milliseconds=round(time * 1000))
        if ("hour" not in fields and time % SECONDS_PER_DAY) or ("day" not in fields and moment.day > 1):
            return date_label(time)
        written = {name: example[slice(*place)] for name, place in fields.items()}
        pieces = self._pieces(moment, written) | _offset_pieces(int(offset), written)
        return respelled(example, {place: pieces[name] for name, place in fields.items()})

    def _pieces(self, moment: datetime, written: dict[str, str]) -> dict[str, str]:
        hour, half = (moment.hour - 1) % 12 + 1 if "half" in written else moment.hour, "ap"[moment.hour // 12]
        numbers = {"month": moment.month, "day": moment.day, "hour": hour}
        return {name: str(number).zfill(self._widths[name]) for name, number in numbers.items()} | {
            "year": f"{moment.year:04}"[-len(written["year"]) :],
            "minute": f"{moment.minute:02}",
            "second": f"{moment.second:02}",
            "fraction": f"{moment.microsecond:06}000"[: len(written.get("fraction", ""))],
            "name": self._names[moment.month - 1],
            "weekday": _WEEKDAYS[moment.weekday()][: None if len(written.get("weekday", "")) > 5 else 3],
            "ending": ordinal_ending(moment.day),
            "half": half.upper() if written.get("half", "").isupper() else half,
        }

    def _fields(self, date: str) -> dict[str, Place]:
        """Find where each field stands in a date."""
        form, digits = _form(date), [each.start() for each in _DIGIT.finditer(date)]
        assert form is not None
        fields = {name: (digits[at.start], digits[at.stop - 1] + 1) for name, at in form.fields.items()}
        if form.needs_order:
            names = ({"d": "day", "m": "month", "y": "year"}[letter] for letter in self.order or "dmy")
            fields |= {
                name: fields.pop(at) for name, at in zip(names, ("left", "middle", "right"), strict=True)
            }
        if "zone_hour" in fields:
            fields["zone_sign"] = (fields["zone_hour"][0] - 1, fields["zone_hour"][0])
        found = {"weekday": _WEEKDAY.match(date), "ending": _ENDING.search(date), "half": _HALF.search(date)}
        if name := form.words.get("name"):
            found["name"] = re.search(re.escape(name), date, re.IGNORECASE)
        return fields | {name: match.span() for name, match in found.items() if match}


def scanned(texts: Sequence[str], preference: Preference) -> Scan:
    return scan_cells(Cells.of_lines(list(texts)), preference)


def dates_in(text: str) -> tuple[Place, ...]:
    """Find a cell's date, as in "w/c 6 Jan 2025", or the two that bound its period."""
    return _dates_in_shape(_DIGIT.sub("9", text))


def offsets_of(texts: Sequence[str]) -> Floats:
    """Read the seconds by which each cell says that it is ahead of UTC."""
    parts = (
        match.groups("0") if (match := _OFFSET.search(with_offset(text) or text)) else ("+", "0", "0")
        for text in texts
    )
    return np.array(
        [float(f"{sign}{3600 * int(hours) + 60 * int(minutes)}") for sign, hours, minutes in parts]
    )


def _form(text: str) -> DateForm | None:
    form = date_form(_DIGIT.sub("9", text))
    return None if form is None or form.is_time else form


@lru_cache(maxsize=1024)
def _dates_in_shape(shape: str) -> tuple[Place, ...]:
    if _form(shape):
        return ((0, len(shape)),)
    return tuple(_framed(shape, 0)) if len(shape) <= _LONGEST_FRAMED else ()


def _framed(shape: str, start: int) -> Iterator[Place]:
    edges = [at for word in re.finditer(r"9+|[^\W\d_]+", shape) for at in word.span() if at >= start]
    for left, right in sorted(combinations(edges, 2), key=lambda place: (place[0], -place[1])):
        piece = shape[left:right]
        form = _form(piece) if piece == piece.strip() and "9" not in shape[start:left] else None
        if form and (form.needs_order or "day" in form.fields):
            later = tuple(_framed(shape, right))
            if later or "9" not in shape[right:]:
                yield from ((left, right), *later)
                return


def _numbered(time: float, example: str) -> str:
    """Spell a date as 20240131, or as a spreadsheet's serial number."""
    if re.fullmatch(r"\d{8}", example):
        return date_label(time)[:10].replace("-", "")
    is_serial = re.fullmatch(r"[\d.]+", example)
    return number_label(round(time / SECONDS_PER_DAY + SERIAL_OF_1970, 9)) if is_serial else date_label(time)


def _offset_pieces(offset: int, written: dict[str, str]) -> dict[str, str]:
    hours, minutes = divmod(abs(offset) // 60, 60)
    return {
        "zone_sign": "-" if offset < 0 else "+",
        "zone_hour": str(hours).zfill(len(written.get("zone_hour", ""))),
        "zone_minute": f"{minutes:02}",
    }
