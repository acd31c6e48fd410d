"""Times that name their zone, as in 10:00 EST or 10:00 GMT-0400 (EDT). To the digest they are words."""

import re

from foldwise.table.scan import Scan

# CST, BST and IST each name several zones, and stand here for the commonest in English.
_NAMES_BY_OFFSET = {
    "-10:00": "HST",
    "-09:00": "AKST",
    "-08:00": "PST AKDT",
    "-07:00": "MST PDT",
    "-06:00": "CST MDT",
    "-05:00": "EST CDT",
    "-04:00": "AST EDT",
    "-03:30": "NST",
    "-03:00": "ADT ART BRT",
    "-02:30": "NDT",
    "+00:00": "GMT UTC UT WET",
    "+01:00": "BST CET MEZ WAT WEST",
    "+02:00": "CAT CEST EET MESZ SAST",
    "+03:00": "EAT EEST MSK TRT",
    "+04:00": "GST",
    "+05:00": "PKT",
    "+05:30": "IST",
    "+07:00": "ICT WIB",
    "+08:00": "AWST HKT MYT PHT SGT",
    "+09:00": "JST KST",
    "+09:30": "ACST",
    "+10:00": "AEST",
    "+10:30": "ACDT",
    "+11:00": "AEDT",
    "+12:00": "NZST",
    "+13:00": "NZDT",
}
_OFFSETS = {name: offset for offset, names in _NAMES_BY_OFFSET.items() for name in names.split()}
_ZONED = re.compile(
    r"(?P<day>.*?)(?P<clock>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp]\.?[Mm]\.?)?)"
    r"(?P<offset> ?(?:GMT|UTC)?[-+]\d\d?(?::?\d\d)?|Z)?"
    r" ?(?P<zone>(?![AP]M)[A-Z]{1,4}T|UTC|MES?Z|MSK|WIB|[A-Z][a-z]+/[A-Za-z_/]+|[(\[][^\d)\]]{2,50}[)\]])"
    r"(?P<year> \d{4})?"
)
_WORDS_JUDGED = 5


def names_zones(scan: Scan) -> bool:
    return any(":" in word and with_offset(word) for word in scan.words[:_WORDS_JUDGED])


def with_offset(word: str) -> str | None:
    """A zone that keeps summer time under one name, as ET and Europe/Paris do, leaves the time as written."""
    if not (match := _ZONED.fullmatch(word)):
        return None
    day, zone = match["day"], match["zone"].strip("([])")
    is_zone = match["offset"] or zone in _OFFSETS or "/" in zone or zone.endswith(("T", "Time"))
    if not is_zone:
        return None
    # Unix and Java put the year last.
    day = f"{day.rstrip()}{match['year']} " if match["year"] else day
    offset = match["offset"] or _OFFSETS.get(zone, "")
    return f"{day}{match['clock']}{offset if day else ''}"
