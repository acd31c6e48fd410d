"""A million rows through the page's own controls on WASM, with a Stop and a Resume on the way."""

import re
import tempfile
import time
from itertools import chain
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from foldwise.desktop.chrome.finding import FLAGS, find_chrome
from foldwise.desktop.server import app_site, serving
from foldwise.desktop.weights.choice import KINDS, choose_models
from tests.benchmarks.large_tables import write_table
from tests.benchmarks.scale import TALL, model_times, scores
from tests.web import actions

PATIENCE_MS = 3_600_000
STOPPED_AT = 0.15
# The longest task of the page's own thread, and the longest that the bar stood without news from the engine.
WATCH = """() => {
    globalThis.longest = { task: 0, silence: 0 };
    new PerformanceObserver((list) => {
        longest.task = Math.max(longest.task, ...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
    let [seen, since] = [];
    setInterval(() => {
        const share = document.querySelector("progress[aria-label=Testing][value]")?.value;
        if (share !== seen || share === undefined) [seen, since] = [share, performance.now()];
        const silence = performance.now() - since;
        if (silence > longest.silence) Object.assign(longest, { silence, share });
    }, 50);
}"""


def run(case=TALL):
    expect.set_options(timeout=PATIENCE_MS)
    site = app_site(choose_models("compact", KINDS, print))
    with tempfile.TemporaryDirectory() as folder, serving(site) as address, sync_playwright() as playwright:
        table = write_table(Path(folder, "table.csv"), case.rows, case.columns)
        path = find_chrome() or playwright.chromium.executable_path
        flags = [*FLAGS, "--disable-gpu-compositing", "--disable-gpu-rasterization"]
        with playwright.chromium.launch(executable_path=path, args=flags) as browser:
            page = browser.new_page(service_workers="block")
            page.set_default_timeout(PATIENCE_MS)
            page.goto(address)
            page.evaluate(WATCH)
            for what, measured, target in chain(_journey(page, table, case), _resources(browser)):
                yield f"{case}: {what}", measured, target


def _journey(page, table, case):
    laps = _laps()
    actions.choose_file(page, table)
    expect(actions.region(page, "The table")).to_be_visible()
    yield "engine started and file read", next(laps), ""

    actions.open_job(page, "Test")
    actions.choose(page, "Column to predict", "y")
    actions.unfold(page, "Models and speed")
    actions.fill(page, "Ensemble members", "1")
    actions.fill(page, "Context rows", str(case.context_rows))
    page.get_by_role("checkbox", name="which columns matter").uncheck()
    if case.shares:
        actions.unfold(page, "How the rows are split")
        actions.fill(page, "One holdout", case.shares)
    estimate = page.get_by_text(re.compile("This takes about .* 1 split with 1 member")).inner_text()
    yield "split, screened and estimated", next(laps), ""

    actions.click(page, "Run the test")
    while not page.evaluate(f"document.querySelector('progress[value]')?.value > {STOPPED_AT}"):
        page.wait_for_timeout(200)
    before = next(laps)
    actions.click(page, "Stop")
    expect(page.get_by_text("Stopped before the first split")).to_be_visible()
    yield "stopped", next(laps), "at most 2 s"

    actions.click(page, "Run the test")
    expect(page.get_by_text("Finished: 1 of 1")).to_be_visible()
    yield "evaluated", f"{before} before the stop, and {next(laps)} after it", estimate
    lines = actions.download_bytes(page, "Test predictions").count(b"\n")
    yield "predictions.csv saved", f"{next(laps)} for {lines:,} lines", ""
    longest = page.evaluate("longest")
    yield "longest task on the page's thread", f"{longest['task'] / 1000:.2f} s", "at most 0.5 s"
    yield "longest standstill of the bar", f"{longest['silence'] / 1000:.1f} s, at {longest['share']:.1%}", ""
    report = actions.saved_report(page)
    yield "the models", model_times(report), ""
    yield "ROC-AUC", scores(report), ""


def _laps():
    def laps(started):
        while True:
            started, before = time.perf_counter(), started
            yield f"{started - before:.1f} s"

    return laps(time.perf_counter())


def _resources(browser):
    """Of the tab's process, which holds the page and all its workers. Only Linux tells its peak."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    tab = max((each for each in processes if each["type"] == "renderer"), key=lambda each: each["cpuTime"])
    yield "the tab's processor time", f"{tab['cpuTime']:.0f} s", ""
    if (status := Path(f"/proc/{tab['id']}/status")).exists():
        peak = int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1])
        yield "the tab's peak memory", f"{peak / 1e3:,.0f} MB", ""
