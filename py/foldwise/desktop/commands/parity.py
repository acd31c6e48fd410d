"""`foldwise parity`: the desktop against headless Chrome, on the same indices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Unpack

import typer

from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.cli import EXIT_CHECK_FAILED
from foldwise.desktop.commands.evaluate_view import describe_run
from foldwise.desktop.commands.keywords import QuestionChoices, require_known
from foldwise.desktop.commands.question import (
    RepeatsOption,
    SplitsOption,
    with_question_options,
)
from foldwise.desktop.commands.reading import TableArgument, with_reading_options
from foldwise.desktop.commands.running import (
    ContextRowsOption,
    DeviceOption,
    EnsembleOption,
    ModelsOption,
    PrecisionOption,
    WeightsOption,
)
from foldwise.desktop.devices import check_device
from foldwise.desktop.files import FilePath, TableSource
from foldwise.desktop.place import check_runner
from foldwise.desktop.progress import progress_bar, spinner
from foldwise.desktop.runners import Plan, plan_run, run_here, run_in_chrome
from foldwise.desktop.saved_settings import Request
from foldwise.desktop.terminal import JsonFlag, print_json, print_table, say
from foldwise.desktop.weights.choice import WeightsChoice
from foldwise.jobs.evaluate import EvaluateOptions
from foldwise.jobs.parity import Subset, compare, observe
from foldwise.jobs.parity.fields import DigestCheck, ModelChecks, ParityReport, ParityScope, ToleranceCheck
from foldwise.jobs.question import Question
from foldwise.learners.lineup import most_inputs
from foldwise.learners.tabicl import columns_held
from foldwise.network.backend import WASM
from foldwise.network.chunks import most_rows
from foldwise.splits import Splits
from foldwise.table import ReadOptions
from foldwise.table.labels import counted

# A software adapter is about a hundred times slower than WASM.
SUBSETS = {
    "wasm": Subset(splits=3, training_rows=700, test_rows=350, columns=30, members=2),
    "webgpu": Subset(splits=1, training_rows=100, test_rows=50, columns=8, members=2),
}
_DIGEST_TITLES = {
    "table": "table",
    "own_splits": "indices that each makes",
    "given_splits": "indices that the desktop hands over",
    "features": "feature columns",
    "model_inputs": "rows fed to the model",
    "metrics_of_same_predictions": "metrics of the same predictions",
}


def parity(
    table: TableSource,
    *,
    target: str,
    runner: str = "wasm",
    full: bool = False,
    models: str | Sequence[str] | None = None,
    weights: WeightsChoice = None,
    ensemble: int | None = None,
    repeats: int | None = None,
    splits: FilePath | Splits | None = None,
    context_rows: int | None = None,
    device: str = "auto",
    precision: str | None = None,
    reading: ReadOptions | None = None,
    **choices: Unpack[QuestionChoices],
) -> ParityReport:
    """Compare `runner` with the desktop. The models run on a small subset, unless `full`.

        assert foldwise.parity("sales.csv", target="won", runner="webgpu")["passed"]

    `precision` applies to WebGPU, or with WASM to the desktop's GPU. The other side keeps 32 bits.
    """
    require_known(choices, parity)
    settings = EvaluateOptions.from_json(
        {
            "models": models,
            "ensemble": ensemble,
            "repeats": repeats,
            "context_rows": context_rows,
            "importance": False,
            "precision": precision,
        }
    )
    check_runner(runner, list(SUBSETS))
    if runner == "wasm" and settings.precision == "fp16" and device == "auto":
        # A desktop that fell back to 32 bits would pass a check of what it never ran.
        device = "gpu"
    check_device(device, settings.precision if runner == "wasm" else "fp32")
    subset = None if full else SUBSETS[runner]
    if subset and ensemble is None:
        settings = replace(settings, ensemble=subset.members)
    with spinner("Reading the table"):
        request = Request.of(table, reading, {"target": target, **choices}, weights, None, splits)
    plan = plan_run(table, request, settings)
    if plan.model:
        # Each runner would otherwise sample a large table to its own size. WASM holds the least.
        problem, config = subset.of(plan.problem) if subset else plan.problem, plan.model.weights.config
        columns = columns_held(config, WASM, max(len(split.train) for split in problem.splits))
        rows = most_rows(config, WASM, min(columns, most_inputs(problem.features, problem.reach)))
        plan = replace(
            plan, settings=replace(settings, context_rows=context_rows or rows, context_columns=columns)
        )
    return run_blocking(_check(plan, runner, subset, device))


async def _check(plan: Plan, runner: str, subset: Subset | None, device: str) -> ParityReport:
    exact = replace(plan, settings=replace(plan.settings, precision="fp32"))
    here, there = (exact, plan) if runner == "webgpu" else (plan, exact)
    with progress_bar("Desktop") as watch:
        evaluation = await run_here(here, watch, subset, device=device)
    desktop = observe(plan.problem, evaluation)
    with progress_bar("Chrome") as watch:
        async with run_in_chrome(there, runner, watch, subset) as chrome:
            browser = await chrome.call("observe", reference=desktop)
            browser["run"]["versions"]["chrome"] = chrome.version
    checked = evaluation.trials[0].problem
    longest = max(len(split.train) for split in checked.splits)
    scope = ParityScope(
        full=subset is None,
        splits=len(checked.splits),
        training_rows=min(longest, plan.settings.context_rows or longest),
        test_rows=max(len(split.test) for split in checked.splits),
        columns=len(checked.features),
        members=plan.settings.ensemble,
    )
    return {**compare(checked, desktop, browser), "runner": runner, "scope": scope}


@with_reading_options
@with_question_options
def command(
    table: TableArgument,
    *,
    runner: Annotated[str, typer.Option(metavar="WHERE", help="wasm or webgpu.")] = "wasm",
    full: Annotated[bool, typer.Option("--full", help="Run every split, row, column and member.")] = False,
    splits: SplitsOption = None,
    repeats: RepeatsOption = None,
    models: ModelsOption = None,
    weights: WeightsOption = None,
    ensemble: EnsembleOption = None,
    context_rows: ContextRowsOption = None,
    device: DeviceOption = "auto",
    precision: PrecisionOption = None,
    as_json: JsonFlag = False,
    question: Question,
    reading: ReadOptions,
) -> None:
    """Check that headless Chrome gives the desktop's answer. Exits 1 if it does not."""
    report = parity(
        table,
        **question.to_json(),
        runner=runner,
        full=full,
        models=models,
        weights=weights,
        ensemble=ensemble,
        repeats=repeats,
        splits=splits,
        context_rows=context_rows,
        device=device,
        precision=precision,
        reading=reading,
    )
    (print_json if as_json else _show)(report)
    raise typer.Exit(0 if report["passed"] else EXIT_CHECK_FAILED)


def _show(report: ParityReport) -> None:
    scope = report["scope"]
    for run in report["runs"].values():
        say(describe_run(run))
    say(
        "Digests cover the whole table and every split. "
        f"The models ran {counted(scope['splits'], 'split')} of up to "
        f"{scope['training_rows']:,} training and {scope['test_rows']:,} test rows, with "
        f"{counted(scope['columns'], 'column')}{'' if scope['full'] else '; --full runs everything'}.\n"
    )
    rows = [
        [_DIGEST_TITLES[name], check["desktop"][-12:], check["browser"][-12:], _verdict(check)]
        for name, check in report["digests"].items()
    ]
    print_table(["must be identical", "desktop", report["runner"], ""], rows)
    say()
    rows = [
        [f"{model} {name}", _small(check["difference"]), _small(check["tolerance"]), _verdict(check)]
        for model, checks in report["models"].items()
        for name, check in _worth_showing(checks).items()
    ]
    print_table(["must be close", "largest difference", "tolerance", ""], rows)
    for model, checks in report["models"].items():
        if checks["tied_rows"]:
            first_few = ", ".join(map(str, checks["tied_rows"][:10]))
            say(f"{model}: {counted(len(checks['tied_rows']), 'row')} tied within the tolerance: {first_few}")
    say(f"\n{report['runner']} {'agrees' if report['passed'] else 'does not agree'} with the desktop.")


def _worth_showing(checks: ModelChecks) -> dict[str, ToleranceCheck]:
    """The outputs, every metric that differs by more than its tolerance, and the nearest to doing so."""
    metrics = checks["metrics"]
    beyond = {
        name: check for name, check in metrics.items() if not check["passed"] or check["explained_by_ties"]
    }
    within = [name for name in metrics if name not in beyond]
    shown = {"outputs": checks["outputs"], **beyond}
    if within:
        worst = max(within, key=lambda name: (metrics[name]["difference"] or 0) / metrics[name]["tolerance"])
        shown[f"{worst} (worst of {len(within)})"] = metrics[worst]
    return shown


def _verdict(check: DigestCheck | ToleranceCheck) -> str:
    return "ties" if check.get("explained_by_ties") else "ok" if check["passed"] else "DIFFERS"


def _small(value: float | None) -> str:
    return "not comparable" if value is None else f"{value:.1e}"
