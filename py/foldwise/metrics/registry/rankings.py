"""What the metrics of rankings mean."""

from functools import partial

from foldwise.metrics.registry.entry import Metric

_metric = partial(Metric, family="rankings")

METRICS = (
    _metric(
        name="map",
        title="MAP",
        formula="mean over queries of the mean precision at each relevant item",
        low=0,
        high=1,
        direction="higher",
        use="Every relevant item should come early.",
        pitfall="It treats all relevance above 0 alike, and knows only the items that are listed.",
    ),
    _metric(
        name="ndcg",
        title="NDCG",
        formula="Σ relevance / log₂(rank + 1), over the same sum in the best order",
        low=0,
        high=1,
        direction="higher",
        use="Relevance has grades.",
        pitfall=(
            "Even a random order scores well above 0. "
            "Tools that use 2^relevance − 1 as the gain give other values."
        ),
    ),
    _metric(
        name="ndcg_at_k",
        title="NDCG@k",
        formula="NDCG with both sums cut after rank k",
        low=0,
        high=1,
        direction="higher",
        use="Relevance has grades, and only the first k items are seen.",
        pitfall="It is blind to everything after rank k.",
    ),
    _metric(
        name="precision_at_k",
        title="Precision@k",
        formula="relevant items among the first k / k",
        low=0,
        high=1,
        direction="higher",
        use="Only the first k items are seen.",
        pitfall="A query with fewer than k relevant items cannot reach 1.",
    ),
    _metric(
        name="recall_at_k",
        title="Recall@k",
        formula="relevant items among the first k / relevant items",
        low=0,
        high=1,
        direction="higher",
        use="A shortlist of k must hold what matters.",
        pitfall="It is 1 for any list of k items or fewer, and knows only the items that are listed.",
    ),
    _metric(
        name="mrr",
        title="MRR",
        formula="mean over queries of 1 / rank of the first relevant item",
        low=0,
        high=1,
        direction="higher",
        use="One good answer is enough.",
        pitfall="It ignores every relevant item but the first.",
    ),
)
