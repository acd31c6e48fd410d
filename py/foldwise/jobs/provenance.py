"""What a report says of the table that it is about."""

from foldwise.aliases import Json
from foldwise.table import Table


def table_json(table: Table) -> Json:
    return {"name": table.name, "rows": table.rows, "digest": table.digest}


def reading_of(table: Table) -> Json:
    return table.origin.options.to_json() if table.origin else {}
