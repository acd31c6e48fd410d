"""Scoring a sheet of numbers, which for a forecast also has a history."""

from collections.abc import Sequence

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.jobs.score.cells import SheetCells, all_cells
from foldwise.jobs.score.options import ScoreOptions
from foldwise.jobs.score.scorecard import Scorecard, score_rows
from foldwise.jobs.score.sheet import Sheet
from foldwise.metrics import History, NumberPredictions, headline_for_numbers
from foldwise.metrics.inputs import Labels
from foldwise.table import Table
from foldwise.wording import mention


def score_number_sheet(sheet: Sheet, history: History | None = None) -> Scorecard:
    options, actual = sheet.options, sheet.actual().numbers()
    low, high = _bounds(sheet)
    predictions = NumberPredictions(
        actual,
        sheet.predicted().numbers(),
        features=options.feature_count,
        history=history,
        series=_series([sheet.either(name) for name in options.keys]) if history else None,
        low=low,
        high=high,
    )
    card = score_rows(sheet, predictions, headline_for_numbers(actual, forecast=history is not None))
    card.mark_lacking(["adjusted_r2"], f"the number of features was not given ({mention('feature_count')})")
    return card


def score_forecast_sheet(sheet: Sheet, history: Table | None) -> Scorecard:
    """Without a table of `history`, the training rows are those before each series' first prediction."""
    timeline = SeriesOrder(history or sheet.table, sheet.options)
    training = np.ones(history.rows, dtype=bool) if history else timeline.before_first(sheet.has_prediction())
    sheet.select(training=None if history else training)
    card = score_number_sheet(sheet, timeline.history(training) if training.any() else None)
    card.mark_lacking(
        ["mase"], f"there are no training rows: none before the first prediction, and no {mention('history')}"
    )
    card.of_task.update({"season": sheet.options.season or 1, "training_rows": int(training.sum())})
    return card


class SeriesOrder:
    """A table's rows in order of series, then time."""

    def __init__(self, table: Table, options: ScoreOptions) -> None:
        assert options.actual is not None
        self._actual, self._season = all_cells(table, options.actual), options.season or 1
        self._series = _series([all_cells(table, name) for name in options.keys])
        codes = (
            np.zeros(table.rows) if self._series is None else np.unique(self._series, return_inverse=True)[1]
        )
        times = np.arange(table.rows) if options.time is None else all_cells(table, options.time).times()
        self._order = np.lexsort((times, codes))
        self._same_series = _same_as_previous(codes[self._order])
        repeated = np.zeros(table.rows, dtype=bool)
        repeated[self._order] = self._same_series & _same_as_previous(times[self._order])
        remedy = f"If the table holds several series, name their column with {mention('series')}."
        self._actual.refuse(repeated, f'The time "{options.time}" repeats within a series', remedy)

    def before_first(self, marked: Mask) -> Mask:
        """The rows that come before the first marked row of their series."""
        seen = np.cumsum(marked[self._order])
        starts = np.maximum.accumulate(np.where(self._same_series, 0, np.arange(len(seen))))
        before = np.empty_like(marked)
        before[self._order] = seen == (seen - marked[self._order])[starts]
        return before

    def history(self, training: Mask) -> History:
        column = self._actual.column
        if column.type != "number":
            raise InputError(
                f'"{column.name}" of {self._actual.table.name} must hold numbers for a forecast.'
            )
        rows = self._order[training[self._order]]
        return History(
            column.values[rows], None if self._series is None else self._series[rows], self._season
        )


def _same_as_previous(values: Labels) -> Mask:
    return np.append(False, values[1:] == values[:-1])


def _series(columns: Sequence[SheetCells]) -> Labels | None:
    for cells in columns:
        cells.require_filled()
    keys = [" / ".join(parts) for parts in zip(*(cells.texts() for cells in columns), strict=True)]
    return np.array(keys) if columns else None


def _bounds(sheet: Sheet) -> tuple[Floats, Floats] | tuple[None, None]:
    if sheet.options.low is None:
        return None, None
    low, high = sheet.predicted(sheet.options.low), sheet.predicted(sheet.options.high)
    low.refuse(low.numbers() > high.numbers(), f'"{low.name}" is above "{high.name}"', "Are the two swapped?")
    return low.numbers(), high.numbers()
