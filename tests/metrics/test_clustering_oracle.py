import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics as oracle
from sklearn.cluster import KMeans

from foldwise import metrics
from foldwise.metrics import clustering
from tests.metrics import samples


def close(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12)


def expected_agreement(*pair):
    return {
        "ari": oracle.adjusted_rand_score(*pair),
        "mi": oracle.mutual_info_score(*pair),
        "nmi": oracle.normalized_mutual_info_score(*pair),
        "ami": oracle.adjusted_mutual_info_score(*pair),
    }


@pytest.mark.parametrize("seed", range(12))
def test_every_metric_of_clusters_agrees_with_scikit_learn(seed):
    each = samples.clusters(seed, 700 if seed == 0 else None)
    # For a lone row scikit-learn's distance to its own centre is rounding error, of about 1e-7.
    each.predicted[1] = each.predicted[0]
    expected = expected_agreement(each.actual, each.predicted)
    by_shape = {
        "silhouette": oracle.silhouette_score(each.points, each.predicted),
        "davies_bouldin": oracle.davies_bouldin_score(each.points, each.predicted),
        "calinski_harabasz": oracle.calinski_harabasz_score(each.points, each.predicted),
    }
    panel = metrics.score_clusters(each.actual, each.predicted, points=each.points).values
    assert {name: panel[name] for name in expected | by_shape} == close(expected | by_shape)
    assert {name: getattr(metrics, name)(each.actual, each.predicted) for name in expected} == close(expected)
    assert {name: getattr(metrics, name)(each.points, each.predicted) for name in by_shape} == close(by_shape)


@pytest.mark.parametrize("sizes", [(2, 3), (40, 25), (1, 4)])
def test_agreement_holds_for_large_and_for_many_parts(sizes):
    random = np.random.RandomState(0)
    actual, predicted = (random.randint(size, size=20_000) for size in sizes)
    predicted[:5_000] = actual[:5_000]
    assert metrics.score_clusters(actual, predicted).values == close(expected_agreement(actual, predicted))


def test_a_lone_row_and_identical_rows_have_a_silhouette_of_zero():
    points, labels = np.array([[0.0], [0], [0], [0], [5], [6], [9]]), [0, 0, 1, 1, 2, 2, 3]
    expected = oracle.silhouette_score(cdist(points, points), labels, metric="precomputed")
    assert metrics.silhouette(points, labels) == close(expected)


@pytest.mark.parametrize("seed", range(3))
def test_inertia_agrees_with_k_means(seed):
    points = samples.clusters(seed).points
    fitted = KMeans(4, n_init=1, tol=0, random_state=seed).fit(points)
    assert metrics.inertia(points, fitted.labels_) == close(fitted.inertia_)


def test_the_silhouette_never_holds_all_distances():
    points = np.random.RandomState(0).random_sample((4_000, 2))
    tracemalloc.start()
    metrics.silhouette(points, points[:, 0] > 0.5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4_000 * 4_000 * 8 / 30


def test_a_large_panel_samples_the_silhouette_and_says_so(monkeypatch):
    each = samples.clusters(0, 2_000)
    monkeypatch.setattr(clustering, "SILHOUETTE_DISTANCES", 1)
    scores = metrics.score_clusters(None, each.actual, points=each.points)
    per_row = oracle.silhouette_samples(each.points, each.actual)
    assert scores.values["silhouette"] == pytest.approx(
        per_row.mean(), abs=3 * per_row.std() / np.sqrt(2_000)
    )
    assert "1,000 of 2,000 rows" in scores.notes["silhouette"]
