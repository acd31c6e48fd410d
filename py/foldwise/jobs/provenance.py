"""What a report says of the table that it is about."""

from typing import NotRequired, TypedDict

from foldwise.table import Table


class TableJson(TypedDict):
    name: str
    rows: int
    digest: str
    tidied: NotRequired[list[str]]
    """The columns, if any, in which units, signs, zones or choices were understood."""


def table_json(table: Table) -> TableJson:
    cited: TableJson = {"name": table.name, "rows": table.rows, "digest": table.digest}
    if table.tidied:
        cited["tidied"] = table.tidied
    return cited


def reading_of(table: Table) -> dict[str, object]:
    return table.origin.options.to_json() if table.origin else {}
