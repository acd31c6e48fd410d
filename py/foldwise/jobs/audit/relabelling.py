"""Applying corrections to a copy of the sheet, and what they changed."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from foldwise.aliases import Mask
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.audit.cases import how_many
from foldwise.jobs.audit.columns import with_columns, with_labels
from foldwise.jobs.audit.corrections import LOG_FORMAT, Correction, read_corrections
from foldwise.jobs.audit.fields import RelabellingJson, RelabelLog, RelabelSide, Reviewed
from foldwise.jobs.audit.grading import CLEARED, MISSED
from foldwise.jobs.audit.label_check import Review
from foldwise.jobs.audit.pass_rates import PassRates
from foldwise.jobs.audit.results import FAIL, PASS, Results
from foldwise.jobs.provenance import table_json
from foldwise.jobs.score.cells import as_number
from foldwise.jobs.score.vocabulary import Vocabulary
from foldwise.table.guard import unguarded
from foldwise.table.labels import counted, number_label
from foldwise.table.names import fold, quoted, tidy

ONE_SIDED = (
    "Reviewing only failures can only raise the score, because wrong labels among the passes stay hidden."
)


class Relabelling:
    """Of several files, a later one overrules an earlier one."""

    def __init__(self, before: Results) -> None:
        self.before, options = before, before.plan.options
        self.decisions: dict[int, tuple[str, str | None]] = {}
        """The label and the note, by case."""
        for source in before.plan.inputs.relabel:
            self.decisions |= self._settled(read_corrections(source, options.case, options.score.actual))
        self.changes = {
            case: label for case, (label, _) in self.decisions.items() if label != before.given[case]
        }

    @cached_property
    def after(self) -> Results:
        before = self.before
        if not self.changes:
            return before
        if before.plan.options.score.actual is None:
            return Results(
                before.plan, before.sheet.table, {at: to == PASS for at, to in self.changes.items()}
            )
        lines = np.flatnonzero(self.review.changed[before.trials.case_of])
        pairs = zip(before.sheet.rows[lines].tolist(), before.trials.case_of[lines].tolist(), strict=True)
        column = with_labels(before.sheet.actual().column, {row: self.changes[case] for row, case in pairs})
        return Results(before.plan, with_columns(before.sheet.table, [column]))

    @cached_property
    def review(self) -> Review:
        return Review(self._mask(self.decisions), self._mask(self.changes), ~self.before.cases.passed)

    def log(self) -> RelabelLog:
        return {
            "format": LOG_FORMAT,
            "table": table_json(self.before.plan.inputs.table),
            "entries": [
                {**self.before.labelled(case), "label": label, "note": note}
                for case, (label, note) in sorted(self.decisions.items())
            ],
        }

    def to_json(self, rates_before: PassRates, rates_after: PassRates) -> RelabellingJson:
        review, was = self.review, self.before.cases.passed

        def among(cases: Mask) -> Reviewed:
            return {
                "reviewed": how_many(review.reviewed & cases),
                "changed": how_many(review.changed & cases),
            }

        def side(results: Results, rates: PassRates) -> RelabelSide:
            passed = results.cases.passed
            relabelled = how_many(passed & review.changed)
            return {"passed": how_many(passed), "relabelled_passed": relabelled, **rates.to_json()}

        return {
            "reviewed": len(self.decisions),
            "changed": len(self.changes),
            "failures": among(~was),
            "passes": among(was),
            "before": side(self.before, rates_before),
            "after": side(self.after, rates_after),
            "log": self.log(),
        }

    def findings(self) -> list[Finding]:
        review, was = self.review, self.before.cases.passed
        if self.before.plan.inputs.relabel and not self.decisions:
            return [Finding("nothing_relabelled", "No correction is filled in, so no label was changed.")]
        if self.changes and was.any() and not (review.reviewed & was).any():
            remedy = "Review the passes in the queue too, and record the labels that you confirm."
            return [Finding("only_failures_reviewed", ONE_SIDED, remedy=remedy)]
        if wrong := how_many(review.changed & was):
            message = (
                f"Of the {how_many(review.reviewed & was):,} passes that were reviewed, "
                f"{wrong:,} had a wrong label. "
                f"The other {counted(how_many(was & ~review.reviewed), 'passing case')} may hide more."
            )
            return [Finding("wrong_passes", message)] if (was & ~review.reviewed).any() else []
        return []

    def _settled(self, corrections: list[Correction]) -> dict[int, tuple[str, str | None]]:
        settled: dict[int, tuple[str, str | None]] = {}
        for correction in corrections:
            case = self._case(correction)
            label = self._label(correction, case)
            if settled.get(case, (label,))[0] != label:
                raise InputError(
                    f"{correction.source} relabels a case that is already relabelled "
                    f'"{settled[case][0]}". Keep one.'
                )
            settled[case] = (label, correction.note)
        return settled

    def _case(self, correction: Correction) -> int:
        """An ID outlasts sorting the sheet, so it comes before the row."""
        by_row, by_name, table = *self._cases_by, self.before.sheet.table.name
        if correction.case is not None and by_name:
            if (case := by_name.get(unguarded(correction.case))) is None:
                raise InputError(
                    f'{correction.source} names the case "{correction.case}", which {table} lacks.'
                )
            return case
        if correction.row not in by_row:
            raise InputError(
                f"{correction.source} names row {correction.row}, "
                f"which is not among the audited rows of {table}. "
                "Rows are counted from 0, as in the review queue."
            )
        if correction.is_bare and by_name.get(str(correction.row)) not in (None, by_row[correction.row]):
            raise InputError(
                f"{correction.row} could be a row or a case. "
                f'Write "{correction.row}" in quotes for the case, '
                'or give a table with a "row" column.'
            )
        return by_row[correction.row]

    def _label(self, correction: Correction, case: int) -> str:
        current, label = self.before.given[case], self._spelled(correction.label)
        if label is None:
            choices = self.before.labels.classes if self.before.labels else [PASS, FAIL]
            wanted = "a number" if self._takes_numbers else f"one of {quoted(choices)}"
            raise InputError(f'{correction.source} has the label "{correction.label}". Write {wanted}.')
        if correction.given is not None and current not in (label, self._spelled(correction.given)):
            raise InputError(
                f'{correction.source} corrects "{correction.given}", but that case now has "{current}". '
                "The sheet has changed or is another one. Export a new review queue."
            )
        if self.before.plan.options.score.actual is None and label == PASS and self.before.hard_failed[case]:
            raise InputError(
                f"{correction.source} passes a case with a material miss, which a review cannot overrule. "
                "If the miss is a mistake, have the case graded again."
            )
        return label

    def _spelled(self, label: str) -> str | None:
        if self.before.plan.options.score.actual is None:
            return PASS if fold(label) in CLEARED else FAIL if fold(label) in MISSED else None
        column = self.before.sheet.actual().column
        known = self._vocabulary.find(label) if self.before.labels else tidy(unguarded(label))
        if known is None or column.is_coded:
            return known
        number = as_number(known)
        return None if number is None or column.type == "date" else number_label(number)

    @property
    def _takes_numbers(self) -> bool:
        return self.before.labels is None and self.before.plan.options.score.actual is not None

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.before.labels.classes if self.before.labels else [])

    @cached_property
    def _cases_by(self) -> tuple[dict[int | None, int], dict[str, int]]:
        """Any trial's row names its case."""
        before, source_rows = self.before, self.before.plan.source_rows
        rows = before.sheet.rows if source_rows is None else source_rows[before.sheet.rows]
        by_row = dict(zip(rows.tolist(), before.trials.case_of.tolist(), strict=True))
        return by_row, {name: case for case, name in enumerate(before.cases.names or ())}

    def _mask(self, cases: Iterable[int]) -> Mask:
        marked = np.zeros(len(self.before.cases), dtype=bool)
        marked[list(cases)] = True
        return marked
