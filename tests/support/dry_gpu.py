"""What the engine asks of WebGPU, counted without the arithmetic, which is too slow on a software adapter."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import onnx

from foldwise.desktop.server import app_site
from foldwise.jobs.parity import Subset
from tests.support.sites import in_release, prepend_to_worker, replace_in


def unchecked_site(model):
    """The known-answer check runs on the CPU here, which spares the compiling of its shaders."""
    site = app_site([model])
    check = onnx.load(model.folder / "check_attention.onnx").graph.node
    provider = json.dumps({"name": "webgpu", "forceCpuNodeNames": [node.name for node in check if node.name]})
    replace_in(site, in_release(site, "bridge.js"), '?"webgpu":"wasm"]', f'?{provider}:"wasm"]')
    return site


def dry_site(model, *, logs_nodes=False):
    site = unchecked_site(model)
    if logs_nodes:
        replace_in(site, in_release(site, "bridge.js"), "logSeverityLevel:3", "logSeverityLevel:0")
        replace_in(site, in_release(site, "bridge.js"), 'logLevel="error"', 'logLevel="verbose"')
    prepend_to_worker(site, Path(__file__).with_suffix(".js").read_text())
    return site


def run_one_split(engine, csv, runner, members, training_rows=10**9, test_rows=10**9, **settings):
    """The first split of the table, cut down to so many rows."""
    engine.ask(csv)
    subset = Subset(1, training_rows, test_rows, columns=10**9, members=members)
    engine.start(runner, asdict(subset), ensemble=members, **settings)
    while engine.advance():
        pass


def count_one_split(engine, csv, members, **sizes):
    """The bytes include the buffers that earlier runs of this engine have left."""
    run_one_split(engine, csv, "webgpu", members, **sizes)
    counted = engine.page.workers[0].evaluate("takeCounts()")
    counted["cpu_operators"] = _cpu_operators("\n".join(counted.pop("log")))
    return counted


def _cpu_operators(log):
    """Of the graphs that onnxruntime has logged as it loaded them."""
    placements = re.split(r"placed on \[", log)
    on_cpu = (each for each in placements if each.startswith("CPUExecutionProvider"))
    return {kind for each in on_cpu for kind in re.findall(r"AssignedToAnEp\] +(\w+) \(", each)}
