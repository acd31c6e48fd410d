"""The scores that stand beside the headline: under another test, or with other columns or rows."""

from collections.abc import Sequence

from foldwise.jobs.evaluate.fields import OtherScore, OtherScoreKind
from foldwise.jobs.evaluate.trial import Trial
from foldwise.jobs.evaluate.verdict import figure, is_far_better, mean_of
from foldwise.jobs.problem import Variant
from foldwise.table.labels import counted
from foldwise.table.names import quoted


def other_scores(
    trial: Trial, variants: Sequence[tuple[Variant, Trial]], model: str, metric: str
) -> list[OtherScore]:
    """Those of variants come from the quick models."""
    scores = []
    headline = mean_of(trial.judged[model], metric)
    for variant, tried in variants:
        if tried.finished < len(tried.problem.splits) or not tried.finished:
            continue
        ((name, splits),) = tried.judged.items()
        score = mean_of(splits, metric)
        if score is None or (variant.kind == "stricter" and not is_far_better(headline, score, metric)):
            continue
        scores.append(_entry(variant.kind, variant.columns, _phrase(variant), name, metric, score))
    if wild := len(trial.problem.wild_rows):
        phrase = f"with the {counted(wild, 'row')} whose value is wild".replace("the 1 row", "the row")
        scores.append(_entry("wild", (), phrase, model, metric, mean_of(trial.scored[model], metric)))
    return scores


def with_other_scores(sentence: str, scores: Sequence[OtherScore]) -> str:
    """They join the sentence itself, since many read or quote no further."""
    parts = [f"{figure(each['mean'])} {each['phrase']}" for each in scores if each["mean"] is not None]
    return f"{sentence.removesuffix('.')}; the score is {', and '.join(parts)}." if parts else sentence


def _entry(
    kind: OtherScoreKind, columns: Sequence[str], phrase: str, model: str, metric: str, mean: float | None
) -> OtherScore:
    return {
        "kind": kind,
        "columns": list(columns),
        "phrase": phrase,
        "model": model,
        "metric": metric,
        "mean": mean,
    }


def _phrase(variant: Variant) -> str:
    names, origin = quoted(variant.columns, " and "), variant.problem.layout.origin
    match variant.kind:
        case "random":
            return "under random splits, which flatter it"
        case "stricter":
            return f"for rows later in {names}" if origin.time else f"for a new {names}"
        case "without":
            return f"without {names}"
    return f"with {names}, which may give the answer away"
