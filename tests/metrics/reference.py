"""Writes docs/metrics-reference.md from the registry: `python -m tests.metrics.reference`."""

from itertools import groupby
from pathlib import Path

from foldwise.metrics import all_metrics
from foldwise.metrics.registry import AVERAGE_MEANINGS

PAGE = Path(__file__).resolve().parents[2] / "docs" / "metrics-reference.md"

INTRODUCTION = """\
# Metrics reference

<!-- Generated from py/foldwise/metrics/registry by `python -m tests.metrics.reference`. -->

Each name is a function of `foldwise.metrics` and a key in reports, where `f_beta` has its beta in its name,
as in `f1_5`. `foldwise metrics NAME` prints the same entry, and [Metrics](metrics.md) has the rules. TP, FP,
FN and TN count true and false positives and negatives.

A metric marked *averaged* also has these endings:

| Ending | Meaning |
|---|---|"""
HEADER = "| Metric | Formula | Use it when | Pitfall |\n|---|---|---|---|"


def entry(metric):
    name = (
        f"**{metric.title}**<br>`{metric.name}`{', *averaged*' if metric.averaged else ''}<br>"
        f"From {metric.range}; {metric.better} is better"
    )
    cells = (cell.replace("|", r"\|") for cell in (name, metric.formula, metric.use, metric.pitfall))
    return f"| {' | '.join(cells)} |"


def render():
    parts = [INTRODUCTION, *(f"| `_{name}` | {meaning} |" for name, meaning in AVERAGE_MEANINGS.items())]
    for family, members in groupby(all_metrics(), lambda metric: metric.family):
        parts += [f"\n## {family.capitalize()}\n\n{HEADER}", *map(entry, members)]
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
