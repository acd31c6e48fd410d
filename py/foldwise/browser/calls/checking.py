"""What the page asks before it scores or audits: the shape of its form, a rubric and a workload."""

from foldwise.aliases import Json
from foldwise.browser.forms.checking import CheckForm, CheckFormJson, first_guess
from foldwise.browser.workspace import workspace
from foldwise.jobs.audit.rubric import format_rubric, parse_rubric, rubric_from_json
from foldwise.jobs.audit.workload import read_workload
from foldwise.table.labels import number_label


def guess() -> Json:
    return first_guess(workspace.table())


def form(form: str, beside: str | None = None, **chosen: str | None) -> CheckFormJson:
    """`beside` is a slot."""
    second = workspace.table(beside) if beside else None
    return CheckForm(form, workspace.table(), second, **chosen).to_json()


def read_rubric(text: str, name: str) -> Json:
    return parse_rubric(text, name).to_json()


def write_rubric(rubric: Json) -> str:
    return format_rubric(rubric_from_json(rubric))


def workload_rows(
    classes: list[str], columns: list[str], slot: str | None = None, text: str = ""
) -> list[tuple[str, str]]:
    """A table or a JSON text as the form's rows: each class with a count or a percentage."""
    workload = read_workload(workspace.table(slot) if slot else text, classes, columns)
    if all(amount % 1 == 0 for amount in workload.amounts.values()):
        return [(name, number_label(amount)) for name, amount in workload.amounts.items()]
    return [(name, f"{100 * share:.10g}%") for name, share in workload.shares.items()]
