"""From tables of true values and predictions to a report."""

from foldwise.aliases import Json
from foldwise.jobs.score.classes import score_class_sheet
from foldwise.jobs.score.clusters import score_cluster_sheet
from foldwise.jobs.score.multilabel import score_label_sheet
from foldwise.jobs.score.numbers import score_forecast_sheet, score_number_sheet
from foldwise.jobs.score.outcome import Outcome
from foldwise.jobs.score.rankings import score_ranking_sheet
from foldwise.jobs.score.request import ScoreRequest
from foldwise.jobs.score.sheet import Sheet
from foldwise.jobs.score.task import CLASSES, task_from_options, task_from_values
from foldwise.table import Table
from foldwise.version import __version__

FORMAT = 1

_SCORERS = {
    "binary": score_class_sheet,
    "multiclass": score_class_sheet,
    "multilabel": score_label_sheet,
    "regression": score_number_sheet,
    "ranking": score_ranking_sheet,
    "clustering": score_cluster_sheet,
}


def score_table(
    table: Table, request: ScoreRequest, *, predictions: Table | None = None, history: Table | None = None
) -> Json:
    """The predictions are in `table` unless they have their own. `history` has a forecast's training rows."""
    sheet = Sheet(table, predictions, request)
    task, reason, outcome = _score(sheet, history)
    tables = {"table": table, "predictions": predictions, "history": history}
    on_reading = [
        finding
        for each in filter(None, tables.values())
        for finding in each.findings
        if finding.column is None or finding.column in sheet.columns_read
    ]
    scores, uncertainty = outcome.scores, outcome.uncertainty
    return {
        "format": FORMAT,
        "version": __version__,
        "task": task,
        "task_reason": reason,
        **{
            role: each and {"name": each.name, "rows": each.rows, "digest": each.digest}
            for role, each in tables.items()
        },
        "settings": request.to_json(),
        "rows": len(sheet.rows),
        "join": sheet.join_report,
        "findings": [finding.to_json() for finding in (*on_reading, *sheet.findings)],
        "headline": outcome.headline,
        "metrics": scores.values,
        "undefined": scores.undefined,
        "notes": scores.notes,
        "intervals": {name: list(interval) for name, interval in uncertainty.intervals.items()},
        "uncertainty": {**uncertainty.settings, "methods": uncertainty.methods},
        **outcome.details,
    }


def _score(sheet: Sheet, history: Table | None) -> tuple[str, str, Outcome]:
    choice = task_from_options(sheet, has_history=history is not None)
    if choice is not None:
        sheet.request.require_suited_to(choice[0])
        if choice[0] == "forecast":
            return *choice, score_forecast_sheet(sheet, history)
    sheet.select(blank_is_empty=choice is not None and choice[0] == "multilabel")
    task, reason = choice or task_from_values(sheet)
    if task != CLASSES:
        sheet.request.require_suited_to(task)
        return task, reason, _SCORERS[task](sheet)
    sheet.request.require_suited_to("multiclass")
    outcome = score_class_sheet(sheet)
    return "multiclass" if len(outcome.details["classes"]) > 2 else "binary", reason, outcome
