"""The protocol: which splits a table gets, from its regime, its size and the user's design."""

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.errors import InputError
from foldwise.splits import iid, temporal
from foldwise.splits.counting import is_constant_within, number_by_appearance, positions
from foldwise.splits.design import Design, Sizes, holdout_sizes
from foldwise.splits.grouped_folds import grouped_k_fold
from foldwise.splits.grouped_holdout import grouped_holdout
from foldwise.splits.groups import Groups
from foldwise.splits.layout import Layout
from foldwise.splits.model import SEED, Split, Splits
from foldwise.splits.spans import Span
from foldwise.wording import mention

FOLDS = 3
REPEATS_BELOW = ((500, 20), (2_500, 10), (250_000, 3))
"""Effective training rows, and the repeats that a table with fewer gets."""
HOLDOUT_FROM_ROWS = 1_000_000
HOLDOUT_TEST_ROWS = 250_000


def protocol_repeats(count: int) -> int:
    """The repeats for `count` independent rows or groups. Few get more, as their scores vary more."""
    effective = 2 * count // 3
    return next((repeats for limit, repeats in REPEATS_BELOW if effective < limit), 1)


def make_splits(layout: Layout, design: Design | None = None) -> Splits:
    design = design or Design()
    rows, codes = layout.rows, layout.target.codes
    sizes = _holdout(design, len(rows))
    if layout.times is not None:
        items, method = _in_time(layout.used(layout.times), layout.dated, design, sizes)
    else:
        _check_without_time(design)
        labels = layout.used(codes) if codes is not None and design.stratify else None
        if layout.copies is not None:
            items, method = _with_copies(layout.used(layout.copies), labels, design, sizes)
        elif layout.groups is None:
            items, method = _at_random(len(rows), labels, design, sizes)
        else:
            items, method = _by_group(Groups.of(layout.used(layout.groups), labels), layout, design, sizes)
        method += "." if labels is None else ", keeping the mix of classes."
    if len(rows) < layout.origin.rows:
        items = [split.within(rows) for split in items]
    return Splits(tuple(items), layout.origin, design, SEED, method)


def _holdout(design: Design, rows: int) -> Sizes | None:
    if design.shares is not None:
        return holdout_sizes(design.shares, rows)
    if rows >= HOLDOUT_FROM_ROWS and design.folds is None and design.horizon is None:
        return Sizes(HOLDOUT_TEST_ROWS)
    return None


def _check_without_time(design: Design) -> None:
    if design.horizon is not None or design.gap is not None:
        raise InputError(
            f"A horizon or a gap needs a time column. Name it with {mention('time')}, or leave them out."
        )
    if design.folds == 1:
        raise InputError(
            f"One fold leaves no rows to train on. Ask for 2 or more, or for {mention('holdout')}."
        )


def _at_random(
    rows: int, labels: Ints | None, design: Design, sizes: Sizes | None
) -> tuple[list[Split], str]:
    if sizes:
        split = iid.holdout(rows, labels, sizes, SEED)
        return [split], f"Rows are drawn at random into {_part_sizes(split)}"
    folds = design.folds or FOLDS
    # Leaving out one row at a time gives the same splits in every repeat.
    repeats = 1 if folds == rows else protocol_repeats(rows)
    return iid.k_fold(rows, labels, folds, repeats, SEED), f"Rows are dealt at random into {folds:,} folds"


def _with_copies(
    copies: Ints, labels: Ints | None, design: Design, sizes: Sizes | None
) -> tuple[list[Split], str]:
    """The first row of each kind is dealt as an independent row would be, and its copies follow it."""
    kinds = number_by_appearance(copies)
    firsts = np.unique(kinds, return_index=True)[1]
    count, labels = len(firsts), None if labels is None else labels[firsts]
    if sizes:
        test, validation = (-(-size * count // len(kinds)) for size in (sizes.test, sizes.validation))
        dealt = [iid.holdout(count, labels, Sizes(test, validation), SEED)]
    else:
        folds = design.folds or FOLDS
        dealt = iid.k_fold(count, labels, folds, 1 if folds == count else protocol_repeats(len(kinds)), SEED)

    def rows_of(part: Ints) -> Ints:
        return positions(np.isin(kinds, part, kind="table"))

    items = [
        Split(
            each.repeat,
            each.fold,
            rows_of(each.train),
            rows_of(each.test),
            None if each.validation is None else rows_of(each.validation),
        )
        for each in dealt
    ]
    into = _part_sizes(items[0]) if sizes else f"{design.folds or FOLDS:,} folds"
    return items, f"Rows are dealt at random, each with its copies, into {into}"


def _by_group(groups: Groups, layout: Layout, design: Design, sizes: Sizes | None) -> tuple[list[Split], str]:
    if sizes:
        split = grouped_holdout(groups, sizes, SEED)
        return [split], f"{len(groups):,} groups are drawn whole into {_part_sizes(split)}"
    folds = design.folds or FOLDS
    single_label = is_constant_within(groups.of_row, layout.target.values[layout.rows])
    repeats = protocol_repeats(len(groups) if single_label else len(layout.rows))
    items = grouped_k_fold(groups, folds, repeats, SEED)
    return items, f"{len(groups):,} groups are dealt whole into {folds:,} folds"


def _in_time(times: Floats, dated: bool, design: Design, sizes: Sizes | None) -> tuple[list[Split], str]:
    horizon = Span.optional(design.horizon, mention("horizon"), dated=dated)
    gap = Span.optional(design.gap, mention("gap"), dated=dated)
    ending = f", with a gap of {gap}." if gap else ", with no gap."
    if sizes:
        split = temporal.holdout(times, sizes, gap)
        return [split], f"Rows are cut in time order into {_part_sizes(split)}{ending}"
    items = temporal.rolling_origin(times, design.folds, horizon, gap)
    tested = sum(len(split.test) for split in items)
    windows = f"{len(items):,} windows" if len(items) > 1 else "one window"
    length = f" of {horizon}" if horizon else " of about equal size" * (len(items) > 1)
    return items, (
        f"The latest {tested:,} of {len(times):,} rows are tested in {windows}{length}; "
        f"a window is predicted from all the rows before it{ending}"
    )


def _part_sizes(split: Split) -> str:
    *earlier, last = (f"{len(rows):,} {name}" for name, rows in split.parts.items())
    return f"{', '.join(earlier)} and {last} rows"
