"""Requests to the Sheets API, as data. The panel sends each one, and hands its reply back."""

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from foldwise.aliases import Json
from foldwise.errors import InputError

PER_MINUTE = 60
"""Google's quota for one user, of reads and of writes alike."""

Values = list[list[Any]]
"""As the API gives them: without the empty cells that end a row, or the empty rows that end a range."""


@dataclass(frozen=True)
class ApiRequest:
    kind: Literal["read", "write", "export"]
    """An export is not of the API: the panel downloads the tab again."""
    path: str = ""
    """After the spreadsheet's own URL."""
    query: tuple[tuple[str, str], ...] = ()
    body: Json | None = None


Result = TypeVar("Result")
Exchange = Generator[ApiRequest, Json, Result]


@dataclass(frozen=True)
class TabProperties:
    id: int
    title: str
    rows: int
    columns: int

    def range(self, cells: str) -> str:
        return "'{}'!{}".format(self.title.replace("'", "''"), cells)


def find_sheet(gid: int | None) -> Exchange[TabProperties]:
    """An address without a gid shows the first tab that is not hidden."""
    reply = yield ApiRequest("read", query=(("fields", "sheets.properties"),))
    for each in (sheet["properties"] for sheet in reply["sheets"]):
        if each.get("sheetId", 0) == gid or (gid is None and not each.get("hidden")):
            size = each["gridProperties"]
            return TabProperties(each.get("sheetId", 0), each["title"], size["rowCount"], size["columnCount"])
    raise InputError("The tab has been deleted.")


def read(sheet: TabProperties, *spans: str) -> Exchange[list[Values]]:
    """Formulas rather than their results, since one that shows nothing still fills its cell."""
    query = (*(("ranges", sheet.range(span)) for span in spans), ("valueRenderOption", "FORMULA"))
    reply = yield ApiRequest("read", "/values:batchGet", query)
    return [each.get("values", []) for each in reply["valueRanges"]]


def write(sheet: TabProperties, span: str, values: Values) -> Exchange[None]:
    """RAW keeps text from being run or parsed. A cell whose value is null is not touched."""
    body = {"valueInputOption": "RAW", "data": [{"range": sheet.range(span), "values": values}]}
    yield ApiRequest("write", "/values:batchUpdate", body=body)


def clear(sheet: TabProperties, spans: list[str]) -> Exchange[None]:
    yield ApiRequest("write", "/values:batchClear", body={"ranges": [sheet.range(span) for span in spans]})


def make_room(sheet: TabProperties, rows: int, columns: int) -> Exchange[None]:
    lacking = {"ROWS": rows - sheet.rows, "COLUMNS": columns - sheet.columns}
    requests = [
        {"appendDimension": {"sheetId": sheet.id, "dimension": dimension, "length": length}}
        for dimension, length in lacking.items()
        if length > 0
    ]
    if requests:
        yield ApiRequest("write", ":batchUpdate", body={"requests": requests})


class Quota:
    """Only reads are held back: each write follows a read, and must follow it at once."""

    def __init__(self) -> None:
        self._sent: deque[float] = deque(maxlen=PER_MINUTE)

    def seconds_before(self, request: ApiRequest, now: float) -> float:
        if request.kind != "read":
            return 0
        wait = max(0, self._sent[0] + 60 - now) if len(self._sent) == PER_MINUTE else 0
        self._sent.append(now + wait)
        return wait
