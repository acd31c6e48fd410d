"""The real workload's class mix: typed in, from JSON, from a table of shares, or counted in a table."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.audit.columns import find_column
from foldwise.jobs.audit.fields import WorkloadJson
from foldwise.jobs.score.cells import all_cells, as_number
from foldwise.jobs.score.vocabulary import Vocabulary
from foldwise.table import Column, Table
from foldwise.table.labels import counted
from foldwise.table.names import quoted
from foldwise.wording import mention

WorkloadSource = Table | str | Mapping[str, float | str]

SHARE_NAMES = (
    *("share", "shares", "percent", "percentage", "pct", "%"),
    *("proportion", "fraction", "workload share"),
)
COUNT_NAMES = ("count", "counts", "n")
# In a table of cases, these may as well describe a case as count it.
_LOOSE_NAMES = ("cases", "rows", "volume", "frequency", "weight", "workload")
CLASS_NAMES = ("class", "kind", "label", "category", "actual", "type")
_ROUNDED_SHARES = 0.021
_LARGEST_COUNT = 1e300
_MOST_COLUMNS_OF_TOTALS = 5
_PAIR = re.compile(r"\s*(.+?)\s*[=:]\s*([-+.\deE]+\s*%?)\s*(?:[,;\n]|$)")

Amounts = list[tuple[str, float]]


@dataclass(frozen=True)
class Workload:
    shares: dict[str, float]
    amounts: dict[str, float]
    """The shares or counts as they were given."""
    origin: str
    findings: tuple[Finding, ...] = ()

    def to_json(self) -> WorkloadJson:
        return {"origin": self.origin, "shares": self.shares}


def read_workload(source: WorkloadSource, classes: list[str], columns: Iterable[str] = ()) -> Workload:
    """Spelled as the set spells its `classes`. In a table to count, `columns` may hold the class."""
    vocabulary = Vocabulary(classes)
    findings: list[Finding] = []
    if isinstance(source, Table):
        amounts, origin = _from_table(source, vocabulary, list(columns), findings)
    else:
        amounts, origin = _from_mapping(_from_text(source) if isinstance(source, str) else source), "as given"
    names = vocabulary.add(name for name, _ in amounts)
    if repeated := [name for at, name in enumerate(names) if name in names[:at]]:
        raise InputError(f'The workload names the class "{repeated[0]}" twice. Give each class one share.')
    whole = math.fsum(amount for _, amount in amounts)
    given = {name: amount for name, (_, amount) in zip(names, amounts, strict=True) if amount}
    shares = {name: amount / whole for name, amount in given.items()}
    if not shares:
        raise InputError("The workload gives no share to any class. Give at least one more than 0.")
    if not shares.keys() & set(classes):
        raise InputError(
            f"The workload has {quoted(names[:5])}, and gives no share to a class of the set, which "
            f"has {quoted(classes[:5])}. Spell them alike, "
            f"or name the column of classes with {mention('kind')}."
        )
    if extra := [name for name in classes if name not in shares]:
        message = f"The workload has no {quoted(extra)}, so those cases have no part in the weighted rate."
        findings.append(Finding("not_in_workload", message, remedy="If they do occur, give them a share."))
    return Workload(shares, given, origin, tuple(findings))


def _from_text(text: str) -> Mapping[str, object]:
    text = text.removeprefix("\ufeff").strip()
    if text.startswith(("{", "[")):
        return _from_json(text)
    pairs = list(_PAIR.finditer(text))
    if not pairs or "".join(pair[0] for pair in pairs) != text:
        raise InputError(
            f'Write the workload as classes and shares, such as "a=70%, b=30%", not "{text[:60]}".'
        )
    return _without_repeats([(pair[1].strip('"'), pair[2]) for pair in pairs])


def _from_json(text: str) -> Mapping[str, object]:
    try:
        parsed = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"The workload is not valid JSON: {error}.") from None
    if isinstance(parsed, dict):
        nested = [
            parsed[key] for key in ("shares", "counts", "workload") if isinstance(parsed.get(key), dict)
        ]
        return dict(nested[0] if nested else parsed)
    if all(isinstance(each, dict) and "class" in each for each in parsed):
        return _without_repeats([(each["class"], each.get("share", each.get("count"))) for each in parsed])
    raise InputError('In JSON, a workload gives each class a share or a count, as in {"a": 0.7, "b": 0.3}.')


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for name, value in pairs:
        if str(name) in found:
            raise InputError(f'The workload names "{name}" twice. Give each class one share.')
        found[str(name)] = value
    return found


def _from_mapping(given: Mapping[str, object]) -> Amounts:
    if not isinstance(given, Mapping):
        raise InputError(f"A workload is a table, or shares by class, not a {type(given).__name__}.")
    amounts, percentages = [], 0
    for name, value in given.items():
        text = str(value).strip() if isinstance(value, str | Real) else ""
        if (amount := as_number(text.removesuffix("%"))) is None:
            raise InputError(f'The workload gives "{name}" {value!r}, which is not a share or a count.')
        percentages += text.endswith("%")
        amounts.append((str(name), amount / 100 if text.endswith("%") else amount))
    return _checked(amounts, are_shares=percentages > 0)


def _checked(amounts: Amounts, *, are_shares: bool) -> Amounts:
    """Shares that fall short leave out a part of the workload, which scaling them up would hide."""
    if negative := [name for name, amount in amounts if amount < 0]:
        raise InputError(f'The workload gives "{negative[0]}" a negative share. Use 0 or more.')
    if huge := [name for name, amount in amounts if amount > _LARGEST_COUNT]:
        raise InputError(f'The workload\'s count for "{huge[0]}" is too large to add up. Give shares.')
    values = [amount for _, amount in amounts]
    whole, are_fractions = math.fsum(values), all(value <= 1 for value in values)
    if are_shares or (are_fractions and any(value % 1 for value in values)):
        part = whole / 100 if max(values) > 1 else whole
        if abs(part - 1) > _ROUNDED_SHARES:
            raise InputError(
                f"The workload's shares add up to {part:.1%}, not 100%. List every class, or give counts."
            )
    return amounts


def _from_table(
    table: Table, vocabulary: Vocabulary, columns: list[str], findings: list[Finding]
) -> tuple[Amounts, str]:
    if (
        table.rows == 1
        and len(table.columns) > 1
        and all(column.type == "number" for column in table.columns)
    ):
        across = [(column.name, float(all_cells(table, column).numbers()[0])) for column in table.columns]
        return _checked(across, are_shares=False), f"taken from {table.name}"
    kind = find_column(table, [*columns, *CLASS_NAMES])
    if len(table.columns) == 1:
        kind = table.columns[0]
    others = [column for column in table.columns if column is not kind]
    amount = find_column(table, [*SHARE_NAMES, *COUNT_NAMES])
    kind = kind or _best_match(table, [each for each in others if each is not amount], vocabulary)
    cells = all_cells(table, kind)
    labels, codes = cells.labels()
    is_list = len(labels) == table.rows
    numbers = [column for column in table.columns if column is not kind and column.type == "number"]
    if amount is None and is_list:
        amount = next(iter(numbers), None) if len(table.columns) == 2 else find_column(table, _LOOSE_NAMES)
    if amount is not None and amount is not kind:
        cells.require_filled("Name each share's class.")
        values = all_cells(table, amount).numbers()
        is_share = amount is find_column(table, SHARE_NAMES) or amount.reading.unit == "%"
        _checked(list(zip(cells.texts(), values.tolist(), strict=True)), are_shares=is_share)
        sums = [(label, math.fsum(values[codes == code].tolist())) for code, label in enumerate(labels)]
        return sums, f'taken from "{amount.name}" of {table.name}'
    if is_list and len(table.columns) > 1:
        raise InputError(
            f'{table.name} has one row for each class. Name its column of shares "share" or "count".'
        )
    if numbers and (len(table.columns) <= _MOST_COLUMNS_OF_TOTALS or find_column(table, _LOOSE_NAMES)):
        message = f"The workload counts each row of {table.name} once."
        remedy = (
            f'If a column such as "{numbers[-1].name}" says how many cases a row stands for, name it "count".'
        )
        findings.append(Finding("workload_rows_counted", message, remedy=remedy))
    if blanks := int(cells.missing.sum()):
        message = (
            f'The workload leaves out {counted(blanks, "row")} of {table.name} where "{kind.name}" is blank.'
        )
        findings.append(Finding("blank_workload", message))
    counts = [(label, float((codes == code).sum())) for code, label in enumerate(labels) if label]
    return counts, f'counted in "{kind.name}" of {table.name}'


def _best_match(table: Table, columns: list[Column], vocabulary: Vocabulary) -> Column:
    def matching(column: Column) -> float:
        sample = [column.label(row) for row in range(min(table.rows, 200))]
        return sum(vocabulary.find(label) is not None for label in sample) / len(sample)

    ranked = sorted(columns, key=matching, reverse=True)
    if len(ranked) > 1 and matching(ranked[1]) > matching(ranked[0]) / 2 and len(table.columns) > 2:
        raise InputError(
            f"The workload's classes could be in {quoted([each.name for each in ranked[:2]], ' or ')} of "
            f'{table.name}. Name the right column "class".'
        )
    return ranked[0]
