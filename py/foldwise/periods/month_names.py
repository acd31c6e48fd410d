"""Months by name, in the language, length and case that a column has."""

import re
from collections.abc import Iterable

from foldwise.table.dates import MONTH_NUMBERS

_LISTS = (
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "january february march april may june july august september october november december",
    "jan feb mär apr mai jun jul aug sep okt nov dez",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janv févr mars avr mai juin juil août sept oct nov déc",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "ene feb mar abr may jun jul ago sep oct nov dic",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "gen feb mar apr mag giu lug ago set ott nov dic",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "jan fev mar abr mai jun jul ago set out nov dez",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "jan feb mrt apr mei jun jul aug sep okt nov dec",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "jan feb mar apr maj jun jul aug sep okt nov dec",
    "jan feb mar apr mai jun jul aug sep okt nov des",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "januar februar marts april maj juni juli august september oktober november december",
    "januar februar mars april mai juni juli august september oktober november desember",
    "sty lut mar kwi maj cze lip sie wrz paź lis gru",
    "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień",
)
LABEL_MONTHS = MONTH_NUMBERS | {name: month for each in _LISTS for month, name in enumerate(each.split(), 1)}
"""Labels know more names than the reader's dates, whose readings stored files cite."""
NAMED_MONTH = re.compile(rf"(?:{'|'.join(LABEL_MONTHS)})\.?[- ]\d{{4}}", re.IGNORECASE)


def month_names(written: Iterable[str]) -> tuple[str, ...]:
    """Give all twelve: those that are written as they are, and the others in the same style."""
    seen = {LABEL_MONTHS[name.lower()]: name for name in written}
    known = {name.lower() for name in seen.values()}
    nearest = max((each.split() for each in _LISTS), key=lambda names: len(known.intersection(names)))
    example = next(iter(seen.values()), "Jan")
    case = str.upper if example.isupper() else str.lower if example.islower() else str.capitalize
    return tuple(seen.get(month, case(name)) for month, name in enumerate(nearest, 1))
