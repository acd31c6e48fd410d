"""How much lower the quick models' error is under random splits than under stricter ones.

Only models with the same bits on every runner take part, on a bounded sample, so all runners choose alike.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.chores import Chore, bytes_to_model, side_by_side
from foldwise.jobs.problem import Problem
from foldwise.learners.lineup import QUICK, Lineup, Predictions
from foldwise.learners.sampling import sampled
from foldwise.metrics import log_loss, rmse, roc_auc
from foldwise.numerics import mean, sample_variance
from foldwise.splits import SEED, Layout, Split, Splits, make_splits
from foldwise.splits.counting import number_by_appearance, stable_order, tally
from foldwise.steps import finished
from foldwise.table import Table

MATERIAL = 0.1
"""The share of the stricter test's error by which the random one must be lower."""

_MOST_ROWS, _MOST_COLUMNS = 1_500, 30
_ROWS_OF_A_UNIT = 10
_LEAST_GAP, _GLARING_GAP = 0.01, 0.3
"""As shares of a constant guess's error. A gap needs two standard errors, or one if it is glaring."""


@dataclass(frozen=True)
class Flattery:
    strict: list[float]
    """The error on each of the stricter splits."""
    random: list[float]
    """On the same test rows, each predicted in a random split. Pairing takes out which rows are hard."""
    guessing: float
    test_to_train: float

    @property
    def ratio(self) -> float:
        """Of the random error to the stricter one."""
        return mean(self.random) / mean(self.strict) if any(self.strict) else 1.0

    @property
    def is_material(self) -> bool:
        if len(self.strict) < 2 or self.ratio >= 1 - MATERIAL:
            return False
        gaps = np.subtract(self.strict, self.random) / self.guessing
        noise = math.sqrt((1 / len(gaps) + self.test_to_train) * sample_variance(gaps))
        return mean(gaps) > max(noise, min(2 * noise, _GLARING_GAP), _LEAST_GAP)


_measured = WeakKeyDictionary[Table, dict[Hashable, Flattery]]()
"""For as long as a table is open, since the page asks for the plan before the job does."""
_made = WeakKeyDictionary[Table, dict[Hashable, Predictions]]()
"""Likewise, the quick models' predictions of each split that was not sampled."""


def already_made(problem: Problem, split: Split) -> Predictions:
    """Give what the choice of the test has predicted, as a blend's parts would again on this split."""
    return _made.get(problem.source, {}).get(_name(problem, split), {}) if _is_taken_whole(problem) else {}


def _is_taken_whole(problem: Problem) -> bool:
    """Whether a trial's models get all that an evaluation's would."""
    is_small = len(problem.layout.rows) <= _MOST_ROWS and 0 < len(problem.features) <= _MOST_COLUMNS
    return is_small and not (problem.reach or problem.encodable)


class Gauge:
    """Measures stricter problems against one random one, whose predictions they share where they can."""

    def __init__(self, random: Problem) -> None:
        self._random = random
        self._predicted: dict[bytes, Floats] = {}

    def flattery(self, stricter: Problem) -> Flattery:
        """Raises InputError if a sample of the rows cannot be split so."""
        inputs = (tuple((each.name, each.type) for each in one.features) for one in (stricter, self._random))
        key = (stricter.question, stricter.layout.origin, *inputs)
        known = _measured.setdefault(stricter.source, {})
        if key not in known:
            known[key] = self._measure(stricter)
        return known[key]

    def _measure(self, stricter: Problem) -> Flattery:
        rows = _sample(stricter.layout)
        splits = _first_repeat(stricter.layout, rows)
        tests = [(stricter, splits)]
        if (key := rows.tobytes()) not in self._predicted:
            tests.append((self._random, _first_repeat(self._random.layout, rows)))
        hard, *easy = _held_out(tests)
        self._predicted |= dict(zip([key], easy, strict=False))
        return _compared(stricter, splits, hard, self._predicted[key])


def _first_repeat(layout: Layout, rows: Ints) -> Splits:
    return make_splits(replace(layout, rows=rows)).first_repeats(1)


def _compared(stricter: Problem, splits: Splits, hard: Floats, easy: Floats) -> Flattery:
    tests = [split.test[~np.isin(split.test, stricter.wild_rows)] for split in splits]
    target = stricter.target
    ranked = [rows for rows in tests if len(np.unique(target.values[rows])) == 2]
    by_rank = target.task == "binary" and len(ranked) > 1

    def error(rows: Ints, predicted: Floats) -> float:
        actual = target.values[rows]
        if by_rank:
            return 1 - (roc_auc(actual == 1, predicted[:, 1]) or 0.0)
        if target.classes:
            return log_loss(actual, predicted, classes=np.arange(len(target.classes))) or 0.0
        return rmse(actual, predicted) or 0.0

    tests = ranked if by_rank else [rows for rows in tests if len(rows)]
    everything = np.concatenate(tests)
    (guesses,) = _held_out([(replace(stricter, features=()), splits)])
    return Flattery(
        [error(rows, hard[rows]) for rows in tests],
        [error(rows, easy[rows]) for rows in tests],
        0.5 if by_rank else error(everything, guesses[everything]) or 1.0,
        sum(len(each.test) for each in splits) / sum(len(each.train) for each in splits),
    )


def _held_out(tests: Sequence[tuple[Problem, Splits]]) -> list[Floats]:
    """Of each test, the prediction of every table row that one of its splits holds out."""
    chores = [_predicting(problem, split) for problem, splits in tests for split in splits]
    # By the whole table's rows, since one that fills the memory leaves no room for a worker.
    bytes_each = bytes_to_model(tests[0][0].table.rows, _MOST_COLUMNS)
    results, found = iter(finished(side_by_side(chores, bytes_each))), []
    for problem, splits in tests:
        classes = len(problem.target.classes)
        found.append(np.zeros((problem.table.rows, classes) if classes else problem.table.rows))
        for split in splits:
            made, _ = next(results)
            found[-1][split.test] = made.pop("blend" if problem.features else "constant").values
            if _is_taken_whole(problem):
                _made.setdefault(problem.source, {})[_name(problem, split)] = made
    return found


def _name(problem: Problem, split: Split) -> Hashable:
    """All that a fold depends on, within one table."""
    inputs, layout = tuple((each.name, each.type) for each in problem.features), problem.layout
    rows = split.train.tobytes(), split.test.tobytes()
    return problem.question, layout.origin, layout.copies is None, inputs, *rows


def _predicting(problem: Problem, split: Split) -> Chore[tuple[Predictions, object]]:
    fold = sampled(problem.fold(split.train, split.test), _MOST_ROWS, _MOST_COLUMNS).apart()
    return partial(Lineup(["blend" if fold.features else "constant"], QUICK).run_apart, fold)


def _sample(layout: Layout) -> Ints:
    """Several rows of each of many groups or times, since it is their likeness that flatters."""
    if len(layout.rows) <= _MOST_ROWS:
        return layout.rows
    keys = layout.groups if layout.times is None else layout.times
    assert keys is not None
    random = np.random.RandomState(SEED)
    shuffled = layout.rows[random.permutation(len(layout.rows))]
    units = number_by_appearance(keys[shuffled])
    sizes, order = tally(units), stable_order(units)
    place = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[units[order]]
    return np.sort(shuffled[order[place < max(_ROWS_OF_A_UNIT, _MOST_ROWS // len(sizes))]][:_MOST_ROWS])
