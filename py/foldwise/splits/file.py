"""The split file as text. Reading checks all that can be checked without the table."""

import json
import re
from dataclasses import replace

import msgspec
import numpy as np

from foldwise.aliases import Ints
from foldwise.errors import InputError
from foldwise.formats import refuse_newer
from foldwise.splits.design import Design
from foldwise.splits.model import FORMAT, Origin, Split, SplitHeader, Splits
from foldwise.table.digest import refuse_newer_digest
from foldwise.table.guard import unguarded
from foldwise.wording import mention_job

REMAKE = f"Use an undamaged copy, or make new splits ({mention_job('split')})."


class _DamagedError(Exception):
    """What is wrong with a file, as the end of a sentence."""


def format_splits(splits: Splits) -> str:
    """The file's text: a line for each field, so that its head can be read and compared by eye."""
    fields = (
        f"{json.dumps(name)}: {json.dumps(value, separators=(',', ':'), ensure_ascii=False)}"
        for name, value in splits.to_json().items()
    )
    return "{\n" + ",\n".join(fields) + "\n}\n"


def parse_splits(text: str | bytes, source: str = "The split file") -> Splits:
    """Read a split file, or a bare `{"splits": ...}` file of Data Foundry's. Messages call it `source`."""
    try:
        content = _decode(text)
        refuse_newer(content, FORMAT, source)
        # Read as bare, a file that had merely lost this field would escape the check of its table.
        if "format" not in content and "table" in content:
            raise _DamagedError('it names a table but has no "format"')
        if "format" not in content:
            return Splits(_items(content), source=source)
        header = _header(content)
        items, origin = _items(content), _origin(header)
        refuse_newer_digest(origin.digest, source)
        seed, method, chosen = header.get("seed"), header.get("method"), header.get("chosen", False)
        splits = Splits(items, origin, _design(header), seed, method, source, chosen)
        if header.get("splits_digest", splits.digest) != splits.digest:
            # Edited indices are allowed, but what the file says of how they were made is no longer true.
            return Splits(items, replace(origin, copies=False), source=source)
        return splits
    except _DamagedError as fault:
        raise InputError(f"{source} cannot be used: {fault}. {REMAKE}") from None


def _decode(text: str | bytes) -> dict[str, object]:
    try:
        content = json.loads(
            text.removeprefix("\ufeff") if isinstance(text, str) else text, object_pairs_hook=_without_repeats
        )
    except (ValueError, RecursionError) as error:
        raise _DamagedError(f"it is not valid JSON ({error})") from None
    if not isinstance(content, dict):
        raise _DamagedError('it is not a JSON object with "splits"')
    return content


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    content: dict[str, object] = {}
    for name, value in pairs:
        if name in content:
            raise _DamagedError(f'it has the key "{name}" twice in one place')
        content[name] = value
    return content


def _header(content: dict[str, object]) -> SplitHeader:
    try:
        header = msgspec.convert(
            {name: each for name, each in content.items() if each is not None}, SplitHeader
        )
    except msgspec.ValidationError as error:
        raise _DamagedError(f"a field is missing or of the wrong kind ({error})") from None
    if header["format"] < 1:
        raise _DamagedError(f"there is no format {header['format']}")
    return header


def _origin(header: SplitHeader) -> Origin:
    table, time, regime = header["table"], header.get("time"), header["regime"]
    # A heading is read without the apostrophe that guards it, which a file may still have in its names.
    target, *group = map(unguarded, (header["target"], *header.get("group", ())))
    copies = header.get("copies", False)
    origin = Origin(table["rows"], table["digest"], target, tuple(group), time and unguarded(time), copies)
    if regime != origin.regime:
        raise _DamagedError(f'its regime is "{regime}", but its "group" and "time" make it "{origin.regime}"')
    return origin


def _design(header: SplitHeader) -> Design | None:
    try:
        return None if (design := header.get("design")) is None else Design(**design)
    except InputError:
        raise _DamagedError('its "design" is not one that Foldwise can make') from None


def _items(content: dict[str, object]) -> tuple[Split, ...]:
    pairs = _by_place(content.get("splits"), "splits")
    validation = {} if content.get("validation") is None else _by_place(content["validation"], "validation")
    if not pairs:
        raise _DamagedError("it holds no splits")
    if validation and validation.keys() != pairs.keys():
        raise _DamagedError('"validation" does not have the same repeats and folds as "splits"')
    items = []
    for (repeat, fold), pair in sorted(pairs.items()):
        place = f"repeat {repeat}, fold {fold}"
        if not isinstance(pair, list) or len(pair) != 2:
            raise _DamagedError(f"{place} is not a pair of training rows and test rows")
        train, test = _rows(pair[0], "training", place), _rows(pair[1], "test", place)
        tuning = _rows(validation[repeat, fold], "validation", place) if validation else None
        items.append(Split(repeat, fold, train, test, tuning))
        _check_each_row_once(items[-1], place)
    return tuple(items)


def _by_place(repeats: object, name: str) -> dict[tuple[int, int], object]:
    if not isinstance(repeats, dict):
        raise _DamagedError(f'"{name}" is missing or is not an object')
    places = {}
    for repeat, folds in repeats.items():
        if not isinstance(folds, dict) or not folds:
            raise _DamagedError(f'repeat "{repeat}" of "{name}" holds no numbered folds')
        for fold, value in folds.items():
            if not all(re.fullmatch(r"0|[1-9][0-9]{0,8}", key) for key in (repeat, fold)):
                raise _DamagedError(f'repeats and folds are numbered from 0, not "{repeat}" and "{fold}"')
            places[int(repeat), int(fold)] = value
    return places


def _rows(values: object, part: str, place: str) -> Ints:
    if not isinstance(values, list) or not values:
        raise _DamagedError(f"{place} has no list of {part} rows, or an empty one")
    # numpy would quietly turn 1.5, true and "1" into 1.
    if set(map(type, values)) == {int} and 0 <= min(values) <= max(values) < 1 << 62:
        return np.array(values, np.int64)
    stray = next(value for value in values if type(value) is not int or not 0 <= value < 1 << 62)
    raise _DamagedError(
        f"the {part} rows of {place} include {json.dumps(stray)[:40]}, which is out of range "
        "or not a row position"
    )


def _check_each_row_once(split: Split, place: str) -> None:
    ordered = np.sort(np.concatenate(list(split.parts.values())))
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if len(repeated):
        row = int(repeated[0])
        first, *others = (name for name, rows in split.parts.items() if row in rows)
        if others:
            raise _DamagedError(f"the {first} and {others[0]} rows of {place} overlap: row {row} is in both")
        raise _DamagedError(f"row {row} is repeated in the {first} rows of {place}")
