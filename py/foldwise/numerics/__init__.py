"""Arithmetic that gives the same bits in CPython and Pyodide, where numpy's and Python's own do not."""

from foldwise.numerics.distributions import log_gamma, normal_critical, student_critical, student_p_value
from foldwise.numerics.elementary import exp, expm1, log, log1p, log2, unit_exponent
from foldwise.numerics.sums import dot, mean, quantile, row_totals, sample_variance, total, totals_by

__all__ = [
    "dot",
    "exp",
    "expm1",
    "log",
    "log1p",
    "log2",
    "log_gamma",
    "mean",
    "normal_critical",
    "quantile",
    "row_totals",
    "sample_variance",
    "student_critical",
    "student_p_value",
    "total",
    "totals_by",
    "unit_exponent",
]
