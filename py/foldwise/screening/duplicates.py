"""Rows that are copies of each other, and rows that differ only in their target."""

from collections.abc import Sequence

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.findings import Finding
from foldwise.numerics import total
from foldwise.numerics.hashing import HALF, Hashes, stirred
from foldwise.screening.wording import listed, whole_percent
from foldwise.splits import Layout, Origin
from foldwise.splits.counting import is_constant_within, number_by_value, positions, tally
from foldwise.splits.layout import combined_codes
from foldwise.table import Column
from foldwise.table.labels import counted
from foldwise.table.names import quoted

FEWEST_DISTINCT_ROWS = 30
"""With fewer, rows are alike because the columns have few values, not because they were copied."""

COPIES_THAT_MATTER = 0.05
"""A smaller share of the rows hardly moves a score."""

_SELDOM = 0.25
BEYOND_CHANCE = 5
_SURE_COUNT, _NEXT_TO_NONE = 5, 0.01
_MOST_COLUMNS_VARIED = 12
_FLATTERING = "A copy in training makes its twin in test easy, which flatters the score."


def hash_rows(columns: Sequence[Column], rows: int, start: Hashes | None = None) -> Hashes:
    """64 bits for each row, equal where the rows agree in `columns` and in `start`."""
    hashes = np.zeros(rows, np.uint64) if start is None else start.copy()
    for column in columns:
        if column.is_coded:
            hashes += column.codes.astype(np.uint64)
        else:
            # Adding zero turns -0.0 into 0.0, and NaN has many bit patterns.
            hashes += np.where(column.missing, np.inf, column.values + 0.0).view(np.uint64)
        stirred(hashes)
    return hashes


def count_repeats(hashes: Hashes) -> int:
    ordered = np.sort(hashes)
    return int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def are_copied(inputs: Sequence[Column], target: Column, rows: Ints) -> bool:
    """Whether rows repeat, target and all, far more often than chance would have them.

    Each different row is given the number of twins to expect of it. Among those that should seldom have one,
    the rows that do are counted.
    """
    cells = [column.take(rows) for column in inputs]
    hashes = hash_rows([*cells, target.take(rows)], len(rows))
    if count_repeats(hashes) == 0:
        return False
    _, firsts, counts = np.unique(hashes, return_index=True, return_counts=True)
    expected = _expected_twins(
        [combined_codes([column]) for column in cells], inputs, combined_codes([target])[rows], firsts
    )
    is_rare = expected < _SELDOM
    found, by_chance = int(np.count_nonzero(counts[is_rare] > 1)), total(expected[is_rare]) / 2
    if len(firsts) < FEWEST_DISTINCT_ROWS or 2 * np.count_nonzero(is_rare) < len(firsts):
        return False
    return found > BEYOND_CHANCE * by_chance and (found >= _SURE_COUNT or by_chance < _NEXT_TO_NONE)


def _expected_twins(columns: Sequence[Ints], inputs: Sequence[Column], labels: Ints, firsts: Ints) -> Floats:
    """The most that either of two accounts gives, as columns that go together make twins likelier.

    In one, columns have nothing to do with each other. In the other, a row's near twins, which differ from
    it in one input, might as well have had its value there.
    """
    rows = len(columns[0])
    sizes = [int(codes.max()) + 1 for codes in columns]
    finest_first = sorted(range(len(columns)), key=lambda at: -sizes[at])
    # A product settles its own price and department, which then make no twin less likely.
    key = next((at for at in finest_first if inputs[at].is_coded and 4 * sizes[at] <= rows), None)
    free = [
        columns[at]
        for at in finest_first
        if key in (None, at) or not is_constant_within(columns[key], columns[at])
    ]
    expected, whole = np.full(len(firsts), float(rows)), _mixed(labels, len(free))
    for place, codes in enumerate(free):
        expected *= _share_alike(codes, firsts)
        whole += _mixed(codes, place)
    alike = _count_equal(whole, firsts)
    for place, codes in enumerate(free[:_MOST_COLUMNS_VARIED]):
        share = _share_alike(codes, firsts)
        near = _count_equal(whole - _mixed(codes, place), firsts) - alike
        expected = np.maximum(expected, near * share / np.maximum(1 - share, 1 / rows))
    return expected


def _share_alike(codes: Ints, firsts: Ints) -> Floats:
    return tally(codes)[codes[firsts]] / len(codes)


def _count_equal(hashes: Hashes, firsts: Ints) -> Ints:
    kinds = number_by_value(hashes)
    return tally(kinds)[kinds[firsts]]


def _mixed(codes: Ints, place: int) -> Hashes:
    """A column's part of a hash that is a sum, from which one column can be taken again."""
    return stirred(stirred(codes.astype(np.uint64) + (np.uint64(place + 1) << HALF)))


def duplicate_findings(
    layout: Layout, inputs: Hashes, whole: Hashes, ignored: Sequence[str], *, are_copies: bool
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
        findings.append(
            _copies(rows[copies], len(rows), apart, _effect(layout.origin, are_copies=are_copies))
        )
    if len(conflicts):
        findings.append(_conflicts(rows[conflicts], len(rows), apart, layout.target.name))
    return findings


def similar_findings(layout: Layout, similar: Ints | None, copies: Ints | None) -> list[Finding]:
    """Report the rows that only a long text makes copies. Both arrays number the table's rows by kind."""
    if similar is None:
        return []
    rows = layout.rows
    unlike = rows if copies is None else rows[np.sort(np.unique(copies[rows], return_index=True)[1])]
    _, firsts, kinds = np.unique(similar[unlike], return_index=True, return_inverse=True)
    if layout.groups is None:
        later = np.delete(unlike, firsts)
        whose, effect = "an earlier row's", _effect(layout.origin, are_copies=True)
    else:
        later = unlike[layout.groups[unlike] != layout.groups[unlike[firsts[kinds]]]]
        whose, effect = "one in another group", _FLATTERING
    message = (
        f"In {counted(len(later), 'row')} ({whole_percent(len(later) / len(rows))}), a long text is "
        f"the same as {whose}, or nearly so. {effect}"
    )
    remedy = "If they record the same case twice, delete the copies. Otherwise keep them."
    return [Finding("similar_texts", message, remedy=remedy, rows=listed(later))] if len(later) else []


def _effect(origin: Origin, *, are_copies: bool) -> str:
    if not are_copies:
        return "Chance could make that many agree, so they are taken for different cases."
    if origin.regime == "iid" and not origin.copies:
        return _FLATTERING
    return "Copies stay on one side of every split, but each counts again in training and in the score."


def _copies(copies: Ints, rows: int, apart: str, effect: str) -> Finding:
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
