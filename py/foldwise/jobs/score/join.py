"""Matching a separate table of predictions to the rows that they are for."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from foldwise.aliases import Json, Mask
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.score.cells import all_cells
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

    def report(self, wanted: Mask) -> tuple[Json, list[Finding]]:
        """`wanted` marks the rows that ought to have a prediction."""
        unmatched = np.flatnonzero(wanted & (self.partners == NO_PARTNER)).tolist()
        known = set(self._ours)
        problems = {
            "missing": [self._ours[row] for row in unmatched if self._ours[row] not in self._ambiguous],
            "extra": list(dict.fromkeys(key for key in self._theirs if key not in known)),
            "repeated_in_table": self._repeated[0],
            "repeated_in_predictions": self._repeated[1],
        }
        summary = {
            name: {"count": len(ids), "ids": _shown(ids[:ROWS_KEPT])} for name, ids in problems.items()
        }
        matched = int(np.count_nonzero(self.partners != NO_PARTNER))
        return {"matched": matched, **summary}, list(self._findings(problems))

    def _findings(self, problems: dict[str, list[Identifier]]) -> Iterator[Finding]:
        ours, theirs = (table.name for table in self._tables)
        wording = {
            "missing": ("missing_ids", f"with no prediction in {theirs}", "They may be the hard cases."),
            "extra": ("extra_ids", f"of {theirs} with no row in {ours}", None),
            "repeated_in_table": ("repeated_ids", f"repeated in {ours}", "Give each ID one row."),
            "repeated_in_predictions": ("repeated_ids", f"repeated in {theirs}", "Give each ID one row."),
        }
        for name, ids in problems.items():
            if ids:
                code, problem, remedy = wording[name]
                message = f"Left out {counted(len(ids), 'ID')} {problem}: {quoted(_shown(ids))}."
                yield Finding(code, message, remedy=remedy)


def _identifiers(table: Table, names: Sequence[str]) -> list[Identifier]:
    columns = [all_cells(table, table.column(name)) for name in names]
    for cells in columns:
        cells.require_filled("Give every row an ID.")
    return list(zip(*(cells.texts() for cells in columns), strict=True))


def _shown(identifiers: Sequence[Identifier]) -> list[str]:
    return [" / ".join(parts) for parts in identifiers]
