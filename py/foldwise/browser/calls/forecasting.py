"""What the page asks before it forecasts: a question to start from, and what a question would give."""

from typing import TypedDict

import numpy as np

from foldwise.aliases import Json
from foldwise.browser.workspace import workspace
from foldwise.jobs.history.proposal import propose
from foldwise.jobs.history.wide import period_columns
from foldwise.jobs.predict import prepare_to_fill
from foldwise.jobs.predict.blanks import Blanks, find_blanks
from foldwise.jobs.problem import Problem, ProblemJson
from foldwise.jobs.question import COUNT, VALUE, Question
from foldwise.jobs.remedies import Advice, question_remedies
from foldwise.jobs.run import Choices
from foldwise.table.labels import counted
from foldwise.table.names import unique_names

_ADVICE = (
    "No column looks like a time, and no headings look like periods. "
    "Choose the column to predict, and one of dates, periods or numbers that puts the rows in order."
)


class ProposedForecast(TypedDict):
    question: Choices
    is_wide: bool
    measures: list[str]
    """What a wide table's runs of periods are called, such as "budget" and "actual"."""
    count: str
    """A target that no column is, and so stands for the number of rows."""
    advice: str
    """For a question that lacks its target or its time."""


class ForecastPlan(TypedDict):
    problem: ProblemJson
    findings: list[Advice]
    columns: list[str]
    """Those that could be inputs."""
    period: str
    outline: str


def proposal() -> ProposedForecast:
    table = workspace.table()
    found, count = propose(table), unique_names([*(each.name for each in table.columns), COUNT])[-1]
    question: dict[str, object] = {"target": "", "horizon": "6", "forecast": True}
    is_wide = found is not None and found["shape"] == "wide"
    if found:
        # A bare number would be in the unit of a column of numbers.
        horizon = f"{found['horizon']}{' steps' * (found['period'] == 'period')}"
        question |= {"target": VALUE if is_wide else count, **found["question"], "horizon": horizon}
    runs = period_columns(table) if is_wide else []
    return {
        "question": question,
        "is_wide": is_wide,
        "measures": list(dict.fromkeys(" ".join(run.words) for run in runs if run.words)),
        "count": count,
        "advice": "Choose the column to predict, and the time." if found else _ADVICE,
    }


def plan(question: Json, rows_slot: str | None) -> ForecastPlan:
    """Raise whatever a run would, so that the page asks before it starts one."""
    rows = None if rows_slot is None else workspace.table(rows_slot)
    asked = Question.from_json({**question, "forecast": True})
    (problem,) = prepare_to_fill(workspace.table(), asked, None, rows)
    assert problem.history is not None
    fixed = {problem.target.name, *problem.layout.time_columns}
    return {
        "problem": problem.to_json(),
        "findings": question_remedies(problem),
        "columns": [column.name for column in problem.table.columns if column.name not in fixed],
        "period": problem.history.cadence.noun,
        "outline": _outline(problem, find_blanks(problem)),
    }


def _outline(problem: Problem, blanks: Blanks) -> str:
    history, fold = problem.history, blanks.fold
    assert history is not None
    assert fold.times is not None

    def stretch(times: list[float]) -> str:
        labels = dict.fromkeys(map(history.clock.label, (times[0], times[-1])))
        return f"{counted(len(times), history.cadence.noun)} ({' to '.join(labels)})"

    known, wanted = np.unique(history.times), np.unique(fold.times[fold.test])
    coming, series = wanted[wanted > known[-1]].tolist(), int(history.series.max()) + 1
    what = stretch(coming) if coming else counted(len(fold.test), "row")
    whose = f" for each of {series:,} series" * (series > 1 and bool(coming))
    return f"Foldwise will forecast {what}{whose}, from {stretch(known.tolist())}."
