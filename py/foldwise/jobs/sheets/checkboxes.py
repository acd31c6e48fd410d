"""Checkboxes are usually filled down a whole column, and Google exports each unticked one as FALSE."""

import re

_FORMULA = rb"(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?"
_EMPTY = rb"(?:<c [^>]*/>|<c [^>]*>" + _FORMULA + rb"(?:<v ?/>|<v></v>)?</c>)*+"


def _rows_of_only(values: bytes) -> re.Pattern[bytes]:
    box = rb'<c [^>]*t="b"[^>]*>' + _FORMULA + b"<v>" + values + b"</v></c>"
    return re.compile(rb"(<row [^>]*+>)" + _EMPTY + b"(?:" + box + _EMPTY + b")++</row>")


_UNTICKED, _BOXES = _rows_of_only(b"0"), _rows_of_only(b"[01]")
_BLANK = re.compile(rb"<row [^>]*+>" + _EMPTY + b"</row>")


def without_idle_boxes(sheet: bytes) -> tuple[bytes, int]:
    """A sheet's XML, less the rows that hold nothing but unticked boxes, and how many those were."""
    emptied, idle = _UNTICKED.subn(rb"\1</row>", sheet)
    if not idle:
        return sheet, 0
    ticked = len(_BOXES.findall(emptied))
    others = emptied.count(b"</row>") - len(_BLANK.findall(emptied)) - ticked
    # In a table of nothing but boxes, a row without a tick is an answer too.
    return (sheet, 0) if ticked >= others else (emptied, idle)
