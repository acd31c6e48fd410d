"""Small seeded tables, and the jobs run on them without an event loop, so that Pyodide can too."""

import csv
import io
from contextlib import suppress
from itertools import takewhile

import numpy as np

from foldwise.jobs.evaluate import EvaluateOptions, Evaluation, full_report
from foldwise.jobs.planning import prepare
from foldwise.jobs.predict import Filling, PredictOptions, fill_report, prepare_to_fill
from foldwise.jobs.predict.options import FillOutputOptions
from foldwise.jobs.question import Question
from foldwise.network.backend import DESKTOP
from foldwise.table import read_table


def pulled(steps):
    """Only TabICL ever waits, so the other models' steps can be pulled by hand."""
    while True:
        try:
            anext(steps).send(None)
        except StopIteration as step:
            yield step.value
        except StopAsyncIteration:
            return


def as_csv(columns):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()


def table_of(columns, name="table.csv"):
    return read_table((columns if isinstance(columns, str) else as_csv(columns)).encode(), name)


def customers(rows=120, blanks=10, seed=0):
    """Churn follows usage and plan, and spend follows usage. The last rows have neither."""
    random = np.random.RandomState(seed)
    usage, plan = random.uniform(0, 10, rows).round(2), random.choice(["basic", "plus", "pro"], rows)
    churn = np.where(usage + 2 * (plan == "pro") + random.normal(size=rows) < 4, "yes", "no").tolist()
    spend = (5 * usage + random.normal(size=rows)).round(2).tolist()
    known = rows - blanks
    return {
        "usage": usage.tolist(),
        "plan": plan.tolist(),
        "noise": random.normal(size=rows).round(3).tolist(),
        "churn": churn[:known] + [""] * blanks,
        "spend": spend[:known] + [""] * blanks,
    }


def weekly_sales(days=84, seed=0):
    """Two shops with a weekly rhythm on a rising trend, and a column that is only known afterwards."""
    random, rhythm = np.random.RandomState(seed), [0, 2, 4, 6, 12, 30, 20]
    rows = [(day, shop) for day in range(days) for shop in ("north", "south")]
    sales = [100 * (shop == "north") + 50 + day / 2 + rhythm[day % 7] + random.normal() for day, shop in rows]
    return {
        "day": [str(np.datetime64("2024-01-01") + np.timedelta64(day, "D")) for day, _ in rows],
        "shop": [shop for _, shop in rows],
        "size": ["large" if shop == "north" else "small" for _, shop in rows],
        "visitors": [round(3 * each + 40 * random.normal()) for each in sales],
        "sales": [round(each, 2) for each in sales],
    }


class Filled:
    def __init__(self, columns, question, rows=None, check=True, **options):
        """Without `check`, the job is stopped as soon as it has predictions."""
        second = None if rows is None else table_of(rows, "new.csv")
        problems = prepare_to_fill(table_of(columns), Question.from_json(question), second=second)
        self.job = Filling(problems, PredictOptions(**{"budget": 0, "repeats": 1, **options}), DESKTOP, None)
        run = self.job.run()
        self.steps = list(takewhile(lambda step: check or step.stage == "quick", pulled(run)))
        with suppress(StopIteration):
            run.aclose().send(None)
        self.report = fill_report(self.job)
        self.new = self.job.answer.columns
        self.probabilities = np.array([values for name, values in self.new.items() if "_p_" in name]).T
        self.text = self.job.answer.filled.write("csv", FillOutputOptions()).data.decode()
        self.lines = list(csv.DictReader(io.StringIO(self.text)))


def evaluation_of(columns, question, **settings):
    evaluation = Evaluation(
        prepare(table_of(columns), Question.from_json(question)),
        EvaluateOptions(**settings),
        DESKTOP,
        None,
        resamples=200,
    )
    list(pulled(evaluation.run()))
    return evaluation


def evaluated(columns, question, **settings):
    return full_report(evaluation_of(columns, question, **settings))
