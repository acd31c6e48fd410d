"""A few rows from the top of a grid, and what they say that a row of data looks like."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from statistics import median_high

from foldwise.table.cells import WIDEST, Positions
from foldwise.table.dates import date_form
from foldwise.table.grid import NO_INK, Grid
from foldwise.table.marks import MISSING_AMONG_VALUES
from foldwise.table.numbers import number_form

SAMPLE_ROWS = 200
SAMPLE_CELLS = 100_000

_TO_SHAPE = str.maketrans("012345678", "9" * 9)


class Kind(IntEnum):
    BLANK = auto()
    MISSING = auto()
    NUMBER = auto()
    DATE = auto()
    TRUTH = auto()
    WORD = auto()


VALUE_KINDS = (Kind.NUMBER, Kind.DATE, Kind.TRUTH)


def kind_of(cell: str) -> Kind:
    return _kind_of_shape(cell.strip().translate(_TO_SHAPE)) if len(cell) <= WIDEST else Kind.WORD


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> Kind:
    if not shape:
        return Kind.BLANK
    if "9" not in shape:
        word = shape.casefold()
        if word in MISSING_AMONG_VALUES:
            return Kind.MISSING
        return Kind.TRUTH if word in ("true", "false") else Kind.WORD
    if number_form(shape, ".") or number_form(shape, ","):
        return Kind.NUMBER
    return Kind.DATE if date_form(shape) else Kind.WORD


@dataclass(frozen=True)
class Row:
    index: int
    cells: dict[int, str]
    """Only those that are filled, by position and without outer spaces."""

    @classmethod
    def of(cls, grid: Grid, index: int) -> "Row":
        return cls(
            index, {at: text for at, cell in enumerate(grid.row(index)) if (text := cell.strip(NO_INK))}
        )

    @cached_property
    def kinds(self) -> dict[int, Kind]:
        return {at: kind_of(cell) for at, cell in self.cells.items()}

    @property
    def first_cell(self) -> str:
        return next(iter(self.cells.values()), "")

    def __len__(self) -> int:
        return len(self.cells)


class TopRows:
    def __init__(self, grid: Grid, candidates: Positions) -> None:
        """`candidates` are rows that are not blank, and there is at least one."""
        count = min(SAMPLE_ROWS, max(20, SAMPLE_CELLS // int(grid.widths.max())))
        self.rows = [Row.of(grid, index) for index in candidates[:count].tolist()]
        self.usual_size = median_high(len(row) for row in self.rows[len(self.rows) // 3 :])
        tallies: defaultdict[int, Counter[Kind]] = defaultdict(Counter)
        for row in filter(self.is_wide, self.rows):
            for at, kind in row.kinds.items():
                tallies[at][kind] += 1
        self.typed: dict[int, Kind] = {}
        """The columns that hold numbers, dates or booleans. Words stand out in them."""
        for at, tally in sorted(tallies.items()):
            kind = max(VALUE_KINDS, key=tally.__getitem__)
            if tally[kind] >= max(1, tally[Kind.WORD]):
                self.typed[at] = kind

    def is_wide(self, row: Row) -> bool:
        return 2 * len(row) > self.usual_size

    def agreeing(self, row: Row) -> int:
        """How many cells are of the kind that their typed column holds."""
        return sum(kind is self.typed.get(at) for at, kind in row.kinds.items())

    def clashing(self, row: Row) -> int:
        return sum(kind not in (self.typed.get(at, kind), Kind.MISSING) for at, kind in row.kinds.items())

    def recurring(self, row: Row) -> int:
        """How many cells turn up again in their column."""
        return sum(cell in self.column(at, besides=row) for at, cell in row.cells.items())

    def is_all_names(self, row: Row) -> bool:
        return self.is_wide(row) and self.agreeing(row) == 0 and 2 * self.clashing(row) > len(self.typed)

    def column(self, position: int, besides: Row) -> list[str]:
        """The filled cells of a column, outside a row and its exact repeats."""
        return [
            row.cells[position] for row in self.rows if position in row.cells and row.cells != besides.cells
        ]
