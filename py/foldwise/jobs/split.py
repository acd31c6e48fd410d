"""The report of `foldwise split`."""

from foldwise.aliases import Json
from foldwise.jobs.problem import Problem


def split_report(problem: Problem) -> Json:
    """The split file with the protocol and the findings added, so the report itself loads as splits."""
    sizes = [
        {
            "repeat": split.repeat,
            "fold": split.fold,
            "train": len(split.train),
            "validation": None if split.validation is None else len(split.validation),
            "test": len(split.test),
        }
        for split in problem.splits
    ]
    return {**problem.to_json(), "sizes": sizes, **problem.splits.to_json()}
