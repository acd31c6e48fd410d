"""Cells that say more than a bare number or date, and how to read them as their tidy twins would be read.

The digest covers such cells as they were written, so none of this changes it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from foldwise.findings import Action, Finding
from foldwise.table.cells import Cells
from foldwise.table.choices import holds_choices
from foldwise.table.conventions import Preference
from foldwise.table.evidence import Evidence
from foldwise.table.measures import holds_amounts, shared_unit, without_unit
from foldwise.table.names import tidy_all
from foldwise.table.options import ColumnType, ReadOptions
from foldwise.table.scan import Scan, scan_cells
from foldwise.table.signs import negative_side, signed
from foldwise.table.zones import names_zones, with_offset
from foldwise.wording import mention

_EARLY_DIGIT = re.compile(r"^.{0,12}\d", re.MULTILINE)
_WORDS_GLIMPSED = 30


@dataclass(frozen=True)
class Tidying:
    kind: Literal["unit", "signs", "zones", "choices", "thousands"]
    detail: str = ""
    """The unit, or the side of the ledger that is negative."""

    @property
    def type(self) -> ColumnType:
        return "date" if self.kind == "zones" else "category" if self.kind == "choices" else "number"

    def suits(self, given: ColumnType | None) -> bool:
        """A time without a day is a number."""
        return given in (None, self.type) or (self.kind, given) == ("zones", "number")

    def applied(self, scan: Scan, preference: Preference) -> Scan:
        match self.kind:
            case "unit":
                bare = _respelled(scan, partial(without_unit, unit=self.detail), preference)
                return replace(bare, units={name or self.detail: count for name, count in bare.units.items()})
            case "signs":
                return _respelled(scan, partial(signed, negative=self.detail), preference)
            case "zones":
                return _respelled(scan, with_offset, preference)
        return scan

    def describe(self) -> str:
        return {
            "unit": f"numbers in {self.detail}",
            "signs": "signed amounts",
            "zones": "times with named zones",
            "choices": "lists of choices",
            "thousands": "marks as the dates or the currency suggest",
        }[self.kind]

    def findings(self, name: str) -> Iterator[Finding]:
        other: ColumnType = "number" if self.kind == "choices" else "category"
        remedy = f"If that is wrong, use {mention('types', {name: other})}."
        retyping = (
            Action(f"Read it as {'numbers' if other == 'number' else 'words'}", "types", {name: other}),
        )
        if self.kind == "unit":
            message, quoting = (
                f'"{name}" was read as numbers, without {unit} beside them.'
                for unit in ("the unit", f'the "{self.detail}"')
            )
            yield Finding("unit_in_cells", message, name, remedy, actions=retyping, quoting=quoting)
        elif self.kind == "choices":
            message = f'"{name}" was read as lists of the choices that were ticked, and not as numbers.'
            yield Finding("choices", message, name, remedy, actions=retyping)
        elif self.kind == "zones":
            message = (
                f'"{name}" names time zones. Its dates were moved to UTC, with CST, BST and IST as in '
                "America, Britain and India. A zone such as ET, whose offset varies, is passed over."
            )
            yield Finding("time_zones", message, name, remedy, actions=retyping)
        elif self.kind == "signs":
            sides = {"dr": "debits (DR)", "cr": "credits (CR)"}
            opposite = "cr" if self.detail == "dr" else "dr"
            message = f'In "{name}", {sides[self.detail]} were read as negative, and the others as positive.'
            remedy = f"For the reverse, use {mention('negative', opposite)}."
            action = Action(f"Make {sides[opposite]} negative", "negative", opposite)
            yield Finding("signs", message, name, remedy, actions=(action,))


def tidied(
    name: str, scan: Scan, preference: Preference, options: ReadOptions, *, expects_commas: bool = False
) -> tuple[Tidying | None, Scan]:
    """The tidying that a column needs, if any, and its scan afterwards."""
    if not options.tidy_cells:
        return None, scan
    if holds_choices(scan, expects_commas=expects_commas or options.decimal == ","):
        return Tidying("choices"), scan
    if tidying := _suggested(scan, options):
        tidy = tidying.applied(scan, preference)
        if Evidence(name, tidy, options.missing).likeliest_type():
            return tidying, tidy
    return None, scan


def _suggested(scan: Scan, options: ReadOptions) -> Tidying | None:
    if not _EARLY_DIGIT.search("\n".join(scan.words[:_WORDS_GLIMPSED])):
        return None
    if negative := negative_side(scan):
        return Tidying("signs", options.negative or negative)
    if names_zones(scan):
        return Tidying("zones")
    unit = shared_unit(scan)
    return Tidying("unit", unit) if unit and holds_amounts(scan, unit) else None


def _respelled(scan: Scan, respell: Callable[[str], str | None], preference: Preference) -> Scan:
    words = zip(scan.word_positions.tolist(), map(respell, scan.words), strict=True)
    changed = {at: text for at, text in words if text}
    if not changed:
        return scan
    texts = [changed.get(at, text) for at, text in enumerate(tidy_all(scan.cells.strings()))]
    cells = replace(Cells.of_lines(texts), native=scan.cells.native)
    return scan_cells(cells.take(scan.codes), preference)
