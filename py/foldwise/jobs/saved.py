"""A saved report's choices, to apply to another table or to the same one again."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.formats import refuse_newer
from foldwise.jobs.choices import option_names
from foldwise.jobs.evaluate.report import FORMAT
from foldwise.jobs.question import Question
from foldwise.table import Table
from foldwise.table.names import fold, quoted

_QUESTION = option_names(Question)
# These count rows of the file that was read then.
_OF_THAT_FILE = ("last_row", "skip_rows")


@dataclass(frozen=True)
class SavedSettings:
    report: Json

    @classmethod
    def parse(cls, text: str | bytes, source: str) -> "SavedSettings":
        try:
            return cls.of(json.loads(text), source)
        except (json.JSONDecodeError, UnicodeDecodeError):
            raise InputError(f"{source} is not JSON. Give a report that evaluate or predict saved.") from None

    @classmethod
    def of(cls, report: Any, source: str) -> "SavedSettings":
        refuse_newer(report, FORMAT, source)
        match report:
            case {
                "format": int(),
                "settings": {"target": str()},
                "target": dict(),
                "run": dict(),
                "table": dict(),
            } if _has_usable_parts(report):
                return cls(dict(report))
        raise InputError(f"{source} holds no settings. Give a report that evaluate or predict saved.")

    @property
    def is_prediction(self) -> bool:
        return self.report.get("job") == "predict"

    @property
    def options(self) -> Json:
        """The saving job's own, without its question."""
        return {name: value for name, value in self.report["settings"].items() if name not in _QUESTION}

    @property
    def weights(self) -> str | None:
        weights: str | None = self.report["run"].get("weights")
        return weights

    @property
    def all_reading(self) -> Json:
        reading: Json = self.report.get("reading") or {}
        return reading

    def is_of(self, table: Table | None) -> bool:
        return table is not None and table.digest == self.report["table"].get("digest")

    def reading(self, table: Table | None = None) -> Json:
        """Rows that were skipped by number are skipped again only in the same table."""
        saved = {
            name: value
            for name, value in self.all_reading.items()
            if self.is_of(table) or name not in _OF_THAT_FILE
        }
        if table is not None and saved.get("types"):
            saved["types"] = {name: saved["types"][name] for name in _present(saved["types"], table)}
        return saved

    def question(
        self, table: Table | None = None, given: Json | None = None, *, predicting: bool = False
    ) -> Json:
        """What was found then is fixed, so that no leak creeps back and the positive class stays the same."""
        asked = {name: value for name, value in self.report["settings"].items() if name in _QUESTION}
        given = {name: value for name, value in (given or {}).items() if value is not None}
        if fold(target := given.get("target", asked["target"])) != fold(asked["target"]):
            raise InputError(
                f'That report is about "{asked["target"]}", not "{target}". Leave out one of the two.'
            )
        if (task := self.report.get("task")) != "multiclass" and "task" not in given:
            asked |= {"task": task, "positive": self.report["target"].get("positive")}
        if predicting and not asked.get("forecast"):
            # There it only cut the test windows. Here it would ask for a forecast, with other inputs.
            asked["horizon"] = None
        leaks = [each["column"] for each in self.report.get("excluded") or () if each["code"] == "leakage"]
        lists = {
            "exclude": [*(asked.get("exclude") or ()), *leaks * (not self.is_of(table))],
            "keep": asked.get("keep") or [],
        }
        added = Question.from_json({"target": target, **{name: given.get(name) for name in lists}})
        named = set(map(fold, (*added.exclude, *added.keep)))
        for option, names in lists.items():
            standing = [
                name
                for name in (names if table is None else _present(names, table))
                if fold(name) not in named
            ]
            given[option] = [*standing, *getattr(added, option)]
        return asked | given

    def changes(self, features: Sequence[str]) -> list[Finding]:
        """Whether the saved score was about the same inputs."""
        before = self.report.get("features") or []
        lost, added = (
            [name for name in ones if name not in others]
            for ones, others in ((before, features), (features, before))
        )
        parts = [f"{what} {quoted(names)}" for names, what in ((lost, "lack"), (added, "add")) if names]
        message = f"Compared with the saved report, the inputs {', and '.join(parts)}."
        return [Finding("changed_features", message, remedy="Its scores may not hold here.")] if parts else []


def _has_usable_parts(report: Json) -> bool:
    features, excluded = (report.get(name) or [] for name in ("features", "excluded"))
    return (
        all(isinstance(report.get(name) or {}, dict) for name in ("reading", "repeat", "verdict"))
        and isinstance(features, list)
        and isinstance(excluded, list)
        and all(isinstance(each, dict) and each.keys() >= {"column", "code"} for each in excluded)
    )


def _present(names: Iterable[str], table: Table) -> list[str]:
    columns = {fold(column.name) for column in table.columns}
    return [name for name in names if fold(name) in columns]
