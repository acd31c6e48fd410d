"""Every metric that applies to a table of anyone's predictions. No model is loaded."""

from foldwise.jobs.score.job import score_steps, score_table
from foldwise.jobs.score.options import TASKS, ScoreOptions

__all__ = ["TASKS", "ScoreOptions", "score_steps", "score_table"]
