"""Predictions that were made elsewhere, in the layout of predictions.csv, checked against the splits."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.jobs.score.cells import as_number
from foldwise.jobs.tournament.contest import Contest
from foldwise.learners.learner import Prediction
from foldwise.metrics.inputs import misses_one
from foldwise.splits import Split
from foldwise.table.guard import unguarded
from foldwise.table.labels import listed_rows, number_label
from foldwise.table.names import fold, quoted
from foldwise.wording import mention

_PLACE = ("row", "repeat", "fold")
_SAME_SPLITS = "Make the predictions from the tournament's split file, counting rows from 0."


@dataclass(frozen=True)
class SubmittedLine:
    source: str
    number: int
    cells: Mapping[str, str]

    def fault(self, what: str) -> InputError:
        return InputError(f"{self.source}, line {self.number}: {what}")

    def value(self, column: str) -> float:
        value = as_number(self.cells[column])
        if value is None:
            raise self.fault(f'"{column}" must be a number, not "{self.cells[column]}".')
        return value

    def position(self, column: str) -> int:
        if not (value := self.value(column)).is_integer():
            raise self.fault(f'"{column}" must be a whole number, not {self.cells[column]}.')
        return int(value)


def read_lines(data: bytes, source: str, entrant: str) -> list[SubmittedLine]:
    """Of a file with several models, only the lines of the entrant's: "trees" for one called "old:trees"."""
    try:
        lines = list(_lines(data.decode("utf-8-sig"), source))
    except (UnicodeDecodeError, csv.Error):
        raise InputError(f"{source} is not a CSV file in UTF-8. Save the predictions as one.") from None
    if not lines:
        raise InputError(f"{source} holds no predictions.")
    models = list(dict.fromkeys(line.cells.get("model", "") for line in lines))
    chosen = entrant if entrant in models else entrant.rpartition(":")[2]
    if len(models) > 1 and chosen not in models:
        raise InputError(
            f"{source} holds the models {quoted(models)}. "
            f'Say which in the entrant\'s name, such as "{entrant}:{models[0]}".'
        )
    return [line for line in lines if len(models) == 1 or line.cells["model"] == chosen]


def predictions_of(lines: Sequence[SubmittedLine], contest: Contest) -> dict[Split, Prediction]:
    """Every test row of every split that is played must be there once, in any order."""
    columns = _value_columns(lines[0], contest)
    by_split = _by_split(lines, contest)
    predictions = {}
    for split in contest.splits:
        _require_every_row(by_split[split], split, contest, lines[0].source)
        ordered = [by_split[split][row] for row in split.test.tolist()]
        values = np.array([[line.value(column) for column in columns] for line in ordered])
        values = _probabilities(values, columns, ordered, contest) if _classes(contest) else values[:, 0]
        predictions[split] = Prediction(values, seconds=_seconds(ordered[0]))
    return predictions


def _lines(text: str, source: str) -> Iterator[SubmittedLine]:
    reader = csv.reader(io.StringIO(text, newline=""))
    header = [name.strip() for name in next(reader, [])]
    if lacking := [name for name in _PLACE if name not in header]:
        raise InputError(
            f"{source} has no column {quoted(lacking)}. Its first line must name, with commas between them, "
            "row, repeat, fold, and predicted or p_<class> for each class."
        )
    for cells in filter(None, reader):
        line = SubmittedLine(source, reader.line_num, dict(zip(header, cells, strict=False)))
        if len(cells) != len(header):
            raise line.fault(f"it has {len(cells)} cells, and the first line has {len(header)}.")
        yield line


def _classes(contest: Contest) -> tuple[str, ...]:
    return contest.problem.target.classes


def _value_columns(line: SubmittedLine, contest: Contest) -> list[str]:
    wanted = [f"p_{name}" for name in _classes(contest)] or ["predicted"]
    lacking = [name for name in wanted if name not in line.cells]
    if len(lacking) > (len(wanted) == 2):
        needed = "the probability of each class" if _classes(contest) else "the predicted number"
        raise InputError(f'{line.source} has no column {quoted(lacking)}. "{contest.name}" needs {needed}.')
    return [name for name in wanted if name in line.cells]


def _by_split(lines: Sequence[SubmittedLine], contest: Contest) -> dict[Split, dict[int, SubmittedLine]]:
    splits = {(split.repeat, split.fold): split for split in contest.problem.usable_splits}
    tested = {split: set(split.test.tolist()) for split in splits.values()}
    found: dict[Split, dict[int, SubmittedLine]] = defaultdict(dict)
    for line in lines:
        row, repeat, part = map(line.position, _PLACE)
        place = f'repeat {repeat}, fold {part} of "{contest.name}"'
        if (split := splits.get((repeat, part))) is None:
            raise line.fault(f"there is no {place}. {_SAME_SPLITS}")
        if row in contest.problem.target.void:
            continue
        if row not in tested[split]:
            role = "a training row" if row in split.train else "not a test row"
            raise line.fault(f"row {row} is {role} in {place}. {_SAME_SPLITS}")
        if (first := found[split].setdefault(row, line)) is not line:
            raise line.fault(f"row {row} of {place} is on line {first.number} too. Keep one of them.")
        _check_actual(line, row, contest)
    return found


def _check_actual(line: SubmittedLine, row: int, contest: Contest) -> None:
    """It shows a table that was sorted or changed after it was split, which the indices cannot."""
    if not (given := line.cells.get("actual")):
        return
    target = contest.problem.target
    actual = (
        target.classes[int(target.values[row])] if target.classes else number_label(target.values[row].item())
    )
    numbers = as_number(given), as_number(actual)
    if numbers[0] is not None and numbers[1] is not None:
        agrees = math.isclose(numbers[0], numbers[1], rel_tol=0 if target.classes else 1e-4)
    else:
        agrees = fold(unguarded(given)) == fold(actual)
    if not agrees:
        raise line.fault(
            f'"actual" is "{given}", but row {row} of "{contest.name}" has "{actual}". '
            "Make the predictions from the same table, with its rows in the same order."
        )


def _require_every_row(
    found: Mapping[int, SubmittedLine], split: Split, contest: Contest, source: str
) -> None:
    if lacking := [row for row in split.test.tolist() if row not in found]:
        is_fewer = not found and split.repeat != contest.splits[0].repeat
        fewer = f", or play fewer repeats with {mention('repeats')}" * is_fewer
        raise InputError(
            f"{source} has no prediction for {listed_rows(lacking)} in repeat {split.repeat}, "
            f'fold {split.fold} of "{contest.name}". '
            f"Predict every test row{fewer}."
        )


def _probabilities(
    values: Floats, columns: Sequence[str], lines: Sequence[SubmittedLine], contest: Contest
) -> Floats:
    if len(columns) < len(_classes(contest)):
        is_first = columns[0] == f"p_{_classes(contest)[0]}"
        values = np.hstack([values, 1 - values] if is_first else [1 - values, values])
    wrong = ((values < 0) | (values > 1)).any(axis=1) | misses_one(values)
    if wrong.any():
        raise lines[int(wrong.argmax())].fault("the probabilities must lie from 0 to 1, and sum to 1.")
    return values


def _seconds(line: SubmittedLine) -> float:
    if not line.cells.get("seconds"):
        return math.nan
    if (seconds := line.value("seconds")) < 0:
        raise line.fault('"seconds" cannot be negative.')
    return seconds
