"""Fill in a column's blanks, and say how good the predictions are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Annotated, Unpack

from foldwise.desktop.api.function import takes
from foldwise.desktop.api.parameters import (
    Force,
    GivenSettings,
    GivenSplits,
    GivenTable,
    GivenWeights,
    WithCharts,
)
from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.files import (
    FilePath,
    TableSource,
    conventions_of,
    load_table,
    output_format,
    path_of,
)
from foldwise.desktop.filled_files import FilledFiles
from foldwise.desktop.filling import FillPlan, OpenedTable, fill
from foldwise.desktop.frame_output import TableReport, frame_of, snapshot
from foldwise.desktop.place import Place
from foldwise.desktop.problems_seen import offer_problem
from foldwise.desktop.progress import progress_bar, spinner
from foldwise.desktop.report_page import require_series, tell_of_cells
from foldwise.desktop.saved_settings import Request
from foldwise.desktop.terminal import warn
from foldwise.desktop.text_model import EncoderFinder
from foldwise.desktop.weights.choice import WeightsChoice, choose_models
from foldwise.desktop.weights.store import StoredModel
from foldwise.errors import InputError
from foldwise.jobs.evaluate import network_kind
from foldwise.jobs.predict import PredictOptions, prepare_to_fill
from foldwise.jobs.predict.options import RULES, FillOutputOptions, saved_options
from foldwise.jobs.problem import Problem
from foldwise.jobs.question import Question
from foldwise.jobs.suiting import has_inputs
from foldwise.options import Option, Values, only, overlaid
from foldwise.table import ReadOptions
from foldwise.table.sheet_choice import Sought
from foldwise.wording import mention

if TYPE_CHECKING:
    from foldwise.desktop.api.keywords import PredictKeywords


@takes(Question, PredictOptions, FillOutputOptions, Place)
def predict(
    table: GivenTable,
    *,
    out: Annotated[FilePath | None, Option("The .csv, .tsv, .xlsx or .xlsm file to write.", "FILE")] = None,
    rows: Annotated[TableSource | None, Option("Predict this table's rows, not the blanks.", "TABLE")] = None,
    rows_sheet: Annotated[
        str | None, Option(f"The sheet to predict, of {mention('rows')} or else of the table.", "NAME")
    ] = None,
    report: Annotated[FilePath | None, Option("Also save the report, as .json or .html.", "FILE")] = None,
    series_charts: WithCharts = None,
    force: Force = False,
    settings: GivenSettings = None,
    splits: GivenSplits = None,
    weights: GivenWeights = None,
    models: str | Sequence[str] | None = None,
    reading: ReadOptions | None = None,
    rows_reading: ReadOptions | None = None,
    **options: "Unpack[PredictKeywords]",
) -> TableReport:
    """Predict the rows of `table` whose target is blank, or all of `rows`, and return the report.

        report = foldwise.predict("sales.csv", target="won", out="filled.xlsx")
        print(report["summary"])

    A table is a path, or a pandas or Polars frame. The keywords are the options of `foldwise predict`,
    with underscores, and `reading` holds those for reading the table.

    `out` gets every row that was given, with the predictions in new columns. The report's `frame` is that
    table, with a given frame's index and types. Without `out`, its `predictions` holds the new columns
    unrounded, and each one's `row`.

    A forecast's report leads with how close it usually comes. If `report` ends in .html, that page has a
    chart of each series, and so their names and values, unless `series_charts` is False.

    Raises InputError for a table or an option that cannot be used, and UnavailableError if the weights,
    the device or Chrome cannot be had.
    """
    place = Place.among(options)
    is_own_sheet = rows is None and rows_sheet is not None
    if rows_sheet is not None:
        rows = path_of(table) if rows is None else rows
        rows_reading = replace(rows_reading or ReadOptions(), sheet=rows_sheet)
    files = FilledFiles.checked(out, report, [table, rows], force=force)
    if rows is None and rows_reading and rows_reading.to_json():
        raise InputError(
            f"A sheet or other reading of {mention('rows')} is given. Give that table too, or leave it out."
        )
    written_as = None if out is None else output_format(out)
    with spinner("Reading the table"):
        request = Request.of(table, reading, options, weights, settings, splits, predicting=True)
    asked = _over_saved(request, {"model": models, **only(PredictOptions, options)})
    place.require(asked.precision)
    if is_own_sheet and not (request.table.origin and request.table.origin.source.sheet):
        raise InputError(f"{request.table.name} has no sheets. Name a second table with {mention('rows')}.")
    first = OpenedTable(request.table, path_of(table), request.reading)
    second = None if rows is None else _second(rows, rows_reading, first)
    with spinner("Checking the columns"):
        problems = prepare_to_fill(
            request.table, request.question, request.splits, second.table if second else None
        )
    find_model = _model_finder(problems[0], asked, request.weights)
    encoder = EncoderFinder(asked.text_model, request.weights)
    if asked.text_model != "auto":
        # Like weights that were named, it is checked at once.
        encoder.folder(problems[0].encodable)
    writing, given = FillOutputOptions.among(options), snapshot(table if rows is None else rows)
    if series_charts:
        require_series(problems[0])
    has_charts = files.has_page if series_charts is None else series_charts
    plan = FillPlan(
        problems, request.splits, asked, first, second, find_model, encoder, written_as, writing, has_charts
    )
    suited = [asked.suited_to(each) for each in problems if has_inputs(each)]
    if any(each.needs_network and each.quick_models for each in suited):
        files.after_first = f"TabICL has {asked.budget:g} s to join them."
    try:
        with progress_bar("Predicting") as watch:
            result, filled = run_blocking(fill(plan, place, watch, files.save))
    except KeyboardInterrupt:
        warn(
            f"Stopped. {out} holds the predictions so far."
            if files.has_predictions
            else "Stopped before any predictions."
        )
        raise
    saved = request.with_changes(result).copy()
    saved.pop("predictions", None)
    files.save(None, saved)
    tell_of_cells(result.get("forecast"), report)
    if not series_charts and "forecast" in result:
        result["forecast"].pop("series_charts", None)
    offer_problem(problems[0])
    return TableReport(
        result, lambda: frame_of(filled.output(writing), given, is_made=not filled.has_given_rows)
    )


def _over_saved(request: Request, given: Values) -> PredictOptions:
    saved = saved_options(request.saved, request.table) if request.saved else {}
    if not given.keys().isdisjoint(RULES):
        saved |= dict.fromkeys(RULES)
    if "blend" in given:
        saved |= {"model": None, "winner": None}
    return PredictOptions.from_json(overlaid(saved, given))


def _second(rows: TableSource, own: ReadOptions | None, first: OpenedTable) -> OpenedTable:
    shared = conventions_of(first.reading)
    reading = replace(shared, **own.to_json()) if own else shared
    return OpenedTable(load_table(rows, reading, Sought.rows_for(first.table)), path_of(rows), reading)


def _model_finder(
    problem: Problem, options: PredictOptions, weights: WeightsChoice
) -> Callable[[], StoredModel]:
    """Weights that were named are checked at once. The default may need a download, which can wait."""
    find = cache(lambda: choose_models(weights, [network_kind(problem)], warn)[0])
    if weights is not None and options.needs_network:
        find()
    return find
