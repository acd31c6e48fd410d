"""Which interpretation of some cells to take: the only regular one, or else the user's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from foldwise.periods.dates import Dates, dates_in, scanned
from foldwise.periods.labels import Labels, as_labels
from foldwise.periods.notation import Interpretation
from foldwise.table import AmbiguousError
from foldwise.table.conventions import Preference
from foldwise.wording import mention

EXAMPLES = 400
_MOST_STRAYS = 0.35
"""Subtotals of quarters and years make 5 rows in 17."""
_COMPACT_DATE = re.compile(r"(19|20)\d\d[01]\d[0-3]\d")
_UNIT_WORDS = {
    "week": {"week", "wk", "kw", "cw", "yw", "yearweek", "yyyyww", "woche", "semaine", "semana"},
    "month": {"month", "mo", "ym", "yearmonth", "yyyymm", "monat", "mois", "mes", "maand"},
    "quarter": {"quarter", "qtr", "q", "yq", "yearquarter", "quartal", "trimestre"},
    "year": {"year", "yr", "fy", "yyyy", "jahr", "année", "annee", "año", "ano", "anno", "jaar"},
}


def interpretations(
    texts: Sequence[str], units: Sequence[str] = (), order: str | None = None, *, yearless: bool = False
) -> list[Interpretation]:
    """List those that fit best. Several are a doubt that the cells and the likely `units` leave."""
    filled = sum(map(bool, texts))
    found = [*_as_dates(texts, order)] or as_labels(texts, yearless=yearless)
    found = [each for each in found if each.count and each.count >= (1 - _MOST_STRAYS) * filled]
    found = [each for each in found if each.is_regular] or [each for each in found if _is_plain(each, units)]
    most = max((each.count for each in found), default=0)
    found = [each for each in found if each.count == most]
    # Hardly anybody writes a week as 2024-03 and stops by the twelfth, or means a month by 2003.
    for unit in (*units, "year", *["month"] * (not "".join(texts).isdigit())):
        found = [each for each in found if each.notation.unit == unit] or found
    return list({each.times.tobytes(): each for each in reversed(found)}.values())[::-1]


def doubt_between(found: Sequence[Interpretation], where: str, example: str) -> AmbiguousError | None:
    """Make the question to ask if there are several interpretations."""
    units = list(dict.fromkeys(each.notation.unit for each in found))
    if len(found) > 1 and units == [None]:
        ways = " or ".join(mention("date_order", order) for order in ("dmy", "mdy"))
        message = f'The dates in {where}, such as "{example}", could have the day or the month first.'
        return AmbiguousError(f"{message} Say which with {ways}.", "date_order", ("dmy", "mdy"))
    if len(choices := [unit for unit in units if unit and unit in _UNIT_WORDS]) < 2:
        return None
    ways = " or ".join(mention("every", unit) for unit in choices)
    message = f'The periods in {where}, such as "{example}", could be {"s or ".join(choices)}s.'
    return AmbiguousError(f"{message} Say which with {ways}.", "every", choices)


def units_named(name: str) -> list[str]:
    """Find the lengths of period that a column's name speaks of, shortest first."""
    words = set(re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return [unit for unit, said in _UNIT_WORDS.items() if words & said]


def _is_plain(found: Interpretation, units: Sequence[str]) -> bool:
    notation = found.notation
    return not isinstance(notation, Labels) or notation.is_plain or notation.unit in units[:1]


def _as_dates(texts: Sequence[str], order: str | None) -> Iterator[Interpretation]:
    filled = [text for text in texts if text]
    sample = filled[:: len(filled) // 9 + 1]
    if 2 * sum(map(_has_a_day, sample)) <= len(sample):
        return
    cells = [text[slice(*places[0])] for text in filled if (places := dates_in(text))]
    shown = (
        scanned(cells, Preference(date_order=order, date_order_is_given=bool(order))).date_order
        if cells
        else None
    )
    for each in ("dmy", "mdy") if shown and shown.doubtful_cell else (shown.value if shown else None,):
        notation = Dates([text for text in sample if _has_a_day(text)], each)
        times = notation.times(texts)
        latest = np.argsort(np.nan_to_num(times, nan=-np.inf), kind="stable")[-EXAMPLES:]
        examples = [texts[at] for at in latest.tolist() if not np.isnan(times[at])]
        yield Interpretation(replace(notation, examples=examples), times)


def _has_a_day(text: str) -> bool:
    """Without one, 2012-13 and Jan 2024 are labels."""
    fields = re.findall(r"\d+", text)
    is_named = len(fields) == 2 and re.search(r"[^\W\d_]{3}", text)
    return bool(_COMPACT_DATE.fullmatch(text) or (dates_in(text) and (len(fields) > 2 or is_named)))
