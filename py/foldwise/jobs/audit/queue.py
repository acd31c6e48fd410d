"""The suspects, and the review queue: doubtful cases, with passes mixed in at random."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.jobs.audit.descriptions import Descriptions
from foldwise.jobs.audit.doubts import Doubts
from foldwise.jobs.audit.label_check import Review, check_labels
from foldwise.jobs.audit.relabelling import Relabelling
from foldwise.jobs.audit.results import Results
from foldwise.table import Column, OutputFormat, Written, write_columns
from foldwise.table.names import unique_names

DOUBTFUL_FOR_EACH_PASS = 3
FEWEST_PASSES = 5
_MOST_TWINS = 5
_EXPORTED = (
    "row",
    "row_number",
    "case",
    "class",
    "reason",
    "given",
    "predicted",
    "suggested",
    "probability",
    "missed",
)


def suspects_json(results: Results, doubts: Doubts | None, settled: Relabelling) -> list[Json]:
    """A label that a reviewer has set or confirmed is no longer suspect."""
    if doubts is None:
        return []
    return [
        {**results.cases.identify(case), "given": results.given[case], **_doubt(doubts, case)}
        for case in doubts.suspects.tolist()
        if case not in settled.decisions
    ]


@dataclass(frozen=True, eq=False)
class Queue:
    """It goes by the labels as they were given, so corrections do not reorder a review in progress."""

    relabelling: Relabelling
    doubts: Doubts | None
    descriptions: Descriptions

    @cached_property
    def entries(self) -> list[Json]:
        return [self._entry(case) for case in self._cases]

    @property
    def waiting(self) -> int:
        """Doubtful cases beyond the end of the queue."""
        return len(set(self._doubtful) - set(self._cases))

    def details(self, row: int) -> Json:
        """What a reviewer needs to see of a case. Reports hold no cells of the table."""
        results = self._results
        if not len(found := np.flatnonzero(results.cases.rows == row)):
            raise InputError(f"Row {row} is not among the audited cases. Audit again.")
        case = int(found[0])
        twins = []
        if self.doubts and (conflicts := self.doubts.conflicts) and conflicts.agreement[case] < 1:
            others = np.flatnonzero(
                (conflicts.twins == conflicts.twins[case]) & (self.doubts.given != self.doubts.given[case])
            )
            twins = [
                {**results.cases.identify(twin), "given": results.given[twin]}
                for twin in others[:_MOST_TWINS].tolist()
            ]
        return {
            "cells": [[column.name, column.label(case)] for column in self.descriptions.shown],
            "twins": twins,
        }

    def export(self, output_format: OutputFormat, decisions: list[Json] | None = None) -> Written:
        """With "correct_label" filled in, the file is what `relabel` takes.

        `decisions` are the entries of a log, which take the place of those that have been applied.
        """
        entries = [{**entry, "missed": "; ".join(entry["missed"]) or None} for entry in self.entries]
        if decisions is not None:
            by_row = {each["row"]: each for each in decisions}
            for entry in entries:
                entry |= {key: by_row.get(entry["row"], {}).get(key) for key in ("label", "note")}
        filled = [
            name for name in _EXPORTED if name == "row" or any(each[name] is not None for each in entries)
        ]
        columns = {name: [entry[name] for entry in entries] for name in filled}
        columns |= {
            "correct_label": [each["label"] for each in entries],
            "note": [each["note"] for each in entries],
        }
        names = unique_names(
            [*_EXPORTED, "correct_label", "note", *(each.name for each in self.descriptions.shown)]
        )
        for name, column in zip(names[len(_EXPORTED) + 2 :], self.descriptions.shown, strict=True):
            columns[name] = [_cell(column, case) for case in self._cases]
        return write_columns(columns, output_format)

    @property
    def _results(self) -> Results:
        return self.relabelling.before

    @cached_property
    def _doubtful(self) -> list[int]:
        """The suspects of classes whose labels are at fault, the other suspects, then the other failures.

        Those are shuffled, so that the first few are a fair sample.
        """
        results = self._results
        failures = np.random.RandomState(results.plan.request.score.seed).permutation(
            np.flatnonzero(~results.cases.passed)
        )
        checks = check_labels(results.cases, self.doubts, Review.not_begun(results.cases))
        suspects = sorted(
            self.doubts.suspects.tolist() if self.doubts else [],
            key=lambda case: checks[results.cases.class_of[case]].result != "fail",
        )
        return list(
            dict.fromkeys([*suspects, *np.flatnonzero(results.hard_failed).tolist(), *failures.tolist()])
        )

    @cached_property
    def _cases(self) -> list[int]:
        results, doubtful = self._results, self._doubtful
        request, others = results.plan.request, np.ones(len(results.cases), dtype=bool)
        others[doubtful] = False
        random = np.random.RandomState(request.score.seed)
        count = max(FEWEST_PASSES, -(-len(doubtful) // DOUBTFUL_FOR_EACH_PASS))
        passes = random.permutation(np.flatnonzero(others))[:count]
        # One pass falls somewhere in each stretch of the queue, so a review that stops early has seen some.
        places = (np.arange(len(passes)) + random.random_sample(len(passes))) * DOUBTFUL_FOR_EACH_PASS
        order = np.argsort(np.concatenate([np.arange(len(doubtful)), places]), kind="stable")
        mixed = np.concatenate([np.array(doubtful, dtype=np.intp), passes])[order][: request.queue_size]
        return list(dict.fromkeys([*mixed.tolist(), *sorted(self.relabelling.decisions)]))

    def _entry(self, case: int) -> Json:
        results, cases = self._results, self._results.cases
        label, note = self.relabelling.decisions.get(case, (None, None))
        doubt = _doubt(self.doubts, case) if self.doubts else {}
        plain = (
            "hard_fail" if results.hard_failed[case] else "random_pass" if cases.passed[case] else "failed"
        )
        return {
            **cases.identify(case),
            "class": cases.classes[cases.class_of[case]] if results.plan.request.kind else None,
            "passed": bool(cases.passed[case]),
            "reason": doubt.get("reason") or plain,
            "given": results.given[case],
            "predicted": self._predicted(case),
            "suggested": doubt.get("suggested"),
            "probability": doubt.get("probability"),
            "missed": [name for name, missed in results.missed.items() if missed[case]],
            "label": label,
            "note": note,
        }

    def _predicted(self, case: int) -> str | None:
        results, line = self._results, self._results.telling_lines[case]
        if results.labels:
            return results.labels.classes[int(results.labels.predicted[line])]
        if results.plan.request.score.predicted is None:
            return None
        cells = results.sheet.predicted()
        return cells.column.label(int(cells.rows[line]))


def _doubt(doubts: Doubts, case: int) -> Json:
    suggested = doubts.suggestion(case)
    reasons = {"conflict": doubts.outvoted, "likely_wrong": doubts.likely_wrong, "disputed": doubts.disputed}
    return {
        "suggested": None if suggested is None else doubts.classes[suggested],
        "reason": next((reason for reason, marked in reasons.items() if marked[case]), None),
        "probability": float(doubts.confidence.in_given[case]) if doubts.confidence else None,
    }


def _cell(column: Column, case: int) -> str | float:
    return float(column.values[case]) if column.type == "number" else column.label(case)
