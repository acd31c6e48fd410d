"""What grows with the data: Excel tables, filters and their names, and the sheet's columns and extent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import unescape

from foldwise.table.xlsx.areas import Area
from foldwise.table.xlsx.markup import Element, find, find_all, office_text, require
from foldwise.table.xlsx.package import Package
from foldwise.table.xlsx.survey import ExcelTable, columns_of, sheet_filter

_LONGEST_NAME = 255


@dataclass(frozen=True)
class Growth:
    data: Area
    names: Sequence[str]
    """Of the new columns, if they are right beside the data."""
    rows: int
    """How many new rows are right below it."""

    def of(self, area: Area) -> Area:
        """Grow a range of the data in each direction in which it reaches the data's end."""
        data = self.data
        if not area.overlaps(data):
            return area
        is_beside = area.right >= data.right and area.top <= data.top
        is_below = area.bottom >= data.bottom
        return area.reaching(
            right=data.right + len(self.names) if is_beside else 0,
            bottom=data.bottom + self.rows if is_below else 0,
        )

    def grow_table(self, package: Package, table: ExcelTable) -> Area:
        """Return its range as it then is. One whose columns come from a query cannot be given others."""
        area, columns, element = self.of(table.area), table.columns, table.element
        names = self.names[len(self.names) - (area.right - table.area.right) :]
        every = [name.casefold() for name in (*(each.get("name") for each in columns), *names)]
        if (
            element.get("tableType", "worksheet") != "worksheet"
            or table.area.top != self.data.top
            or len(set(every)) < len(every)
            or any(len(name) > _LONGEST_NAME for name in names)
        ):
            area, names = area._replace(right=table.area.right), []
        if area == table.area:
            return area
        listed = require(element.content, "tableColumns")
        first_id = 1 + max(int(each.get("id")) for each in columns)
        added = [
            listed.new("tableColumn", id=number, name=office_text(name))
            for number, name in enumerate(names, first_id)
        ]
        listed = listed.having(count=len(columns) + len(added)).holding(listed.content, *added)
        content = listed.put_in(element.content)
        if own := find(content, "autoFilter"):
            filtered = area._replace(bottom=area.bottom - table.totals_rows)
            content = own.having(ref=filtered.spelled()).put_in(content)
        element = element.having(ref=area.spelled()).holding(content)
        package.replace(table.part, element.put_in(package.text(table.part)))
        return area

    def with_filter(self, tail: str) -> str:
        if (found := sheet_filter(tail)) and (area := Area.of(found.get("ref"))) != self.of(area):
            return found.having(ref=self.of(area).spelled()).put_in(tail)
        return tail


def rename_filters(package: Package, sheet: str, grown: Mapping[Area, Area]) -> None:
    """A hidden name repeats the range of a sheet's filter."""
    xml, number = package.text(package.workbook), str(list(package.sheets).index(sheet))
    for name in find_all(xml, "definedName"):
        if name.get("name").endswith("_FilterDatabase") and name.get("localSheetId") == number:
            owner, _, reference = name.content.rpartition("!")
            if (area := Area.of(unescape(reference))) != grown.get(area, area):
                renamed = name.holding(f"{owner}!{grown[area].spelled('$')}")
                package.replace(package.workbook, renamed.put_in(xml))


def with_extent(head: str, written: Area) -> str:
    if not (found := find(head, "dimension")):
        return head
    area = Area.of(found.get("ref")).reaching(bottom=written.bottom, right=written.right)
    area = area._replace(top=min(area.top, written.top), left=min(area.left, written.left))
    return found.having(ref=area.spelled()).put_in(head)


def with_widths(head: str, prefix: str, widths: Mapping[int, float]) -> str:
    """Show these neighbouring columns, at least this wide. A number that does not fit shows as ####."""
    if not widths:
        return head
    listed = find(head, "cols") or Element(f"{prefix}cols", {}, span=(len(head), len(head)))
    first, last, own = min(widths), max(widths), list(find_all(listed.content, "col"))
    columns = [
        each.having(max=min(columns_of(each).stop, first)) for each in own if columns_of(each)[0] < first
    ]
    for at, width in widths.items():
        given = next((each for each in own if at in columns_of(each)), listed.new("col"))
        wide = f"{max(width, float(given.get('width', '0'))):g}"
        columns.append(given.having(min=at + 1, max=at + 1, width=wide, customWidth=1, hidden=None))
    columns += [
        each.having(min=max(columns_of(each).start, last + 1) + 1)
        for each in own
        if columns_of(each)[-1] > last
    ]
    return listed.holding(*columns).put_in(head)
