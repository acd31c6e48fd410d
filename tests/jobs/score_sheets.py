"""Small sheets for `score`, written as lines of CSV with a slash between rows."""

import json

from foldwise.jobs.score import ScoreOptions, score_table
from foldwise.table import read_table


def table(rows, name="sheet.csv"):
    return read_table(rows.replace(" / ", "\n").encode(), name)


def score(rows, *, predictions=None, history=None, **options):
    """The columns y and p are the actual and the predicted unless the options say otherwise."""
    request = ScoreOptions.from_json({"actual": "y", "predicted": "p", "resamples": 10, **options})
    report = score_table(
        table(rows),
        request,
        predictions=predictions and table(predictions, "predictions.csv"),
        history=history and table(history, "history.csv"),
    )
    return json.loads(json.dumps(report, allow_nan=False))


def every_task():
    numbers = "y,p,g,w / " + " / ".join(
        f"{at * at % 17}.5,{at % 13}.25,{at % 6},{1 + at % 3}" for at in range(60)
    )
    classes = "y,p / " + " / ".join(f"{at * at % 3},0.{at * 37 % 100:02}" for at in range(60))
    return [
        score(classes),
        score("y,p / a;b,a / b,b / a,a;b / ,b / a;b,a;b"),
        score(numbers, group="g", sample_weight="w"),
        score(numbers, task="forecast", history=numbers, group="g", season=2),
        score(numbers, task="ranking", group="g"),
        score(numbers, actual="w", predicted="g", feature=["y", "p"]),
    ]
