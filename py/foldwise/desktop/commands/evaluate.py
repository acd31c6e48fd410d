"""`foldwise evaluate`: how well a column can be predicted."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Unpack

import typer

from foldwise.aliases import Json
from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.commands.estimate_view import announce, show_estimate
from foldwise.desktop.commands.evaluate_view import show_evaluation
from foldwise.desktop.commands.keywords import QuestionChoices, require_known
from foldwise.desktop.commands.modelling import with_modelling_options
from foldwise.desktop.commands.option_sets import options_under
from foldwise.desktop.commands.question import with_question_options
from foldwise.desktop.commands.reading import TableArgument, with_reading_options
from foldwise.desktop.commands.running import ModelsOption
from foldwise.desktop.drafts import Drafts
from foldwise.desktop.evaluating import open_run, write_predictions
from foldwise.desktop.files import FilePath, TableSource
from foldwise.desktop.place import Place
from foldwise.desktop.progress import progress_bar, spinner
from foldwise.desktop.results import FILES, PREDICTIONS, ResultsFolder
from foldwise.desktop.runners import Plan, plan_run
from foldwise.desktop.saved_settings import Request, SettingsSource, overlaid
from foldwise.desktop.saved_work import SavedWork, remove_expired
from foldwise.desktop.terminal import JsonFlag, print_json, say, warn
from foldwise.desktop.weights.choice import WeightsChoice
from foldwise.errors import FoldwiseError
from foldwise.jobs.evaluate import EvaluateOptions
from foldwise.jobs.evaluate.estimate import EstimateReport
from foldwise.jobs.evaluate.fields import EvaluationReport
from foldwise.jobs.evaluate.identity import work_title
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
    compare_random: bool | None = None,
    quick: bool | None = None,
    estimate: bool = False,
    resume: bool = True,
    fresh: bool = False,
    runner: str = "desktop",
    threads: int | None = None,
    device: str = "auto",
    precision: str | None = None,
    out: FilePath | None = None,
    force: bool = False,
    reading: ReadOptions | None = None,
    **choices: Unpack[QuestionChoices],
) -> Any:
    """Measure how well the column `target` can be predicted, on rows that the models have not seen.

        report = foldwise.evaluate("sales.csv", target="won", group="customer", out="results")
        print(report["verdict"]["sentence"], report["models"]["blend"]["metrics"]["roc_auc"]["mean"])

    `table` is a path, or a pandas or Polars frame. The keywords are the options of `foldwise evaluate`,
    with underscores, and `reading` holds those for reading the table.

    `out` is a folder for the report, the splits and the predictions. Files that it holds are replaced
    only with `force`, or by the full run that goes on from the `quick` one that wrote them.

    A run that was stopped, or was `quick`, leaves its work in the user's cache, and the same call goes on
    from there. `fresh` removes that work first, and `resume=False` neither reads nor saves any.
    With `estimate`, nothing runs, and the result says how long it would take.

    Raises InputError for a table or an option that cannot be used, and UnavailableError if the weights,
    the device or Chrome cannot be had, or the system fails to write.
    """
    require_known(choices, evaluate)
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
        "compare_random": compare_random,
        "quick": quick,
    }
    place = Place(runner, threads, device)
    with spinner("Reading the table"):
        request = Request.of(table, reading, {"target": target, **choices}, weights, settings, splits)
    saved = request.saved.options if request.saved and not request.saved.is_prediction else {}
    asked = EvaluateOptions.from_json(overlaid(saved, given))
    place.require(asked.precision)
    plan = plan_run(table, request, asked)
    remove_expired()
    if estimate:
        return run_blocking(_estimate(plan, place, resumes=resume and not fresh))
    folder = None if out is None else ResultsFolder.checked(out, table, plan, force=force)
    sitting = _Sitting(plan, resume, fresh)
    try:
        with Drafts() as drafts:
            report = request.with_changes(run_blocking(sitting.run(place, folder, drafts)))
            if folder is not None:
                folder.save(report, drafts)
    except KeyboardInterrupt:
        warn(f"Stopped. {sitting.how_to_go_on() or 'No work of this run is saved.'}")
        raise
    except FoldwiseError:
        if advice := sitting.how_to_go_on():
            warn(advice)
        raise
    if sitting.work and not report["run"]["quick"]:
        sitting.work.remove()
    elif advice := sitting.how_to_go_on("Run it with --full in place of --quick"):
        warn(advice)
    return report


async def _estimate(plan: Plan, place: Place, *, resumes: bool) -> EstimateReport:
    async with open_run(plan, place) as run:
        work = SavedWork(await run.key())
        return await run.estimate(work.names() if resumes else [])


@dataclass
class _Sitting:
    """One call's part of an evaluation, which may take several."""

    plan: Plan
    resumes: bool
    is_fresh: bool
    work: SavedWork | None = None

    async def run(self, place: Place, folder: ResultsFolder | None, drafts: Drafts) -> EvaluationReport:
        """The predictions for `folder` are left in `drafts`."""
        async with open_run(self.plan, place) as run:
            work = SavedWork(await run.key(), work_title(self.plan.problem))
            if self.is_fresh:
                work.require_removed()
            self.work = work if self.resumes else None
            estimate = await run.estimate(work.names() if self.resumes else [])
            announce(estimate, quick=self.plan.settings.quick, resumes=self.resumes)
            with progress_bar("Evaluating") as watch:
                report = await run.finish(watch, self.work)
            if folder is not None:
                with spinner("Writing the predictions"), drafts.open(folder.path / PREDICTIONS) as file:
                    report["findings"] += await write_predictions(run, file.write)
            return report

    def how_to_go_on(self, again: str = "Run the same command") -> str | None:
        """None if no work is saved."""
        if not (self.work and self.work.names()):
            return None
        again += ", but without --fresh," if self.is_fresh else ""
        return f"The finished work is saved. {again} to go on, or remove it with `foldwise runs clear`."


_lengthy = options_under("Long runs")


@with_reading_options
@with_question_options
@with_modelling_options
def command(
    table: TableArgument,
    *,
    out: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Write report.json, report.html, the splits and predictions here."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the files that DIR holds.")] = False,
    compare_random: Annotated[
        bool | None,
        typer.Option(
            "--compare-random/--no-compare-random",
            help="Also show how much random splits would flatter the score.",
        ),
    ] = None,
    models: ModelsOption = None,
    importance: Annotated[
        bool | None,
        typer.Option(
            "--importance/--no-importance", help="Measure which columns matter. Default: with the blend."
        ),
    ] = None,
    estimate: Annotated[
        bool, _lengthy("--estimate", None, "Only say how long the run would take here.")
    ] = False,
    quick: Annotated[
        bool | None,
        _lengthy("--quick/--full", None, "One repeat and two members, which a full run goes on from."),
    ] = None,
    resume: Annotated[
        bool, _lengthy("--resume/--no-resume", None, "Save finished work in the cache, and go on from it.")
    ] = True,
    fresh: Annotated[
        bool, _lengthy("--fresh", None, "Remove this run's saved work, and start again.")
    ] = False,
    as_json: JsonFlag = False,
    modelling: Json,
    question: Json,
    reading: ReadOptions,
) -> None:
    """Measure how well a column can be predicted, on rows that the model has not seen."""
    report = evaluate(
        table,
        **question,
        **modelling,
        importance=importance,
        models=models,
        compare_random=compare_random,
        estimate=estimate,
        quick=quick,
        resume=resume,
        fresh=fresh,
        out=out,
        force=force,
        reading=reading,
    )
    if as_json:
        print_json(report)
    elif estimate:
        show_estimate(report)
    else:
        show_evaluation(report)
        if out is not None:
            saved = [name for name in FILES if Path(out, name).expanduser().exists()]
            say(f"\nSaved {', '.join(saved)} in {out}.")
        else:
            say("\nWith --out DIR, the predictions and a report with charts are saved too.")
