"""predictions.csv: a line for each tested row, split and model."""

import numpy as np

from foldwise.aliases import Json
from foldwise.jobs.evaluate.evaluation import Evaluation
from foldwise.table import write_columns


def predictions_csv(evaluation: Evaluation) -> Json:
    """The file's `text`, and `findings` on any cell that had to be kept from running as a formula."""
    target = evaluation.problem.target
    runs = [(name, each) for name, outcomes in evaluation.trials[0].outcomes.items() for each in outcomes]
    sizes = [len(outcome.split.test) for _, outcome in runs]
    rows = np.concatenate([outcome.split.test for _, outcome in runs])
    values = np.concatenate([outcome.prediction.values for _, outcome in runs])
    actual, predicted, probabilities = target.values[rows], values, {}
    if target.classes:
        names = np.array(target.classes, dtype=object)
        actual, predicted = names[actual.astype(np.intp)], names[values.argmax(axis=1)]
        probabilities = {f"p_{name}": column for name, column in zip(target.classes, values.T, strict=True)}
    columns = {
        "row": rows,
        "repeat": np.repeat([outcome.split.repeat for _, outcome in runs], sizes),
        "fold": np.repeat([outcome.split.fold for _, outcome in runs], sizes),
        "model": np.repeat(np.array([name for name, _ in runs], dtype=object), sizes),
        "actual": actual,
        "predicted": predicted,
        **probabilities,
    }
    written = write_columns({name: column.tolist() for name, column in columns.items()}, "csv")
    return {"text": written.data.decode(), "findings": [finding.to_json() for finding in written.findings]}
