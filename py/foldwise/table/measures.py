"""Numbers that have a unit typed beside them, as in 72.5 kg. To the digest they are words."""

import re
from collections import Counter

import numpy as np

from foldwise.table.evidence import MOST_STEPS_OF_A_SCALE
from foldwise.table.marks import MISSING_AMONG_VALUES
from foldwise.table.scan import Scan
from foldwise.table.top_rows import Kind, kind_of

_MEASURE = re.compile(
    r"(?P<amount>.{0,30}?\d(?: ?[€£$])?)(?P<space> ?)"
    r"(?P<unit>(?:[^\W\d_]|[°℃℉‰/\"″′'])[^\s\d]{0,11}(?: [^\s\d]{1,7})?[23]?)"
)
_SIMPLE_UNIT = (
    r"[kmµμunc]?[gml]|[dh]l|ha|t|lb|oz|ft|in|inch|inches|yd|mi|mile|gal|sq ?\.?(?:ft|m)|qm|cc|acre|[\"″′']|"
    r"[°º] ?[cf]?|[℃℉‰]|[mµμn]?s|sec|second|min|minute|h|hr|hour|day|wk|week|mo|month|yr|year|"
    r"[kmgt]?(?:w|wh|hz|bps)|[kmgt]i?b|[km]?(?:v|j|pa)|ma|mah|hpa|m?bar|psi|mmhg|k?cal|hp|bhp|ps|nm|"
    r"kph|kmh|kmpl|mph|mpg|rpm|bpm|db|ppm|ppb|[mµμ]?mol|iu|px|pc|pt"
)
_KNOWN_UNIT = re.compile(rf"(?:{_SIMPLE_UNIT})?[23]?(?:/(?:{_SIMPLE_UNIT})[23]?)?")
_NO_UNIT = re.compile(r"st|nd|rd|th|[ap]\.?m")
_WORDS_JUDGED = 100
_SHARE_WITH_THE_UNIT = 0.9
_MOST_DOSES = 5


def shared_unit(scan: Scan) -> str | None:
    """The unit that nearly all words have. Beside plain numbers but 0, the k of 5k may be no unit at all."""
    words = _judged(scan)
    units = Counter(measure["unit"] for measure in map(_measure, words) if measure)
    if not units:
        return None
    ((unit, _),) = units.most_common(1)
    alike = sum(count for other, count in units.items() if _key(other) == _key(unit))
    plain = scan.count(np.nan_to_num(scan.numbers) != 0)
    may_be_left_out = _is_known(unit) and 2 * plain < len(scan.codes) - scan.count(scan.cells.lengths == 0)
    return unit if alike >= _SHARE_WITH_THE_UNIT * len(words) and (may_be_left_out or not plain) else None


def holds_amounts(scan: Scan, unit: str) -> bool:
    """A few doses or sizes are as good as categories, and 12B or 3rd is no amount."""
    measures = [measure for measure in map(_measure, _judged(scan)) if measure]
    if _is_known(unit):
        return len(measures) > _MOST_DOSES or len(scan.codes) < 2 * len(measures) > 2
    is_word = all(measure["space"] for measure in measures) and " " not in unit and len(unit) > 1
    is_scale = _key(unit) in ("k", "m", "bn")
    return (is_word or is_scale) and len(measures) > MOST_STEPS_OF_A_SCALE


def units_among(scan: Scan) -> list[str]:
    """The known units of a column that is nearly all measures, the commonest first."""
    words = _judged(scan)
    units = [each["unit"] for each in map(_measure, words) if each and _is_known(each["unit"])]
    if len(units) <= MOST_STEPS_OF_A_SCALE or len(units) < _SHARE_WITH_THE_UNIT * len(words):
        return []
    return list({_key(unit): unit for unit, _ in Counter(units).most_common()}.values())


def without_unit(word: str, unit: str) -> str | None:
    measure = _MEASURE.fullmatch(word)
    is_alike = measure and (measure["unit"] == unit or _key(measure["unit"]) == _key(unit))
    return measure["amount"] if measure and is_alike else None


def _judged(scan: Scan) -> list[str]:
    return [word for word in scan.words[:_WORDS_JUDGED] if word.casefold() not in MISSING_AMONG_VALUES]


def _measure(word: str) -> re.Match[str] | None:
    match = _MEASURE.fullmatch(word)
    is_measure = match and kind_of(match["amount"]) is Kind.NUMBER
    return match if match and is_measure and not _NO_UNIT.fullmatch(match["unit"].lower()) else None


def _key(unit: str) -> str:
    """KG, kg. and kgs are one unit, and so are m² and m2. Only mW and MW differ by their case."""
    bare = unit.removesuffix(".").replace("²", "2").replace("³", "3").replace("° ", "°")
    lowered = bare if bare[1:] in ("W", "Wh", "V", "J", "Pa", "Hz") and bare[0] in "mM" else bare.lower()
    return (
        lowered.removesuffix("s")
        if len(lowered) > 2 and not lowered.endswith(("/s", "ps", "hes"))
        else lowered
    )


def _is_known(unit: str) -> bool:
    # 4G is a network, and 12H a seat.
    return bool(_KNOWN_UNIT.fullmatch(_key(unit).lower())) and not (len(unit) == 1 and unit in "GHJMST")
