"""The tournament of the tables in FOLDWISE_TEST_DATA, as Markdown. Its files stay in .cache/tournament.

Results are kept there too, so that after a change of weights only TabICL runs again. For other repeats or
checkpoints: python -m tests.benchmarks.tournament --help
"""

import argparse
import json
import os
from pathlib import Path
from statistics import geometric_mean

from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import foldwise
from foldwise.desktop.cli.tournament import elo_text, standings_rows

OUT = Path(__file__).parents[2] / ".cache" / "tournament"
FOREST, WITHOUT_TABICL = "random forest", "trees+linear"
MODELS = ["tabicl", "trees", "linear", "blend", WITHOUT_TABICL, "constant"]
ERRORS = {"roc_auc": "1 − ROC-AUC", "log_loss": "log loss", "rmse": "RMSE"}


def run(repeats=1, weights="compact", ensemble=None):
    if "FOLDWISE_TEST_DATA" not in os.environ:
        yield "The tournament", "not played: FOLDWISE_TEST_DATA is not set", ""
        return
    folder = Path(os.environ["FOLDWISE_TEST_DATA"], "tables")
    report = foldwise.tournament(
        folder / "index.json",
        models=MODELS,
        estimators={FOREST: (RandomForestClassifier(), RandomForestRegressor())},
        anchor=FOREST,
        weights=weights,
        ensemble=ensemble,
        repeats=repeats,
        out=OUT,
        force=True,
    )
    errors = {
        table["name"]: {each["entrant"]: each["mean_error"] for each in table["results"]}
        for table in report["tables"]
    }
    yield "Failures", str(len(report["failures"])), "0"
    if not report["failures"]:
        yield from _targets(report, errors, json.loads((folder / "reference.json").read_text()))
    _print_tables(report, errors)


def _targets(report, errors, references):
    """The references are of the first repeat, so only that is compared with them."""

    def over(entrant, tables, reference):
        firsts = {table["name"]: _first_repeat(table, entrant) for table in tables}
        return f"{geometric_mean(error / reference(references[name]) for name, error in firsts.items()):.3f}"

    known = [table for table in report["tables"] if table["name"] in references]
    for what, is_regression in (("classes", False), ("numbers", True)):
        if tables := [table for table in known if (table["task"] == "regression") == is_regression]:
            ratio = over("tabicl", tables, lambda reference: reference["random_forest"])
            yield f"tabicl over the reference forest, {what} (geometric mean)", ratio, "at most 1.05"
    for entrant, target in (("blend", "at most 0.89"), (WITHOUT_TABICL, "")):
        ratio = over(entrant, known, lambda reference: min(reference.values()))
        yield f"{entrant} over the best reference (geometric mean)", ratio, target
    ratios = [each["blend"] / each[WITHOUT_TABICL] for each in errors.values()]
    measured = f"{geometric_mean(ratios):.3f}, lower on {sum(ratio < 1 for ratio in ratios)} of {len(ratios)}"
    yield f"blend over {WITHOUT_TABICL}, all tables (geometric mean)", measured, "below 1"


def _first_repeat(table, entrant):
    (errors,) = [each["errors"] for each in table["results"] if each["entrant"] == entrant]
    first = [error for split, error in zip(table["splits"], errors, strict=True) if split["repeat"] == 0]
    return sum(first) / len(first)


def _print_tables(report, errors):
    overall = report["overall"]
    names = [each["entrant"] for each in overall["standings"]]
    print(f"\n{report['verdict']}", *overall["notes"])
    header = ["Entrant", "Elo (95% interval)", "Mean rank", "Win rate", "Improvability", "Seconds a split"]
    _markdown(header, standings_rows(overall))
    boards = report["by_regime"] | report["by_task"]
    ratings = [{each["entrant"]: elo_text(each) for each in board["standings"]} for board in boards.values()]
    _markdown(
        ["Elo (tables)", *(f"{name} ({len(board['tables'])})" for name, board in boards.items())],
        ([name, *(each.get(name, "–") for each in ratings)] for name in names),
    )
    if any("†" in text for each in ratings for text in each.values()):
        print("\n† It won or lost every battle against the anchor, so the size of that gap means nothing.")
    _markdown(
        ["Table", "Error", *names],
        (
            [each["name"], ERRORS[each["metric"]], *_cells(errors[each["name"]], names)]
            for each in report["tables"]
        ),
    )


def _cells(errors, names):
    least = min((error for error in errors.values() if error is not None), default=None)
    for error in map(errors.get, names):
        text = "–" if error is None else f"{error:,.0f}" if error >= 1000 else f"{error:#.4g}"
        yield f"**{text}**" if error == least else text


def _markdown(header, rows):
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--ensemble", type=int)
    parser.add_argument(
        "--weights", nargs="+", default="compact", help="compact, official, or two checkpoints"
    )
    _markdown(["what", "measured", "target"], run(**vars(parser.parse_args())))
