"""From a grid of cells and its layout to a table: each column's name, type and digest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from foldwise.findings import Finding
from foldwise.table.columns import ColumnBuilder
from foldwise.table.conventions import Convention, Preference
from foldwise.table.digest import column_digest, table_digest
from foldwise.table.guard import unguarded
from foldwise.table.measures import shared_unit
from foldwise.table.model import Column, Table, TableOrigin
from foldwise.table.names import column_letters, find_name, quoted, tidy, unique_names
from foldwise.table.scan import scan_cells
from foldwise.table.thousands import Doubt, Surroundings
from foldwise.table.tidying import Tidying, tidied
from foldwise.table.written import without_filled


@dataclass(frozen=True)
class _Built:
    column: Column
    findings: list[Finding]
    digest: bytes
    decimal: Convention | None
    date_order: Convention | None
    is_mostly_values: bool
    has_dotted_dates: bool
    doubt: Doubt | None


class Assembly:
    def __init__(self, name: str, origin: TableOrigin) -> None:
        self._name = name
        self._origin = origin
        self._headings = origin.layout.headings
        self._body = origin.source.grid.take(origin.layout.data_rows)
        self._titles = {at: tidy(unguarded(text)) for at, text in self._headings.items()}
        names = unique_names([text or f"column {column_letters(at)}" for at, text in self._titles.items()])
        self._names = dict(zip(self._headings, names, strict=True))
        options = origin.options
        self._types = {
            names[find_name(key, names, "column", name)]: kind for key, kind in options.types.items()
        }
        self._given = Preference(
            options.decimal, options.date_order, bool(options.decimal), bool(options.date_order)
        )
        self._separator = origin.source.text.dialect.separator if origin.source.text else None
        self._built: dict[int, _Built] = {}

    def steps(self) -> Iterator[float]:
        """Builds the columns that are left, yielding the share done after each."""
        for at in list(self._headings)[len(self._built) :]:
            self._built[at] = self._build(at, self._given)
            yield len(self._built) / len(self._headings)

    def table(self) -> Table:
        for _ in self.steps():
            pass
        built = list(self._settled())
        findings = [*self._origin.source.findings, *self._origin.layout.findings, *self._renamed()]
        table = Table(
            self._name,
            len(self._body),
            tuple(each.column for each in built),
            table_digest(len(self._body), (each.digest for each in built)),
            (*findings, *(finding for each in built for finding in each.findings)),
            self._origin,
        )
        return without_filled(table)

    def _build(self, at: int, preference: Preference, by_clues: Tidying | None = None) -> _Built:
        name, scan = self._names[at], scan_cells(self._body.column(at), preference)
        options, given_type = self._origin.options, self._types.get(name)
        guessed, tidy = tidied(name, scan, preference, options, expects_commas=self._separator == ";")
        tidying, read = (guessed, tidy) if guessed and guessed.suits(given_type) else (by_clues, scan)
        if given_type == "number" and read is scan and (unit := shared_unit(scan)):
            tidying = Tidying("unit", unit)
            read = tidying.applied(scan, preference)
        column, findings = ColumnBuilder(
            name, read, given_type, options, self._origin.layout, tidying
        ).build()
        # The others hear the same of the column whatever its type or guards, so that those change no digest.
        written = scan.with_guards or scan
        heard = tidy if guessed else written
        is_choices = guessed == Tidying("choices")
        return _Built(
            column,
            findings,
            column_digest(self._headings[at], written),
            heard.decimal,
            heard.date_order,
            heard.is_mostly_values and not is_choices,
            heard.has_dotted_dates,
            Doubt.of(heard),
        )

    def _settled(self) -> Iterator[_Built]:
        """A column that leaves a convention open follows the columns that show one."""
        witnesses = [each for each in self._built.values() if each.is_mostly_values]
        date_order = _agreed(each.date_order for each in witnesses)
        around = Surroundings(
            self._separator,
            _agreed(each.decimal for each in witnesses),
            any(each.has_dotted_dates for each in witnesses),
        )
        for at, built in self._built.items():
            preference, by_clues = self._given, None
            if built.doubt:
                plainly = around.by_marks(built.doubt)
                mark, is_certain = (
                    around.by_all_clues(built.doubt) if self._origin.options.tidy_cells else plainly
                )
                preference = replace(preference, decimal=mark, decimal_is_given=is_certain)
                by_clues = None if mark == plainly[0] else Tidying("thousands")
            if built.date_order and built.date_order.doubtful_cell and not self._given.date_order:
                preference = replace(preference, date_order=date_order)
            yield built if preference == self._given else self._build(at, preference, by_clues)

    def _renamed(self) -> Iterator[Finding]:
        changed = [name for at, name in self._names.items() if name != self._titles[at]]
        if changed and self._origin.layout.header_row is not None:
            yield Finding("renamed_columns", f"Blank or repeated column names became {quoted(changed)}.")


def _agreed(conventions: Iterable[Convention | None]) -> str | None:
    shown = {convention.value for convention in conventions if convention and convention.is_shown}
    return shown.pop() if len(shown) == 1 else None
