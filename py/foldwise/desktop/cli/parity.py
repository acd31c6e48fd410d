"""`foldwise parity`, and its report in the terminal."""

import typer

from foldwise.desktop.api.parity import parity
from foldwise.desktop.cli import EXIT_CHECK_FAILED
from foldwise.desktop.cli.deriving import command_for
from foldwise.desktop.cli.evaluate import describe_run
from foldwise.desktop.terminal import print_json, print_table, say
from foldwise.jobs.parity.fields import DigestCheck, ModelChecks, ParityReport, ToleranceCheck
from foldwise.options import Values
from foldwise.table.labels import counted

_DIGEST_TITLES = {
    "table": "table",
    "own_splits": "indices that each makes",
    "given_splits": "indices that the desktop hands over",
    "features": "feature columns",
    "model_inputs": "rows fed to the model",
    "metrics_of_same_predictions": "metrics of the same predictions",
}


@command_for(parity)
def command(given: Values, as_json: bool) -> None:
    """Check that headless Chrome gives the desktop's answer. Exits 1 if it does not."""
    report = parity(**given)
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
        _closeness(f"{model} {name}", check)
        for model, checks in report["models"].items()
        for name, check in _worth_showing(checks).items()
    ]
    if encoder := report.get("text_model"):
        own = {f"vectors of {counted(encoder['texts'], 'text')}": encoder["vectors"]}
        own |= {f"{model} error, with its own vectors": check for model, check in encoder["errors"].items()}
        rows += [_closeness(name, check) for name, check in own.items()]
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


def _closeness(name: str, check: ToleranceCheck) -> list[str]:
    return [name, _small(check["difference"]), _small(check["tolerance"]), _verdict(check)]


def _verdict(check: DigestCheck | ToleranceCheck) -> str:
    return "ties" if check.get("explained_by_ties") else "ok" if check["passed"] else "DIFFERS"


def _small(value: float | None) -> str:
    return "not comparable" if value is None else f"{value:.1e}"
