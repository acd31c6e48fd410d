"""Seeded tables on which a random test, or a model that trusts every cell, gives a wrong answer."""

import numpy as np

from foldwise.jobs.planning import prepare
from foldwise.jobs.planning.flattery import Gauge
from foldwise.jobs.question import Question
from tests.jobs.fill_tables import Filled, evaluated, table_of

QUICK = {"models": "blend,constant", "blend": "trees,linear", "repeats": 1, "importance": False}


def listed(**columns):
    return {name: np.asarray(cells).tolist() for name, cells in columns.items()}


def hidden(table, rows, *names):
    """With these rows of the named columns, or else of y, left blank."""
    rows = set(np.arange(len(table["y"]))[rows].tolist())
    return table | {
        name: ["" if row in rows else cell for row, cell in enumerate(table[name])] for name in names or ["y"]
    }


def planned(table, **question):
    return prepare(table_of(table), Question("y", **question))


def scored(table, **question):
    return evaluated(table, {"target": "y", **question}, **QUICK)


def filled(table, rows=None, **options):
    return Filled(table, {"target": "y"}, rows, **options)


def finding(report, code):
    (found,) = (each for each in report["findings"] if each["code"] == code)
    return found


def left_out(report):
    return {each["column"]: each["code"] for each in report["excluded"]}


def covered(result, truth, part=slice(None)):
    actual = np.array(truth["y"])[result.job.answer.blanks.rows]
    return ((result.new["y_low"] <= actual) & (actual <= result.new["y_high"]))[part].mean()


def normals(count, rows, seed=0):
    return np.random.RandomState(seed).normal(size=(count, rows)).round(3)


def copied(rows=100, times=3):
    x, z, noise = normals(3, rows)
    order = np.random.RandomState(1).permutation(rows * times) % rows
    return listed(x=x[order], z=z[order], y=np.where(noise > 0, "yes", "no")[order])


def patients(count=40, visits=6):
    """Each has a label drawn at random, and a height, weight and age that single them out."""
    who, (height, weight, noise, age) = np.arange(count * visits) // visits, normals(4, count)
    return listed(
        patient=[f"P{each}" for each in who],
        height=(170 + 9 * height[who]).round(1),
        weight=(70 + 9 * weight[who]).round(1),
        age=(50 + 9 * age[who]).round(),
        pulse=(70 + 9 * normals(1, len(who), 1)[0]).round(),
        y=np.where(noise > 0, "yes", "no")[who],
    )


def stores(count=90, weeks=6, effect=5):
    which, (x, noise) = np.arange(count * weeks) // weeks, normals(2, count * weeks)
    y = 50 + effect * normals(1, count, 1)[0][which] + 2 * x + noise
    return listed(store=[f"S{each}" for each in which], x=x, y=y.round(2))


def daily(level, days=300):
    x, noise = normals(2, days)
    dates = [str(np.datetime64("2024-01-01") + day) for day in range(days)]
    return listed(date=dates, x=x, y=(100 + level(np.arange(days)) + 2 * x + noise).round(2))


def trend(days):
    return days / 5


def wandering(days):
    return np.cumsum(normals(1, len(days), 2)[0])


def every_plan():
    """What the choice of regime rests on, and what follows from it."""
    random, by_store = (planned(stores(30), **asked) for asked in ({"regime": "iid"}, {"group": "store"}))
    flattery = Gauge(random).flattery(by_store)
    digests = [planned(table).splits.digest for table in (copied(), patients(20), daily(wandering, 100))]
    x, noise = normals(2, 200)
    skewed = hidden(listed(x=x, y=(20 + 5 * x + noise * (1 + 4 * (x > 0))).round(2)), slice(180, None))
    return flattery, digests, filled(skewed, model="linear", check=False).new
