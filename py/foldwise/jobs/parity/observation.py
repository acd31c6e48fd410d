"""What one runner makes of a table, step by step, as JSON that another runner can check."""

from dataclasses import dataclass, replace

import numpy as np

from foldwise.jobs.evaluate import Evaluation, running_report
from foldwise.jobs.evaluate.scoring import score_split
from foldwise.jobs.parity.fields import Observation
from foldwise.jobs.parity.vectors import vectors_of
from foldwise.jobs.planning import prepare
from foldwise.jobs.problem import Problem
from foldwise.learners.sampling import evenly_spaced
from foldwise.splits import Layout, Split, make_splits


@dataclass(frozen=True)
class Subset:
    """Upper bounds on what the models run. Digests always cover the whole table and every split."""

    splits: int
    training_rows: int
    test_rows: int
    columns: int
    members: int

    def of(self, problem: Problem) -> Problem:
        splits = tuple(
            Split(
                split.repeat,
                split.fold,
                evenly_spaced(split.train, self.training_rows),
                evenly_spaced(split.test, self.test_rows),
            )
            for split in problem.usable_splits.items[: self.splits]
        )
        fewer = replace(problem.splits, items=splits)
        return replace(problem, splits=fewer, features=problem.features[: self.columns], variants=())


def _own_layout(problem: Problem) -> Layout:
    """Each runner makes again a choice of regime that it was handed."""
    return prepare(problem.source, problem.question).layout if problem.splits.chosen else problem.layout


def observe(problem: Problem, evaluation: Evaluation, reference: Observation | None = None) -> Observation:
    """Given another runner's observation as `reference`, also score that runner's predictions here."""
    trial = evaluation.trials[0]
    observation: Observation = {
        "table": problem.table.digest,
        "given_splits": problem.splits.digest,
        "own_splits": make_splits(
            _own_layout(problem), problem.splits.design or problem.question.design
        ).digest,
        "features": [column.name for column in problem.features],
        "run": running_report(evaluation)["run"],
        "models": {},
        "vectors": vectors_of(evaluation.text_model),
    }
    for name, outcomes in trial.outcomes.items():
        observation["models"][name] = [
            {
                "inputs": outcome.prediction.input_digest,
                "outputs": outcome.prediction.values.tolist(),
                "metrics": outcome.scored.scores.values,
                "seconds": outcome.seconds,
            }
            for outcome in outcomes
        ]
        if reference is None:
            continue
        for own, theirs, outcome in zip(
            observation["models"][name], reference["models"][name], outcomes, strict=False
        ):
            outputs = np.array(theirs["outputs"], np.float64)
            if outputs.shape == outcome.prediction.values.shape:
                own["rescored"] = score_split(trial.problem, outcome.split, outputs).scores.values
    return observation
