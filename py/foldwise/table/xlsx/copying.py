"""Writing the copy: the sheet, and whatever else must follow from its new cells."""

from collections.abc import Iterator

from foldwise.findings import Finding
from foldwise.table.labels import ROWS_KEPT, ROWS_SHOWN, listed_rows
from foldwise.table.output import Output, Written
from foldwise.table.xlsx.areas import Area
from foldwise.table.xlsx.growth import rename_filters, with_extent, with_widths
from foldwise.table.xlsx.markup import UnusualWorkbookError, find
from foldwise.table.xlsx.new_cells import NewCells, watched_cells
from foldwise.table.xlsx.package import Package, WorkbookFormat
from foldwise.table.xlsx.placement import Placement, data_area
from foldwise.table.xlsx.recalculation import recalculate_on_opening, stale_formulas, without_results
from foldwise.table.xlsx.rows import SheetXml
from foldwise.table.xlsx.styles import Styles
from foldwise.table.xlsx.survey import Survey


def write_copy(workbook: bytes, output: Output, output_format: WorkbookFormat) -> Written:
    """Sheets pass through in pieces, so that only the two zips are ever whole in memory."""
    if output.changes and output.new_columns and output.origin.layout.header_row is None:
        raise UnusualWorkbookError("its table has no header to name the columns that tell filled cells apart")
    package = Package(workbook)
    part = package.part_of(output.origin.source.sheet)
    place = Placement.of(output, Survey(package, part, data_area(output), watched_cells(output)))
    findings = [*place.findings(), *_grow_ranges(package, place), *_lost_macros(package, output_format)]
    if output.entries:
        recalculate_on_opening(package)
    positions = {output.position_of(name): rows for name, rows in output.changes.items()}
    changed = ((place.sheet_rows[row], at) for at, rows in positions.items() for row in rows)
    stale = stale_formulas(package, part, changed)
    for other in stale.keys() - {part}:
        sheet = SheetXml(package.pieces(other))
        package.stream(other, sheet.holding(without_results(sheet.rows(), stale[other])))

    styles, sheet = Styles(package), SheetXml(package.pieces(part))
    cells = NewCells(place, styles, counts_from_1904=_counts_from_1904(package))
    sheet.head = with_widths(with_extent(sheet.head, place.extent), sheet.prefix, cells.widths())
    rows = cells.put_in(without_results(sheet.rows(), stale.get(part, {})), sheet.prefix)
    package.stream(part, sheet.holding(rows, place.growth.with_filter))
    styles.save()
    return Written(package.save(output_format), (*findings, *_kept_cells(place)))


def _grow_ranges(package: Package, place: Placement) -> Iterator[Finding]:
    growth, survey, grown = place.growth, place.survey, {}
    if survey.filter:
        area = Area.of(survey.filter.get("ref"))
        grown[area] = growth.of(area)
    for table in survey.tables:
        grown[table.area] = area = growth.grow_table(package, table)
        if growth.names and area.overlaps(survey.data) and area.right <= survey.data.right:
            name = table.element.get("displayName")
            yield Finding(
                "table_not_grown", f'The Excel table "{name}" could not grow to take the new columns.'
            )
    rename_filters(package, str(place.output.origin.source.sheet), grown)


def _counts_from_1904(package: Package) -> bool:
    settings = find(package.text(package.workbook), "workbookPr")
    return bool(settings and settings.is_on("date1904"))


def _lost_macros(package: Package, output_format: WorkbookFormat) -> Iterator[Finding]:
    if package.has_macros and output_format == "xlsx":
        message = "The copy has no macros, since an xlsx file cannot hold any."
        yield Finding("macros_left_out", message, remedy="To keep them, end the output's name in .xlsm.")


def _kept_cells(place: Placement) -> Iterator[Finding]:
    cells = ((row, at) for at, entries in place.output.entries.items() for row in entries)
    if rows := sorted({row for row, at in cells if not place.survey.may_change(place.sheet_rows[row], at)}):
        where = listed_rows([place.sheet_rows[row] + 1 for row in rows[:ROWS_SHOWN]], len(rows))
        message = f"A formula or a merged cell is never written over, so it is left as it was in {where}."
        yield Finding("cells_kept", message, rows=tuple(rows[:ROWS_KEPT]))
