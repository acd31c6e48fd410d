"""What the benchmark page measures, on this machine's GPU: in Chrome, and on the desktop."""

import asyncio
import tempfile
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from foldwise.desktop.chrome.page import chrome_engine
from foldwise.desktop.devices import open_network
from foldwise.desktop.weights.choice import choose_models
from foldwise.desktop.weights.store import convert
from foldwise.errors import UnavailableError
from foldwise.jobs.benchmark import Benchmark, Subject, benchmark_report, cases_for

UNMEASURED = "GPU speed is unmeasured."


def run():
    with tempfile.TemporaryDirectory() as folder, patch.dict("os.environ", FOLDWISE_CACHE=folder):
        compact = choose_models("compact", ["classifier"], print)[0]
        for place, work in (("Chrome", _in_chrome(compact)), ("Desktop", _on_the_desktop(compact, folder))):
            try:
                yield from _rows(place, asyncio.run(work))
            except UnavailableError as error:
                yield place, f"No GPU. {error} {UNMEASURED}", ""


async def _in_chrome(compact):
    async with chrome_engine([compact]) as chrome:
        adapter = await chrome.call("weights.adapter")
        if adapter["is_software"]:
            raise UnavailableError(f"The only WebGPU adapter ({adapter['name']}) is software.")
        await chrome.call(
            "session.start", job="benchmark", catalog=await chrome.catalog(), releases=await chrome.releases()
        )
        while await chrome.call("session.advance", job="benchmark"):
            pass
        return (await chrome.call("session.finish", job="benchmark"))["report"]


async def _on_the_desktop(compact, folder):
    device = open_network(compact).backend.device
    if device.backend == "cpu":
        raise UnavailableError(device.why_not_gpu)
    # It imports torch, which a machine without a GPU is spared.
    from tests.support.checkpoints import config_of, save_checkpoint

    seeded = convert(
        save_checkpoint(Path(folder, "seeded.ckpt"), config_of("official", "classifier")), "seeded"
    )
    benchmark = Benchmark([_subject(model, device.backend) for model in (compact, seeded)], is_software=False)
    async for _ in benchmark.run():
        pass
    name = ", ".join(filter(None, [device.backend, device.adapter]))
    return benchmark_report(benchmark, {"name": name, "is_software": False}, "fp32")


def _subject(model, device):
    return Subject(
        model.weights,
        cases_for(official_size=model.weights.name == "seeded"),
        open_gpu=lambda: nullcontext(open_network(model, device=device)),
        open_reference=lambda: nullcontext(open_network(model, device="cpu")),
    )


def _rows(place, report):
    yield f"{place} ({report['adapter']['name']})", report["verdict"]["sentence"], "the CPU's answers"
    for model in report["models"]:
        for row in model["speed"]:
            aim = f"{row['aim_seconds']} s" if row["aim_seconds"] else ""
            yield f"{place}: {model['title']}, a split of {row['title']}", row["summary"], aim
        if model["load_seconds"] is not None:
            once = f"{model['load_seconds']:.1f} s and {model['compile_seconds']:.1f} s"
            yield f"{place}: {model['title']}, loading and compiling", once, ""
