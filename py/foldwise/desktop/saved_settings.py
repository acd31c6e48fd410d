"""`--settings`: a saved report's choices, under any that are given beside it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from foldwise.aliases import Json
from foldwise.desktop.files import (
    STANDARD_INPUT,
    FilePath,
    TableSource,
    as_cited,
    load_table,
    path_of,
    read_file,
)
from foldwise.desktop.split_files import as_split, load_splits
from foldwise.desktop.weights.choice import WeightsChoice
from foldwise.errors import InputError
from foldwise.jobs.fields import InputsJson
from foldwise.jobs.question import Question
from foldwise.jobs.saved import SavedSettings
from foldwise.options import only, overlaid
from foldwise.splits import Splits
from foldwise.table import ReadOptions, Table
from foldwise.table.earlier import Citation
from foldwise.table.sheet_choice import Sought
from foldwise.wording import mention

SettingsSource = FilePath | Json | None
Report = TypeVar("Report", bound=InputsJson)


@dataclass(frozen=True)
class Request:
    """A table, and what is asked of it."""

    table: Table
    reading: ReadOptions
    question: Question
    weights: WeightsChoice
    saved: SavedSettings | None
    splits: Splits | None
    """Those that were given, or that the saved report calls for."""

    @classmethod
    def of(
        cls,
        source: TableSource,
        reading: ReadOptions | None,
        choices: Mapping[str, object],
        weights: WeightsChoice,
        settings: SettingsSource,
        splits: FilePath | Splits | None,
        *,
        predicting: bool = False,
    ) -> "Request":
        reading, choices = reading or ReadOptions(), only(Question, choices)
        given = splits if splits is None or isinstance(splits, Splits) else load_splits(splits)
        if settings is None:
            question = Question.from_json(choices)
            table = load_table(source, reading, Sought((question.target,)))
            if given is not None or not predicting:
                table = as_split(table, source, question.target, given)
            return cls(table, _reading_of(table, source, reading), question, weights, None, given)
        saved = _load(settings)
        table, reading = _read_as_saved(source, reading, saved)
        if given is not None or not (predicting or saved.is_of(table)):
            table = as_split(table, source, saved.settings["target"], given)
        reading = _reading_of(table, source, reading)
        if given and given.origin and (given.regime != "iid" or given.chosen):
            choices = overlaid({"regime": "auto"}, choices)
        question = Question.from_json(saved.question(table, choices, predicting=predicting))
        if weights is None and saved.run.weights not in (None, "official", "compact"):
            raise InputError(
                f"That report used the checkpoint {saved.run.weights}. Give its path, or others, "
                f"with {mention('weights')}."
            )
        return cls(
            table,
            reading,
            question,
            weights or saved.run.weights,
            saved,
            given or saved.splits(table, question),
        )

    def with_changes(self, report: Report) -> Report:
        changes = self.saved.changes(report["features"]) if self.saved else []
        report["findings"] = [*report["findings"], *(finding.to_json() for finding in changes)]
        return report


def _reading_of(table: Table, source: TableSource, asked: ReadOptions) -> ReadOptions:
    return table.origin.options if table.origin and table is not source else asked


def _load(settings: FilePath | Json) -> SavedSettings:
    if isinstance(settings, dict):
        return SavedSettings.of(settings, "The dict given as settings")
    path = Path(settings).expanduser()
    path = path / "report.json" if path.is_dir() else path
    return SavedSettings.parse(read_file(path, "a saved report"), str(path))


def _read_as_saved(
    source: TableSource, given: ReadOptions, saved: SavedSettings
) -> tuple[Table, ReadOptions]:
    """Rows that were skipped by number are skipped again only if that gives the very same table."""
    sought, cited = Sought((saved.settings["target"],)), Citation.in_report({"table": saved.table})

    def read(options: ReadOptions) -> Table:
        return as_cited(load_table(source, options, sought), source, cited)

    whole, general = (
        ReadOptions.from_json(each | given.to_json()) for each in (saved.all_reading, saved.reading())
    )
    if (whole != general or whole.types) and path_of(source):
        with suppress(InputError):
            if saved.is_of(table := read(whole)):
                return table, whole
    if saved.all_reading.get("types") and not (isinstance(source, str) and source == STANDARD_INPUT):
        # Read once without them, to see which of the columns that had a type are still there.
        plain = load_table(source, replace(general, types=given.types), sought)
        general = replace(general, types={**saved.reading(plain)["types"], **given.types})
    return read(general), general
