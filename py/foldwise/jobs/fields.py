"""What a report says of the target and the inputs. Showing a table needs it, so it imports little."""

from typing import TypedDict

from foldwise.findings import FindingJson
from foldwise.table.target import Task


class TargetJson(TypedDict):
    name: str
    classes: list[str]
    positive: str | None
    labelled: int
    reason: str


class ExclusionJson(TypedDict):
    column: str
    code: str
    reason: str


class InputsJson(TypedDict):
    task: Task
    target: TargetJson
    features: list[str]
    excluded: list[ExclusionJson]
    findings: list[FindingJson]
