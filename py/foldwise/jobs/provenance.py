"""What a report says of the table that it is about."""

from typing import TypedDict

from foldwise.table import Table


class TableJson(TypedDict):
    name: str
    rows: int
    digest: str


def table_json(table: Table) -> TableJson:
    return {"name": table.name, "rows": table.rows, "digest": table.digest}


def reading_of(table: Table) -> dict[str, object]:
    return table.origin.options.to_json() if table.origin else {}
