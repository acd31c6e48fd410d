"""The apostrophe that keeps text from running as a formula: put on in writing, and taken off in reading."""

import re
import string
from dataclasses import replace

import numpy as np

from foldwise.table.cells import Cells
from foldwise.table.top_rows import Kind, kind_of

GUARD = "'"

_SAFE_STARTS = frozenset(string.ascii_letters + string.digits)
# A lone dash or a run of them is a common filler, and cannot compute anything.
_FORMULA = re.compile(r"\s*(?:[=@＝＠]|[-+－＋](?![-+\s]*$))|[\t\r]\s*\S")


def needs_guard(text: str) -> bool:
    return text[:1] not in _SAFE_STARTS and bool(_FORMULA.match(text)) and kind_of(text) is Kind.WORD


def unguarded(text: str) -> str:
    """Any other apostrophe is the user's, as in 'tis or '007."""
    return text[1:] if text.startswith(GUARD) and needs_guard(text[1:]) else text


def unguarded_cells(cells: Cells) -> Cells | None:
    """None if no cell has a guard."""
    quoted = np.flatnonzero(np.frombuffer(cells.text, np.uint8)[cells.starts] == ord(GUARD))
    guarded = quoted[np.array([unguarded(text) != text for text in cells.take(quoted).strings()], np.bool_)]
    if not len(guarded):
        return None
    cut = np.zeros_like(cells.starts)
    cut[guarded] = 1
    return replace(cells, starts=cells.starts + cut, lengths=cells.lengths - cut)
