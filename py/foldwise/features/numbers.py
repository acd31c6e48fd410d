"""What models get of a column of numbers."""

from dataclasses import replace

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.numerics import mean
from foldwise.table import Column

_FEWEST_ROWS = 20
_ROOM_IN_TIME = 0.25


class Numbers:
    """Fences later rows in. Only what follows time has cause to leave its range, and a line would follow."""

    def __init__(self, column: Column, train: Ints, times: Floats | None) -> None:
        self._fences = None
        if times is None or len(known := train[~column.missing[train]]) < _FEWEST_ROWS:
            return
        values, is_late = column.values[known], times[known] > np.median(times[known])
        if abs(2 * mean(is_late == (values > np.median(values))) - 1) <= 0.5:
            room = _ROOM_IN_TIME * values.max() - _ROOM_IN_TIME * values.min()
            self._fences = values.min() - room, values.max() + room

    def __call__(self, column: Column) -> list[Column]:
        return [replace(column, values=np.clip(column.values, *self._fences)) if self._fences else column]
