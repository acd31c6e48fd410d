"""Which decimal mark and which order of day and month a column uses, by the votes of its cells."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from foldwise.table.cells import Cells, Positions
from foldwise.table.dates import DateForm
from foldwise.table.numbers import number_form
from foldwise.table.options import DATE_ORDERS, DECIMAL_MARKS
from foldwise.table.shapes import ShapeGroup


@dataclass(frozen=True)
class Preference:
    """How to settle a convention that a column's own cells leave open."""

    decimal: str | None = None
    date_order: str | None = None
    decimal_is_given: bool = False
    date_order_is_given: bool = False


@dataclass(frozen=True)
class Convention:
    """A decimal mark or a date order, and whether the column's cells show it."""

    value: str
    is_shown: bool
    doubtful_cell: str | None = None
    """A cell that would have another value under a convention that fits the column as well."""


def decimal_of(
    groups: list[ShapeGroup], cells: Cells, counts: Positions, preference: Preference
) -> Convention | None:
    votes = dict.fromkeys(DECIMAL_MARKS, 0)
    doubtful = []
    for group in groups:
        forms = {mark: number_form(group.shape, mark) for mark in DECIMAL_MARKS}
        if group.is_native or forms["."] == forms[","]:
            continue
        fitting = [mark for mark, form in forms.items() if form]
        if len(fitting) == 1:
            votes[fitting[0]] += int(counts[group.positions].sum())
        else:
            # 1,234 fits both marks, but 0,234 has no thousands.
            below_one = group.digits[0] == 0
            written = next(mark for mark, form in forms.items() if form and form.fraction_digits)
            votes[written] += int(counts[group.positions[below_one]].sum())
            doubtful.append(group.positions[~below_one])
    if not doubtful and not any(votes.values()):
        return None
    return _settle(votes, preference.decimal or ".", preference.decimal_is_given, _example(cells, doubtful))


def date_order_of(
    dated: list[tuple[ShapeGroup, DateForm]], cells: Cells, counts: Positions, preference: Preference
) -> Convention | None:
    if not dated:
        return None
    votes = dict.fromkeys(DATE_ORDERS, 0)
    doubtful = []
    for group, form in dated:
        day_first, month_first, year_first = (form.values(group.digits, order) for order in DATE_ORDERS)
        fits_day, fits_month, fits_year = ~np.isnan([day_first, month_first, year_first])
        weights = counts[group.positions]
        votes["dmy"] += int(weights[fits_day & ~fits_month].sum())
        votes["mdy"] += int(weights[fits_month & ~fits_day].sum())
        votes["ymd"] += int(weights[fits_year & ~fits_day & ~fits_month].sum())
        if preference.date_order == "ymd" and preference.date_order_is_given:
            votes["ymd"] += int(weights[fits_year].sum())
        # Nobody writes the month first with dots.
        if form.words["mark"] != ".":
            doubtful.append(group.positions[fits_day & fits_month & (day_first != month_first)])
    usual = "mdy" if any(form.looks_american for _, form in dated) else "dmy"
    is_dotted = not doubtful and not preference.date_order_is_given
    preferred = usual if is_dotted else preference.date_order or usual
    return _settle(votes, preferred, preference.date_order_is_given, _example(cells, doubtful))


def _settle(
    votes: Mapping[str, int], preferred: str, is_given: bool, doubtful_cell: str | None
) -> Convention:
    """A given convention wins unless the column shows only another, so one table may hold both."""
    shown = [value for value, count in votes.items() if count]
    if is_given and (preferred in shown or not shown):
        return Convention(preferred, is_shown=False)
    if not shown:
        return Convention(preferred, is_shown=False, doubtful_cell=doubtful_cell)
    winner = max(shown, key=votes.__getitem__)
    is_clear = votes[winner] >= 0.9 * sum(votes.values())
    return Convention(winner, is_shown=is_clear, doubtful_cell=None if is_clear else doubtful_cell)


def _example(cells: Cells, positions: list[Positions]) -> str | None:
    chosen = np.concatenate([np.empty(0, np.intp), *positions])
    return cells.take(chosen.min(keepdims=True)).strings()[0].strip() if len(chosen) else None
