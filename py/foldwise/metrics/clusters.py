"""The whole panel for a clustering."""

from numpy.typing import ArrayLike

from foldwise.errors import InputError
from foldwise.metrics.agreement import Agreement
from foldwise.metrics.geometry import Geometry
from foldwise.metrics.scores import Scores

SILHOUETTE_DISTANCES = 100_000_000
SILHOUETTE_FEWEST_ROWS = 1_000


def score_clusters(
    actual: ArrayLike | None,
    predicted: ArrayLike,
    *,
    points: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Scores:
    """How the clusters in `predicted` agree with the classes in `actual`, lie among `points`, or both.

    Above 10,000 rows the silhouette is the mean over a seeded sample, and a note says so.
    """
    if actual is None and points is None:
        raise InputError("Clusters are judged against true classes or by the rows' features. Give either.")
    scores = Scores()
    if actual is not None:
        agreement = Agreement(actual, predicted, weights)
        for formula in (agreement.ari, agreement.mi, agreement.nmi, agreement.ami):
            scores.add(formula.__name__, formula)
    if points is not None:
        geometry = Geometry(points, predicted, weights)
        sample = max(SILHOUETTE_FEWEST_ROWS, SILHOUETTE_DISTANCES // geometry.rows)
        scores.add("silhouette", geometry.silhouette, sample)
        if sample < geometry.rows:
            scores.note(
                "silhouette", f"is the mean over a seeded sample of {sample:,} of {geometry.rows:,} rows"
            )
        for formula in (geometry.davies_bouldin, geometry.calinski_harabasz, geometry.inertia):
            scores.add(formula.__name__, formula)
    return scores
