"""`foldwise evaluate`: how well a column can be predicted."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Unpack

import typer

from foldwise.aliases import Json
from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.commands.evaluate_view import show_evaluation
from foldwise.desktop.commands.question import (
    QuestionChoices,
    RepeatsOption,
    SplitsOption,
    with_question_options,
)
from foldwise.desktop.commands.reading import TableArgument, with_reading_options
from foldwise.desktop.commands.running import (
    RUNNERS,
    BlendOption,
    ContextColumnsOption,
    ContextRowsOption,
    DeviceOption,
    EnsembleOption,
    IntervalOption,
    ModelsOption,
    PrecisionOption,
    RunnerOption,
    SettingsOption,
    ThreadsOption,
    WeightsOption,
    check_runner,
)
from foldwise.desktop.devices import check_device
from foldwise.desktop.files import TableSource
from foldwise.desktop.progress import progress_bar
from foldwise.desktop.results import FILES, ResultsFolder
from foldwise.desktop.runners import Plan, plan_run, run_here, run_in_chrome
from foldwise.desktop.saved_settings import Request, SettingsSource, overlaid
from foldwise.desktop.split_files import FilePath
from foldwise.desktop.terminal import JsonFlag, print_json, say
from foldwise.desktop.weights.choice import WeightsChoice
from foldwise.jobs.evaluate import Settings, full_report, predictions_csv
from foldwise.jobs.evaluate.settings import as_count
from foldwise.splits import Splits
from foldwise.table import ReadOptions


def evaluate(
    table: TableSource,
    *,
    target: str | None = None,
    settings: SettingsSource = None,
    models: str | Sequence[str] | None = None,
    weights: WeightsChoice = None,
    ensemble: int | None = None,
    repeats: int | None = None,
    splits: FilePath | Splits | None = None,
    context_rows: int | None = None,
    context_columns: int | None = None,
    blend: str | Sequence[str] | None = None,
    interval: float | None = None,
    importance: bool | None = None,
    compare_random: bool = False,
    runner: str = "desktop",
    threads: int | None = None,
    device: str = "auto",
    precision: str | None = None,
    out: FilePath | None = None,
    force: bool = False,
    reading: ReadOptions | None = None,
    **choices: Unpack[QuestionChoices],
) -> Json:
    """Run the models on every split of `table`, and return the report.

    `out` is a folder for the report, the splits and the predictions. If it holds other splits, they and
    the results beside them are replaced only with `force`.
    """
    given = {
        "models": models,
        "blend": blend,
        "repeats": repeats,
        "interval": interval,
        "importance": importance,
        "ensemble": ensemble,
        "context_rows": context_rows,
        "context_columns": context_columns,
        "precision": precision,
        "compare_random": compare_random or None,
    }
    check_runner(runner, RUNNERS)
    threads = None if threads is None else as_count(threads, "threads")
    request = Request.of(table, reading, {"target": target, **choices}, weights, settings)
    saved = request.saved.options if request.saved and not request.saved.is_prediction else {}
    asked = Settings.from_json(overlaid(saved, given))
    check_device(device, asked.precision, runner)
    plan = plan_run(table, request, asked, splits)
    folder = None if out is None else ResultsFolder.checked(out, table, plan.problem.splits, force=force)
    report, predictions = run_blocking(
        _run(plan, runner, threads, device, with_predictions=folder is not None)
    )
    report = request.with_changes(report)
    if folder is not None:
        report["findings"] += predictions["findings"]
        folder.save(report, predictions["text"])
    return report


async def _run(
    plan: Plan, runner: str, threads: int | None, device: str, *, with_predictions: bool
) -> tuple[Json, Json]:
    with progress_bar("Evaluating") as watch:
        if runner == "desktop":
            evaluation = await run_here(plan, watch, threads=threads, device=device)
            return full_report(evaluation), predictions_csv(evaluation) if with_predictions else {}
        async with run_in_chrome(plan, runner, watch) as chrome:
            report = await chrome.call("finish_evaluation")
            report["table"]["name"] = plan.problem.table.name
            report["run"]["versions"]["chrome"] = chrome.version
            return report, await chrome.call("predictions") if with_predictions else {}


@with_reading_options
@with_question_options
def command(
    table: TableArgument,
    *,
    out: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Write report.json, report.html, the splits and predictions here."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace other splits in DIR.")] = False,
    settings: SettingsOption = None,
    runner: RunnerOption = "desktop",
    splits: SplitsOption = None,
    repeats: RepeatsOption = None,
    compare_random: Annotated[
        bool,
        typer.Option("--compare-random", help="Also show how much random splits would flatter the score."),
    ] = False,
    models: ModelsOption = None,
    weights: WeightsOption = None,
    ensemble: EnsembleOption = None,
    context_rows: ContextRowsOption = None,
    context_columns: ContextColumnsOption = None,
    blend: BlendOption = None,
    interval: IntervalOption = None,
    importance: Annotated[
        bool | None,
        typer.Option(
            "--importance/--no-importance", help="Measure which columns matter. Default: with the blend."
        ),
    ] = None,
    threads: ThreadsOption = None,
    device: DeviceOption = "auto",
    precision: PrecisionOption = None,
    as_json: JsonFlag = False,
    question: Json,
    reading: ReadOptions,
) -> None:
    """Measure how well a column can be predicted, on rows that the model has not seen."""
    report = evaluate(
        table,
        **question,
        settings=settings,
        context_columns=context_columns,
        blend=blend,
        interval=interval,
        importance=importance,
        models=models,
        weights=weights,
        ensemble=ensemble,
        repeats=repeats,
        splits=splits,
        context_rows=context_rows,
        compare_random=compare_random,
        runner=runner,
        threads=threads,
        device=device,
        precision=precision,
        out=out,
        force=force,
        reading=reading,
    )
    if as_json:
        print_json(report)
        return
    show_evaluation(report)
    if out is not None:
        saved = [name for name in FILES if Path(out, name).expanduser().exists()]
        say(f"\nSaved {', '.join(saved)} in {out}.")
