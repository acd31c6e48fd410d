"""The index, its tables and their splits, and predictions for them, from disk."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foldwise.desktop.files import FilePath, load_table, read_file
from foldwise.desktop.split_files import as_split, find_splits, load_splits, save_splits
from foldwise.desktop.terminal import warn
from foldwise.desktop.tournament.folder import Folder
from foldwise.errors import InputError
from foldwise.jobs.evaluate import EvaluateOptions, check_runnable
from foldwise.jobs.history.arranging import laid_out
from foldwise.jobs.planning import prepare
from foldwise.jobs.tournament.contest import Contest
from foldwise.jobs.tournament.index import IndexEntry, parse_index, read_entries
from foldwise.jobs.tournament.submissions import SubmittedLine, predictions_of, read_lines
from foldwise.learners.learner import Prediction
from foldwise.splits import Split, Splits
from foldwise.splits.checks import DIGEST_SHOWN, question_differences, table_differences
from foldwise.table import Table
from foldwise.table.names import quoted
from foldwise.table.sheet_choice import Sought

IndexSource = FilePath | Sequence[Mapping[str, Any]]
Submission = dict[Split, Prediction]


@dataclass(frozen=True)
class Index:
    path: Path | None
    entries: Sequence[IndexEntry]

    @classmethod
    def load(cls, source: IndexSource) -> "Index":
        if not isinstance(source, str | os.PathLike):
            return cls(None, read_entries(source, "The index"))
        path = Path(source).expanduser()
        return cls(path, parse_index(read_file(path, "the index"), str(path)))

    def contest(self, entry: IndexEntry, folder: Folder, repeats: int | None) -> Contest:
        """On the splits that the entry names, else those beside the table, in the folder, or new ones."""
        source = self._located(entry.file) if isinstance(entry.file, str) else entry.file
        target, saved = entry.question.target, folder.split_file(entry.stem)
        named = entry.splits and self._located(entry.splits)
        table = load_table(source, entry.reading, Sought((target,)))
        table = as_split(table, source, target, named or (saved if saved and saved.exists() else None))
        splits = find_splits(source, table, entry.question, named)
        if splits is None and saved and saved.exists():
            splits = _still_fitting(load_splits(saved), table, entry)
        problem = prepare(table, entry.question, splits)
        check_runnable(problem, EvaluateOptions())
        if saved:
            _persist(problem.splits, saved)
        return Contest(entry, problem, repeats)

    def submission(self, name: str, path: FilePath, contests: Sequence[Contest]) -> Submission:
        """From a folder with a file for each table, or from one file that names the table on each line."""
        path = Path(path).expanduser()
        lines = self._in_folder(name, path) if path.is_dir() else self._in_file(name, path)
        return {
            split: prediction
            for contest in contests
            if contest.name in lines
            for split, prediction in predictions_of(lines[contest.name], contest).items()
        }

    def _located(self, file: str) -> Path:
        return (self.path.parent if self.path else Path()) / Path(file).expanduser()

    def _in_folder(self, name: str, folder: Path) -> Mapping[str, list[SubmittedLine]]:
        files = {
            entry.name: path
            for entry in self.entries
            for path in (folder / entry.stem / "predictions.csv", folder / f"{entry.stem}.csv")
            if path.is_file()
        }
        if not files:
            raise InputError(
                f"{folder} holds no predictions for any table. Name each file after its table, "
                f"such as {self.entries[0].stem}.csv."
            )
        return {
            table: read_lines(read_file(path, "the predictions"), str(path), name)
            for table, path in files.items()
        }

    def _in_file(self, name: str, path: Path) -> Mapping[str, list[SubmittedLine]]:
        lines, tables = read_lines(read_file(path, "the predictions"), str(path), name), defaultdict(list)
        names = [entry.name for entry in self.entries]
        if "table" not in lines[0].cells and len(names) > 1:
            raise InputError(
                f'{path} does not say which table it is for. Add a column "table", '
                "or give a folder with a file for each table."
            )
        for line in lines:
            if (table := line.cells.get("table", names[0])) not in names:
                raise line.fault(f'the index has no table "{table}". It has {quoted(names)}.')
            tables[table].append(line)
        return tables


def _still_fitting(splits: Splits, table: Table, entry: IndexEntry) -> Splits | None:
    wanted, design = laid_out(table, entry.question).origin, entry.question.design
    differs = table_differences(splits, wanted) or question_differences(splits, wanted, design)
    return None if differs or splits.design not in (None, design) else splits


def _persist(splits: Splits, path: Path) -> None:
    """Other splits are moved aside, since predictions may have been made from them."""
    if path.exists():
        earlier = load_splits(path)
        if earlier.digest == splits.digest and earlier.origin in (None, splits.origin):
            return
        aside = path.with_suffix(f".{earlier.digest[:DIGEST_SHOWN]}.json")
        save_splits(earlier, aside, force=True)
        warn(
            f"The table or its splits have changed, so {path} is replaced. The earlier file is {aside.name}."
        )
    save_splits(splits, path, force=True)
