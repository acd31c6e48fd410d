"""Seeded, synthetic results for `audit`. Everything here also runs in Pyodide."""

import json

import numpy as np

from foldwise.jobs.audit import AuditInputs, AuditOptions, audit_table
from foldwise.jobs.audit.rubric import parse_rubric
from foldwise.numerics import exp, row_totals
from foldwise.table import Column, Table, read_table

CLASSES = "abcd"
PROBABILITIES = {name: f"p_{name}" for name in CLASSES}


def table(lines, name="sheet.csv"):
    """From a list of lines, or one text with a slash between them."""
    return read_table("\n".join(lines.split(" / ") if isinstance(lines, str) else lines).encode(), name)


def audited(lines, *, rubric=None, relabel=None, workload=None, expected=None, **options):
    tables = {
        name: table(options.pop(name), f"{name}.csv") for name in ("source", "predictions") if name in options
    }
    inputs = AuditInputs(
        lines if isinstance(lines, Table) else table(lines),
        rubric=rubric and parse_rubric(rubric),
        relabel=[]
        if relabel is None
        else [relabel if isinstance(relabel, dict) else table(relabel, "fixes.csv")],
        workload=workload,
        expected=expected,
        evaluation=options.pop("evaluation", None),
        **tables,
    )
    return audit_table(inputs, AuditOptions.from_json(options))


def audit(lines, **options):
    return json.loads(json.dumps(audited(lines, **options).report, allow_nan=False))


def graded(**classes):
    """`a=(9, 10)` is ten cases of the kind a, of which the first nine pass."""
    return ["kind,passed"] + [
        f"{name},{'pass' if at < passed else 'fail'}"
        for name, (passed, cases) in classes.items()
        for at in range(cases)
    ]


def planted(seed, *, sizes=(150, 150, 150, 150), flipped=0.0, gap=4.5, sharpness=1.0):
    """Four Gaussian classes, scored by the exact model of their noisy labels. Also which rows are flipped.

    A share `flipped` of class a is labelled b. Class d lies `gap` deviations from c; others are 4.5 apart.
    `sharpness` above 1 makes the model too sure of itself.
    """
    random = np.random.RandomState(seed)
    centres = np.array([0, 4.5, 9, 9 + gap])
    true = np.repeat(np.arange(4), sizes)
    # A sum of twelve uniform draws is near enough to normal, and has the same bits on every host.
    distance = (centres[true] + row_totals(random.random_sample((len(true), 12))) - 6)[:, None] - centres
    chances = exp(-0.5 * sharpness * distance * distance) * np.array(sizes)
    chances[:, 1] += flipped * chances[:, 0]
    chances[:, 0] *= 1 - flipped
    chances *= 0.8 + 0.4 * random.random_sample(chances.shape)
    chances /= row_totals(chances)[:, None]
    is_flipped = (true == 0) & (random.random_sample(len(true)) < flipped)
    given = np.where(is_flipped, 1, true)
    lines = [
        f"{CLASSES[label]},{','.join(map(repr, row))}"
        for label, row in zip(given, chances.tolist(), strict=True)
    ]
    return [f"y,{','.join(PROBABILITIES.values())}", *lines], is_flipped


def built(lines):
    """Labels and then numbers, as a table. Over many seeds, reading it would take most of the time."""
    (first, *labels), *others = zip(*(line.split(",") for line in lines), strict=True)
    levels, codes = np.unique(labels, return_inverse=True)
    columns = [Column(first, "category", codes=codes.astype(np.int32), levels=tuple(levels.tolist()))]
    columns += [Column(name, "number", np.array(cells, dtype=np.float64)) for name, *cells in others]
    return Table("built", len(labels), tuple(columns), "")


def audit_planted(lines, **options):
    return audit(lines, actual="y", probability=PROBABILITIES, resamples=0, **options)


def every_audit():
    lines, _ = planted(1, sizes=(90, 60, 12, 60), flipped=0.3, gap=1.5)
    grouped = [f"g,{lines[0]}", *(f"{at % 23},{line}" for at, line in enumerate(lines[1:]))]
    options = {"workload": "a=30%,b=20%,c=20%,d=20%,e=10%", "threshold": 0.8, "relabel": {3: "b", 200: "c"}}
    trials = [
        "case,tone,covered",
        *(f"c{at % 30},{'fail' if at % 17 == 0 else 'pass'},{at * 7 % 100}%" for at in range(90)),
    ]
    rubric = 'threshold = 0.5\n[[criteria]]\nname = "tone"\n[[criteria]]\nname = "covered"\ntype = "percent"'
    return [
        audit_planted(lines, **options),
        audit_planted(grouped, group="g", **options),
        audit(trials, rubric=rubric),
    ]
