"""A GPU's verdict and speed: whether it gives the CPU's answers, and how long it takes over a split."""

from foldwise.jobs.benchmark.cases import Case, Subject, cases_for
from foldwise.jobs.benchmark.job import Benchmark
from foldwise.jobs.benchmark.report import as_text, benchmark_report

__all__ = ["Benchmark", "Case", "Subject", "as_text", "benchmark_report", "cases_for"]
