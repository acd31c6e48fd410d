"""The leakage screen. It sees every row, and all that it can do is remove columns and report."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from foldwise.aliases import Ints
from foldwise.features.text.kinds import holds_words, is_telling, is_untidy
from foldwise.findings import Finding
from foldwise.screening.duplicates import (
    BEYOND_CHANCE,
    FEWEST_DISTINCT_ROWS,
    are_copied,
    count_repeats,
    duplicate_findings,
    hash_rows,
    similar_findings,
)
from foldwise.screening.entities import Entity, find_entities
from foldwise.screening.flag import Flag
from foldwise.screening.hints import suggests_identifier
from foldwise.screening.identifiers import constant, identifier
from foldwise.screening.leaks import LeakCheck
from foldwise.screening.profile import Profile
from foldwise.screening.sample import FOLDS, Sample
from foldwise.screening.sentinels import sentinel_findings
from foldwise.screening.similar import similar_rows
from foldwise.screening.skill import ColumnTrial
from foldwise.screening.time_order import holds_times, is_clock, orders_rows, time_order_finding
from foldwise.splits import Layout
from foldwise.splits.counting import is_constant_within, number_by_appearance, number_by_value, tally
from foldwise.table import Column, Table

MOST_BLANK_KEYS = 1 / 3


@dataclass(frozen=True, eq=False)
class Structure:
    """What ties rows together, and a random split would ignore. The likeliest of each comes first."""

    entities: tuple[tuple[str, ...], ...] = ()
    """Each as the columns that identify it."""
    clocks: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    """Columns that may name entities, which only new values in the rows to predict would show."""
    copies: Ints | None = None
    """A number for every table row, which it shares only with its copies."""


def screen_columns(
    table: Table,
    layout: Layout,
    columns: Sequence[Column],
    withheld: Sequence[Column] = (),
    *,
    reads_text: bool = True,
) -> tuple[list[Flag], Structure]:
    """What is wrong with `columns` as inputs, with leaks first. At most one flag excludes each column.

    `withheld` columns are no inputs, but a patient recurs whether or not the models are told the name.
    """
    screen = _Screen(table, layout, columns, reads_text)
    whole = (
        _Screen(table, layout, [*columns, *withheld], reads_text)
        if withheld and layout.groups is None
        else screen
    )
    leaks = screen.leaks(whole.entities[0].profile.column if whole.entities else None)
    leaked = {flag.finding.column for flag in leaks if flag.reason}
    useless = [flag for name, flag in screen.useless.items() if name not in leaked]
    rejected = leaked | screen.useless.keys()
    inputs = [column for column in columns if column.name not in rejected]
    findings, structure = [], Structure()
    if layout.origin.regime == "iid":
        findings = screen.hidden_structure(leaked)
        keys = tuple(each.profile.name for each in screen.things)
        similar = similar_rows(inputs, layout.rows, screen.copies) if reads_text else None
        findings += similar_findings(layout, similar, screen.copies)
        copies = screen.copies if similar is None else similar
        structure = Structure(whole.entity_keys(), whole.clock_names(), keys, copies)
    elif reads_text and layout.times is None:
        findings = similar_findings(layout, similar_rows(inputs, layout.rows, None), None)
    findings += screen.duplicates(leaked)
    for column in (screen.target, *inputs):
        findings += sentinel_findings(table, column, layout.rows)
    return [*leaks, *useless, *map(Flag, findings)], structure


class _Screen:
    def __init__(self, table: Table, layout: Layout, columns: Sequence[Column], reads_text: bool) -> None:
        self.table, self.layout, self._reads_text = table, layout, reads_text
        self.target = table.column(layout.target.name)
        sample = Sample.draw(layout, len(columns))
        self.profiles = [Profile.of(column, sample.rows, layout.rows) for column in columns]
        self.times = {
            profile.name: evidence for profile in self.profiles if (evidence := holds_times(profile))
        }
        self.useless = self._constants_and_identifiers()
        self.useful = [profile for profile in self.profiles if profile.name not in self.useless]
        self.sample = self._with_copies_together(sample)
        self.entities: list[Entity] = []
        if layout.groups is None:
            candidates = [p for p in self.useful if p.name not in self.times and p.column.type != "date"]
            self.entities = find_entities(candidates, self.useful, self.sample)

    def leaks(self, entity_key: Column | None) -> list[Flag]:
        check = LeakCheck(self.target, self.layout, len(self.profiles))
        units = self._units(entity_key)
        strict = self.sample if units is None else self.sample.held_out_by(units)
        keys = {entity.profile.name: entity for entity in self.entities if entity.profile.is_key}
        flags = []
        for profile in self.profiles:
            entity = keys.get(profile.name)
            trial = ColumnTrial(profile, self.sample if entity else strict)
            flag = check.plain_leak(trial)
            spelled = check.spelled_leak(trial) if flag is None and self._is_worded(profile.column) else None
            flag = spelled if spelled and spelled.reason else flag
            if flag is None and profile.name not in self.useless and not self._is_trend(profile):
                flag = check.exact_leak(trial)
                if entity and entity.attributes:
                    # That a proven entity predicts its own rows is what the finding on groups says.
                    trial = ColumnTrial(profile, self.sample.held_out_by(entity.units))
                flag = flag or check.suspicion(trial)
            flags.append(flag or spelled)
        return [flag for flag in flags if flag]

    def hidden_structure(self, leaked: set[str | None]) -> list[Finding]:
        """The entities and time orders that a random split ignores."""
        findings = [entity.finding() for entity in self.things]
        for profile in self._telling:
            evidence = self.times.get(profile.name)
            if evidence is None and profile.name not in leaked and (order := orders_rows(profile)):
                of_entities = (
                    is_constant_within(each.profile.codes, profile.codes) for each in self.entities
                )
                evidence = None if any(of_entities) else order
            if evidence:
                findings.append(time_order_finding(profile.name, evidence))
        return findings

    def entity_keys(self) -> tuple[tuple[str, ...], ...]:
        """A store's number and its name are one key."""
        usable = [
            each for each in self.things if each.is_plain and (~each.profile.filled).mean() <= MOST_BLANK_KEYS
        ]
        by_rows = {number_by_appearance(each.profile.codes).tobytes(): each.key for each in reversed(usable)}
        return tuple(each.key for each in usable if each.key in by_rows.values())

    def clock_names(self) -> tuple[str, ...]:
        clocks = [profile for profile in self._telling if profile.name in self.times and is_clock(profile)]
        clocks.sort(key=lambda profile: (not profile.is_sorted, profile.column.type != "date"))
        return tuple(profile.name for profile in clocks)

    @cached_property
    def copies(self) -> Ints | None:
        """A copied row takes along others with its inputs too, or each would argue against its twin."""
        inputs = [column for column in self._keys if column.name not in self.useless]
        if not (inputs and are_copied(inputs, self.target, self.layout.rows)):
            return None
        hashes, rows = hash_rows(inputs, self.table.rows), self.layout.rows
        kinds, whole = number_by_value(hashes), number_by_value(hash_rows([self.target], len(hashes), hashes))
        is_copied = np.isin(kinds, kinds[rows[tally(whole[rows])[whole[rows]] > 1]])
        return number_by_value(np.where(is_copied, kinds, len(kinds) + np.arange(len(kinds), dtype=np.int64)))

    def duplicates(self, leaked: set[str | None]) -> list[Finding]:
        rows, identifiers = self.layout.rows, self._identifiers
        # A leak would tell apart the very rows that conflict.
        ignored = leaked | set(identifiers)
        others = [column for column in self._keys if column.name not in ignored]
        if not others:
            return []
        inputs = hash_rows(others, self.table.rows)
        whole = hash_rows([self.target], self.table.rows, inputs)
        findings = duplicate_findings(
            self.layout, inputs[rows], whole[rows], identifiers, are_copies=self.copies is not None
        )
        if not findings or self.copies is not None or len(rows) < FEWEST_DISTINCT_ROWS:
            return findings
        if count_repeats(inputs[rows]) >= BEYOND_CHANCE * self._chance_repeats(others):
            return findings
        # Rows with their own identifiers are different cases, and a few columns must repeat themselves.
        return [] if identifiers else [each for each in findings if each.code != "duplicates"]

    def _chance_repeats(self, columns: Sequence[Column]) -> float:
        """How many pairs of rows would agree in all `columns` if those had nothing to do with each other."""
        rows = len(self.layout.rows)
        return prod(Profile.of(column, self.sample.rows).agreement for column in columns) * rows * rows / 2

    def _is_worded(self, column: Column) -> bool:
        return self._reads_text and (column.type == "text" or is_untidy(column, self.layout.rows))

    def _are_telling_names(self, column: Column) -> bool:
        """Each product has its own name, as each customer does, but its words say what it is."""
        if not self._is_worded(column) or suggests_identifier(column.name) or not holds_words(column):
            return False
        rows, target = self.layout.rows, self.layout.target
        return is_telling(column, rows, target.values[rows], len(target.classes))

    def _is_trend(self, profile: Profile) -> bool:
        """That the time of each row predicts an amount is what the finding on time order says."""
        is_timeline = profile.name in self.times and profile.is_sorted and is_clock(profile)
        return is_timeline and self.layout.target.codes is None

    @cached_property
    def _telling(self) -> list[Profile]:
        """A period's label that no other row has is of no use to a model, but it orders the rows."""
        return [
            p
            for p in self.profiles
            if p.name not in self.useless or (p.column.is_coded and p.name in self.times)
        ]

    @cached_property
    def things(self) -> list[Entity]:
        return [entity for entity in self.entities if entity.is_thing(self.sample)]

    @cached_property
    def _keys(self) -> list[Column]:
        """All that tells one row from another, but for the target and columns that the user excluded."""
        origin = self.layout.origin
        names = {*self.layout.time_columns, *origin.group, *(profile.name for profile in self.profiles)}
        return [column for column in self.table.columns if column.name in names]

    @cached_property
    def _copied_rows(self) -> int:
        return count_repeats(hash_rows(self.table.columns, self.table.rows)[self.layout.rows])

    @property
    def _identifiers(self) -> list[str]:
        return [name for name, flag in self.useless.items() if flag.finding.code == "identifier"]

    def _constants_and_identifiers(self) -> dict[str, Flag]:
        rows, flags = self.layout.rows, {}
        for profile in self.profiles:
            flag = constant(profile, rows)
            if flag is None and (profile.name not in self.times or profile.column.is_coded):
                flag = identifier(profile, rows, self._copied_rows)
                flag = None if flag and self._are_telling_names(profile.column) else flag
            if flag:
                flags[profile.name] = flag
        return flags

    def _with_copies_together(self, sample: Sample) -> Sample:
        """Otherwise, in a table pasted twice, any column of measurements would predict its twin exactly."""
        hashes = hash_rows([self.target, *(profile.column for profile in self.useful)], self.table.rows)
        copies = sample.held_out_by(hashes[sample.rows].view(np.int64))
        return copies if copies.units.max() + 1 >= FEWEST_DISTINCT_ROWS else sample

    def _units(self, entity_key: Column | None) -> Ints | None:
        """What to hold out together, so that remembering an entity or a day is not taken for a leak."""
        layout, rows = self.layout, self.sample.rows
        if layout.groups is not None and layout.times is None:
            return layout.groups[rows]
        options = [] if layout.groups is None else [layout.groups[rows]]
        options += [] if entity_key is None else [Entity(Profile.of(entity_key, rows), "").units]
        options += [] if layout.times is None else [number_by_value(layout.times[rows])]
        return next((units for units in options if len(np.unique(units)) >= 2 * FOLDS), None)
