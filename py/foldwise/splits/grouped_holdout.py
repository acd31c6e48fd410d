"""One split that keeps each group whole, as near to the wanted sizes as whole groups allow."""

import numpy as np
from numpy.random import RandomState

from foldwise.aliases import Ints
from foldwise.errors import InputError
from foldwise.splits.counting import positions, stable_order, tally
from foldwise.splits.design import Sizes
from foldwise.splits.groups import Groups
from foldwise.splits.iid import TEST, TRAIN, VALIDATION, split_from_parts
from foldwise.splits.model import Split

# The nearest size is found exactly among this many groups at the edge of a held-out part.
EDGE_GROUPS = 256
DRAWS = 16
WHOLE = 1 << 22


def grouped_holdout(groups: Groups, sizes: Sizes, seed: int) -> Split:
    wanted = {TEST: sizes.test} | ({VALIDATION: sizes.validation} if sizes.validation else {})
    if len(groups) <= len(wanted):
        raise InputError(
            f"A split in {len(wanted) + 1} parts needs at least {len(wanted) + 1} groups, but the rows form "
            f"only {len(groups)}. Choose a column with more groups."
        )
    random = RandomState(seed)
    # Among many groups one draw has the right class mix; among few, it is worth choosing.
    draws = [_draw(groups, wanted, random) for _ in range(DRAWS if len(groups) <= EDGE_GROUPS else 1)]
    part = min(draws, key=lambda part: _faults(groups, part, wanted))
    return split_from_parts(part.astype(np.uint8)[groups.of_row])


def _draw(groups: Groups, wanted: dict[int, int], random: RandomState) -> Ints:
    part = np.full(len(groups), TRAIN, np.int64)
    order = _evenly_mixed(groups, random)
    for done, (name, rows) in enumerate(wanted.items()):
        spare = len(wanted) - done - 1
        free = order[part[order] == TRAIN]
        chosen = _nearest_subset(free, groups.sizes, rows, spare + 1)
        if _takes_a_whole_class(groups, free, chosen):
            reserved = _one_holder_of_each_class(groups, free)[: len(free) - spare - 1]
            chosen = _nearest_subset(free[~np.isin(free, reserved)], groups.sizes, rows, spare)
        part[chosen] = name
    return part


def _evenly_mixed(groups: Groups, random: RandomState) -> Ints:
    """The groups in a random order in which every stretch has about the class mix of the whole."""
    shuffled = random.permutation(len(groups)).astype(np.int64)
    by_kind = shuffled[stable_order(groups.kind[shuffled])]
    kind, counts = groups.kind[by_kind], tally(groups.kind)
    rank = np.arange(len(groups), dtype=np.int64) - (np.cumsum(counts) - counts)[kind]
    offset = random.randint(WHOLE, size=len(counts), dtype=np.int64)
    return by_kind[stable_order((rank * WHOLE + offset[kind]) // counts[kind])]


def _takes_a_whole_class(groups: Groups, free: Ints, chosen: Ints) -> bool:
    place = np.zeros(len(groups), np.int64)
    place[free] = 1
    place[chosen] = 2
    _, left, taken = groups.by_class(place, 3, 1)
    return bool(((left == 0) & (taken > 0)).any())


def _one_holder_of_each_class(groups: Groups, free: Ints) -> Ints:
    """Groups to keep for training, scarcest class first, taken from the end of `free`."""
    lateness = np.full(len(groups), -1, np.int64)
    lateness[free] = np.arange(len(free))
    covered = np.zeros(len(groups.holders), np.bool_)
    reserved = []
    for label in stable_order(groups.holders):
        if covered[label]:
            continue
        if (latest := lateness[groups.pair_group[groups.pair_class == label]].max()) >= 0:
            reserved.append(free[latest])
            covered[groups.pair_class[groups.pair_group == free[latest]]] = True
    return np.array(reserved, np.int64)


def _nearest_subset(order: Ints, sizes: Ints, rows: int, spare: int) -> Ints:
    """The groups whose rows come nearest to `rows`, preferring early ones and leaving `spare` groups."""
    cut = int(np.searchsorted(np.cumsum(sizes[order]), rows))
    start = max(0, min(cut - EDGE_GROUPS // 2, len(order) - EDGE_GROUPS))
    certain, edge = order[:start], order[start : start + EDGE_GROUPS]
    missing = rows - int(sizes[certain].sum())

    # Bit n of reachable[i] is set when some of the groups from i on have n rows in all.
    edge_sizes: list[int] = sizes[edge].tolist()
    reachable = [1]
    for size in reversed(edge_sizes):
        reachable.append(reachable[-1] | reachable[-1] << size)
    reachable.reverse()
    bits = np.frombuffer(reachable[0].to_bytes(sum(edge_sizes) // 8 + 1, "little"), np.uint8)
    totals = positions(np.unpackbits(bits, bitorder="little") == 1)[1:]
    missing = int(totals[np.abs(totals - missing).argmin()])

    chosen = []
    for group, size, rest in zip(edge.tolist(), edge_sizes, reachable[1:], strict=True):
        if size <= missing and rest >> (missing - size) & 1:
            chosen.append(group)
            missing -= size
    return np.concatenate([certain, np.array(chosen, np.int64)])[: len(order) - spare]


def _faults(groups: Groups, part: Ints, wanted: dict[int, int]) -> tuple[int, ...]:
    """Classes missing from training, then rows off each wanted size, then distance from the class mix."""
    rows = groups.by_class(part, 3, groups.pair_rows)
    sizes = rows.sum(axis=1)
    mix = rows.sum(axis=0) * WHOLE // sizes.sum()
    skew = sum(int(np.abs(rows[name] * WHOLE // sizes[name] - mix).sum()) for name in wanted)
    return int((rows[TRAIN] == 0).sum()), *(abs(int(sizes[name]) - wanted[name]) for name in wanted), skew
