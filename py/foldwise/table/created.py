"""Rows to add below a table: each copies some cells of an existing row, and has a new time."""

import re
from dataclasses import dataclass
from datetime import timedelta

from foldwise.aliases import Floats, Ints
from foldwise.table.labels import EPOCH, SECONDS_PER_DAY, date_label, number_label
from foldwise.table.model import Column

_NUMBERED_DATE = re.compile(r"(\d+)([-/.])(\d+)(?:\2(\d+))?")
_ZONE = re.compile(r":\d\d(?:\.\d+)? ?(Z|([-+])(\d\d):?(\d\d))$")


@dataclass(frozen=True, eq=False)
class CreatedRows:
    like: Ints
    copied: tuple[str, ...]
    clock: Column
    times: Floats

    def __len__(self) -> int:
        return len(self.like)


def spelled_time(clock: Column, time: float, example: str) -> str:
    """In the form of another cell of the column where that is plain, and else in ISO form."""
    reading = clock.reading
    if clock.type != "date":
        return number_label(time).replace(".", reading.decimal.value if reading.decimal else ".")
    if zone := _ZONE.search(example.strip()):
        sign, hours, minutes = zone.group(2, 3, 4)
        offset = int(f"{sign}{int(hours) * 60 + int(minutes)}") * 60 if sign else 0
        local = EPOCH + timedelta(seconds=time + offset)
        return local.isoformat("T" if "T" in example else " ") + zone[1]
    iso, form = date_label(time), _NUMBERED_DATE.fullmatch(example.strip())
    if form is None or time % SECONDS_PER_DAY:
        return iso
    parts = [part for part in form.group(1, 3, 4) if part]
    order = "ymd" if len(parts[0]) == 4 else reading.date_order.value if reading.date_order else None
    if order is None or (len(parts) == 2 and len(parts[0]) != 4):
        return iso
    fields = dict(zip("ymd", iso.split("-"), strict=True))
    if min(map(len, parts)) == 1:
        fields = {name: digits.lstrip("0") for name, digits in fields.items()}
    if len(parts[order.index("y")]) == 2:
        fields["y"] = fields["y"][2:]
    return form[2].join(fields[name] for name in order[: len(parts)])
