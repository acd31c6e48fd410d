"""Which columns hold the true values, the predictions and the probabilities, going by their names.

These are only offered, in a form that the user sees. A command takes no such guess.
"""

from foldwise.jobs.score.vocabulary import Vocabulary
from foldwise.table import Table
from foldwise.table.names import fold

_ACTUAL = (
    *("actual", "y_true", "truth", "true", "ground_truth", "gold", "true_label"),
    *("observed", "label", "target", "y"),
)
_PREDICTED = ("predicted", "y_pred", "prediction", "pred", "predicted_label", "guess", "forecast", "output")
_BEFORE_CLASS = ("", "p_", "prob_", "proba_", "probability_", "score_")


def guess_pair(table: Table) -> tuple[str | None, str | None]:
    names = {_key(column.name): column.name for column in table.columns}
    for key, name in names.items():
        for mark in _PREDICTED:
            if (stem := key.removesuffix(f"_{mark}").removeprefix(f"{mark}_")) != key and stem in names:
                return names[stem], name
    actual, predicted = (
        next((names[key] for key in keys if key in names), None) for keys in (_ACTUAL, _PREDICTED)
    )
    return actual, predicted


def guess_probabilities(table: Table, actual: str, labels: list[str]) -> dict[str, str]:
    """A column for every class, or for one of two. Any fewer would be refused."""
    vocabulary, found = Vocabulary(labels), {}
    for name in (column.name for column in table.columns if column.type == "number"):
        for prefix in (*_BEFORE_CLASS, f"{_key(actual)}_p_"):
            if _key(name).startswith(prefix) and (label := vocabulary.find(name[len(prefix) :])) is not None:
                found[label] = name
    return found if len(found) == len(labels) or len(labels) == 2 else {}


def _key(name: str) -> str:
    return fold(name).replace(" ", "_")
