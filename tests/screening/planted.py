"""Synthetic tables with one planted column each: leaks, and honest columns that resemble them."""

import numpy as np

from foldwise.flags import in_flags
from foldwise.jobs.planning import review
from foldwise.jobs.question import Question
from foldwise.screening.profile import Profile
from foldwise.screening.sample import Sample
from foldwise.screening.skill import ColumnTrial
from tests.splits.tables import days, table_of

ROWS = 600


def screened(cells, **choices):
    return review(table_of(**cells), Question("y", **choices))


def excluded(report):
    return {each["column"]: each["code"] for each in report["excluded"]}


def found(report, code):
    return [finding["column"] for finding in report["findings"] if finding["code"] == code]


def message(report, code):
    (finding,) = (finding for finding in report["findings"] if finding["code"] == code)
    return in_flags(f"{finding['message']} {finding['remedy']}")


class Draws:
    """Only uniform draws and the four operations, which give the same bits on every host."""

    def __init__(self, seed, rows=ROWS):
        self.random, self.rows = np.random.RandomState(seed), rows
        self.signal = self.bell()
        self.amount = self.signal + 1.5 * self.bell()
        self.skewed = 1 / (self.even() + 0.001)
        self.binary = np.where(self.amount > 0.5, "yes", "no")
        self.three = np.digitize(self.amount, [-1, 1])

    def even(self, size=None):
        return self.random.random_sample(size or self.rows)

    def bell(self, size=None):
        return 2 * (self.even(size) + self.even(size) + self.even(size) - 1.5)

    def whole(self, count, size=None):
        return np.floor(count * self.even(size)).astype(np.int64)

    def shuffled(self, values):
        return self.random.permutation(values)

    def words(self, numbers, prefix="w"):
        return np.array([f"{prefix}{number}" for number in numbers])

    def table(self, y, x):
        return {"y": y, "x": x, "signal": self.signal, "kind": self.shuffled(np.arange(self.rows) % 3)}


def _exact(d):
    yes = d.binary == "yes"
    rare = d.even() < 0.03
    return {
        "a copy of classes": (d.binary, d.binary),
        "a copy of numbers": (d.amount, d.amount),
        "a copy with a few typing errors": (d.amount, np.where(np.arange(d.rows) % 200, d.amount, 50)),
        "classes as numbers": (d.binary, yes * 1),
        "classes under other names": (d.three, d.words(7 - d.three)),
        "finer classes": (d.three, d.words(d.shuffled(np.arange(12))[4 * d.three + d.whole(4)])),
        "other units": (d.amount, 1.8 * d.amount + 32),
        "a reciprocal of a skewed target": (d.skewed, 1 / d.skewed),
        "a rounded copy": (100 * d.amount, np.round(100 * d.amount)),
        "a copy with slight noise": (d.amount, d.amount + 0.01 * d.bell()),
        "the score behind a threshold": (d.binary, d.amount),
        "the score behind two thresholds": (d.three, d.amount),
        "the score behind a rare class": (rare * 1, np.where(rare, 1.1, 0) + d.even()),
        "numbers filled in for one class": (d.binary, np.where(yes, d.even(), np.nan)),
        "references filled in for one class": (d.binary, np.where(yes, d.words(range(d.rows)), "")),
        "a mark for one class": (d.binary, np.where(yes, "x", "")),
    }


def _suspicious(d):
    yes = d.binary == "yes"
    return {
        "a large part of the target": (d.amount, d.amount + 0.5 * d.bell()),
        "a copy wrong in 3% of rows": (d.binary, yes ^ (np.arange(d.rows) % 33 == 0)),
        "a copy with many blanks": (d.amount, np.where(d.even() < 0.5, d.amount, np.nan)),
        "blanks above a threshold": (d.amount, np.where(d.amount > 0.5, np.nan, d.even())),
        "a reason that some of one class gave": (d.binary, np.where(yes & (d.even() < 0.4), "cost", "")),
        "a flag made from the target": (d.amount, d.amount > 0.5),
        "a column that misses one small class": (np.where(np.arange(d.rows) % 120, yes * 1, 2), d.amount),
    }


def _honest(d):
    mostly_zero = np.where(np.arange(d.rows) % 150, 0, 1 + d.even())
    return {
        "a good predictor": (d.amount, d.amount + 1.5 * d.bell()),
        "a marker of one class in three": (d.three, d.three == 0),
        "blanks that lean towards a class": (d.binary, np.where(d.amount + d.bell() > 1, d.even(), np.nan)),
        "a nearly unique price": (d.binary, np.round(500 + 20_000 * d.even() * d.even())),
        "a unique population": (d.binary, np.round(1e6 * d.skewed)),
        "a population that the table is sorted by": (d.binary, np.sort(np.round(1e6 * d.skewed))),
        "an evenly spread salary": (d.binary, 100_000 + d.whole(800_000)),
        "a unique measurement": (d.amount, d.even()),
        "a count": (d.amount, d.whole(40)),
        "prose": (d.binary, d.words(range(d.rows), "the customer wrote to us about order ")),
        "a rare note beside a rare class": (
            np.arange(d.rows) < 12,
            np.where(np.arange(d.rows) > 560, "x", ""),
        ),
        "a nearly constant flag": (d.binary, np.arange(d.rows) == 7),
        "one value and blanks": (d.binary, np.where(d.even() < 0.5, "x", "")),
        "zeros beside a target that is nearly always zero": (mostly_zero, np.arange(d.rows) == 7),
    }


def _identifiers(d):
    serial = np.arange(d.rows)
    return {
        "a row number": (d.binary, serial),
        "a row number in a table sorted by class": (np.sort(d.binary), serial),
        "shuffled serial numbers": (d.amount, d.shuffled(serial + 10_001)),
        "serial numbers in tens": (d.amount, 10 * serial),
        "a third of the serial numbers": (d.binary, d.shuffled(np.arange(3 * d.rows))[: d.rows]),
        "sparse ascending numbers": (d.binary, np.cumsum(1 + d.whole(5_000))),
        "random account numbers": (d.binary, 10**11 + d.whole(9 * 10**11)),
        "codes": (d.binary, d.words(d.shuffled(serial), "INV-")),
        "codes with a few repeats": (d.binary, d.words(np.maximum(serial, 5), "Ms Smith ")),
    }


FAMILIES = {"exact": _exact, "suspicious": _suspicious, "honest": _honest, "identifiers": _identifiers}


def names_in(family):
    return list(FAMILIES[family](Draws(0, 20)))


def planted(family, name, seed=0, rows=ROWS):
    draws = Draws(seed, rows)
    return draws.table(*FAMILIES[family](draws)[name])


def patients(seed=0, count=60, visits=10):
    """Shuffled visits. Height, weight and the diagnosis belong to the patient, and none causes another."""
    d = Draws(seed, count * visits)
    who = d.shuffled(np.arange(d.rows) // visits)
    own = {
        "y": d.whole(2, count),
        "who": d.shuffled(np.arange(count)),
        "height": d.bell(count),
        "weight": d.bell(count),
    }
    return {name: values[who] for name, values in own.items()} | {"pulse": d.bell()}


def slow_series(seed=0, rows=3_000):
    """A smooth series, in which yesterday's value is near-exact and yet known in advance."""
    level = np.cumsum(1 + 0.3 * Draws(seed, rows + 1).bell())
    return {"y": level[1:], "day": days("2015-01-01", rows), "yesterday": level[:-1]}


def every_decision():
    """Reports, and unrounded skills, that must have the same bits on every host."""
    reports = {name: screened(planted(family, name)) for family in FAMILIES for name in names_in(family)}
    reports |= {"patients": screened(patients()), "series": screened(slow_series(), time="day")}
    reports["long"] = screened(patients(count=20_000, visits=4))
    for name in names_in("suspicious"):
        table = table_of(**planted("suspicious", name, rows=30_000))
        sample = Sample.draw(Question("y").layout(table), columns=3)
        reports[f"skill of {name}"] = ColumnTrial(Profile.of(table.column("x"), sample.rows), sample).best
    return reports
