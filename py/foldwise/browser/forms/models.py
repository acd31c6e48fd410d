"""The choice of models, under "Models and speed" and when filling."""

from typing import TypedDict

from foldwise.aliases import Json
from foldwise.jobs.evaluate import EvaluateOptions
from foldwise.jobs.predict.problem import is_unvarying
from foldwise.jobs.problem import Problem
from foldwise.learners.lineup import BASELINES, IN_TIME, LEARNED
from foldwise.learners.series.methods import SERIES
from foldwise.options import only
from foldwise.table import Column


class Offer(TypedDict):
    """The models to choose among."""

    contenders: list[str]
    baselines: list[str]
    fills_untested: bool
    """A target with one value cannot be evaluated, but it can be filled."""


def offer(target: Column, *, in_time: bool) -> Offer:
    return {
        "contenders": [*LEARNED, "blend"],
        "baselines": _baselines(in_time=in_time),
        "fills_untested": is_unvarying(target),
    }


def settings_for(problem: Problem, choices: Json) -> Json:
    """The choices hold for every table, so those that do not suit this one are dropped.

    None is the default, which stays out of the report's command.
    """
    left_out, regime = choices["left_out"], problem.layout.origin.regime
    parts = [name for name in LEARNED if name not in left_out]
    blends = bool(parts) and "blend" not in left_out
    own = [SERIES] * problem.follows_series
    models = [*own, *parts, *["blend"] * blends, *_baselines(in_time=regime == "temporal")]
    return {
        **only(EvaluateOptions, choices),
        "models": models if left_out else None,
        "blend": parts if blends else None,
        "interval": choices["interval"] if problem.target.task == "regression" else None,
        "importance": None if choices["importance"] == blends else choices["importance"],
        "compare_random": (regime != "iid" or problem.layout.origin.copies) and choices["compare_random"],
    }


def _baselines(*, in_time: bool) -> list[str]:
    return [name for name in BASELINES if in_time or name not in IN_TIME]
