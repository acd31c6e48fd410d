"""The metrics of clusters, by their shape or by their agreement with true classes."""

import math

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.metrics.agreement import Agreement
from foldwise.metrics.definition import MetricFamily, Scale
from foldwise.metrics.geometry import Geometry, distance_blocks
from foldwise.metrics.inputs import require_whole
from foldwise.metrics.resampling import SEED
from foldwise.metrics.scores import Scores, UndefinedError
from foldwise.numerics import dot, log, mean, row_totals, total, totals_by

CLUSTERS = MetricFamily("clusters")
SILHOUETTE_DISTANCES = 100_000_000
SILHOUETTE_FEWEST_ROWS = 1_000


def _read_points(
    points: ArrayLike, clusters: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[Geometry]:
    """`points` holds each row's features and `clusters` its label. A weight is a whole number of rows."""
    return (Geometry(points, clusters, weights),)


def _read_sample(
    points: ArrayLike, clusters: ArrayLike, *, weights: ArrayLike | None = None, sample: int | None = None
) -> tuple[Geometry, int | None]:
    """`sample` averages over only that many seeded rows, each still measured against every row."""
    return Geometry(points, clusters, weights), sample


def _read_labels(
    actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[Agreement]:
    """`actual` and `predicted` hold a label for each row. A weight is a whole number of rows."""
    return (Agreement(actual, predicted, weights),)


@CLUSTERS.metric(
    _read_sample,
    title="Silhouette",
    formula=(
        "mean of (b − a) / max(a, b), for a row's mean distance a within its cluster and "
        "b to the nearest other"
    ),
    scale=Scale("higher", low=-1, high=1),
    use="There are no true classes, and clusters should be tight and well apart.",
    pitfall=(
        "It favours round clusters, depends on the columns' scales, and takes time quadratic in the rows."
    ),
)
def silhouette(geometry: Geometry, sample: int | None) -> float:
    """Compute the mean silhouette; best at 1. None for one cluster, or as many as there are rows."""
    geometry.require_clusters()
    rows = np.arange(geometry.rows)
    if sample is not None:
        require_whole(sample, "sample", least=1)
        rows = np.sort(np.random.RandomState(SEED).permutation(rows)[:sample])
    values = np.empty(len(rows))
    for block, distances in distance_blocks(geometry.points[rows], geometry.points):
        distances *= geometry.repeats
        sums = np.add.reduceat(distances, geometry.starts, axis=1)
        own = (np.arange(len(sums)), geometry.cluster[rows[block]])
        companions = geometry.sizes[own[1]] - 1
        within = sums[own] / np.maximum(companions, 1.0)
        sums[own] = np.inf
        nearest = (sums / geometry.sizes).min(axis=1)
        # By Rousseeuw's definition a row that is alone in its cluster scores 0.
        neutral = (companions == 0) | (within == nearest)
        values[block] = np.where(neutral, 0.0, (nearest - within) / np.maximum(within, nearest))
    return mean(values, geometry.repeats[rows])


@CLUSTERS.metric(
    _read_points,
    title="Davies-Bouldin",
    formula="mean over clusters of the worst (spread + other's spread) / distance between their centres",
    scale=Scale("lower", low=0),
    use="There are no true classes, and too many rows for the silhouette.",
    pitfall="It sees only centres and spreads, so it misjudges long or nested clusters.",
)
def davies_bouldin(geometry: Geometry) -> float:
    """Compute the Davies-Bouldin index; best at 0. None if two clusters share a centre."""
    geometry.require_clusters()
    to_centre = np.sqrt(geometry.squares_to_centre) * geometry.repeats
    spreads = totals_by(geometry.cluster, to_centre) / geometry.sizes
    worst = np.empty(len(spreads))
    for block, distances in distance_blocks(geometry.centres, geometry.centres):
        distances[np.arange(len(distances)), np.arange(block.start, block.stop)] = np.inf
        if not distances.all():
            raise UndefinedError("two clusters have the same centre")
        worst[block] = ((spreads[block, None] + spreads) / distances).max(axis=1)
    return mean(worst)


@CLUSTERS.metric(
    _read_points,
    title="Calinski-Harabasz",
    formula="(squares between clusters / (clusters − 1)) / (squares within / (rows − clusters))",
    scale=Scale("higher", low=0),
    use="The number of clusters is being chosen for one table.",
    pitfall="It grows with the number of rows, so it does not compare across tables.",
)
def calinski_harabasz(geometry: Geometry) -> float:
    """Compute the Calinski-Harabasz index; higher is better. None if the clusters have no spread."""
    geometry.require_clusters()
    if not (within := inertia.compute(geometry)):
        raise UndefinedError("every row lies at the centre of its cluster")
    offsets = geometry.centres - [mean(column, geometry.sizes) for column in geometry.centres.T]
    between, clusters = dot(row_totals(offsets * offsets), geometry.sizes), len(geometry.sizes)
    return between / (clusters - 1) / within * (total(geometry.sizes) - clusters)


@CLUSTERS.metric(
    _read_points,
    title="Inertia",
    formula="Σ squared distance from each row to its cluster's centre",
    scale=Scale("lower", low=0),
    use="Runs with the same number of clusters are compared, or an elbow is sought.",
    pitfall="More clusters nearly always lower it.",
)
def inertia(geometry: Geometry) -> float:
    """Sum the squared distances to the clusters' centres; best at 0."""
    return dot(geometry.squares_to_centre, geometry.repeats)


@CLUSTERS.metric(
    _read_labels,
    title="ARI",
    formula="(pairs together in both − expected) / (most possible − expected)",
    scale=Scale("higher", low=-0.5, high=1),
    use="Clusters are compared with true classes. Chance scores 0.",
    pitfall="It counts pairs, so large clusters dominate it.",
)
def ari(table: Agreement) -> float:
    """Compute the adjusted Rand index; best at 1, 0 by chance. None for one class and one cluster."""
    table.require_room_for_chance()
    # Python's integers, because products of pair counts pass 2⁶⁴ from about 100,000 rows.
    both, in_class, in_cluster = (_pairs(sizes) for sizes in (table.cells, *table.sizes))
    pairs, chance = math.comb(int(table.rows), 2), in_class * in_cluster
    return 2 * (both * pairs - chance) / ((in_class + in_cluster) * pairs - 2 * chance)


def _pairs(sizes: Floats) -> int:
    return sum(math.comb(int(size), 2) for size in sizes[sizes > 1].tolist())


@CLUSTERS.metric(
    _read_labels,
    title="Mutual information",
    formula="Σ p(class, cluster) ln(p(class, cluster) / (p(class) p(cluster))), in nats",
    scale=Scale("higher", low=0),
    use="The information that clusters carry about the classes is wanted as such.",
    pitfall="It rises with the number of clusters, even for random ones.",
)
def mi(table: Agreement) -> float:
    """Compute the mutual information in nats; higher is better."""
    return max(0.0, dot(table.cells / table.rows, log(table.cells / table.cells_by_chance)))


@CLUSTERS.metric(
    _read_labels,
    title="NMI",
    formula="mutual information / mean of the two entropies",
    scale=Scale("higher", low=0, high=1),
    use="Mutual information is wanted on a scale from 0 to 1.",
    pitfall="It makes no allowance for chance, so many small clusters score well.",
)
def nmi(table: Agreement) -> float:
    """Compute the normalised mutual information; best at 1. None for one class and one cluster."""
    if len(table.cells) == 1:
        raise UndefinedError("there is only one class and one cluster")
    return min(1.0, mi.compute(table) / table.mean_entropy)


@CLUSTERS.metric(
    _read_labels,
    title="AMI",
    formula="(mutual information − expected) / (mean of the two entropies − expected)",
    scale=Scale("higher", high=1),
    use="Clusterings with small or unequal clusters are compared. Chance scores 0.",
    pitfall="It can be below 0, and does not say which clusters are wrong.",
)
def ami(table: Agreement) -> float:
    """Compute NMI adjusted for chance; best at 1, 0 by chance. None for one class and one cluster."""
    table.require_room_for_chance()
    expected = table.expected_mi()
    return min(1.0, (mi.compute(table) - expected) / (table.mean_entropy - expected))


def score_clusters(
    actual: ArrayLike | None,
    predicted: ArrayLike,
    *,
    points: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Scores:
    """Score how the clusters in `predicted` agree with the classes in `actual`, lie among `points`, or both.

    Above 10,000 rows the silhouette is the mean over a seeded sample, and a note says so.
    """
    if actual is None and points is None:
        raise InputError("Clusters are judged against true classes or by the rows' features. Give either.")
    scores = Scores()
    if actual is not None:
        agreement = Agreement(actual, predicted, weights)
        for metric in (ari, mi, nmi, ami):
            scores.add(metric.__name__, metric.compute, agreement)
    if points is not None:
        geometry = Geometry(points, predicted, weights)
        sample = max(SILHOUETTE_FEWEST_ROWS, SILHOUETTE_DISTANCES // geometry.rows)
        scores.add("silhouette", silhouette.compute, geometry, sample)
        if sample < geometry.rows:
            scores.note(
                "silhouette", f"is the mean over a seeded sample of {sample:,} of {geometry.rows:,} rows"
            )
        for each in (davies_bouldin, calinski_harabasz, inertia):
            scores.add(each.__name__, each.compute, geometry)
    return scores
