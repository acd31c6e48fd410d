"""What every result of a model says of its device, its weights and any sampling."""

import platform
from typing import Literal, TypedDict

import numpy as np

from foldwise.findings import Finding
from foldwise.jobs.text_model import TextModelJson
from foldwise.learners.learner import Prediction
from foldwise.network.backend import Device, Precision, Processor
from foldwise.network.inference import Network
from foldwise.version import __version__
from foldwise.wording import mention


class UsageJson(TypedDict, total=False):
    """Only a run with a network has these."""

    load_seconds: float
    compile_seconds: float
    dispatches: int


class TextUsage(TypedDict, total=False):
    """Only a run with text that the sentence encoder would read has this."""

    text_model: TextModelJson


class WhatRan(UsageJson, TextUsage):
    runner: Literal["desktop", "wasm", "webgpu"]
    backend: Processor
    adapter: str | None
    why_not_webgpu: str | None
    provider: str | None
    why_not_gpu: str | None
    lost_gpu: Processor | None
    cpu_operators: list[str] | None
    precision: Precision | None
    why_not_fp16: str | None
    threads: int | None
    workers: int | None
    weights: str | None
    weights_digest: str | None
    ensemble: int | None
    versions: dict[str, str | None]


def what_ran(
    device: Device, network: Network | None, members: int | None, text_model: TextModelJson | None = None
) -> WhatRan:
    of_text: TextUsage = {"text_model": text_model} if text_model else {}
    return {
        "runner": device.runner,
        "backend": device.backend,
        "adapter": device.adapter,
        "why_not_webgpu": device.why_not_webgpu,
        "provider": device.provider,
        "why_not_gpu": device.why_not_gpu,
        "lost_gpu": device.stands_in_for.backend if device.stands_in_for else None,
        "cpu_operators": None if device.cpu_operators is None else list(device.cpu_operators),
        "precision": device.precision if network else None,
        "why_not_fp16": device.why_not_fp16,
        "threads": device.threads,
        "workers": device.workers,
        "weights": network.weights.name if network else None,
        "weights_digest": network.weights.digest if network else None,
        "ensemble": members if network else None,
        **_usage(network),
        **of_text,
        "versions": {
            "foldwise": __version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
            "runtime": device.runtime,
        },
    }


def _usage(network: Network | None) -> UsageJson:
    if network is None:
        return {}
    used = network.backend.usage()
    return {
        "load_seconds": used.load_seconds,
        "compile_seconds": used.compile_seconds,
        "dispatches": used.dispatches,
    }


def sampling_findings(prediction: Prediction, offered: int, *, in_time: bool) -> list[Finding]:
    findings = []
    if prediction.is_sampled:
        used, which = prediction.context_rows, "the latest" if in_time else "a seeded sample of"
        message = f"TabICL learned from {which} {used:,} of the {offered:,} training rows."
        findings.append(
            Finding(
                "sampled_context",
                message,
                remedy=f"{mention('context_rows', used)} repeats it on any runner.",
            )
        )
    if columns := prediction.context_columns:
        message = (
            f"TabICL took the {len(columns):,} columns that tell most about the target in its training rows."
        )
        remedy = f"{mention('context_columns', len(columns))} repeats it on any runner."
        findings.append(Finding("sampled_columns", message, remedy=remedy))
    return findings
