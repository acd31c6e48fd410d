"""What the metrics of clusters mean."""

from functools import partial

from foldwise.metrics.registry.entry import Metric

_metric = partial(Metric, family="clusters")

METRICS = (
    _metric(
        name="silhouette",
        title="Silhouette",
        formula=(
            "mean of (b − a) / max(a, b), for a row's mean distance a within its cluster and "
            "b to the nearest other"
        ),
        low=-1,
        high=1,
        direction="higher",
        use="There are no true classes, and clusters should be tight and well apart.",
        pitfall=(
            "It favours round clusters, depends on the columns' scales, and takes time quadratic in the rows."
        ),
    ),
    _metric(
        name="davies_bouldin",
        title="Davies-Bouldin",
        formula="mean over clusters of the worst (spread + other's spread) / distance between their centres",
        low=0,
        direction="lower",
        use="There are no true classes, and too many rows for the silhouette.",
        pitfall="It sees only centres and spreads, so it misjudges long or nested clusters.",
    ),
    _metric(
        name="calinski_harabasz",
        title="Calinski-Harabasz",
        formula="(squares between clusters / (clusters − 1)) / (squares within / (rows − clusters))",
        low=0,
        direction="higher",
        use="The number of clusters is being chosen for one table.",
        pitfall="It grows with the number of rows, so it does not compare across tables.",
    ),
    _metric(
        name="inertia",
        title="Inertia",
        formula="Σ squared distance from each row to its cluster's centre",
        low=0,
        direction="lower",
        use="Runs with the same number of clusters are compared, or an elbow is sought.",
        pitfall="More clusters nearly always lower it.",
    ),
    _metric(
        name="ari",
        title="ARI",
        formula="(pairs together in both − expected) / (most possible − expected)",
        low=-0.5,
        high=1,
        direction="higher",
        use="Clusters are compared with true classes. Chance scores 0.",
        pitfall="It counts pairs, so large clusters dominate it.",
    ),
    _metric(
        name="mi",
        title="Mutual information",
        formula="Σ p(class, cluster) ln(p(class, cluster) / (p(class) p(cluster))), in nats",
        low=0,
        direction="higher",
        use="The information that clusters carry about the classes is wanted as such.",
        pitfall="It rises with the number of clusters, even for random ones.",
    ),
    _metric(
        name="nmi",
        title="NMI",
        formula="mutual information / mean of the two entropies",
        low=0,
        high=1,
        direction="higher",
        use="Mutual information is wanted on a scale from 0 to 1.",
        pitfall="It makes no allowance for chance, so many small clusters score well.",
    ),
    _metric(
        name="ami",
        title="AMI",
        formula="(mutual information − expected) / (mean of the two entropies − expected)",
        high=1,
        direction="higher",
        use="Clusterings with small or unequal clusters are compared. Chance scores 0.",
        pitfall="It can be below 0, and does not say which clusters are wrong.",
    ),
)
