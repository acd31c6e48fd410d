"""Checkboxes are usually filled down a whole column, and a spreadsheet saves each unticked one as FALSE."""

from functools import lru_cache

import numpy as np

from foldwise.aliases import Mask
from foldwise.table.cells import Positions
from foldwise.table.grid import Grid
from foldwise.table.marks import SPREADSHEET_ERRORS

_UNTICKED = frozenset({"false", "falsch", "faux", "falso", "onwaar", "ложь", "☐"})
_TICKED = frozenset({"true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "истина", "☑", "☒"})
# What formulas make of an empty row, when they are filled down beside the boxes.
_OF_NOTHING = frozenset({"0", "0.0", "0.00", "0,00", "0%", "-", *map(str.casefold, SPREADSHEET_ERRORS)})
_PROBES = 40
_FEWEST_AT_THE_END, _FEWEST_ELSEWHERE = 2, 10


def idle_rows(grid: Grid) -> Positions:
    """The rows that only such a column reaches. A lone one among the data may be a row with little known."""
    filled = np.flatnonzero(~grid.blank)
    probes = np.append(filled[:: len(filled) // _PROBES + 1], filled[-1:])
    if not _are_idle(grid, probes).any():
        return filled[:0]
    is_idle = _are_idle(grid, filled)
    edges = np.flatnonzero(np.diff(is_idle, prepend=False, append=False))
    runs = edges[1::2] - edges[::2]
    is_filled_down = runs.max() >= _FEWEST_ELSEWHERE or (is_idle[-1] and runs[-1] >= _FEWEST_AT_THE_END)
    others = [_words(grid, row) for row in filled[~is_idle][1 : 5 * _PROBES].tolist()]
    # In a table of little but boxes, a row without a tick is an answer too.
    is_of_boxes = 2 * sum(words - {""} <= _TICKED | _UNTICKED for words in others) >= len(others)
    return filled[is_idle] if is_filled_down and not is_of_boxes else filled[:0]


def rows_in_use(grid: Grid) -> int:
    """How many there are, without the idle ones at the end."""
    idle = idle_rows(grid)
    return int(np.setdiff1d(np.flatnonzero(~grid.blank), idle).max()) + 1 if len(idle) else len(grid)


def _are_idle(grid: Grid, rows: Positions) -> Mask:
    return np.fromiter((_is_idle(_words(grid, row)) for row in rows.tolist()), np.bool_, len(rows))


@lru_cache(maxsize=64)
def _is_idle(words: frozenset[str]) -> bool:
    others = words - _UNTICKED
    return others != words and (not others or ("" in others and others - {""} <= _OF_NOTHING))


def _words(grid: Grid, row: int) -> frozenset[str]:
    return frozenset(map(str.casefold, map(str.strip, grid.row(row))))
