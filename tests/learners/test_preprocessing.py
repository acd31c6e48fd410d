import numpy as np
import pytest
from tabicl._sklearn.preprocessing import EnsembleGenerator, PreprocessingPipeline

from foldwise.learners.members import draw_members
from foldwise.learners.scaling import Scaling


@pytest.mark.parametrize("power", [False, True])
@pytest.mark.parametrize("rows", [3, 40, 2000])
def test_scaling_matches_upstream_on_awkward_columns(rows, power):
    random = np.random.default_rng(rows)
    size = rows + 50
    columns = [
        random.normal(size=size),
        np.exp(3 * random.normal(size=size)),
        -random.pareto(1, size=size),
        np.arange(size) == 1,
        np.arange(size) % 3,
        1e9 + random.normal(size=size),
    ]
    train, test = np.split(np.stack(columns, axis=1), [rows])
    test[:2] = [[1e12], [-1e12]]
    upstream = PreprocessingPipeline("power" if power else "none").fit(train)
    ours = Scaling(train, power=power)
    np.testing.assert_allclose(ours.train, upstream.X_transformed_, rtol=0, atol=1e-4)
    np.testing.assert_allclose(ours.of(test), upstream.transform(test), rtol=0, atol=1e-4)


@pytest.mark.parametrize("count", [1, 2, 5, 8, 32])
@pytest.mark.parametrize("classes", [0, 2, 7])
@pytest.mark.parametrize("columns", [1, 2, 9, 60])
def test_members_are_upstreams(columns, classes, count):
    features, labels = np.random.default_rng(0).normal(size=(14, columns)), np.arange(14) % (classes or 14)
    upstream = EnsembleGenerator(bool(classes), count, random_state=42).fit(features, labels)
    expected = [
        (method == "power", order, codes or [])
        for method, views in upstream.ensemble_configs_.items()
        for order, codes in views
    ]
    members = draw_members(count, columns, classes)
    drawn = [(each.power, each.column_order.tolist(), each.class_codes.tolist()) for each in members]
    assert sorted(drawn) == sorted(expected)
