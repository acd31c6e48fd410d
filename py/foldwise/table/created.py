"""Rows to add below a table: each copies some cells of an existing row, and has a new time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from foldwise.aliases import Floats, Ints


@dataclass(frozen=True, eq=False)
class CreatedRows:
    like: Ints
    copied: tuple[str, ...]
    cells: Mapping[str, Sequence[str]]
    """Each row's time, as each column of the time spells it."""
    times: Floats

    def __len__(self) -> int:
        return len(self.like)
