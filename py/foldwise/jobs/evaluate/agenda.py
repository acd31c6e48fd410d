"""An evaluation's tasks, how long each should take on this device, and how far along a run is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from foldwise.chores import bytes_to_model, room_for, speedup
from foldwise.features.text.kinds import words_in_a_row
from foldwise.jobs.evaluate.journal import Inventory
from foldwise.jobs.evaluate.options import EvaluateOptions
from foldwise.jobs.problem import Problem, Variant
from foldwise.jobs.suiting import baselines_for, blend_for, can_run
from foldwise.jobs.text_model import ENCODING, TextModel
from foldwise.learners.effort import (
    Effort,
    Shape,
    linear_effort,
    network_passes,
    reading_effort,
    series_effort,
    trees_effort,
)
from foldwise.learners.importance import MOST_ROWS, copies_of
from foldwise.learners.lineup import QUICK, Lineup, most_inputs
from foldwise.learners.outlook import MOST_HELD_ROWS
from foldwise.learners.pace import Pace
from foldwise.learners.series.methods import METHODS
from foldwise.metrics.resampling import resample_count
from foldwise.splits import Split

IMPORTANCE, INTERVALS = "importance", "intervals"
SCORING = "scoring"

Seconds = dict[str, float]
"""By model, and under `SCORING` for the rest of a task."""

# The estimate counts for as much as this many seconds of the run itself.
_TRUSTED_SECONDS = 2.0
_NOT_SHARED = ("tabicl", SCORING, ENCODING)
_COLUMNS_A_WORD = 4


def task_name(trial: int, split: Split) -> str:
    return f"{'random' if trial else 'split'}-{split.repeat}-{split.fold}"


def variant_task(variant: Variant, split: Split) -> str:
    return f"variant-{variant.kind}-{split.fold}"


def importance_task(split: Split) -> str:
    return f"{IMPORTANCE}-{split.repeat}-{split.fold}"


@dataclass(frozen=True)
class Agenda:
    problems: Sequence[Problem]
    """With only the splits that run."""
    settings: EvaluateOptions
    lineup: Lineup
    resamples: int | None
    text_model: TextModel

    @property
    def variants(self) -> Sequence[Variant]:
        return self.problems[0].variants if self.lineup.learned else ()

    @property
    def learned_problems(self) -> list[Problem]:
        """Those on which more than a baseline runs."""
        return [*self.problems, *(each.problem for each in self.variants)] if self.lineup.learned else []

    @property
    def fits_once(self) -> bool:
        """Whether a split's quick models can measure importance too. A forecast's depend on its test rows."""
        return self.problems[0].table.rows <= MOST_ROWS and self.problems[0].reach is None

    def lineup_for(self, variant: Variant) -> Lineup:
        """The quick models among those that run, or else both."""
        parts = blend_for([name for name in QUICK if name in self.lineup.learned] or QUICK, variant.problem)
        if not can_run("blend", variant.problem):
            return Lineup(["constant"])
        return Lineup(["blend"] if len(parts) > 1 else parts, parts, reach=variant.problem.reach)

    def seconds(self, pace: Pace, records: Iterable[str] = ()) -> dict[str, Seconds]:
        """Of each task in order, without the work that is among the named `records`."""
        tasks, faster = self._in_turn(pace, records), 1.0
        if room_for(self.bytes_each):
            whole = self.quick_seconds(pace).values()
            faster = speedup(sum(map(bool, whole)), sum(whole), self.bytes_each)
        return {
            name: {part: each if part in _NOT_SHARED else each / faster for part, each in task.items()}
            for name, task in tasks.items()
        }

    def quick_seconds(self, pace: Pace) -> dict[str, float]:
        """Of each task's quick models, on one core."""
        return {
            name: sum(each for part, each in task.items() if part not in _NOT_SHARED)
            for name, task in self._in_turn(pace, ()).items()
        }

    @cached_property
    def bytes_each(self) -> int:
        """The memory of one task's quick models. It counts twice beside a network's."""
        main = self.problems[0]
        columns = most_inputs(main.features, main.reach) + int(_COLUMNS_A_WORD * self._words)
        return bytes_to_model(main.table.rows, columns) * (2 if self.lineup.tabicl else 1)

    def _in_turn(self, pace: Pace, records: Iterable[str]) -> dict[str, Seconds]:
        main, saved, tasks, shapes = self.problems[0], Inventory(records), {}, []
        columns, classes = most_inputs(main.features, main.reach), len(main.target.classes)
        needs_held_out = "blend" in self.settings.models or (self.settings.gives_intervals and not classes)
        for trial, problem in enumerate(self.problems):
            for split in problem.splits:
                sizes = len(split.train), len(split.test), columns, classes
                shape, name = (
                    Shape(*sizes, needs_held_out, problem.times is not None, self._words),
                    task_name(trial, split),
                )
                tasks[name] = _predicting(self.lineup, shape, pace, name, saved)
                tasks[name][SCORING] = pace.of_numpy(self._scoring(shape))
                shapes += [shape] * (trial == 0)
        for variant in self.variants:
            for split in variant.problem.splits:
                shape = Shape(
                    len(split.train),
                    len(split.test),
                    columns,
                    classes,
                    True,
                    main.times is not None,
                    self._words,
                )
                name = variant_task(variant, split)
                tasks[name] = _predicting(self.lineup_for(variant), shape, pace, name, saved)
        encoding = self.text_model.seconds_left
        return {
            **({ENCODING: {ENCODING: encoding}} if encoding else {}),
            **tasks,
            IMPORTANCE: self._importance(shapes, pace, saved),
            INTERVALS: {SCORING: pace.of_numpy(self._intervals(shapes))},
        }

    @cached_property
    def _words(self) -> float:
        main = self.problems[0]
        return words_in_a_row(main.features, main.layout.rows) if main.question.text else 0.0

    @property
    def _scored_models(self) -> int:
        return len({*self.settings.models, *baselines_for(self.problems[0])})

    def _scoring(self, shape: Shape) -> Effort:
        """With the baselines and the blend."""
        scores = self._scored_models * shape.outputs
        return Effort(calls=4_000 + 1_000 * scores, cells=scores * (100 * shape.train + 600 * shape.test))

    def _importance(self, shapes: Sequence[Shape], pace: Pace, saved: Inventory) -> Seconds:
        """As if the blend were best, since only the best model is measured."""
        if not self.settings.measures_importance:
            return {}
        split, shape = max(zip(self.problems[0].splits, shapes, strict=True), key=lambda each: each[1].train)
        train, test = min(shape.train, MOST_ROWS), copies_of(shape.test, shape.columns)
        shuffled = replace(shape, train=train, test=test, needs_held_out=False)
        predicting = partial(_predicting, self.lineup.with_one_member(), pace=pace, saved=saved)
        seconds = predicting(shuffled, task=importance_task(split))
        if not self.fits_once:
            return seconds
        fitting = predicting(replace(shuffled, test=0), task=importance_task(split))
        return {name: each - fitting[name] * (name in QUICK) for name, each in seconds.items()}

    def _intervals(self, shapes: Sequence[Shape]) -> Effort:
        """Only a holdout and windows in time are resampled."""
        if len(shapes) > 1 and not shapes[0].in_time:
            return Effort()
        tested, outputs = sum(shape.test for shape in shapes), shapes[0].outputs
        draws = self._scored_models * resample_count(
            (tested + 10_000 * len(shapes)) * outputs, self.resamples
        )
        calls = 500 + 100 * outputs if shapes[0].classes else 250
        return Effort(calls=draws * calls * len(shapes), cells=draws * tested * (10 + 20 * outputs))


def _predicting(lineup: Lineup, shape: Shape, pace: Pace, task: str, saved: Inventory) -> Seconds:
    own = {name: pace.of_numpy(series_effort(shape)) for name in lineup.running if name in METHODS}
    if lineup.reach and not shape.classes:
        shape = replace(shape, train=min(shape.train, MOST_HELD_ROWS))
    seconds = {"trees": pace.of_numpy(trees_effort(shape)), "linear": pace.of_numpy(linear_effort(shape))}
    is_whole = True
    if tabicl := lineup.tabicl:
        is_whole = tabicl.averaged is None
        passes = [
            replace(each, count=max(each.count - saved.passes(task, kind), 0))
            for kind, each in zip(
                ("test", "held"), network_passes(tabicl, shape, is_spared=lineup.spares_tabicl), strict=True
            )
        ]
        seconds["tabicl"] = pace.of_network(tabicl, passes)
    for first in lineup.learned[:1]:
        seconds[first] += pace.of_numpy(reading_effort(shape))
    return own | {
        name: 0.0 if saved.has(task, name) and (is_whole or name != "tabicl") else seconds[name]
        for name in lineup.learned
    }


def total(tasks: dict[str, Seconds]) -> float:
    return sum(sum(task.values()) for task in tasks.values())


class Tracker:
    """Progress by expected seconds. What is left is corrected by how the run has kept to them so far."""

    def __init__(self, to_do: dict[str, Seconds], whole: float, clock: Callable[[], float]) -> None:
        """`whole` includes the work that was saved, which counts as done."""
        self._whole, self._to_do, self._clock, self._started = whole, total(to_do), clock, clock()
        self._spans: dict[str, tuple[float, float]] = {}
        start = 0.0
        for name, task in to_do.items():
            self._spans[name] = start, sum(task.values())
            start += sum(task.values())

    def at(self, task: str, share: float) -> tuple[float, float]:
        """The share of the whole that is done, and the seconds left."""
        start, length = self._spans[task]
        done = start + share * length
        left = max(self._to_do - done, 0.0)
        lateness = (self._clock() - self._started + _TRUSTED_SECONDS) / (done + _TRUSTED_SECONDS)
        return max(1 - left / self._whole, 0.0), left * lateness
