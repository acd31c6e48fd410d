"""A table and a question, from which a problem can be set under any regime."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldwise.errors import InputError
from foldwise.features.dates import calendar_parts
from foldwise.findings import Finding
from foldwise.jobs.fields import InputsJson
from foldwise.jobs.problem import Problem, Variant
from foldwise.jobs.question import Question
from foldwise.screening.coverage import split_findings
from foldwise.screening.features import Choices, Selection, select_features
from foldwise.screening.mistakes import find_mistakes
from foldwise.screening.sentinels import read_sentinels
from foldwise.screening.upcoming import Upcoming
from foldwise.splits import Layout, Origin, Splits, check_splits, make_splits
from foldwise.splits.checks import check_table
from foldwise.splits.protocol import FOLDS
from foldwise.table import Column, Table
from foldwise.table.names import quoted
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

    @classmethod
    def of(
        cls, table: Table, question: Question, second: Table | None = None, *, predicting: bool = False
    ) -> "Setting":
        layout = question.layout(table)
        origin = layout.origin
        read, findings = read_sentinels(table, origin.target, {*origin.group, origin.time})
        upcoming = Upcoming.of(read, table, layout, second, asked=predicting)
        return cls(read, table, question, layout, upcoming, tuple(findings))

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
        if not (splits and splits.origin and self.question.is_open):
            return self.problem(splits=splits)
        check_table(splits, self.layout.origin)
        return self.problem(self.layout_for(splits.origin), splits)

    def problem(self, chosen: Layout | None = None, splits: Splits | None = None) -> Problem:
        """Under a layout that Foldwise has `chosen`, or else the question's. Given splits are checked."""
        layout, design = chosen or self.layout, self.question.design
        if chosen and chosen.groups is not None and design.shares is None:
            count = len(np.unique(chosen.groups[chosen.rows]))
            design = replace(design, folds=count) if count < (design.folds or FOLDS) else design
        splits = make_splits(layout, design) if splits is None else check_splits(splits, layout, design)
        is_same = layout.origin == self.layout.origin
        selection = self.selection if is_same else self._select(layout, is_chosen=True)
        problem = self.unsplit(layout, selection)
        problem = replace(problem, splits=replace(splits, chosen=chosen is not None))
        findings = (*problem.findings, *split_findings(layout, problem.usable_splits))
        return replace(problem, findings=findings, variants=_column_variants(problem, selection))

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
        )
        wild, mistakes = find_mistakes(self.table, layout.target.name, problem.fold(layout.rows, layout.rows))
        copies, findings = selection.structure.copies, (*selection.findings, *self.findings, *mistakes)
        copied = 0 if copies is None else len(layout.rows) - len(np.unique(layout.used(copies)))
        return replace(problem, findings=findings, wild_rows=wild, copied_rows=copied)

    def _select(self, layout: Layout, *, is_chosen: bool) -> Selection:
        asked = self.question
        choices = Choices(asked.exclude, asked.keep, asked.auto_exclude, asked.forecast, asked.text)
        selection = select_features(self.table, layout, choices, self.upcoming, is_chosen=is_chosen)
        if is_chosen and layout.origin.group and not selection.features:
            # With the key as the only input, the test shows that it says nothing of new ones.
            choices = replace(choices, keep=(*asked.keep, *layout.origin.group))
            selection = select_features(self.table, layout, choices, self.upcoming, is_chosen=True)
        if asked.forecast:
            # Rows with the same inputs still differ in their past.
            standing = tuple(each for each in selection.findings if each.code != "conflicting_duplicates")
            selection = replace(selection, findings=standing)
        if not asked.calendar:
            return selection
        parts = calendar_features(self.table, layout)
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


def calendar_features(table: Table, layout: Layout) -> list[Column]:
    """For the rows of `table`, which may be others than those of the layout."""
    if layout.origin.time is None or layout.times is None or not layout.dated:
        raise InputError(
            f"{mention('calendar')} makes weekdays and months of a time column of dates. "
            f"Name one with {mention('time')}."
        )
    return calendar_parts(table.column(layout.origin.time), layout.times[layout.rows])


def for_a_variant(problem: Problem) -> Problem:
    """On its first repeat. Its splits are objects of their own, as predictions are remembered by split."""
    first = problem.usable_splits.first_repeats(1)
    splits = replace(first, items=tuple(map(replace, first)))
    return replace(problem, splits=splits, variants=())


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
