"""The engine's start against that of stock Pyodide with numpy, in turns in one Chrome, with empty caches."""

import statistics

from foldwise.desktop.bundled import bundled
from foldwise.desktop.server import app_site, serving
from tests.benchmarks.chrome import chrome_on, processor_seconds

RUNS = 7
STOCK_WORKER = """
import { loadPyodide } from "./pyodide.js";
const pyodide = await loadPyodide({ packages: [new URL("WHEEL", location).href] });
postMessage(pyodide.runPython("import numpy; int(numpy.arange(4).sum())"));
"""
STOCK_PAGE = """
globalThis.started = new Promise((resolve, reject) => {
    Object.assign(new Worker("worker.js", { type: "module" }), { onmessage: resolve, onerror: reject });
}).then(({ data }) => data === 6 && performance.now());
"""
# What the app asks as it opens, and the first step in reading a file.
FIRST_CALLS = """Promise.all(
    Object.entries({
        explain_metrics: {},
        "weights.device": { runner: "wasm" },
        start_reading: { name: "t.csv", options: {} },
    }).map(([method, fields]) => foldwise.exchange(method, JSON.stringify(fields))),
).then((replies) => replies.every((reply) => "result" in JSON.parse(reply)) && performance.now())"""


def stock_site():
    folder, (wheel,) = bundled("node_modules/pyodide"), bundled(".cache/wheels").glob("numpy-*.whl")
    names = ["pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"]
    site = {f"/stock/{file.name}": file for file in [wheel, *(folder / name for name in names)]}
    # The server knows scripts only by the ending .js.
    for name in ("pyodide", "pyodide.asm"):
        site[f"/stock/{name}.js"] = (folder / f"{name}.mjs").read_bytes().replace(b"asm.mjs", b"asm.js")
    return site | {
        "/stock/index.html": b'<script src="page.js"></script>',
        "/stock/page.js": STOCK_PAGE.encode(),
        "/stock/worker.js": STOCK_WORKER.replace("WHEEL", wheel.name).encode(),
    }


def started(browser, url, script):
    """Seconds from the navigation's start, and processor seconds."""
    with browser.new_context() as context:
        page = context.new_page()
        before = processor_seconds(browser)
        page.goto(url)
        milliseconds = page.evaluate(script)
        assert milliseconds
        return milliseconds / 1000, processor_seconds(browser) - before


def run(runs=RUNS):
    with serving(app_site([]) | stock_site()) as address, chrome_on() as browser:
        sides = [(f"{address}headless.html", FIRST_CALLS), (f"{address}stock/index.html", "started")]
        rounds = [[started(browser, *side) for side in sides] for _ in range(runs)]
    for at, (what, target) in enumerate([("Start", "at most 0.4 times"), ("Its processor time", "")]):
        ours, stock = (statistics.median(each[side][at] for each in rounds) for side in (0, 1))
        yield what, f"{ours:.2f} s; stock {stock:.2f} s; {ours / stock:.2f} times", target
