"""What every result of a model says of its device, its weights and any sampling."""

import platform
from dataclasses import asdict

import numpy as np

from foldwise.aliases import Json
from foldwise.findings import Finding
from foldwise.learners.learner import Prediction
from foldwise.network.backend import Device
from foldwise.network.inference import Network
from foldwise.version import __version__


def what_ran(device: Device, network: Network | None, members: int | None) -> Json:
    return {
        "runner": device.runner,
        "backend": device.backend,
        "adapter": device.adapter,
        "why_not_webgpu": device.why_not_webgpu,
        "provider": device.provider,
        "why_not_gpu": device.why_not_gpu,
        "lost_gpu": device.stands_in_for and device.stands_in_for.backend,
        "cpu_operators": None if device.cpu_operators is None else list(device.cpu_operators),
        "precision": device.precision if network else None,
        "why_not_fp16": device.why_not_fp16,
        "threads": device.threads,
        "workers": device.workers,
        "weights": network.weights.name if network else None,
        "weights_digest": network.weights.digest if network else None,
        "ensemble": members if network else None,
        **(asdict(network.backend.usage()) if network else {}),
        "versions": {
            "foldwise": __version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
            "runtime": device.runtime,
        },
    }


def sampling_findings(prediction: Prediction, offered: int, *, in_time: bool) -> list[Finding]:
    findings = []
    if prediction.is_sampled:
        used, which = prediction.context_rows, "the latest" if in_time else "a seeded sample of"
        message = f"TabICL learned from {which} {used:,} of the {offered:,} training rows."
        findings.append(
            Finding("sampled_context", message, remedy=f"--context-rows {used} repeats it on any runner.")
        )
    if columns := prediction.context_columns:
        message = (
            f"TabICL took the {len(columns):,} columns that tell most about the target in its training rows."
        )
        remedy = f"--context-columns {len(columns)} repeats it on any runner."
        findings.append(Finding("sampled_columns", message, remedy=remedy))
    return findings
