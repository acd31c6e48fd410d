"""Auditing results in the page: those of the open table, or the evaluation's out-of-fold predictions."""

import json
from dataclasses import replace

from foldwise.aliases import Json
from foldwise.browser.desks.stepped import SteppedDesk
from foldwise.browser.downloads import for_download
from foldwise.browser.forms.checking import likeliest_other
from foldwise.browser.workspace import MAIN, Workspace, present
from foldwise.jobs.audit import AuditInputs, AuditOptions, audit_steps, own
from foldwise.jobs.audit.corrections import RelabelSource, parse_log
from foldwise.jobs.audit.queue import Queue
from foldwise.jobs.audit.rubric import format_rubric, parse_rubric, rubric_from_json
from foldwise.jobs.audit.workload import read_workload
from foldwise.jobs.command import command_of
from foldwise.jobs.draw import Drawn, draw_set
from foldwise.jobs.draw.options import DrawOptions
from foldwise.steps import Steps
from foldwise.table import OutputFormat
from foldwise.table.labels import number_label


class Desk(SteppedDesk):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._queue: Queue | None = None
        self._report: Json | None = None
        self._drawn: Drawn | None = None

    def start(
        self,
        source: str,
        options: Json,
        slots: dict[str, str],
        workload: dict[str, str] | None = None,
        rubric: Json | None = None,
        review: Json | None = None,
        review_file: tuple[str, str] | None = None,
    ) -> None:
        """`review` is a relabel log. `review_file`, a name and a text, or a table in a slot overrules it."""
        tables, request = self._tables(slots), AuditOptions.from_json(options)
        relabel: list[RelabelSource] = [review] if review else []
        relabel += [parse_log(review_file[1], review_file[0])] if review_file else []
        relabel += [tables["relabel"]] if "relabel" in tables else []
        inputs = AuditInputs(
            self._workspace.table(),
            tables.get("predictions"),
            tables.get("history"),
            tables.get("source"),
            workload,
            None if rubric is None else rubric_from_json(rubric),
            relabel,
            tables.get("expected"),
        )
        files = {role: each.name for role, each in tables.items()}
        files |= {"workload": json.dumps(workload, ensure_ascii=False)} if workload else {}
        files |= {"rubric": "rubric.toml"} if rubric else {}
        files |= {"relabel": "relabel_log.json"} if relabel else {}
        if source == "evaluation":
            inputs, files = self._of_evaluation(inputs, request, files)
        self._begin(self._audit(inputs, request, options | files))

    def other_labels(self) -> dict[int, str | None]:
        """By row, for the cases of the review queue."""
        report = present(self._report, "audit")
        return {entry["row"]: likeliest_other(report, entry) for entry in report["review"]["queue"]}

    def details(self, row: int) -> Json:
        return present(self._queue, "review queue").details(row)

    def export_queue(self, format: OutputFormat, decisions: list[Json]) -> Json:
        return for_download(present(self._queue, "review queue").export(format, decisions))

    def read_rubric(self, text: str, name: str) -> Json:
        return parse_rubric(text, name).to_json()

    def write_rubric(self, rubric: Json) -> str:
        return format_rubric(rubric_from_json(rubric))

    def read_workload(
        self, classes: list[str], columns: list[str], slot: str | None = None, text: str = ""
    ) -> list[tuple[str, str]]:
        """A table or a JSON text as the form's rows: each class with a count or a percentage."""
        workload = read_workload(self._workspace.table(slot) if slot else text, classes, columns)
        if all(amount % 1 == 0 for amount in workload.amounts.values()):
            return [(name, number_label(amount)) for name, amount in workload.amounts.items()]
        return [(name, f"{100 * share:.10g}%") for name, share in workload.shares.items()]

    def draw(self, workload: dict[str, str], options: Json, slot: str = MAIN) -> Json:
        self._drawn = draw_set(self._workspace.table(slot), workload, DrawOptions.from_json(options))
        return {**self._drawn.report, "rows": None}

    def export_drawn(self, format: OutputFormat) -> Json:
        return for_download(present(self._drawn, "drawn set").export(format))

    def _of_evaluation(
        self, inputs: AuditInputs, request: AuditOptions, files: Json
    ) -> tuple[AuditInputs, Json]:
        evaluation = self._workspace.evaluation
        problem = evaluation.problem
        table = own.predictions_table(evaluation, request.model)
        described = {**problem.to_json(), "settings": problem.question.to_json()}
        inputs = replace(inputs, table=table, source=problem.table, evaluation=described)
        return inputs, {
            **files,
            "source": problem.table.name,
            "group": problem.question.group,
            "time": problem.question.time,
        }

    def _audit(self, inputs: AuditInputs, request: AuditOptions, options: Json) -> Steps[Json]:
        audit = yield from audit_steps(inputs, request)
        self._queue, self._report = audit.queue, audit.report
        table = inputs.table if inputs.evaluation is None else replace(inputs.table, name="predictions.csv")
        return {**audit.report, "command": command_of("audit", table, options)}
