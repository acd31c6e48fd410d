"""Predict the rows whose target is not known, and say how good the predictions are."""

from foldwise.jobs.predict.filling import Filling
from foldwise.jobs.predict.options import PredictOptions
from foldwise.jobs.predict.problem import prepare_to_fill
from foldwise.jobs.predict.report import fill_report

__all__ = ["Filling", "PredictOptions", "fill_report", "prepare_to_fill"]
