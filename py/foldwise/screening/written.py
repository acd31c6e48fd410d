"""The columns that `predict` appends: their names, and knowing them again in a later table."""

import re
from collections.abc import Sequence

from foldwise.table import Column, Table
from foldwise.table.names import fold

PREDICTED, CONFIDENCE, PROBABILITY = "_predicted", "_confidence", "_p_"
LOW, HIGH, UNUSUAL = "_low", "_high", "_unusual"

_NUMBERED = re.compile(r" \(\d+\)$")


def written_columns(table: Table) -> list[str]:
    """Names such as price_low may be the user's own, so those count only to the right of price_predicted."""
    by_name = {fold(column.name): column for column in table.columns}
    predicted: list[str] = []
    written = []
    for column in table.columns:
        name = _NUMBERED.sub("", fold(column.name))
        target = name.removesuffix(PREDICTED)
        if target != name and not by_name.keys().isdisjoint(
            target + end for end in ("", CONFIDENCE, LOW, UNUSUAL)
        ):
            predicted.append(target)
        elif not (_follows(name, predicted) or _is_probability(name, by_name)):
            continue
        written.append(column.name)
    return written


def _follows(name: str, targets: Sequence[str]) -> bool:
    return any(
        name.startswith(target + PROBABILITY)
        or name in (target + end for end in (CONFIDENCE, LOW, HIGH, UNUSUAL))
        for target in targets
    )


def _is_probability(name: str, by_name: dict[str, Column]) -> bool:
    target, found, label = name.partition(PROBABILITY)
    return bool(found) and target in by_name and label in map(fold, by_name[target].levels)
