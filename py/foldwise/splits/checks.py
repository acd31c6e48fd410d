"""Whether splits that were made earlier, or elsewhere, are sound for this table and this question."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.errors import InputError
from foldwise.splits.design import Design
from foldwise.splits.layout import Layout
from foldwise.splits.model import Origin, Split, Splits
from foldwise.table import Table
from foldwise.table.earlier import Citation
from foldwise.table.names import quoted
from foldwise.wording import mention, mention_job

DIGEST_SHOWN = 12


def check_splits(splits: Splits, layout: Layout, design: Design | None = None) -> Splits:
    """`splits` tied to the layout's table, or an error that says what does not fit."""
    check_table(splits, layout.origin)
    _refuse(splits, question_differences(splits, layout.origin, design or Design()))
    usable = np.zeros(layout.origin.rows, np.bool_)
    usable[layout.rows] = True
    usable[layout.target.void] = True
    for split in splits:
        fault = _row_fault(split, layout, usable)
        if fault is None and layout.times is not None:
            fault = _time_fault(split, layout.times)
        elif fault is None and layout.groups is not None:
            fault = _group_fault(split, layout.groups)
        if fault:
            raise InputError(
                f"{splits.source} cannot be used: in repeat {split.repeat}, fold {split.fold}, {fault}. "
                f"Correct the file, or make new splits ({mention_job('split')})."
            )
    return replace(splits, origin=layout.origin)


def citation_in(splits: Splits) -> Citation | None:
    """A word among amounts with units was a class, and is missing once those are read as numbers."""
    if (origin := splits.origin) is None:
        return None

    def has_every_label(table: Table) -> bool:
        if origin.target not in table.tidied:
            return True
        blanks = np.flatnonzero(table.column(origin.target).missing)
        return not any(np.isin(rows, blanks).any() for split in splits for rows in split.parts.values())

    return Citation(origin.digest, origin.rows, has_every_label)


def check_table(splits: Splits, wanted: Origin) -> None:
    """Refuse splits that were made for another table or target."""
    _refuse(splits, table_differences(splits, wanted))


def table_differences(splits: Splits, wanted: Origin) -> list[str]:
    """How the table and target of `splits` differ from those wanted. A bare file names neither."""
    made = splits.origin or wanted
    differences = []
    if made.rows != wanted.rows:
        differences.append(f"it was made for a table of {made.rows:,} rows, and this one has {wanted.rows:,}")
    elif made.digest != wanted.digest:
        differences.append(
            "it was made for a table with other cells or another row order "
            f"(digest {made.digest[:DIGEST_SHOWN]}, not {wanted.digest[:DIGEST_SHOWN]})"
        )
    if made.target != wanted.target:
        differences.append(f'it was made for the target "{made.target}", not "{wanted.target}"')
    return differences


def question_differences(splits: Splits, wanted: Origin, design: Design) -> list[str]:
    """How `splits` differ from the regime and design wanted. The default design accepts any."""
    made = splits.origin or wanted
    differences = []
    if (set(made.group), made.time, made.copies) != (set(wanted.group), wanted.time, wanted.copies):
        differences.append(f"it splits {_manner(made)}, not {_manner(wanted)}")
    if design != Design() and not design.means(splits.design):
        made_with = f"with {splits.design.describe()}" if splits.design else "elsewhere"
        differences.append(f"it was made {made_with}, not with {design.describe()}")
    return differences


def _refuse(splits: Splits, differences: list[str]) -> None:
    if differences:
        raise InputError(
            f"{splits.source} does not fit: {'; '.join(differences)}. Use the table and options that it was "
            f"made with, or make new splits ({mention_job('split')}, "
            f"with {mention('force')} to replace the file)."
        )


def _manner(origin: Origin) -> str:
    if origin.copies:
        return "at random with copies kept together"
    if origin.time is None:
        return f"by the group {quoted(origin.group)}" if origin.group else "at random (iid)"
    return f'by the time "{origin.time}"' + (
        f" with the series {quoted(origin.group)}" if origin.group else ""
    )


def _row_fault(split: Split, layout: Layout, usable: Mask) -> str | None:
    for rows in split.parts.values():
        if rows.max() >= len(usable):
            return f"row {rows.max()} is out of range: the table's rows are 0 to {len(usable) - 1}"
        if not usable[rows].all():
            row = rows[~usable[rows]][0]
            blank = layout.origin.time if row in layout.target.labelled else layout.target.name
            return f'row {row} is used although its "{blank}" is blank'
    return None


def _time_fault(split: Split, times: Floats) -> str | None:
    for (earlier, before), (later, after) in pairwise(split.parts.items()):
        last, first = before[times[before].argmax()], after[times[after].argmin()]
        if times[last] >= times[first]:
            return f"{earlier} row {last} is not earlier in time than {later} row {first}"
    return None


def _group_fault(split: Split, groups: Ints) -> str | None:
    for (one, its_rows), (other, other_rows) in combinations(split.parts.items(), 2):
        shared = other_rows[np.isin(groups[other_rows], groups[its_rows])]
        if len(shared):
            partner = its_rows[groups[its_rows] == groups[shared[0]]][0]
            return f"{one} row {partner} and {other} row {shared[0]} belong to the same group"
    return None
