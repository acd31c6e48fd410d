"""An evaluation's estimate in the terminal."""

from foldwise.desktop.commands.evaluate_view import describe_run
from foldwise.desktop.terminal import print_table, say, warn
from foldwise.jobs.evaluate.estimate import EstimateReport, RunEstimate, roughly
from foldwise.table.labels import counted


def announce(estimate: EstimateReport, *, quick: bool, resumes: bool) -> None:
    """On standard error, as a run starts. It never waits for an answer."""
    full, shorter = estimate["full"], estimate["quick"]
    if quick and shorter:
        warn(f"Quick run. {_sentence(shorter)} The full run would take about {roughly(full['seconds'])}.")
    else:
        warn(_sentence(full))
        if shorter and shorter["advised"]:
            first = roughly(shorter["seconds"])
            then = ", and the full run goes on from it" if resumes else ""
            warn(f"With --quick, a first answer takes about {first}{then}.")
    if estimate["hint"]:
        warn(estimate["hint"])


def show_estimate(estimate: EstimateReport) -> None:
    runs = {"full": estimate["full"]} | ({"quick": estimate["quick"]} if estimate["quick"] else {})
    say(_sentence(estimate["full"]))
    say(describe_run(estimate["run"]))
    say()
    rows = [
        [part, *(_cell(run["seconds_of"][part]) for run in runs.values())]
        for part in estimate["full"]["seconds_of"]
    ]
    rows.append(["in all", *(_cell(run["seconds"]) for run in runs.values())])
    print_table(["about", *(f"{name}: {_scope(run)}" for name, run in runs.items())], rows)
    if estimate["hint"]:
        say(f"\n{estimate['hint']}")


def _cell(seconds: float) -> str:
    """Short parts that were each rounded up would not add up to their total."""
    return f"{seconds:.1f} s" if seconds < 10 else roughly(seconds)


def _sentence(run: RunEstimate) -> str:
    time = f"about {roughly(run['seconds'])} on this device"
    if run["saved_share"] > 0:
        return (
            f"Saved work covers {run['saved_share']:.0%} of this run ({_scope(run)}). The rest takes {time}."
        )
    return f"Estimated time: {time}, for {_scope(run)}."


def _scope(run: RunEstimate) -> str:
    return counted(run["splits"], "split") + (
        f" × {counted(run['ensemble'], 'member')}" if run["ensemble"] else ""
    )
