"""The words that stand for a missing value, and those that stand for true and false."""

import re
from collections.abc import Collection

SPREADSHEET_ERRORS = frozenset(
    "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! "  # noqa: SIM905
    "#NV #WERT! #BEZUG! #ZAHL! #N/D #VALEUR! #¡VALOR! #¡DIV/0!".split()
)
ALWAYS_MISSING = SPREADSHEET_ERRORS | {
    *("N/A", "n/a", "N/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N", "?")
}
"""Missing in any column, when spelled exactly so: Nan and Null are names."""
USUALLY_MISSING = frozenset({"NA", "-", "--", "–", "—", "."})
"""Missing in a column of categories too, unless the other categories are of their kind."""
MISSING_AMONG_VALUES = frozenset(mark.casefold() for mark in ALWAYS_MISSING | USUALLY_MISSING) | {
    *("", "none", "nil", "missing", "n.a.", "n.a", "n.d.", "k.a.", "(null)", "(blank)", "---", "..", "...")
}
"""Missing among numbers or dates, in any case."""

NOT_YET_KNOWN = frozenset({"tbd", "tbc", "tba", "t.b.d.", "to be determined", "to be confirmed", "??", "???"})
"""Categories, in any case, of which the user is asked whether they mean missing."""

TRUTH_PAIRS = (
    *(("true", "false"), ("yes", "no"), ("t", "f"), ("y", "n"), ("wahr", "falsch"), ("ja", "nein")),
    *(("vrai", "faux"), ("oui", "non"), ("verdadero", "falso"), ("sí", "no"), ("si", "no")),
    *(("vero", "falso"), ("verdadeiro", "falso"), ("sim", "não"), ("waar", "onwaar"), ("ja", "nee")),
    *(("да", "нет"), ("是", "否")),
)

_ABBREVIATION = re.compile("[A-Z]{2,5}")
_SALES_REGIONS = frozenset({"APAC", "EMEA", "LATAM", "ASIA", "EUROPE", "ROW"})


def is_boolean(folded_levels: Collection[str]) -> bool:
    levels = set(folded_levels)
    # A lone F is as likely to be female as false.
    is_telling = len(levels) == 2 or any(len(level) > 1 for level in levels)
    return is_telling and any(levels <= set(pair) for pair in TRUTH_PAIRS)


def is_category(mark: str, others: Collection[str]) -> bool:
    """Whether one of USUALLY_MISSING is a real category, going by the other categories of its column."""
    if mark != "NA":
        return "+" in others or "++" in others
    if not _SALES_REGIONS.isdisjoint(others):
        return True
    return (
        all(_ABBREVIATION.fullmatch(other) for other in others)
        and any(len(other) == len(mark) for other in others)
        and not is_boolean([other.casefold() for other in others])
    )
