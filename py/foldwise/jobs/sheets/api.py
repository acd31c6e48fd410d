"""Requests to the Sheets API, as data. The panel sends each one, and hands its reply back."""

from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from msgspec import Struct, ValidationError, convert, field

from foldwise.errors import InputError, UnavailableError

PER_MINUTE = 60
"""Google's quota for one user, of reads and of writes alike."""

Values = list[list[str | int | float | bool | None]]
"""As the API gives them: without the empty cells that end a row, or the empty rows that end a range."""


@dataclass(frozen=True)
class ApiRequest:
    kind: Literal["read", "write", "export"]
    """An export is not of the API: the panel downloads the tab again."""
    path: str = ""
    """After the spreadsheet's own URL."""
    query: tuple[tuple[str, str], ...] = ()
    body: dict[str, object] | None = None


Result = TypeVar("Result")
Exchange = Generator[ApiRequest, object, Result]


class _Size(Struct, frozen=True):
    rows: int = field(name="rowCount", default=0)
    columns: int = field(name="columnCount", default=0)


class TabProperties(Struct):
    """Google leaves out every field that is zero, false or empty."""

    title: str
    id: int = field(name="sheetId", default=0)
    size: _Size = field(name="gridProperties", default=_Size())
    hidden: bool = False

    def range(self, cells: str) -> str:
        return "'{}'!{}".format(self.title.replace("'", "''"), cells)


class _Listed(Struct):
    properties: TabProperties


class _Range(Struct):
    values: Values = field(default_factory=list)


def find_sheet(gid: int | None) -> Exchange[TabProperties]:
    """An address without a gid shows the first tab that is not hidden."""
    reply = yield ApiRequest("read", query=(("fields", "sheets.properties"),))
    for each in (listed.properties for listed in _part(reply, "sheets", list[_Listed])):
        if each.id == gid or (gid is None and not each.hidden):
            return each
    raise InputError("The tab has been deleted.")


def read(sheet: TabProperties, *spans: str) -> Exchange[list[Values]]:
    """Formulas rather than their results, since one that shows nothing still fills its cell."""
    query = (*(("ranges", sheet.range(span)) for span in spans), ("valueRenderOption", "FORMULA"))
    reply = yield ApiRequest("read", "/values:batchGet", query)
    return [each.values for each in _part(reply, "valueRanges", list[_Range])]


def write(sheet: TabProperties, span: str, values: Sequence[Sequence[object]]) -> Exchange[None]:
    """RAW keeps text from being run or parsed. A cell whose value is null is not touched."""
    data = [{"range": sheet.range(span), "values": values}]
    yield ApiRequest("write", "/values:batchUpdate", body={"valueInputOption": "RAW", "data": data})


def clear(sheet: TabProperties, spans: list[str]) -> Exchange[None]:
    yield ApiRequest("write", "/values:batchClear", body={"ranges": [sheet.range(span) for span in spans]})


def make_room(sheet: TabProperties, rows: int, columns: int) -> Exchange[None]:
    lacking = {"ROWS": rows - sheet.size.rows, "COLUMNS": columns - sheet.size.columns}
    requests = [
        {"appendDimension": {"sheetId": sheet.id, "dimension": dimension, "length": length}}
        for dimension, length in lacking.items()
        if length > 0
    ]
    if requests:
        yield ApiRequest("write", ":batchUpdate", body={"requests": requests})


def _part(reply: object, key: str, kind: type[Result]) -> Result:
    try:
        return convert(convert(reply, dict[str, object]).get(key), kind)
    except ValidationError as error:
        raise UnavailableError(
            f'Foldwise cannot read "{key}" in the reply of Google Sheets: {error}.'
        ) from None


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
