"""Which sheet of a workbook is meant: the one with the columns that are sought, or else the largest table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from foldwise.errors import InputError
from foldwise.findings import Action, Finding
from foldwise.table.grid import spell
from foldwise.table.model import Table
from foldwise.table.names import fold, quoted
from foldwise.table.options import AmbiguousError
from foldwise.table.source import Source
from foldwise.wording import mention

ROWS_SEEN = 50
_QUICKLY_READ_BYTES = 100_000
_MOST_BYTES_PER_CELL = 60
_CLEARLY_MORE = 1.25


@dataclass(frozen=True)
class Sought:
    """What the caller knows of the table that it wants."""

    columns: tuple[str, ...] = ()
    besides: Source | None = None
    """The training rows, when the rows to predict are sought."""

    @classmethod
    def rows_for(cls, training: Table) -> "Sought":
        source = training.origin.source if training.origin else None
        return cls(tuple(column.name for column in training.columns), source)


ANY_TABLE = Sought()


@dataclass(frozen=True)
class Glimpse:
    """The top of a sheet."""

    name: str
    top: Sequence[Sequence[object]]
    height: int
    width: int

    @property
    def is_table(self) -> bool:
        """As a cover or a page of notes is not."""
        return self.height > 1 and self.width > 1

    @cached_property
    def cells(self) -> float:
        """About how many are filled."""
        filled = sum(cell != "" for row in self.top for cell in row)
        return filled * self.height / max(1, len(self.top))

    @cached_property
    def headings(self) -> set[str]:
        rows = ({fold(cell) for cell in row if isinstance(cell, str)} - {""} for row in self.top)
        return max(rows, key=len, default=set())

    def count_of(self, columns: Sequence[str]) -> int:
        """How many of these names stand in one row, each with something under it."""
        wanted, most = set(map(fold, columns)), 0
        for index, row in enumerate(self.top if wanted else ()):
            named = (at for at, cell in enumerate(row) if cell != "" and fold(spell(cell)) in wanted)
            most = max(most, sum(any(below[at] != "" for below in self.top[index + 1 :]) for at in named))
        return most


def choose_sheet(
    sizes: Mapping[str, int], glimpse: Callable[[str], Glimpse], columns: Sequence[str]
) -> tuple[str | None, str | None]:
    """The best table and the first, among sheets that take up these numbers of bytes, or 0 if unknown."""
    best = first = None
    for name, size in sizes.items():
        if best and best.count_of(columns) == len(columns) and _is_no_larger(size, best, sizes[best.name]):
            continue
        try:
            sheet = glimpse(name)
        except InputError:
            # A sheet that cannot be read does not spoil a table before it.
            if best is None:
                raise
            continue
        if sheet.is_table:
            first = first or name
            best = sheet if best is None or _is_better(sheet, best, columns) else best
    return (best.name if best else None), first


def sheet_of_rows(sheets: Sequence[Glimpse], columns: Sequence[str], training: str, owner: str) -> str:
    """The sheet of the rows to predict, in the workbook that holds the training rows too."""
    others = [sheet for sheet in sheets if sheet.name != training and sheet.height > 1]
    fitting = [sheet.name for sheet in others if 2 * sheet.count_of(columns) >= max(1, len(columns) - 1)]
    if len(fitting) == 1 or not others:
        return next(iter(fitting), training)
    choices = fitting or [sheet.name for sheet in sheets]
    raise AmbiguousError(
        f'"{training}" of {owner} holds the rows to learn from. Which sheet holds the rows to predict? '
        f"Choose {quoted(choices, ' or ')} with {mention('rows_sheet')}.",
        "sheet",
        choices,
    )


def other_sheets(chosen: str, sheets: Sequence[str]) -> tuple[Finding, ...]:
    if len(sheets) == 1:
        return ()
    others = quoted([sheet for sheet in sheets if sheet != chosen])
    message = f'The sheet "{chosen}" was read. The workbook also has {others}.'
    action = Action("Choose another sheet", "sheet")
    return (Finding("sheet", message, remedy=f"Choose another with {mention('sheet')}.", actions=(action,)),)


def _is_no_larger(size: int, best: Glimpse, best_size: int) -> bool:
    """Spares reading twelve long sheets to learn that they are much the same. Formats take up bytes too."""
    return _QUICKLY_READ_BYTES < size <= _CLEARLY_MORE * min(best_size, _MOST_BYTES_PER_CELL * best.cells)


def _is_better(later: Glimpse, best: Glimpse, columns: Sequence[str]) -> bool:
    if more := later.count_of(columns) - best.count_of(columns):
        return more > 0
    # More rows under the same headings are another year, or the rows to predict.
    is_sequel = len(later.headings) > 1 and later.headings <= best.headings and later.cells < 4 * best.cells
    return later.cells > best.cells and not is_sequel
