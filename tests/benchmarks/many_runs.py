"""Whether fifty runs in one page grow its memory. Each opens a new table in the app, and evaluates it."""

import json

from playwright.sync_api import expect

from foldwise.desktop.server import app_site, serving
from foldwise.desktop.weights.choice import KINDS, choose_models
from tests.benchmarks.chrome import chrome_on, engine_on
from tests.support.headless import synthetic_csv
from tests.support.sites import prepend_to_worker
from tests.web.actions import choose, drop, evaluate_quickly, open_job, region
from tests.web.browsing import PATIENCE_MS, visiting

RUNS = 50
# A software adapter takes seconds for each pass.
GPU_RUNS = 4
# Otherwise a measurement waits up to a minute for the next collection of garbage.
MEASURE_AT_ONCE = "--enable-blink-features=ForceEagerMeasureMemory"
CATCH_THE_WORKER = """globalThis.Worker = class extends Worker {
    constructor(...all) { super(...all); globalThis.python = this; }
};"""
COUNT_GPU_BYTES = """if (globalThis.GPUDevice) {
    globalThis.gpuBytes = 0;
    const [create, destroy] = [GPUDevice.prototype.createBuffer, GPUBuffer.prototype.destroy];
    const live = new WeakSet();
    GPUDevice.prototype.createBuffer = function (descriptor) {
        const buffer = create.call(this, descriptor);
        live.add(buffer);
        gpuBytes += buffer.size;
        return buffer;
    };
    GPUBuffer.prototype.destroy = function () {
        if (live.delete(this)) gpuBytes -= this.size;
        destroy.call(this);
    };
}"""


def run(runs=RUNS, gpu_runs=GPU_RUNS):
    site = app_site(choose_models("compact", KINDS, print))
    every = max(runs // 5, 2)
    held = _in_the_app(site, runs, every)
    for what in held[0]:
        yield f"{what}, after every {every} runs", "; ".join(f"{each[what]:,}" for each in held), "no growth"
    if gpu_runs:
        yield _on_the_gpu(site, gpu_runs)


def _in_the_app(site, runs, every):
    expect.set_options(timeout=PATIENCE_MS)
    held = []
    with (
        serving(site) as address,
        chrome_on(flags=[MEASURE_AT_ONCE]) as browser,
        visiting(browser, "about:blank", service_workers="block") as page,
    ):
        page.add_init_script(CATCH_THE_WORKER)
        page.on("dialog", lambda question: question.accept())
        page.goto(address)
        for number in range(1, runs + 1):
            drop(page, f"table {number}.csv", synthetic_csv(60, 3, seed=number))
            expect(region(page, "The table")).to_contain_text(f"table {number}.csv")
            open_job(page, "Test")
            choose(page, "Column to predict", "y")
            has_all = number == 1 or number % every == 0
            evaluate_quickly(page, ["TabICL", "Trees", "Linear", "Blend"] if has_all else ["TabICL"])
            if has_all:
                held.append(_held(page))
    # The first only starts the count of Python's proxies.
    return held[1:]


def _held(page):
    engine = json.loads(page.evaluate("python.sync.handle('memory.held', '{}', 'page')"))["result"]
    parts = page.evaluate("performance.measureUserAgentSpecificMemory()")["breakdown"]

    def kilobytes(scope):
        return (
            sum(part["bytes"] for part in parts if scope in [at["scope"] for at in part["attribution"]])
            // 1000
        )

    return {
        "Python's heap, kB": engine["python_heap_bytes"] // 1000,
        "Python's objects": engine["python_objects"],
        "onnxruntime's heaps, kB": sum(engine["runtime_heap_bytes"]) // 1000,
        "Tensors": engine["tensors"],
        "Proxies of JavaScript's values": engine["javascript_references"],
        "Proxies of Python's values": engine["python_proxies"],
        "The page's JavaScript, kB": kilobytes("Window"),
        "The workers' JavaScript, kB": kilobytes("DedicatedWorkerGlobalScope"),
    }


def _on_the_gpu(site, runs):
    prepend_to_worker(site, COUNT_GPU_BYTES)
    with engine_on(site) as engine:
        if engine.call("weights.device", runner="webgpu")["adapter"] is None:
            return "GPU buffers", "not measured: this Chrome has no WebGPU", ""
        sizes = []
        for number in range(runs):
            engine.ask(synthetic_csv(24, 2, seed=number), folds=2)
            engine.evaluate("webgpu", ensemble=1)
            sizes.append(f"{engine.page.workers[0].evaluate('gpuBytes') // 1000:,}")
        tensors = engine.call("memory.held")["tensors"]
    return (
        f"GPU buffers, kB, after each of {runs} runs",
        f"{'; '.join(sizes)}; {tensors} tensors left",
        "no growth",
    )
