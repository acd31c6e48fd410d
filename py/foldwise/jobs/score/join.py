"""Matching a separate table of predictions to the rows that they are for."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from foldwise.aliases import Mask
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.score.cells import all_cells
from foldwise.jobs.score.fields import JoinJson, UnmatchedIds
from foldwise.table import Table
from foldwise.table.labels import ROWS_KEPT, counted
from foldwise.table.names import quoted
from foldwise.wording import mention

Identifier = tuple[str, ...]

NO_PARTNER = -1


class Join:
    """An ID that either table repeats matches nothing, because any choice among its rows would be a guess."""

    def __init__(self, table: Table, predictions: Table, names: Sequence[str]) -> None:
        self._tables = (table, predictions)
        self._ours, self._theirs = (_identifiers(each, names) for each in self._tables)
        self._repeated = [
            [key for key, count in Counter(side).items() if count > 1] for side in (self._ours, self._theirs)
        ]
        self._ambiguous = {key for side in self._repeated for key in side}
        row_of = {key: row for row, key in enumerate(self._theirs) if key not in self._ambiguous}
        self.partners = np.array([row_of.get(key, NO_PARTNER) for key in self._ours], dtype=np.int64)
        if (self.partners == NO_PARTNER).all():
            raise InputError(
                f"No ID occurs once in each table: {table.name} has {quoted(_shown(self._ours[:3]))} "
                f"and {predictions.name} has {quoted(_shown(self._theirs[:3]))}. "
                f"Check {mention('id')}, and repeat it if an ID spans several columns."
            )

    def report(self, wanted: Mask) -> tuple[JoinJson, list[Finding]]:
        """`wanted` marks the rows that ought to have a prediction."""
        ours, theirs = (table.name for table in self._tables)
        unmatched, known = np.flatnonzero(wanted & (self.partners == NO_PARTNER)).tolist(), set(self._ours)
        missing = [self._ours[row] for row in unmatched if self._ours[row] not in self._ambiguous]
        extra = list(dict.fromkeys(key for key in self._theirs if key not in known))
        findings = []

        def left_out(ids: list[Identifier], code: str, why: str, remedy: str | None = None) -> UnmatchedIds:
            if ids:
                message = f"Left out {counted(len(ids), 'ID')} {why}: {quoted(_shown(ids))}."
                findings.append(Finding(code, message, remedy=remedy))
            return {"count": len(ids), "ids": _shown(ids[:ROWS_KEPT])}

        def repeated(side: int, name: str) -> UnmatchedIds:
            return left_out(
                self._repeated[side], "repeated_ids", f"repeated in {name}", "Give each ID one row."
            )

        report: JoinJson = {
            "matched": int(np.count_nonzero(self.partners != NO_PARTNER)),
            "missing": left_out(
                missing, "missing_ids", f"with no prediction in {theirs}", "They may be the hard cases."
            ),
            "extra": left_out(extra, "extra_ids", f"of {theirs} with no row in {ours}"),
            "repeated_in_table": repeated(0, ours),
            "repeated_in_predictions": repeated(1, theirs),
        }
        return report, findings


def _identifiers(table: Table, names: Sequence[str]) -> list[Identifier]:
    columns = [all_cells(table, name) for name in names]
    for cells in columns:
        cells.require_filled("Give every row an ID.")
    return list(zip(*(cells.texts() for cells in columns), strict=True))


def _shown(identifiers: Sequence[Identifier]) -> list[str]:
    return [" / ".join(parts) for parts in identifiers]
