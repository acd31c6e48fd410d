"""A table and a question, from which a problem can be set under any regime."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.features.dates import calendar_parts
from foldwise.findings import Finding
from foldwise.jobs.fields import InputsJson
from foldwise.jobs.history.arranging import as_written, history_of, layout_of
from foldwise.jobs.history.model import History
from foldwise.jobs.problem import Problem, Variant
from foldwise.jobs.question import Question
from foldwise.screening.coverage import split_findings
from foldwise.screening.features import Choices, Selection, select_features
from foldwise.screening.mistakes import find_mistakes
from foldwise.screening.sentinels import read_sentinels
from foldwise.screening.upcoming import Upcoming
from foldwise.splits import Design, Layout, Origin, Splits, check_splits, make_splits
from foldwise.splits.checks import check_table
from foldwise.splits.protocol import FOLDS
from foldwise.table import Column, Table
from foldwise.table.names import fold, quoted
from foldwise.wording import mention


@dataclass(frozen=True, eq=False)
class Setting:
    table: Table
    source: Table
    question: Question
    layout: Layout
    """As the question has it."""
    upcoming: Upcoming
    findings: tuple[Finding, ...]
    history: History | None

    @classmethod
    def of(
        cls,
        table: Table,
        question: Question,
        splits: Splits | None = None,
        second: Table | None = None,
        *,
        predicting: bool = False,
    ) -> "Setting":
        question = question.beside(splits, table)
        history, layout = _arranged(table, question, splits)
        if second is not None and history and (history.is_wide or history.sheet is not table):
            raise InputError(f"The rows of this forecast are made here. Leave out {mention('rows')}.")
        origin, own = layout.origin, history.table if history else table
        read, findings = read_sentinels(own, origin.target, {*origin.group, *layout.time_columns})
        upcoming = Upcoming.of(read, own, layout, second, asked=predicting)
        return cls(read, table, question, layout, upcoming, tuple(findings), history)

    @property
    def is_open(self) -> bool:
        """Whether the regime is left to Foldwise."""
        return self.question.is_open and self.history is None

    @cached_property
    def selection(self) -> Selection:
        return self._select(self.layout, is_chosen=False)

    @property
    def random_layout(self) -> Layout:
        copies = self.selection.structure.copies
        return self.layout if copies is None else self.layout.with_copies(copies)

    def layout_for(self, origin: Origin) -> Layout:
        if origin.copies:
            return self.layout.with_copies(self.selection.structure.copies)
        return Layout.of(self.table, self.layout.target, origin.group, origin.time)

    def as_given(self, splits: Splits | None) -> Problem:
        """Under the user's regime. Stored splits that Foldwise chose give the problem that they gave then."""
        if not (splits and splits.origin and self.is_open):
            return self.problem(splits=splits and _with_found_keys(splits, self.question, self.layout))
        check_table(splits, self.layout.origin)
        return self.problem(self.layout_for(splits.origin), splits)

    def problem(self, chosen: Layout | None = None, splits: Splits | None = None) -> Problem:
        """Under a layout that Foldwise has `chosen`, or else the question's. Given splits are checked."""
        layout, design = chosen or self.layout, self.question.design
        if chosen and chosen.groups is not None and design.shares is None:
            count = len(np.unique(chosen.groups[chosen.rows]))
            design = replace(design, folds=count) if count < (design.folds or FOLDS) else design
        splits = self._splits(layout, design) if splits is None else check_splits(splits, layout, design)
        is_same = layout.origin == self.layout.origin
        selection = self.selection if is_same else self._select(layout, is_chosen=True)
        problem = self.unsplit(layout, selection)
        problem = replace(problem, splits=replace(splits, chosen=chosen is not None))
        findings = (*problem.findings, *self._in_sheet(split_findings(layout, problem.usable_splits)))
        return replace(problem, findings=findings, variants=_column_variants(problem, selection))

    def _splits(self, layout: Layout, design: Design) -> Splits:
        """A forecast that reaches further than its history is long gets a backtest that does not."""
        try:
            return make_splits(layout, design)
        except InputError:
            history, is_free = self.history, design.folds is None and not layout.target.classes
            half = len(np.unique(history.times)) // 2 if history else 0
            if not (half and is_free and self.upcoming.are_asked_for):
                raise
            return replace(make_splits(layout, replace(design, horizon=f"{half} steps")), design=design)

    def unsplit(self, layout: Layout, selection: Selection) -> Problem:
        problem = Problem(
            self.table,
            self.source,
            self.question,
            layout,
            Splits((), layout.origin),
            selection.features,
            selection.excluded,
            (),
            self.upcoming,
            history=self.history,
        )
        wild, mistakes = find_mistakes(self.table, layout.target.name, problem.fold(layout.rows, layout.rows))
        copies, findings = selection.structure.copies, (*selection.findings, *self.findings, *mistakes)
        findings = (*(self.history.findings if self.history else ()), *self._in_sheet(findings))
        copied = 0 if copies is None else len(layout.rows) - len(np.unique(layout.used(copies)))
        return replace(problem, findings=findings, wild_rows=wild, copied_rows=copied)

    def _in_sheet(self, findings: Iterable[Finding]) -> list[Finding]:
        if (history := self.history) is None or history.sheet_rows is None:
            return list(findings)
        return [replace(each, rows=history.in_sheet(np.array(each.rows, np.int64))) for each in findings]

    def _select(self, layout: Layout, *, is_chosen: bool) -> Selection:
        asked = self.question
        gone = {fold(each.name) for each in self.source.columns} - {fold(c.name) for c in self.table.columns}
        exclude = [name for name in asked.exclude if fold(name) not in gone]
        choices = Choices(exclude, asked.keep, asked.auto_exclude, asked.forecast, asked.text)
        selection = select_features(self.table, layout, choices, self.upcoming, is_chosen=is_chosen)
        if is_chosen and layout.origin.group and not selection.features:
            # With the key as the only input, the test shows that it says nothing of new ones.
            choices = replace(choices, keep=(*asked.keep, *layout.origin.group))
            selection = select_features(self.table, layout, choices, self.upcoming, is_chosen=True)
        if asked.forecast:
            # Rows with the same inputs still differ in their past, and the history speaks of shared periods.
            moot = ("conflicting_duplicates", "ambiguous_key")
            standing = tuple(each for each in selection.findings if each.code not in moot)
            selection = replace(selection, findings=standing)
        if not asked.calendar:
            return selection
        parts = calendar_features(layout)
        time = f'the time column "{layout.origin.time}"'
        message = f"As you asked, these parts of {time} are inputs: {quoted([part.name for part in parts])}."
        if not parts:
            message = f"No part of {time} is an input, as it covers too short a time for any cycle to recur."
        findings = (*selection.findings, Finding("calendar_features", message, layout.origin.time))
        return replace(selection, features=(*selection.features, *parts), findings=findings)


def review(table: Table, question: Question) -> InputsJson:
    """A problem's JSON without its protocol, so that a table too small to split can be looked at too."""
    setting = Setting.of(table, question)
    return setting.unsplit(setting.layout, setting.selection).inputs_json()


def calendar_features(layout: Layout, times: Floats | None = None) -> list[Column]:
    """For rows with these times, or else for the layout's own."""
    if layout.origin.time is None or layout.times is None or not layout.dated:
        raise InputError(
            f"{mention('calendar')} makes weekdays and months of a time column of dates. "
            f"Name one with {mention('time')}."
        )
    column = Column(layout.origin.time, "date", layout.times if times is None else times)
    return calendar_parts(column, layout.times[layout.rows])


def for_a_variant(problem: Problem) -> Problem:
    """On its first repeat. Its splits are objects of their own, as predictions are remembered by split."""
    first = problem.usable_splits.first_repeats(1)
    splits = replace(first, items=tuple(map(replace, first)))
    return replace(problem, splits=splits, variants=())


def _arranged(table: Table, question: Question, splits: Splits | None) -> tuple[History | None, Layout]:
    """Stored splits keep the rows that they meant, even where those would now be mended or reordered."""
    history = history_of(table, question)
    layout = layout_of(table, question, history)
    if splits and question.time and not _fits(_with_found_keys(splits, question, layout), layout):
        with suppress(InputError):
            if _fits(splits, (plain := as_written(table, question))[1]):
                return plain
    return history, layout


def _fits(splits: Splits, layout: Layout) -> bool:
    with suppress(InputError):
        return len(check_splits(splits, layout).without(layout.target.void)) > 0
    return False


def _with_found_keys(splits: Splits, question: Question, layout: Layout) -> Splits:
    """A split in time is the same whatever the series are."""
    made = splits.origin
    if not (question.forecast and made and set(map(fold, made.group)) == set(map(fold, question.group))):
        return splits
    return replace(splits, origin=replace(made, group=layout.origin.group))


def _column_variants(problem: Problem, selection: Selection) -> tuple[Variant, ...]:
    suspects, doubted = selection.suspects, selection.doubted
    variants = []
    if suspects:
        fewer = replace(problem, features=tuple(each for each in problem.features if each not in suspects))
        variants.append(Variant("without", tuple(each.name for each in suspects), for_a_variant(fewer)))
    if doubted:
        more = replace(problem, features=(*problem.features, *doubted))
        variants.append(Variant("with", tuple(each.name for each in doubted), for_a_variant(more)))
    return tuple(variants)
