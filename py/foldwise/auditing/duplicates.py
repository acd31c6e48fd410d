"""Rows that are copies of each other, and rows that differ only in their target."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Ints
from foldwise.auditing.wording import listed, whole_percent
from foldwise.findings import Finding
from foldwise.splits import Layout
from foldwise.splits.counting import positions
from foldwise.table import Column
from foldwise.table.labels import counted
from foldwise.table.names import quoted

Hashes = NDArray[np.uint64]

ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)


def hash_rows(columns: Sequence[Column], rows: int, start: Hashes | None = None) -> Hashes:
    """64 bits for each row, equal where the rows agree in `columns` and in `start`."""
    hashes = np.zeros(rows, np.uint64) if start is None else start.copy()
    for column in columns:
        if column.is_coded:
            hashes += column.codes.astype(np.uint64)
        else:
            # Adding zero turns -0.0 into 0.0, and NaN has many bit patterns.
            hashes += np.where(column.missing, np.inf, column.values + 0.0).view(np.uint64)
        hashes ^= hashes >> HALF
        hashes *= ODD_MULTIPLIER
        hashes ^= hashes >> HALF
    return hashes


def count_repeats(hashes: Hashes) -> int:
    ordered = np.sort(hashes)
    return int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def duplicate_findings(
    layout: Layout, inputs: Hashes, whole: Hashes, ignored: Sequence[str]
) -> list[Finding]:
    """Both hashes leave out the `ignored` columns; `whole` includes the target and `inputs` does not."""
    if count_repeats(inputs) == 0:
        return []
    rows = layout.rows
    apart = f", apart from {quoted(ignored)}" if ignored else ""
    _, first_of_kind, kind = np.unique(whole, return_index=True, return_inverse=True)
    copies = positions(first_of_kind[kind] != np.arange(len(rows)))
    kinds_of_input, counts = np.unique(inputs[first_of_kind], return_counts=True)
    conflicts = positions(np.isin(inputs, kinds_of_input[counts > 1]))

    findings = []
    if len(copies):
        findings.append(_copies(rows[copies], len(rows), apart, straddling=layout.origin.regime == "iid"))
    if len(conflicts):
        findings.append(_conflicts(rows[conflicts], len(rows), apart, layout.target.name))
    return findings


def _copies(copies: Ints, rows: int, apart: str, *, straddling: bool) -> Finding:
    effect = (
        "A copy in training makes its twin in test easy, which flatters the score."
        if straddling
        else "Each copy counts again in training and in the score."
    )
    verb = "repeats" if len(copies) == 1 else "repeat"
    return Finding(
        "duplicates",
        f"{counted(len(copies), 'row')} ({whole_percent(len(copies) / rows)}) {verb} an earlier row{apart}. "
        f"{effect}",
        remedy="If they record the same case twice, delete the copies. Otherwise keep them.",
        rows=listed(copies),
    )


def _conflicts(conflicts: Ints, rows: int, apart: str, target: str) -> Finding:
    return Finding(
        "conflicting_duplicates",
        f"{counted(len(conflicts), 'row')} ({whole_percent(len(conflicts) / rows)}) have the same "
        f'inputs as another row{apart}, but a different "{target}", so no model can get them all right.',
        remedy="Check them for mistakes, or add a column that tells them apart.",
        rows=listed(conflicts),
    )
