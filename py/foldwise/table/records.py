"""Records whose fields have names, as JSON and Parquet hold them, laid out as the rows of a grid."""

import io
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from foldwise.errors import InputError
from foldwise.table.formats import SAVE_AS, WholeFile
from foldwise.table.grid import Grid, GridBuilder, spell
from foldwise.table.source import Source

RECORDS_AT_ONCE = 1024
_COMPOUND = frozenset({dict, list, bytes})


def grid_of_records(records: Iterable[dict[str, Any]], name: str) -> Grid:
    """A column for each field, in the order in which they appear. A nested one is called `address.city`."""
    builder, remaining = GridBuilder(name), iter(records)
    fields: dict[str, None] = {}
    while batch := [_flat(record) for record in islice(remaining, RECORDS_AT_ONCE)]:
        for record in batch:
            if not record.keys() <= fields.keys():
                fields |= dict.fromkeys(record)
        builder.add_values([list(map(record.get, fields)) or [None] for record in batch])
    if not fields:
        raise InputError(f"{name} is empty: it holds no records.")
    # Where a nested record is null, its name passes for a field. Without a heading, an empty column is none.
    parents = {field[:at] for field in fields for at, mark in enumerate(field) if mark == "."}
    builder.add_values([list(fields)])
    builder.add_values([["" if field in parents else field for field in fields]])
    grid = builder.finish()
    body = np.arange(len(grid) - 2)
    are_unused = not any(grid.take(body).has_text(at) for at, field in enumerate(fields) if field in parents)
    return grid.take(np.append(len(body) + are_unused, body))


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    if _COMPOUND.isdisjoint(map(type, record.values())):
        return record
    flat: dict[str, Any] = {}
    for field, value in record.items():
        match value:
            case dict():
                flat |= {f"{field}.{inner}": each for inner, each in _flat(value).items()}
            case list() if _COMPOUND.isdisjoint(map(type, value)):
                flat[field] = "; ".join(map(spell, value))
            case list():
                flat[field] = json.dumps(value, ensure_ascii=False, default=spell)
            case bytes():
                flat[field] = value.decode(errors="backslashreplace")
            case _:
                flat[field] = value
    return flat


class JsonText(WholeFile):
    """A record on each line, or an array of records, which may be the one array in an object."""

    def finish(self, block: bytes) -> Source:
        try:
            return Source("json", grid_of_records(self._records(self.whole(block)), self._name))
        except RecursionError:
            raise InputError(f"{self._name} is JSON that is nested too deeply for a table.") from None

    def _records(self, text: bytes) -> Iterator[dict[str, Any]]:
        for number, record in enumerate(self._values(text), 1):
            if not isinstance(record, dict):
                raise InputError(
                    f'{self._name} is JSON, but its item {number:,} is no record such as {{"age": 31}}. '
                    f"{SAVE_AS}"
                )
            yield record

    def _values(self, text: bytes) -> Iterable[object]:
        try:
            content = json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise self._broken(error.lineno) from None
            lines = enumerate(io.BytesIO(text), 1)
            return (self._on_line(line, number) for number, line in lines if line.strip())
        except ValueError:
            raise InputError(f"{self._name} holds a number that is too long to read.") from None
        if isinstance(content, list):
            return content
        arrays = [each for each in content.values() if isinstance(each, list) and each]
        tables = [array for array in arrays if isinstance(array[0], dict)]
        if len(tables) == 1:
            return tables[0]
        if not any(isinstance(each, dict | list) for each in content.values()):
            return [content]
        raise InputError(
            f"{self._name} is JSON, but not one array of records, nor a record on each line. {SAVE_AS}"
        )

    def _on_line(self, line: bytes, number: int) -> object:
        try:
            return json.loads(line)
        except ValueError:
            raise self._broken(number) from None

    def _broken(self, line: int) -> InputError:
        return InputError(
            f"{self._name} is JSON that is cut off or damaged in line {line:,}. Mend it, or export it again."
        )
