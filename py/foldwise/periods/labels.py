"""Periods that are written as labels: Jan-24, 2023 Q4, 2023-W51, FY2012/13, 202352, 2023.4, Week 7."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

import numpy as np

from foldwise.aliases import Floats
from foldwise.periods.calendars import FOUR_WEEKS, UNITS, WEEKS, Calendar, has_part
from foldwise.periods.month_names import LABEL_MONTHS, month_names
from foldwise.periods.notation import Interpretation, ordinal_ending, respelled
from foldwise.table.dates import FIRST_SHORT_YEAR

_PARTS_BY_MARK = {
    mark: counts
    for marks, counts in {
        "h hy half s sem semester": (2,),
        "q qtr quarter quartal t trim trimestre": (4,),
        "m mo month monat mois mes": (12,),
        "p per period periode": (12, FOUR_WEEKS),
        "w wk week kw cw woche semaine semana": (WEEKS,),
        "d day y yr year": (),
    }.items()
    for mark in marks.split()
}
_UNMARKED = (12, WEEKS, 4, FOUR_WEEKS)
_YEAR_WORDS = {"fy", "cy", "year", "yr", "fiscal", "gj"}
_OWN_WORDS = {*_PARTS_BY_MARK, *LABEL_MONTHS, *_YEAR_WORDS, "of", "st", "nd", "rd", "th", "年", "月"}
_FIRST_YEAR, _LAST_YEAR, _ANY_YEAR = 1700, 2299, 2001
_SAMPLED = 9
_MOST_LABELS_TO_A_NUMBER = 1.5

_WORD = r"(?<![^\W\d_])(?P<{}>{})(?![^\W\d_])"
_MARK, _NAME = _WORD.format("mark", "|".join(_PARTS_BY_MARK)), _WORD.format("name", "|".join(LABEL_MONTHS))
_YEAR = r"(?P<year>\d{4}|\d\d)(?:[-/–](?P<next>\d{4}|\d\d))?"
_PART = r"(?P<part>\d\d?)"
_SAID = (
    rf"{_YEAR}\D*?{_MARK}\W{{0,2}}{_PART}",
    rf"{_MARK}\W{{0,2}}{_PART}\D+{_YEAR}",
    rf"{_PART}(?P<ending>st|nd|rd|th)?\W{{0,2}}{_MARK}\D*{_YEAR}",
    rf"{_YEAR}\D*?{_NAME}",
    rf"{_NAME}\D*{_YEAR}",
)
_BARE = (
    rf"(?P<year>\d{{4}})\D*{_PART}",
    rf"{_YEAR}\D+{_PART}",
    rf"{_PART}\D*(?P<year>\d{{4}})",
    rf"{_PART}[-/.](?P<year>\d\d)",
    _YEAR,
    r"(?P<year>\d\d)(?P<part>\d\d)",
)
_YEARLESS = (_NAME, rf"{_MARK}\W{{0,2}}(?P<part>\d+)")


@dataclass(frozen=True, eq=False)
class Labels:
    example: re.Match[str]
    calendar: Calendar | None
    """None for labels that only count, as "Week 60" does."""
    width: int
    """Of a part's number, with its leading zeros."""
    names: tuple[str, ...]
    first_year: int
    """Of the hundred that two digits can stand for."""

    @property
    def dated(self) -> bool:
        return self.calendar is not None

    @property
    def unit(self) -> str | None:
        return UNITS[self.calendar.per_year] if self.calendar else None

    @property
    def has_year(self) -> bool:
        return "year" in self.example.re.groupindex

    @property
    def is_plain(self) -> bool:
        """Whether the cells say by themselves what they are, so that they need not come regularly."""
        fields = self.example.groupdict()
        says_unit = any(map(fields.get, ("mark", "name", "next"))) or _names_a_year(self.example.string)
        return says_unit and (len(fields.get("year", "none")) == 4 or not fields.get("name"))

    def times(self, texts: Sequence[str]) -> Floats:
        matches = [_match(self.example.re, text) for text in texts]
        if self.calendar is None:
            return np.array([np.nan if each is None else float(each["part"]) for each in matches])
        places = _places(matches, self.calendar.per_year, self.first_year, self.width)
        return np.array([np.nan if each is None else self.calendar.time(*each) for each in places])

    def text(self, time: float) -> str:
        year, part = self.calendar.place(time) if self.calendar else (0, round(time))
        fields = {name: written for name, written in self.example.groupdict().items() if written}
        pieces = {
            "year": str(year)[-len(fields.get("year", "")) :],
            "next": str(year + 1)[-len(fields.get("next", "")) :],
            "part": str(part).zfill(self.width),
            "ending": ordinal_ending(part),
            "name": self.names[(part - 1) % 12],
        }
        return respelled(
            self.example.string, {self.example.span(n): pieces[n] for n in pieces if n in fields}
        )


def as_labels(texts: Sequence[str], *, yearless: bool = False) -> list[Interpretation]:
    """List each way in which most of these texts are labels. They come in the order of the table."""
    filled = [text for text in texts if text]
    sample = filled[:: len(filled) // _SAMPLED + 1]
    for grammars in (_SAID, _BARE, _YEARLESS * yearless):
        found = [
            Interpretation(labels, labels.times(texts))
            for grammar in _compiled(grammars)[: 1 if grammars is _SAID else None]
            if 2 * sum(bool(_match(grammar, text)) for text in sample) > len(sample)
            for labels in _notations(list(filter(None, (_match(grammar, text) for text in filled))))
        ]
        if found and not (grammars is _BARE and _told_apart_by_words(filled)):
            return found
    return []


def other_words(text: str) -> tuple[str, ...]:
    """Find the words that are no part of a period's label, as in "Budget Jan 2024"."""
    return tuple(word for word in _words(text) if word not in _OWN_WORDS)


def _match(grammar: re.Pattern[str], text: str) -> re.Match[str] | None:
    """Labels that name their month or their unit may change their style within a column."""
    said = _compiled(_SAID)
    return next(
        filter(None, (each.fullmatch(text) for each in (said if grammar in said else [grammar]))), None
    )


@cache
def _compiled(grammars: tuple[str, ...]) -> list[re.Pattern[str]]:
    """On first use, since it takes a tenth of the program's start."""
    return [re.compile(rf"\D*?{grammar}\D*", re.IGNORECASE) for grammar in grammars]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def _told_apart_by_words(texts: Sequence[str]) -> bool:
    """Labels such as "Spring 2021" and "Fall 2021" are not years, though only their year is understood."""
    labels = {(re.sub(r"\D", "", text), other_words(text)) for text in set(texts)}
    return len(labels) > _MOST_LABELS_TO_A_NUMBER * len({digits for digits, _ in labels})


def _names_a_year(text: str) -> bool:
    return not _YEAR_WORDS.isdisjoint(_words(text))


def _notations(matches: list[re.Match[str]]) -> Iterator[Labels]:
    # Subtotals of quarters may stand among the months.
    counts, _ = Counter(map(_parts_in_a_year, matches)).most_common(1)[0]
    matches = [each for each in matches if _parts_in_a_year(each) == counts]
    fields = matches[-1].groupdict()
    parts = [each["part"] for each in matches if "part" in each.re.groupindex]
    width = max((len(part) for part in parts if part[0] == "0"), default=min(map(len, parts), default=1))
    names = month_names(
        each["name"] for each in matches if each.groupdict().get("name", "").lower() in LABEL_MONTHS
    )
    first_year = _first_year(matches)
    if "year" not in fields and "part" in fields:
        numbers = list(map(int, parts))
        is_cycle = counts in ((2,), (4,)) and max(numbers) <= counts[0]
        if not is_cycle and (not counts or sorted(numbers) in (numbers, numbers[::-1])):
            yield Labels(matches[-1], None, width, names, first_year)
            return
    for per_year in counts:
        places = zip(matches, _places(matches, per_year, first_year, width), strict=True)
        found = {place: match for match, place in places if place}
        has_13 = any(
            part == FOUR_WEEKS and ("mark" in fields or (year + 1, 1) in found) for year, part in found
        )
        if found and (per_year != FOUR_WEEKS or has_13):
            # The latest may be a number that has dropped the 0 of 2023.10.
            example = max(
                reversed([found[place] for place in sorted(found)[-2:]]), key=lambda each: len(each[0])
            )
            yield Labels(example, Calendar.fitting(per_year, found), width, names, first_year)


def _parts_in_a_year(match: re.Match[str]) -> tuple[int, ...]:
    fields = match.groupdict()
    if "name" in fields:
        return (12,)
    if "mark" in fields:
        return _PARTS_BY_MARK.get(fields["mark"].lower(), ())
    if "part" in fields:
        return _UNMARKED
    return (1,) if len(fields["year"]) == 4 or fields["next"] or _names_a_year(match.string) else ()


def _first_year(matches: list[re.Match[str]]) -> int:
    """Keep years of two digits together, so that 49 comes before 50."""
    years = sorted({int(year) for each in matches if len(year := each.groupdict().get("year", "")) == 2})
    if not years:
        return FIRST_SHORT_YEAR
    latest, _ = max(pairwise([*years, years[0] + 100]), key=lambda pair: pair[1] - pair[0])
    full = FIRST_SHORT_YEAR + (latest - FIRST_SHORT_YEAR) % 100
    return min(FIRST_SHORT_YEAR, full - max((latest - year) % 100 for year in years))


def _places(
    matches: Sequence[re.Match[str] | None], per_year: int, first_year: int, width: int
) -> list[tuple[int, int] | None]:
    """Give each label's year and part. Without years, one starts whenever the parts start again."""
    parts = [_part(each, width) if each and per_year in _parts_in_a_year(each) else -1 for each in matches]
    latest = list(accumulate(parts, lambda before, part: before if part < 0 else part, initial=-1))
    rounds = accumulate(0 <= part < before for before, part in zip(latest, parts, strict=False))
    years = [_year(each, first_year, at) if each else None for each, at in zip(matches, rounds, strict=True)]
    return [
        (y, part) if y and has_part(per_year, part) else None for y, part in zip(years, parts, strict=True)
    ]


def _part(match: re.Match[str], width: int) -> int:
    fields = match.groupdict()
    if "name" in fields:
        return LABEL_MONTHS.get(fields["name"].lower(), -1)
    part = fields.get("part", "1")
    return int(part.ljust(width, "0") if match.string == f"{fields.get('year')}.{part}" else part)


def _year(match: re.Match[str], first_year: int, rounds: int) -> int | None:
    fields = match.groupdict()
    if "year" not in fields:
        return _ANY_YEAR + rounds
    year, following = int(fields["year"]), fields.get("next")
    year = year if len(fields["year"]) == 4 else first_year + (year - first_year) % 100
    is_real = _FIRST_YEAR <= year <= _LAST_YEAR and str(year + 1).endswith(following or "")
    return year if is_real else None
