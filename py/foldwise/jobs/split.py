"""The report of `foldwise split`."""

from typing import TypedDict

from foldwise.findings import FindingJson
from foldwise.jobs.fields import ExclusionJson
from foldwise.jobs.problem import Problem, ProtocolJson
from foldwise.splits.model import SplitFile
from foldwise.table.target import Task


class SplitSizes(TypedDict):
    repeat: int
    fold: int
    train: int
    validation: int | None
    test: int


class SplitReport(SplitFile):
    """The split file with the protocol and the findings added, so the report itself loads as splits."""

    file: str | None
    written: bool
    task: Task
    features: list[str]
    excluded: list[ExclusionJson]
    findings: list[FindingJson]
    protocol: ProtocolJson
    sizes: list[SplitSizes]


def split_report(problem: Problem, file: str | None, *, written: bool) -> SplitReport:
    sizes: list[SplitSizes] = [
        {
            "repeat": split.repeat,
            "fold": split.fold,
            "train": len(split.train),
            "validation": None if split.validation is None else len(split.validation),
            "test": len(split.test),
        }
        for split in problem.splits
    ]
    saved = problem.splits.file_for(problem.splits.origin or problem.layout.origin)
    return {"file": file, "written": written, **problem.to_json(), "sizes": sizes, **saved}
