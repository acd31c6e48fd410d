"""Which predictions a tournament needs, which are kept already, and what each entrant's come to."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cloudpickle
import numpy as np

from foldwise.desktop.tournament.crew import Errand, Parcel
from foldwise.desktop.tournament.fingerprint import fingerprint
from foldwise.desktop.tournament.imports import foldwise_digest
from foldwise.desktop.tournament.recipes import Recipe
from foldwise.desktop.tournament.roster import Roster
from foldwise.desktop.tournament.store import Store
from foldwise.desktop.tournament.tables import Submission
from foldwise.errors import FoldwiseError
from foldwise.flags import in_flags
from foldwise.jobs.evaluate import network_kind
from foldwise.jobs.tournament.contest import Contest, Lack, Played, SplitResult
from foldwise.jobs.tournament.entrants import Entrant
from foldwise.learners.blend import blend
from foldwise.learners.learner import Prediction
from foldwise.splits import Split

_NO_ROWS = np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Unit:
    """One player on one split."""

    contest: Contest
    split: Split
    player: str
    recipe: Recipe
    table_digest: str
    recipe_digest: str

    @cached_property
    def key(self) -> str:
        return fingerprint(self.table_digest, self.recipe_digest, self.split.train, self.split.test)[:32]


class Ledger:
    def __init__(
        self, contests: Sequence[Contest], roster: Roster, submissions: Mapping[str, Submission], store: Store
    ) -> None:
        self._roster, self._submissions, self._store = roster, submissions, store
        self._failed: dict[str, Lack] = {}
        self._units = {(unit.split, unit.player): unit for each in contests for unit in self._plan(each)}
        self.units = list({unit.key: unit for unit in self._units.values()}.values())
        """Without twins, as when one estimator enters under two names."""

    def pending(self) -> list[Unit]:
        return [unit for unit in self.units if self._store.get(unit.key) is None]

    def forget(self, units: Sequence[Unit]) -> None:
        """Were an old result left until its new one came, a stop or a failure would bring it back."""
        for unit in units:
            self._store.remove(unit.key)

    def record(self, key: str, answer: Prediction | Lack) -> None:
        """A failure is not kept, so the next run tries again."""
        if isinstance(answer, Lack):
            self._failed[key] = answer
        else:
            self._store.put(key, answer)

    def played(self, contest: Contest) -> Played:
        """Errors and blends are worked out afresh from the kept predictions."""
        results: dict[str, list[SplitResult | Lack]] = {
            entrant["name"]: [] for entrant in self._roster.entrants
        }
        for split in contest.splits:
            made = {player: self._made(contest, split, player) for player in self._roster.players}
            for entrant in self._roster.entrants:
                results[entrant["name"]].append(
                    _judged(contest, split, self._entered(entrant, contest, split, made))
                )
        return Played(contest, results)

    def _plan(self, contest: Contest) -> Iterator[Unit]:
        table = _table_digest(contest)
        for player in self._roster.players:
            if not isinstance(recipe := self._roster.recipe(player, contest), Lack):
                digest = fingerprint(recipe.identity, foldwise_digest(), np.__version__)
                yield from (Unit(contest, split, player, recipe, table, digest) for split in contest.splits)

    def _made(self, contest: Contest, split: Split, player: str) -> Prediction | Lack:
        if isinstance(recipe := self._roster.recipe(player, contest), Lack):
            return recipe
        key = self._units[split, player].key
        return self._failed.get(key) or self._store.get(key) or Lack("Its result was removed during the run.")

    def _entered(
        self, entrant: Entrant, contest: Contest, split: Split, made: Mapping[str, Prediction | Lack]
    ) -> Prediction | Lack:
        if entrant["kind"] == "predictions":
            absent = Lack("There are no predictions for this table.", is_failure=False)
            return self._submissions[entrant["name"]].get(split, absent)
        if not entrant["parts"]:
            return made[entrant["name"]]
        parts = {}
        for name in entrant["parts"]:
            if isinstance(part := made[name], Lack):
                return replace(part, reason=f"Its part {name} failed. {part.reason}")
            parts[name] = replace(part, seconds=part.seconds + part.held_out_seconds)
        return blend(contest.problem.fold(split.train, split.test), parts)


def errands_of(units: Sequence[Unit], *, shares_disk: bool) -> Iterator[Errand]:
    """An errand holds the labels of its training rows, and no others."""
    table, recipes = None, {}
    for unit in units:
        problem = unit.contest.problem
        if table is None or table.digest != unit.table_digest:
            shared = problem.fold(_NO_ROWS, _NO_ROWS), problem.reach
            table = Parcel("table", unit.table_digest, pickle.dumps(shared))
        if unit.recipe_digest not in recipes:
            data = cloudpickle.dumps(unit.recipe if shares_disk else unit.recipe.portable())
            slot = f"{network_kind(problem)} {unit.player}"
            recipes[unit.recipe_digest] = Parcel(slot, unit.recipe_digest, data)
        fold = problem.fold(unit.split.train, unit.split.test)
        rows = pickle.dumps({"train": fold.train, "test": fold.test, "labels": fold.labels})
        yield Errand(unit.key, table, recipes[unit.recipe_digest], rows)


def _table_digest(contest: Contest) -> str:
    """Of what models are given. The table's own digest would miss a changed type or exclusion."""
    problem = contest.problem
    columns = [
        (each.name, each.type, each.values, each.codes, list(each.levels), each.vectors)
        for each in problem.features
    ]
    layout = problem.groups, problem.times, problem.layout.dated, problem.layout.copies, problem.reach
    return fingerprint(columns, problem.target.values, len(problem.target.classes), layout)


def _judged(contest: Contest, split: Split, prediction: Prediction | Lack) -> SplitResult | Lack:
    if isinstance(prediction, Lack):
        return prediction
    try:
        return contest.judge(split, prediction)
    except FoldwiseError as error:
        return Lack(f"Its predictions cannot be scored. {in_flags(error.message)}")
