"""Seeded predictions with ties, weights and rare classes, which have the same bits on every host."""

from types import SimpleNamespace

import numpy as np

from foldwise import metrics
from foldwise.numerics import row_totals


def weights_for(random, rows, seed):
    """None for even seeds; otherwise fractions, some of them 0."""
    return None if seed % 2 == 0 else random.random_sample(rows) * (np.arange(rows) % 7 != 6)


def classes(seed, count, rows=None, noise=3.0):
    """Every class has a row. One seed in three has probabilities so coarse that many tie."""
    random = np.random.RandomState(seed)
    rows = rows or random.randint(count + 5, 200)
    actual = np.minimum(random.randint(count, size=rows), random.randint(count + 1, size=rows))
    actual[:count] = np.arange(count)
    evidence = random.random_sample((rows, count)) * noise + np.eye(count)[actual]
    if seed % 3 == 0:
        evidence = np.ceil(evidence)
    probabilities = evidence / row_totals(evidence)[:, None]
    return SimpleNamespace(
        actual=actual,
        probabilities=probabilities,
        predicted=probabilities.argmax(axis=1),
        names=[f"c{at}" for at in range(count)],
        weights=weights_for(random, rows, seed),
    )


def labels(seed, count=4):
    random = np.random.RandomState(seed)
    rows = random.randint(20, 120)
    actual = (random.random_sample((rows, count)) < 0.3).astype(np.int64)
    actual[0], actual[1] = 1, 0
    probabilities = np.ceil(70 * random.random_sample((rows, count)) + 25 * actual) / 100
    return SimpleNamespace(
        actual=actual,
        probabilities=probabilities,
        predicted=(probabilities >= 0.5).astype(np.int64),
        weights=weights_for(random, rows, seed),
    )


def numbers(seed, rows=None):
    random = np.random.RandomState(seed)
    rows = rows or random.randint(10, 200)
    actual = (random.random_sample(rows) + 0.01) * [1e-3, 1.0, 1e6][seed % 3]
    return SimpleNamespace(
        actual=actual,
        predicted=actual * (0.5 + random.random_sample(rows)),
        weights=weights_for(random, rows, seed),
    )


def clusters(seed, rows=None):
    random = np.random.RandomState(seed)
    rows = rows or random.randint(30, 300)
    actual = random.randint(random.randint(2, 7), size=rows)
    predicted = np.where(random.random_sample(rows) < 0.5, actual, random.randint(9, size=rows))
    predicted[0] = 99
    points = random.random_sample((rows, random.randint(1, 12))) * 3 + actual[:, None]
    return SimpleNamespace(
        actual=actual, predicted=predicted, points=points, repeats=random.randint(4, size=rows)
    )


def rankings(seed, *, ties=False):
    random = np.random.RandomState(seed)
    rows = random.randint(40, 200)
    actual = random.randint(4, size=rows) * (random.random_sample(rows) < 0.4)
    predicted = random.randint(4, size=rows) if ties else random.permutation(rows)
    return SimpleNamespace(actual=actual, predicted=predicted, queries=random.randint(12, size=rows))


def folds(sample, repeats, seed=0):
    """The sample's rows in three folds, shuffled anew for each repeat."""
    random, rows = np.random.RandomState(seed), len(sample.actual)
    return [
        scored(sample, np.sort(tested), rows - len(tested), repeat)
        for repeat in range(repeats)
        for tested in np.array_split(random.permutation(rows), 3)
    ]


def scored(sample, rows, training_size, repeat=0):
    if hasattr(sample, "names"):
        positive = 1 if len(sample.names) == 2 else None
        arguments = (sample.actual[rows], sample.probabilities[rows], sample.names, positive)
        return metrics.ScoredSplit(rows, metrics.ClassPredictions(*arguments), training_size, repeat)
    predictions = metrics.NumberPredictions(sample.actual[rows], sample.predicted[rows])
    return metrics.ScoredSplit(rows, predictions, training_size, repeat)


def every_panel():
    """Every metric, on inputs long enough to cross numpy's buffers and to overflow 32-bit counts."""
    panels = []
    for seed in range(6):
        rows = 150_000 if seed == 3 else None
        for each in (classes(seed, 2, rows), classes(seed, 11)):
            arguments = (each.actual, each.probabilities, each.names)
            panels.append(metrics.score_classes(*arguments, weights=each.weights, betas=[1.5]))
        each = labels(seed)
        panels.append(
            metrics.score_labels(each.actual, None, probabilities=each.probabilities, weights=each.weights)
        )
        each = numbers(seed, rows)
        series = np.arange(len(each.actual)) % 3
        options = {"history": metrics.History(each.predicted, series, season=2), "series": series}
        options |= {"low": each.predicted * 0.8, "high": each.predicted * 1.2, "weights": each.weights}
        panels.append(metrics.score_numbers(each.actual, each.predicted, features=3, **options))
        each = clusters(seed, 1_500 if rows else None)
        weights = each.repeats * 200 if seed % 2 else None
        panels.append(
            metrics.score_clusters(each.actual, each.predicted, points=each.points, weights=weights)
        )
        each = rankings(seed, ties=seed % 2 == 0)
        panels.append(metrics.score_rankings(each.actual, each.predicted, each.queries, k=3))
    return panels


def every_report():
    """Intervals, comparisons and curves under each protocol."""
    positions = np.arange(400)
    designs = [
        metrics.IntervalDesign("folds"),
        metrics.IntervalDesign("holdout", resamples=12),
        metrics.IntervalDesign("holdout", groups=positions % 17, resamples=12),
        metrics.IntervalDesign("windows", time=positions // 3, resamples=12),
    ]
    pairs = [(classes(1, count, 400), classes(1, count, 400, noise=5)) for count in (2, 3)]
    pairs.append((numbers(1, 400), numbers(4, 400)))
    return [
        (
            metrics.report_model(folds(one, 1), design),
            metrics.compare_models(folds(one, 1), folds(other, 1), design),
        )
        for one, other in pairs
        for design in designs
    ]
