"""What saved work belongs to. Two runs share a key only if they would make the same predictions."""

import hashlib
import json

import numpy as np

from foldwise.jobs.evaluate.evaluation import Evaluation
from foldwise.jobs.evaluate.journal import arithmetic
from foldwise.jobs.problem import Problem
from foldwise.network.sentences.checkpoint import DIGEST
from foldwise.version import __version__

FORMAT = 1


def work_key(evaluation: Evaluation, code: str) -> str:
    """A quick run has the key of its full run. `code` is the host's digest of the program.

    It covers the very numbers that reach the models, since one table can be read in many ways.
    """
    problem, network = evaluation.problem, evaluation.network
    # `--settings` spells these two out, and all that they decide for a model is in the target's values.
    question = problem.question.to_json() | {"task": None, "positive": None}
    encoder = DIGEST if evaluation.has_encoder else None
    facts = [
        [FORMAT, __version__, code, np.__version__],
        [problem.table.digest, question, problem.target.classes, problem.layout.dated],
        [[column.name, column.type, len(column.levels), column.fingerprint] for column in problem.features],
        problem.splits.digest,
        evaluation.settings.to_json() | {"quick": None, "words": None, "text_model": encoder},
        [
            network and network.weights.digest,
            arithmetic(evaluation.device.stands_in_for or evaluation.device),
        ],
    ]
    digest = hashlib.sha256(json.dumps(facts).encode())
    for values in (problem.target.values, problem.groups, problem.times, problem.layout.copies):
        digest.update(b"none" if values is None else values.tobytes())
    return digest.hexdigest()[:32]


def work_title(problem: Problem) -> str:
    return f"Evaluation of “{problem.target.name}” in {problem.table.name}"
