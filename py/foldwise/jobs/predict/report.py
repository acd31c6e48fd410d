"""What was predicted, by which model, and how good that model was in cross-validation."""

from collections.abc import Iterator

from foldwise.aliases import Json
from foldwise.findings import Finding
from foldwise.jobs.command import command_line
from foldwise.jobs.evaluate.report import FORMAT
from foldwise.jobs.evaluate.verdict import TITLES, figure, score_in_words
from foldwise.jobs.predict.answer import Answer
from foldwise.jobs.predict.filling import Filling
from foldwise.jobs.predict.options import FillOptions
from foldwise.jobs.provenance import reading_of, table_json
from foldwise.jobs.what_ran import sampling_findings, what_ran
from foldwise.learners.lineup import BASELINES
from foldwise.table.labels import ROWS_KEPT, counted

_PLAIN_NUMBERS = {"%": "fractions: 0.25 is 25%", "seconds": "in seconds: 5400 is 1:30:00"}


def fill_report(filling: Filling) -> Json:
    problem, answer, options = filling.problem, filling.answer, filling.options
    table, prediction = problem.table, answer.prediction if answer else None
    network = filling.tabicl.network if filling.tabicl else None
    checked = filling.evaluation
    findings = [*table.findings, *problem.findings, *filling.blanks.findings, *filling.findings]
    if answer:
        findings += sampling_findings(
            answer.prediction, len(problem.layout.rows), in_time=problem.times is not None
        )
        findings += [*_plain_numbers(answer), *_unusual_rows(answer), *_better_model(options.chosen, checked)]
    return {
        "format": FORMAT,
        "job": "predict",
        "summary": _summary(filling, checked),
        "table": table_json(table),
        **problem.inputs_json(),
        "findings": [finding.to_json() for finding in findings],
        "model": {
            "name": options.chosen,
            "reason": _reason(filling),
            "weights": prediction and prediction.weights,
        },
        "predicted": {
            "table": filling.blanks.table.name,
            "rows": len(filling.blanks.rows) if answer else 0,
            "created_rows": len(filling.blanks.created or ()),
            "unusual_rows": sum(map(bool, answer.unusual)) if answer else 0,
            "columns": list(answer.columns) if answer else [],
        },
        "threshold": answer.threshold[1] if answer and answer.threshold else None,
        "coverage": checked and checked["models"][options.chosen].get("coverage"),
        "settings": {**problem.question.to_json(), **filling.asked.to_json()},
        "reading": reading_of(table),
        "repeat": _as_it_ran(filling),
        "command": _command(filling),
        "run": {
            **what_ran(filling.device, network, prediction.members if prediction else None),
            "context_rows": prediction and prediction.context_rows,
            "context_columns": prediction and prediction.context_columns and list(prediction.context_columns),
            "budget_seconds": options.budget,
            "partial": not filling.is_complete,
        },
        "evaluation": checked,
    }


def _as_it_ran(filling: Filling) -> Json:
    """The options that give these very predictions, however fast the device."""
    if tabicl := filling.tabicl:
        chosen = filling.answer.prediction.context_columns if filling.answer else None
        columns = {"context_columns": len(chosen)} if chosen else {}
        return {"ensemble": tabicl.members, "context_rows": tabicl.context_rows, **columns}
    return {"budget": 0} if filling.options.needs_network and filling.options.quick_models else {}


def _command(filling: Filling) -> str | None:
    problem, defaults, written = filling.problem, FillOptions().to_json(), filling.blanks.table
    ran = (
        filling.asked.to_json()
        | _as_it_ran(filling)
        | {"model": filling.asked.model or filling.asked.winner, "winner": None}
    )
    options = {
        "rows": None if written is problem.table else written.name,
        "rows_sheet": None if written is problem.table else reading_of(written).get("sheet"),
        "splits": "splits.json"
        if len(problem.splits) and problem.splits.design != problem.question.design
        else None,
        "out": f"{written.name.rpartition('.')[0] or 'table'}.predicted.csv",
        **{name: value for name, value in ran.items() if value != defaults[name]},
        "weights": filling.tabicl and filling.tabicl.network.weights.name,
        "forecast": None,
    }
    return command_line("predict", problem.table, problem.question, options)


def _reason(filling: Filling) -> str:
    if not len(filling.problem.splits):
        return filling.problem.target.reason
    if filling.options.chosen != filling.asked.chosen:
        return "No column is left to predict from, so every row gets the same answer."
    if filling.asked.model:
        return "You chose it."
    if filling.asked.winner:
        return "The saved report shows it to be clearly the best."
    return "It is the default: it weighs the models by how well each predicts held-out rows."


def _summary(filling: Filling, checked: Json | None) -> str:
    name, chosen = filling.problem.target.name, filling.options.chosen
    if filling.answer is None:
        return f'"{name}" has not been predicted yet.'
    weights = sorted((filling.answer.prediction.weights or {}).items(), key=lambda part: -part[1])
    parts = f" ({', '.join(f'{weight:.0%} {part}' for part, weight in weights)})" if weights else ""
    by = "by" if TITLES[chosen].startswith("repeating") else "with"
    sentences = [
        f'Predicted "{name}" for {counted(len(filling.blanks.rows), "row")} {by} {TITLES[chosen]}{parts}.'
    ]
    if chosen != filling.asked.chosen or not len(filling.problem.splits):
        sentences.append(_reason(filling))
    return " ".join([*sentences, *(_quality(filling, checked) if checked else ())])


def _quality(filling: Filling, checked: Json) -> Iterator[str]:
    chosen, verdict, reach = filling.options.chosen, checked["verdict"], filling.problem.reach
    metric, baseline, model = verdict["metric"], verdict["baseline"], checked["models"][chosen]
    test = "cross-validation" if filling.problem.times is None else "a backtest"
    test += f" with a horizon of {reach.horizon}" if reach else ""
    without = " without TabICL" if filling.tabicl and checked["run"]["weights"] is None else ""
    rival = checked["models"][baseline]["metrics"][metric]["mean"]
    against = "" if baseline == chosen else f", against {figure(rival)} for {TITLES[baseline]}"
    yield f"In {test}{without} it had {score_in_words(metric, model['metrics'][metric]['mean'])}{against}."
    if coverage := model.get("coverage"):
        yield f"Its {100 * coverage['level']:g}% intervals held {coverage['covered']:.0%} of actual values."
    if verdict["signal"] is False:
        yield "No model beat that baseline beyond chance, so expect no more of these predictions."
    elif verdict["signal"] is None and chosen not in BASELINES:
        yield "The test was too small to rule out chance."


def _plain_numbers(answer: Answer) -> Iterator[Finding]:
    if meaning := _PLAIN_NUMBERS.get(answer.unit):
        name = answer.problem.target.name
        yield Finding("plain_numbers", f'The predictions and errors of "{name}" are {meaning}.', name)


def _unusual_rows(answer: Answer) -> Iterator[Finding]:
    rows = [row for row, reason in zip(answer.blanks.rows.tolist(), answer.unusual, strict=True) if reason]
    if rows:
        message = (
            f"No training row is like {len(rows):,} of the predicted rows, so the score says little there."
        )
        remedy = f'The column "{list(answer.columns)[-1]}" says how.'
        yield Finding("unusual_rows", message, remedy=remedy, rows=tuple(rows[:ROWS_KEPT]))


def _better_model(chosen: str, checked: Json | None) -> Iterator[Finding]:
    if checked and (winner := checked["verdict"]["clear_winner"]) not in (None, chosen):
        message = f"In the check, {TITLES[winner]} did clearly better than {TITLES[chosen]}."
        yield Finding(
            "better_model", message, remedy=f"To predict with it, choose that model (--model {winner})."
        )
