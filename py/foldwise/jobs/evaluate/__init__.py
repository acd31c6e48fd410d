"""Run models on every split of a problem, and report how well they predict."""

from foldwise.jobs.evaluate.evaluation import Evaluation, Progress, check_runnable
from foldwise.jobs.evaluate.predictions import predictions_piece
from foldwise.jobs.evaluate.report import full_report, running_report
from foldwise.jobs.evaluate.settings import Settings, network_kind

__all__ = [
    "Evaluation",
    "Progress",
    "Settings",
    "check_runnable",
    "full_report",
    "network_kind",
    "predictions_piece",
    "running_report",
]
