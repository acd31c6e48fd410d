"""Metrics of clusters, as plain functions.

`actual`, `predicted` and `clusters` hold a label for each row, and `points` a row of features for each.
A weight is the whole number of rows that a row stands for.
"""

from numpy.typing import ArrayLike

from foldwise.metrics.agreement import Agreement
from foldwise.metrics.geometry import Geometry
from foldwise.metrics.scores import metric


@metric
def ari(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The adjusted Rand index; best at 1, 0 by chance. None for one class and one cluster."""
    return Agreement(actual, predicted, weights).ari()


@metric
def mi(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The mutual information in nats; higher is better, but more clusters raise it by chance alone."""
    return Agreement(actual, predicted, weights).mi()


@metric
def nmi(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The mutual information over the mean entropy; best at 1. None for one class and one cluster."""
    return Agreement(actual, predicted, weights).nmi()


@metric
def ami(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """NMI adjusted for chance; best at 1, 0 by chance. None for one class and one cluster."""
    return Agreement(actual, predicted, weights).ami()


@metric
def silhouette(
    points: ArrayLike, clusters: ArrayLike, *, weights: ArrayLike | None = None, sample: int | None = None
) -> float:
    """The mean silhouette; best at 1. None for one cluster, or as many as there are rows.

    Memory is linear in the rows and time quadratic. `sample` averages over only that many seeded rows.
    """
    return Geometry(points, clusters, weights).silhouette(sample)


@metric
def davies_bouldin(points: ArrayLike, clusters: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The Davies-Bouldin index; best at 0. None if two clusters share a centre."""
    return Geometry(points, clusters, weights).davies_bouldin()


@metric
def calinski_harabasz(points: ArrayLike, clusters: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The Calinski-Harabasz index; higher is better. None if the clusters have no spread."""
    return Geometry(points, clusters, weights).calinski_harabasz()


@metric
def inertia(points: ArrayLike, clusters: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The sum of squared distances to the clusters' centres; best at 0."""
    return Geometry(points, clusters, weights).inertia()
