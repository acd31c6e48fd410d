"""Answers to "select all that apply", saved as the numbers of the choices: 1,3 is no decimal there."""

import re

from foldwise.table.marks import MISSING_AMONG_VALUES
from foldwise.table.names import tidy_all
from foldwise.table.scan import Scan

_LIST = re.compile(r"[1-9]\d?(?:(?:[,;|] ?| )[1-9]\d?)*")
_DECIMAL = re.compile(r"\d+,\d+")
_CELLS_GLIMPSED = 12
_MOST_ANSWERS = 20_000
_FEWEST_PAIRS, _FEWEST_AMONG_DECIMALS = 3, 6


def holds_choices(scan: Scan, *, expects_commas: bool) -> bool:
    """`expects_commas` says that the file is likely to have a comma for its decimal mark."""
    if not (scan.decimal or len(scan.word_positions)) or len(scan.cells) > _MOST_ANSWERS:
        return False
    if _answers(scan.cells.take(slice(_CELLS_GLIMPSED)).strings()) is None:
        return False
    answers = _answers(scan.cells.strings()) or {}
    several = {text: codes for text, codes in answers.items() if len(codes) > 1}
    offered = {code for codes in answers.values() for code in codes}
    # Choices are numbered on from 1, but for an "other" such as 99. The 25 and 75 of quarters are not.
    is_numbered = sum(code > 2 * len(offered) for code in offered) <= 1
    if len(several) < 2 or not is_numbered or any(len(set(codes)) < len(codes) for codes in several.values()):
        return False
    if not all(map(_DECIMAL.fullmatch, several)):
        return True
    firsts, seconds = ({codes[at] for codes in several.values()} for at in (0, 1))
    return (
        len(several) >= (_FEWEST_AMONG_DECIMALS if expects_commas else _FEWEST_PAIRS)
        and all(first < second for first, second in several.values())
        and min(len(firsts), len(seconds)) > 1
        and any(codes[0] in seconds for codes in answers.values())
    )


def _answers(cells: list[str]) -> dict[str, list[int]] | None:
    """None unless every filled cell is a list of codes."""
    filled = [cell for cell in tidy_all(cells) if cell.casefold() not in MISSING_AMONG_VALUES]
    if not all(map(_LIST.fullmatch, filled)):
        return None
    return {cell: [int(code) for code in re.findall(r"\d+", cell)] for cell in filled}
