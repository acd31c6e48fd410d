"""What the user asks of a table, and the problem that this sets for the models."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, get_type_hints

from foldwise.aliases import Floats, Ints, Json
from foldwise.auditing.coverage import split_findings
from foldwise.auditing.features import Exclusion, Selection, changing_columns, select_features
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.choices import choices_json, given_choices, option_names
from foldwise.learners.dates import calendar_parts
from foldwise.learners.forecasting import Reach
from foldwise.learners.learner import Fold
from foldwise.splits import Design, Layout, Origin, Splits, check_splits, make_splits
from foldwise.splits.checks import check_table
from foldwise.splits.design import DEFAULT_SHARES
from foldwise.splits.meaning import assumptions, question_answered
from foldwise.splits.spans import Span
from foldwise.table import Column, Table
from foldwise.table.names import quoted
from foldwise.table.target import Target, read_target


@dataclass(frozen=True)
class Question:
    """The user's choices. Each has the name of its command-line option."""

    target: str
    task: str | None = None
    positive: str | None = None
    group: tuple[str, ...] = ()
    time: str | None = None
    exclude: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    auto_exclude: bool = True
    folds: int | None = None
    stratify: bool = True
    holdout: bool = False
    shares: str | None = None
    """Percentages such as "80/10/10", which imply `holdout`."""
    horizon: str | None = None
    gap: str | None = None
    calendar: bool = False
    """Whether the time column's weekday, month and so on are inputs."""
    forecast: bool = False
    """Whether models get only what is known a horizon ahead, and with it each series' past."""

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(Question).items():
            object.__setattr__(self, name, _coerced(name, getattr(self, name), kind))
        if self.forecast and self.horizon is None:
            raise InputError(
                'A forecast needs to know how far ahead. Give --horizon, such as 4 or "14 days".'
            )

    @classmethod
    def from_json(cls, choices: Json) -> "Question":
        given = given_choices(choices, option_names(cls))
        if "target" not in given:
            raise InputError("No column to predict was chosen. Name one with --target.")
        return cls(**given)

    def to_json(self) -> Json:
        return choices_json(self)

    @property
    def design(self) -> Design:
        shares = DEFAULT_SHARES if self.holdout and self.shares is None else self.shares
        return Design(self.folds, self.stratify, shares, self.horizon, self.gap)

    def layout(self, table: Table) -> Layout:
        target = read_target(table, self.target, self.task, self.positive)
        return Layout.of(table, target, self.group, self.time)


def _coerced(name: str, value: object, kind: Any) -> object:
    """`value` as its field holds it: scripts and pages pass lists, lone names and bare numbers."""
    if kind == tuple[str, ...]:
        names = [value] if isinstance(value, str) else [] if value is None else value
        if isinstance(names, Collection) and all(isinstance(one, str) for one in names):
            return tuple(names)
        raise InputError(f"The option {name} takes names of columns, not {value!r}.")
    if name in ("positive", "horizon", "gap") and value is not None:
        return str(value)
    if isinstance(value, kind) and isinstance(value, bool) == (kind is bool):
        return value
    expected = "true or false" if kind is bool else "a whole number" if name == "folds" else "text"
    raise InputError(f"The option {name} takes {expected}, not {value!r}.")


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table
    question: Question
    """As asked, with any group and time that came from a split file."""
    layout: Layout
    splits: Splits
    features: tuple[Column, ...]
    """The only columns that may reach a model."""
    excluded: tuple[Exclusion, ...]
    findings: tuple[Finding, ...]
    """On the question and its splits. Those on how the table was read are in `table.findings`."""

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
    def reach(self) -> Reach | None:
        """Of a forecast."""
        asked, dated = self.question, self.layout.dated
        if not asked.forecast or self.times is None:
            return None
        horizon = Span.optional(asked.horizon, "--horizon", dated=dated)
        return Reach(horizon, Span.optional(asked.gap, "--gap", dated=dated)) if horizon else None

    @property
    def kept_though_changing(self) -> list[str]:
        """The inputs of a forecast that the user has said are known ahead."""
        return changing_columns(
            self.layout, [column for column in self.features if column in self.table.columns]
        )

    def inputs_json(self) -> Json:
        return _inputs_json(self.target, Selection(self.features, self.excluded, self.findings))

    def fold(self, train: Ints, test: Ints) -> Fold:
        labels, classes = self.target.values[train], len(self.target.classes)
        return Fold(
            self.features, train, test, labels, classes, self.groups, self.times, dated=self.layout.dated
        )

    def to_json(self) -> Json:
        origin, splits = self.layout.origin, self.splits
        return {
            **self.inputs_json(),
            "protocol": {
                "regime": splits.regime,
                "repeats": splits.repeats,
                "folds": splits.folds,
                "digest": splits.digest,
                "group": list(origin.group),
                "time": origin.time,
                "seed": splits.seed,
                "method": splits.method or "The rows are divided as the split file gives them.",
                "question": question_answered(origin),
                "assumes": assumptions(origin, forecast=self.question.forecast),
            },
        }


def prepare(table: Table, question: Question, splits: Splits | None = None) -> Problem:
    """Read the target, make the splits or check those given, and screen the columns."""
    if splits is not None:
        question = _with_regime_of(splits, table, question)
    layout = question.layout(table)
    design = question.design
    splits = make_splits(layout, design) if splits is None else check_splits(splits, layout, design)
    selection = _select(table, question, layout)
    findings = (*selection.findings, *split_findings(layout, splits))
    return Problem(table, question, layout, splits, selection.features, selection.excluded, findings)


def review(table: Table, question: Question) -> Json:
    """A problem's JSON without its protocol, so that a table too small to split can be looked at too."""
    layout = question.layout(table)
    return _inputs_json(layout.target, _select(table, question, layout))


def with_random_splits(problem: Problem) -> Problem:
    """The same rows and features under IID splits, whose score shows how much those would flatter."""
    layout = problem.layout.shuffled()
    asked = problem.question.design
    splits = make_splits(layout, Design(stratify=asked.stratify, shares=asked.shares))
    return replace(problem, layout=layout, splits=splits)


def _select(table: Table, question: Question, layout: Layout) -> Selection:
    selection = select_features(
        table,
        layout,
        question.exclude,
        question.keep,
        automatic=question.auto_exclude,
        forecast=question.forecast,
    )
    if question.forecast:
        # Rows with the same inputs still differ in their past.
        standing = tuple(each for each in selection.findings if each.code != "conflicting_duplicates")
        selection = replace(selection, findings=standing)
    if not question.calendar:
        return selection
    parts = calendar_features(table, layout)
    time = f'the time column "{layout.origin.time}"'
    message = f"As you asked, these parts of {time} are inputs: {quoted([part.name for part in parts])}."
    if not parts:
        message = f"No part of {time} is an input, as it covers too short a time for any cycle to recur."
    findings = (*selection.findings, Finding("calendar_features", message, layout.origin.time))
    return Selection((*selection.features, *parts), selection.excluded, findings)


def calendar_features(table: Table, layout: Layout) -> list[Column]:
    """For the rows of `table`, which may be others than those of the layout."""
    if layout.origin.time is None or layout.times is None or not layout.dated:
        raise InputError(
            "--calendar makes weekdays and months of a time column of dates. Name one with --time."
        )
    return calendar_parts(table.column(layout.origin.time), layout.times[layout.rows])


def _inputs_json(target: Target, selection: Selection) -> Json:
    return {
        "task": target.task,
        "target": {
            "name": target.name,
            "classes": list(target.classes),
            "positive": None if target.positive is None else target.classes[target.positive],
            "labelled": len(target.labelled),
            "reason": target.reason,
        },
        "features": [column.name for column in selection.features],
        "excluded": [exclusion.to_json() for exclusion in selection.excluded],
        "findings": [finding.to_json() for finding in selection.findings],
    }


def _with_regime_of(splits: Splits, table: Table, question: Question) -> Question:
    """A split file's group and time apply when the user names none, which keeps them from the models."""
    if splits.origin is None or question.group or question.time is not None:
        return question
    check_table(splits, Origin(table.rows, table.digest, table.column(question.target).name))
    return replace(question, group=splits.origin.group, time=splits.origin.time)
