"""Scoring a sheet that assigns each row to a cluster."""

import numpy as np

from foldwise.jobs.score.scorecard import Scorecard
from foldwise.jobs.score.sheet import Sheet
from foldwise.metrics import Uncertainty, score_clusters
from foldwise.metrics.headline import as_headline
from foldwise.wording import mention

NO_INTERVALS = "resampling repeats rows, and a repeated row makes any clustering look better"


def score_cluster_sheet(sheet: Sheet) -> Scorecard:
    options, weights = sheet.options, sheet.weights()
    if weights is not None and options.sample_weight is not None:
        cells = sheet.either(options.sample_weight)
        remedy = "For clusters, a weight is the number of rows that a row stands for."
        cells.refuse(weights != np.floor(weights), f'"{cells.name}" is not a whole number', remedy)
    names, clusters = sheet.predicted().labels()
    features = [sheet.either(name).numbers() for name in options.feature]
    scores = score_clusters(
        None if options.actual is None else sheet.actual().labels()[1],
        clusters,
        points=np.column_stack(features) if features else None,
        weights=weights,
    )

    reasons = {}
    if options.actual is not None:
        reasons["ari"] = "There are true classes, and it allows for agreement by chance."
        reasons["ami"] = "It does too, and gives small clusters more say."
    if features:
        reasons["silhouette"] = "It shows how tight and how far apart the clusters are."
    sizes = dict(zip(names, np.bincount(clusters, weights).astype(np.int64).tolist(), strict=True))
    uncertainty = Uncertainty({}, {}, {"level": options.level, "method": None, "reason": NO_INTERVALS})
    card = Scorecard(scores, uncertainty, as_headline(reasons), {}, of_task={"clusters": sizes})
    card.mark_lacking(["ari", "mi", "nmi", "ami"], f"no true classes were given ({mention('actual')})")
    by_shape = ["silhouette", "davies_bouldin", "calinski_harabasz", "inertia"]
    card.mark_lacking(by_shape, f"the clustered columns were not given ({mention('feature')})")
    return card
