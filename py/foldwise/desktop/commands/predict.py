"""`foldwise predict`: fill in a column's blanks, and say how good the predictions are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Annotated, Unpack

import typer

from foldwise.aliases import Json
from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.commands.keywords import QuestionChoices, require_known
from foldwise.desktop.commands.modelling import with_modelling_options
from foldwise.desktop.commands.option_sets import options_under
from foldwise.desktop.commands.predict_view import show_prediction
from foldwise.desktop.commands.question import (
    with_question_options,
)
from foldwise.desktop.commands.reading import TableArgument, with_reading_options
from foldwise.desktop.files import (
    FilePath,
    TableSource,
    conventions_of,
    load_table,
    output_format,
    path_of,
)
from foldwise.desktop.filled_files import FilledFiles
from foldwise.desktop.filling import FillPlan, Source, fill
from foldwise.desktop.place import Place
from foldwise.desktop.progress import spinner, stage_bar
from foldwise.desktop.saved_settings import Request, SettingsSource, overlaid
from foldwise.desktop.terminal import JsonFlag, print_json, say, warn
from foldwise.desktop.weights.choice import WeightsChoice, choose_models
from foldwise.desktop.weights.store import StoredModel
from foldwise.errors import InputError
from foldwise.jobs.evaluate import network_kind
from foldwise.jobs.evaluate.evaluation import has_inputs
from foldwise.jobs.predict import PredictOptions, prepare_to_fill
from foldwise.jobs.predict.fields import PredictReport
from foldwise.jobs.predict.options import saved_options
from foldwise.jobs.problem import Problem
from foldwise.splits import Splits
from foldwise.table import ReadOptions

_RULES = ("threshold", "costs", "top")


def predict(
    table: TableSource,
    *,
    target: str | None = None,
    rows: TableSource | None = None,
    out: FilePath | None = None,
    report: FilePath | None = None,
    force: bool = False,
    settings: SettingsSource = None,
    model: str | None = None,
    models: str | Sequence[str] | None = None,
    blend: str | Sequence[str] | None = None,
    budget: float | None = None,
    interval: float | None = None,
    threshold: float | str | None = None,
    costs: str | tuple[float, float] | None = None,
    top: int | None = None,
    weights: WeightsChoice = None,
    ensemble: int | None = None,
    context_rows: int | None = None,
    context_columns: int | None = None,
    repeats: int | None = None,
    splits: FilePath | Splits | None = None,
    runner: str = "desktop",
    threads: int | None = None,
    device: str = "auto",
    precision: str | None = None,
    reading: ReadOptions | None = None,
    rows_reading: ReadOptions | None = None,
    **choices: Unpack[QuestionChoices],
) -> PredictReport:
    """Predict the rows of `table` whose target is blank, or all of `rows`, and return the report.

        report = foldwise.predict("sales.csv", target="won", out="filled.xlsx")
        print(report["summary"])

    A table is a path, or a pandas or Polars frame. The keywords are the options of `foldwise predict`,
    with underscores, and `reading` holds those for reading the table.

    `out` gets every row that was given, with the predictions in new columns. Without it, the report's
    `predictions` holds those columns and each one's `row`, ready for `pandas.DataFrame`.

    Raises InputError for a table or an option that cannot be used, and UnavailableError if the weights,
    the device or Chrome cannot be had.
    """
    require_known(choices, predict)
    place = Place(runner, threads, device)
    files = FilledFiles.checked(out, report, [table, rows], force=force)
    if rows is None and rows_reading and rows_reading.to_json():
        raise InputError("--rows-sheet names a sheet of --rows. Give that table too, or leave it out.")
    written_as = None if out is None else output_format(out)
    with spinner("Reading the table"):
        request = Request.of(
            table, reading, {"target": target, **choices}, weights, settings, splits, predicting=True
        )
    given = {
        "model": model or models,
        "blend": blend,
        "budget": budget,
        "interval": interval,
        "repeats": repeats,
        "ensemble": ensemble,
        "context_rows": context_rows,
        "context_columns": context_columns,
        "precision": precision,
        **dict(zip(_RULES, (threshold, costs, top), strict=True)),
    }
    options = _options(request, given)
    place.require(options.precision)
    first = Source(request.table, path_of(table), request.reading)
    second = None if rows is None else _second(rows, rows_reading, request.reading)
    with spinner("Checking the columns"):
        problems = prepare_to_fill(
            request.table, request.question, request.splits, second.table if second else None
        )
    find_model = _model_finder(problems[0], options, request.weights)
    plan = FillPlan(problems, request.splits, options, first, second, find_model, written_as)
    if options.needs_network and options.quick_models and any(map(has_inputs, problems)):
        files.after_first = f"TabICL has {options.budget:g} s to join them."
    try:
        with stage_bar() as watch:
            result = request.with_changes(run_blocking(fill(plan, place, watch, files.save)))
    except KeyboardInterrupt:
        warn(
            f"Stopped. {out} holds the predictions so far."
            if files.has_predictions
            else "Stopped before any predictions."
        )
        raise
    saved = result.copy()
    saved.pop("predictions", None)
    files.save(None, saved)
    return result


def _options(request: Request, given: Json) -> PredictOptions:
    saved = saved_options(request.saved, request.table) if request.saved else {}
    if any(given[rule] is not None for rule in _RULES):
        saved |= dict.fromkeys(_RULES)
    if given["blend"] is not None:
        saved |= {"model": None, "winner": None}
    return PredictOptions.from_json(overlaid(saved, given))


def _second(rows: TableSource, own: ReadOptions | None, first: ReadOptions) -> Source:
    shared = conventions_of(first)
    reading = replace(shared, **own.to_json()) if own else shared
    return Source(load_table(rows, reading), path_of(rows), reading)


def _model_finder(
    problem: Problem, options: PredictOptions, weights: WeightsChoice
) -> Callable[[], StoredModel]:
    """Weights that were named are checked at once. The default may need a download, which can wait."""
    find = cache(lambda: choose_models(weights, [network_kind(problem)], warn)[0])
    if weights is not None and options.needs_network:
        find()
    return find


_filling = options_under("How to fill")


@with_reading_options
@with_question_options
@with_modelling_options
def command(
    table: TableArgument,
    *,
    out: Annotated[str, typer.Option(metavar="FILE", help="The .csv, .tsv or .xlsx file to write.")],
    rows: Annotated[
        str | None, typer.Option(metavar="TABLE", help="Predict this table's rows, not the blanks.")
    ] = None,
    rows_sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of --rows.")] = None,
    report: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also save the JSON report here.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that exist, though never an input.")
    ] = False,
    model: Annotated[
        str | None,
        _filling("--model --models", "NAME", "tabicl, trees, linear or a baseline. Default: blend."),
    ] = None,
    budget: Annotated[
        float | None,
        _filling("--budget", "SECONDS", "TabICL's time; 0 leaves it out. Default: 60."),
    ] = None,
    threshold: Annotated[
        str | None,
        _filling("--threshold", "P", "Of two classes: a probability, or a metric such as f1 to make best."),
    ] = None,
    costs: Annotated[
        str | None,
        _filling("--costs", "A,B", "Set it by the costs of a false alarm and of a miss."),
    ] = None,
    top: Annotated[int | None, _filling("--top", "K", "Set it to flag the K likeliest rows.")] = None,
    as_json: JsonFlag = False,
    modelling: Json,
    question: Json,
    reading: ReadOptions,
) -> None:
    """Fill in a column's blanks, or forecast it with --time and --horizon, in a copy of the table."""
    result = predict(
        table,
        **question,
        **modelling,
        rows=rows,
        out=out,
        report=report,
        force=force,
        model=model,
        budget=budget,
        threshold=threshold,
        costs=costs,
        top=top,
        reading=reading,
        rows_reading=ReadOptions(sheet=rows_sheet),
    )
    if as_json:
        print_json(result)
        return
    show_prediction(result)
    say(f"\nSaved {out}" + (f" and {report}." if report else "."))
