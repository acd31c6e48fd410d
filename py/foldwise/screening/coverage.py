"""Where the rows are too few, or too loosely tied to a group or a time, for the score to be firm."""

import numpy as np

from foldwise.aliases import Ints
from foldwise.findings import Action, Finding
from foldwise.screening.wording import listed, whole_percent
from foldwise.splits import Layout, Splits
from foldwise.splits.counting import number_by_value, positions, tally
from foldwise.splits.layout import combined_codes
from foldwise.table import Column, Table
from foldwise.table.labels import counted
from foldwise.table.names import NAMES_SHOWN, quoted
from foldwise.wording import mention

FEW_ROWS = 50
FEW_GROUPS = 10
RARE_CLASS_ROWS = 10
KEY_COLUMNS_TRIED = 20


def layout_findings(table: Table, layout: Layout) -> list[Finding]:
    checks = [_few_rows(layout), _rare_classes(layout), _blank_times(layout)]
    if layout.groups is not None:
        groups = layout.groups[layout.rows]
        checks.append(_blank_groups(table, layout))
        checks.append(
            _few_groups(layout, groups) if layout.times is None else _ambiguous_key(table, layout, groups)
        )
    return [finding for finding in checks if finding]


def split_findings(layout: Layout, splits: Splits) -> list[Finding]:
    checks = [_unseen_classes(layout, splits), _uneven_folds(layout, splits), _new_series(layout, splits)]
    return [finding for finding in checks if finding]


def _few_rows(layout: Layout) -> Finding | None:
    if len(layout.rows) >= FEW_ROWS:
        return None
    return Finding(
        "few_rows",
        f"Only {counted(len(layout.rows), 'row')} can be used, so the score could be far off.",
        remedy="Add rows, or take the result as a first impression.",
    )


def _rare_classes(layout: Layout) -> Finding | None:
    target = layout.target
    if target.codes is None:
        return None
    labels = target.codes[layout.rows]
    counts = tally(labels, len(target.classes))
    rare = sorted(positions(counts < RARE_CLASS_ROWS).tolist(), key=lambda label: counts[label])
    if not rare:
        return None
    named = ", ".join(f'"{target.classes[c]}" ({counted(int(counts[c]), "row")})' for c in rare[:NAMES_SHOWN])
    more = f" and {len(rare) - NAMES_SHOWN:,} more classes" if len(rare) > NAMES_SHOWN else ""
    return Finding(
        "rare_class",
        f'"{target.name}" has too few rows of {named}{more} to learn from or to score reliably.',
        target.name,
        "Add rows of each rare class, or merge it with a similar one.",
        listed(layout.rows[np.isin(labels, rare)]),
    )


def _blank_times(layout: Layout) -> Finding | None:
    if layout.times is None or len(layout.rows) == len(layout.target.labelled):
        return None
    blank = layout.target.labelled[np.isnan(layout.times[layout.target.labelled])]
    return Finding(
        "blank_time",
        f'"{layout.origin.time}" is blank in {counted(len(blank), "row")}. A row without a time cannot be '
        "put in order, so it is in no split.",
        layout.origin.time,
        "Fill in the time to use such a row.",
        listed(blank),
    )


def _blank_groups(table: Table, layout: Layout) -> Finding | None:
    blanks = {name: table.column(name).missing[layout.rows] for name in layout.origin.group}
    names = [name for name, blank in blanks.items() if blank.any()]
    if not names:
        return None
    rows = layout.rows[np.any(list(blanks.values()), axis=0)]
    return Finding(
        "blank_group",
        f"{quoted(names, ' or ')} is blank in {counted(len(rows), 'row')}. A blank counts as one more value, "
        "so such rows are kept together, but they may really belong with other rows.",
        names[0],
        "Fill in the blanks, with a value of its own for each row that stands alone.",
        listed(rows),
    )


def _few_groups(layout: Layout, groups: Ints) -> Finding | None:
    count = int(np.count_nonzero(tally(groups)))
    if count >= FEW_GROUPS:
        return None
    return Finding(
        "few_groups",
        f"There {'is' if count == 1 else 'are'} only {counted(count, 'group')} of "
        f"{quoted(layout.origin.group, ' and ')}, so the score depends on which ones happen to be tested, "
        "and there may be fewer different repeats than usual.",
        layout.origin.group[0],
        "Add rows from more groups, or take the result as a first impression.",
    )


def _ambiguous_key(table: Table, layout: Layout, series: Ints) -> Finding | None:
    assert layout.times is not None
    rows, origin = layout.rows, layout.origin
    moments = number_by_value(series * len(rows) + number_by_value(layout.times[rows]))
    shared = tally(moments)[moments] > 1
    if not shared.any():
        return None

    def settles(column: Column) -> bool:
        keys = moments[shared] * table.rows + combined_codes([column])[rows[shared]]
        return len(np.unique(keys)) == len(keys)

    taken = (origin.target, *origin.group)
    others = [
        column
        for column in table.columns
        if column.type in ("category", "boolean") and column.name not in taken
    ]
    actions: tuple[Action, ...] = ()
    if missing := next(filter(settles, others[:KEY_COLUMNS_TRIED]), None):
        remedy = (
            f'"{missing.name}" tells them apart, so add it to the key ({mention("group", missing.name)}).'
        )
        actions = (Action(f'Add "{missing.name}"', "group", missing.name),)
    else:
        remedy = "If a series should have one row at a time, add the column that tells these rows apart."
    return Finding(
        "ambiguous_key",
        f"{quoted(origin.group, ' and ')} does not pick out one series: {counted(int(shared.sum()), 'row')} "
        f'share both their key and their "{origin.time}" with another row.',
        origin.group[0],
        remedy,
        listed(rows[shared]),
        actions,
    )


def _unseen_classes(layout: Layout, splits: Splits) -> Finding | None:
    target = layout.target
    if target.codes is None:
        return None
    classes = len(target.classes)
    unseen = np.array(
        [
            (tally(target.codes[s.train], classes) == 0) & (tally(target.codes[s.test], classes) > 0)
            for s in splits
        ]
    )
    if not unseen.any():
        return None
    names = [target.classes[label] for label in positions(unseen.sum(axis=0) > 0)]
    return Finding(
        "unseen_class",
        f"In {int(unseen.any(axis=1).sum()):,} of {counted(len(splits), 'split')}, a class is tested without "
        f"being in the training rows, so no model can predict it there: {quoted(names)}.",
        target.name,
        "Add rows of each such class from other groups or times, or merge it with a similar one.",
    )


def _uneven_folds(layout: Layout, splits: Splits) -> Finding | None:
    sizes = [len(split.test) for split in splits]
    if splits.regime != "grouped" or max(sizes) <= 2 * min(sizes):
        return None
    return Finding(
        "uneven_folds",
        f"The groups differ so much in size that the folds test from {min(sizes):,} to {max(sizes):,} rows.",
        layout.origin.group[0],
        "Look at the score of each split as well as the mean.",
    )


def _new_series(layout: Layout, splits: Splits) -> Finding | None:
    series = layout.groups
    if series is None or layout.times is None:
        return None
    new = sum(int(np.count_nonzero(~np.isin(series[split.test], series[split.train]))) for split in splits)
    share = new / sum(len(split.test) for split in splits)
    if share < 0.1:
        return None
    return Finding(
        "new_series",
        f"Of the test rows, {whole_percent(share)} are from a {quoted(layout.origin.group, ' and ')} with no "
        "earlier rows in training, so the score is partly about new ones.",
        layout.origin.group[0],
        "To score new ones alone, split by the group and leave out the time.",
    )
