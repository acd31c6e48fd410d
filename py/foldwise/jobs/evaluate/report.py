"""An evaluation as data. The terminal and the page only render it, and it holds no table rows."""

import platform
from dataclasses import asdict, replace

import numpy as np

from foldwise.aliases import Json
from foldwise.findings import Finding
from foldwise.jobs.evaluate.evaluation import Evaluation, Outcome, Trial
from foldwise.jobs.evaluate.scoring import headline, interval_design
from foldwise.metrics import compare_models, describe, report_model, summarize_splits
from foldwise.version import __version__

FORMAT = 1
BASELINE = "constant"


def running_report(evaluation: Evaluation) -> Json:
    """The finished splits without intervals or curves, which makes it cheap enough to show after each."""
    trial, problem = evaluation.trials[0], evaluation.problem
    table, described = problem.table, problem.to_json()
    findings = [*table.findings, *problem.findings, *_sampling_findings(trial)]
    return {
        "format": FORMAT,
        "table": {"name": table.name, "rows": table.rows, "digest": table.digest},
        **described,
        "findings": [finding.to_json() for finding in findings],
        "settings": {**problem.question.to_json(), **evaluation.settings.to_json()},
        "protocol": {
            **described["protocol"],
            "repeats": trial.problem.splits.repeats,
            "repeats_available": problem.splits.repeats,
        },
        "run": _run(evaluation),
        "headline": headline(problem),
        "models": {
            name: {"metrics": summarize_splits([each.scored for each in outcomes]), **_telemetry(outcomes)}
            for name, outcomes in trial.outcomes.items()
        },
    }


def full_report(evaluation: Evaluation) -> Json:
    """A run that was stopped gets no bootstrap intervals, which would keep its user waiting."""
    report, (trial, *random) = running_report(evaluation), evaluation.trials
    design, scored, drawn = interval_design(trial.problem), trial.scored, evaluation.resamples
    if not evaluation.is_complete:
        design, drawn = replace(design, resamples=0), {}
    for name, splits in scored.items():
        model = report["models"][name]
        model |= report_model(splits, design, drawn.get(name))
        if name != BASELINE and BASELINE in scored:
            pair = [drawn[name], drawn[BASELINE]] if drawn else []
            model["against_constant"] = compare_models(splits, scored[BASELINE], design, pair)
    if random and evaluation.is_complete:
        report["random_split"] = _flattery(report["models"], random[0])
    return report


def _run(evaluation: Evaluation) -> Json:
    device, network, splits = evaluation.device, evaluation.network, evaluation.trials[0].problem.splits
    finished = evaluation.trials[0].finished
    members = [each.prediction.members or 0 for each in evaluation.trials[0].outcomes.get("tabicl", [])]
    return {
        "runner": device.runner,
        "backend": device.backend,
        "adapter": device.adapter,
        "why_not_webgpu": device.why_not_webgpu,
        "threads": device.threads,
        "weights": network.weights.name if network else None,
        "weights_digest": network.weights.digest if network else None,
        "ensemble": max(members, default=evaluation.settings.ensemble) if network else None,
        **(asdict(network.backend.usage()) if network else {}),
        "splits": [{"repeat": split.repeat, "fold": split.fold} for split in splits.items[:finished]],
        "planned_splits": len(splits),
        "partial": not evaluation.is_complete,
        "versions": {
            "foldwise": __version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
            "runtime": device.runtime,
        },
    }


def _telemetry(outcomes: list[Outcome]) -> Json:
    seconds, tested = [each.seconds for each in outcomes], sum(len(each.split.test) for each in outcomes)
    telemetry: Json = {
        "split_seconds": seconds,
        "mean_split_seconds": sum(seconds) / len(seconds),
        "rows_per_second": tested / sum(seconds) if sum(seconds) > 0 else None,
    }
    if outcomes[0].prediction.members:
        telemetry["members"] = [each.prediction.members for each in outcomes]
        telemetry["context_rows"] = [each.prediction.context_rows for each in outcomes]
    return telemetry


def _sampling_findings(trial: Trial) -> list[Finding]:
    for outcome in trial.outcomes.get("tabicl", []):
        used, offered = outcome.prediction.context_rows, len(outcome.split.train)
        if used is not None and used < offered:
            message = f"TabICL learned from a seeded sample of {used:,} of the {offered:,} training rows."
            return [
                Finding("sampled_context", message, remedy=f"--context-rows {used} repeats it on any runner.")
            ]
    return []


def _flattery(honest: Json, random: Trial) -> Json:
    """Each mean under random splits, and by how much it looks better than the honest one."""

    def compared(model: str, metric: str, mean: float | None) -> Json:
        truth = honest[model]["metrics"][metric]["mean"]
        sign = 1 if describe(metric).direction == "higher" else -1
        return {
            "mean": mean,
            "flattered_by": None if mean is None or truth is None else sign * (mean - truth),
        }

    return {
        "digest": random.problem.splits.digest,
        "models": {
            model: {
                metric: compared(model, metric, summary["mean"])
                for metric, summary in summarize_splits(splits).items()
            }
            for model, splits in random.scored.items()
        },
    }
