"""predictions.csv: a line for each tested row, split and model. It comes in pieces, as it can be huge."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypedDict

import numpy as np

from foldwise.aliases import Floats
from foldwise.findings import FindingJson
from foldwise.jobs.evaluate.evaluation import Evaluation
from foldwise.jobs.evaluate.trial import Outcome
from foldwise.learners.fitting import chunks
from foldwise.table.labels import number_label
from foldwise.table.target import Target
from foldwise.table.write_text import TextStyle, write_text

_NUMBERS_A_PIECE = 60_000
_GUARDED = "got a leading apostrophe, as does any that a spreadsheet could run as a formula."


class PredictionsPiece(TypedDict):
    text: str
    next: int | None
    findings: list[FindingJson]
    """The first piece's, on any class whose name had to be kept from running as a formula."""


def predictions_piece(evaluation: Evaluation, piece: int) -> PredictionsPiece:
    target = evaluation.problem.target
    parts = [
        (name, outcome, rows)
        for name, outcomes in evaluation.trials[0].outcomes.items()
        for outcome in outcomes
        for rows in chunks(len(outcome.split.test), _NUMBERS_A_PIECE // max(len(target.classes), 2))
    ]
    cells = [_line([name]).removesuffix("\n") for name in target.classes]
    header = [
        "row",
        "repeat",
        "fold",
        "model",
        "actual",
        "predicted",
        *(f"p_{name}" for name in target.classes),
    ]
    text = _line(header) * (piece == 0) + "".join(_lines(target, cells, *parts[piece]))
    return {
        "text": text,
        "next": piece + 1 if piece + 1 < len(parts) else None,
        "findings": _guarded(target.classes) if piece == 0 else [],
    }


def _guarded(classes: Sequence[str]) -> list[FindingJson]:
    return [
        replace(finding, message=f'The class "{name[:40]}" {_GUARDED}').to_json()
        for name in classes
        for finding in write_text([[name]], TextStyle()).findings
    ][:1]


def _lines(
    target: Target, class_cells: Sequence[str], model: str, outcome: Outcome, rows: slice
) -> Iterable[str]:
    split, values = outcome.split, outcome.prediction.values[rows]
    actual = target.values[split.test[rows]]
    columns: list[Iterable[str]]
    if target.classes:
        names = np.array(class_cells, dtype=object)
        columns = [names[actual.astype(np.intp)], names[values.argmax(axis=1)], *map(_labels, values.T)]
    else:
        columns = [_labels(actual.astype(np.float64)), _labels(values)]
    shared = f"{split.repeat},{split.fold},{model}"
    lines = zip(split.test[rows].tolist(), map(",".join, zip(*columns, strict=True)), strict=True)
    return (f"{row},{shared},{cells}\n" for row, cells in lines)


def _labels(values: Floats) -> Iterable[str]:
    return map(number_label, values.tolist())


def _line(cells: Sequence[str]) -> str:
    return write_text([cells], TextStyle()).data.decode()
