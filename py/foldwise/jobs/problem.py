"""The problem that a question sets for the models: a target, features and splits."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NotRequired, TypedDict

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.features.text.kinds import wants_vectors
from foldwise.findings import Finding
from foldwise.jobs.fields import InputsJson
from foldwise.jobs.history.model import History
from foldwise.jobs.question import Question
from foldwise.learners.learner import Fold
from foldwise.learners.past import Reach
from foldwise.learners.trend import has_trend
from foldwise.screening.features import Exclusion, changing_columns
from foldwise.screening.hints import suggests_growth, suggests_share
from foldwise.screening.sentinels import kept_numbers
from foldwise.screening.upcoming import Upcoming
from foldwise.splits import Design, Layout, Splits, make_splits
from foldwise.splits.meaning import assumptions, kind_of_rows, question_answered
from foldwise.splits.model import Regime
from foldwise.splits.spans import Span
from foldwise.table import Column, Table
from foldwise.table.names import quoted
from foldwise.table.target import Target
from foldwise.wording import mention


class ProtocolJson(TypedDict):
    regime: Regime
    chosen: bool
    repeats: int
    folds: int
    digest: str
    group: list[str]
    time: str | None
    copies: bool
    copied_rows: int
    seed: int | None
    method: str
    question: str
    assumes: list[str]
    repeats_available: NotRequired[int]
    """In an evaluation, whose `repeats` are those that it runs."""


class ProblemJson(InputsJson):
    protocol: ProtocolJson


@dataclass(frozen=True, eq=False)
class Variant:
    """The problem with another test or other columns, whose score is given beside the headline."""

    kind: Literal["random", "stricter", "without", "with"]
    columns: tuple[str, ...]
    """Those that it lacks or adds, or by which it splits."""
    problem: "Problem"


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table
    """With its sentinels missing. In a forecast, it has a row for each series and period."""
    source: Table
    """As it was read."""
    question: Question
    """As asked, with any group and time that the user gave a split file."""
    layout: Layout
    splits: Splits
    features: tuple[Column, ...]
    """The only columns that may reach a model."""
    excluded: tuple[Exclusion, ...]
    findings: tuple[Finding, ...]
    """On the question and its splits. Those on how the table was read are in `reading_findings`."""
    upcoming: Upcoming
    variants: tuple[Variant, ...] = ()
    wild_rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """Those whose target looks mistyped."""
    copied_rows: int = 0
    """How many repeat an earlier row, if that is far beyond chance and the rows are dealt at random."""
    history: History | None = None
    """Of a forecast."""

    @property
    def target(self) -> Target:
        return self.layout.target

    @property
    def groups(self) -> Ints | None:
        """The group, or the series, of every table row."""
        return self.layout.groups

    @property
    def times(self) -> Floats | None:
        return self.layout.times

    @property
    def reading_findings(self) -> list[Finding]:
        clock, findings = self.layout.clock, self.source.findings
        return list(filter(None, map(clock.revised, findings)) if clock else findings)

    @cached_property
    def usable_splits(self) -> Splits:
        """Those that models get. Stored splits may hold rows whose target is a sentinel."""
        return self.splits.without(self.target.void)

    @cached_property
    def encodable(self) -> tuple[Column, ...]:
        """The features that a sentence encoder would read."""
        return tuple(filter(wants_vectors, self.features)) if self.question.text else ()

    @property
    def needs_its_split_file(self) -> bool:
        """Whether the question alone would give other splits."""
        splits, void = self.splits, self.target.void
        if any(np.isin(rows, void).any() for split in splits.items[:1] for rows in split.parts.values()):
            return True
        return len(splits) > 0 and splits.design != self.question.design

    @property
    def kind_of_upcoming(self) -> str:
        """What follows "rows" in a sentence on those to predict."""
        kind = kind_of_rows(self.layout.origin)
        lacked = quoted([each.column for each in self.excluded if each.code == "not_known_yet"], " and ")
        return (
            kind
            if not lacked
            else f"{kind} and without {lacked}"
            if self.splits.regime != "iid"
            else f"without {lacked}"
        )

    @property
    def reach(self) -> Reach | None:
        """Of a forecast."""
        asked, dated = self.question, self.layout.dated
        if not asked.forecast or self.times is None:
            return None
        horizon = Span.optional(asked.horizon, mention("horizon"), dated=dated)
        return Reach(horizon, Span.optional(asked.gap, mention("gap"), dated=dated)) if horizon else None

    @cached_property
    def follows_series(self) -> bool:
        """Whether the target is a number that is forecast, or that goes on along a trend."""
        rows = self.layout.rows
        return not self.target.classes and bool(self.reach or has_trend(self.fold(rows, rows[:0])))

    @property
    def kept_though_changing(self) -> list[str]:
        """The inputs of a forecast that the user has said are known ahead."""
        return changing_columns(
            self.layout, [column for column in self.features if column in self.table.columns]
        )

    def fold(self, train: Ints, test: Ints) -> Fold:
        layout, labels = self.layout, self.target.values[train]
        return Fold(
            self.features,
            train,
            test,
            labels,
            len(self.target.classes),
            self.groups,
            self.times,
            dated=layout.dated,
            copies=layout.copies,
            whole=_whole(self.table.column(self.target.name), labels),
            limits_wild=self.question.limit_wild,
            reads_text=self.question.text,
            vouched=tuple(sorted(kept_numbers(self.table))),
        )

    def inputs_json(self) -> InputsJson:
        target = self.target
        return {
            "task": target.task,
            "target": {
                "name": target.name,
                "classes": list(target.classes),
                "positive": None if target.positive is None else target.classes[target.positive],
                "labelled": len(target.labelled),
                "reason": target.reason,
            },
            "features": [column.name for column in self.features],
            "excluded": [
                {"column": each.column, "code": each.code, "reason": each.reason} for each in self.excluded
            ],
            "findings": [finding.to_json() for finding in self.findings],
        }

    def to_json(self) -> ProblemJson:
        origin, splits = self.layout.origin, self.splits
        return {
            **self.inputs_json(),
            "protocol": {
                "regime": splits.regime,
                "chosen": splits.chosen,
                "repeats": splits.repeats,
                "folds": splits.folds,
                "digest": splits.digest,
                "group": list(origin.group),
                "time": origin.time,
                "copies": origin.copies,
                "copied_rows": self.copied_rows,
                "seed": splits.seed,
                "method": splits.method or "The rows are divided as the split file gives them.",
                "question": question_answered(origin),
                "assumes": assumptions(origin, forecast=self.question.forecast),
            },
        }


def with_random_splits(problem: Problem) -> Problem:
    """The same rows and features under IID splits, whose score shows how much those would flatter."""
    layout = problem.layout.shuffled()
    asked = problem.question.design
    splits = make_splits(layout, Design(stratify=asked.stratify, shares=asked.shares))
    return replace(problem, layout=layout, splits=splits, variants=())


def _whole(target: Column, labels: Floats | Ints) -> float | None:
    # A unit such as kg says no more than a heading would.
    is_measure = target.reading.tidying is not None and target.reading.tidying.kind == "unit"
    if suggests_growth(target.name) or (target.reading.unit not in ("", "%") and not is_measure):
        return np.inf
    if target.reading.unit == "%":
        return 1.0
    most = float(labels.max(initial=0))
    return (1.0 if most <= 1 else 100.0) if suggests_share(target.name, most) else None
