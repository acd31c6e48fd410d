"""The page's reader against Papa Parse with conversion to typed columns, on the same file in one Chrome."""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from foldwise.desktop.bundled import bundled
from foldwise.desktop.chrome.finding import FLAGS, find_chrome
from foldwise.desktop.server import app_site, serving
from tests.benchmarks.reading import ROWS, RUNS, mixed_csv


def run():
    site = app_site([]) | {
        "/papaparse.js": bundled("node_modules/papaparse/papaparse.min.js"),
        "/race.js": Path(__file__).with_name("reading_race.js"),
    }
    with tempfile.TemporaryDirectory() as folder, serving(site) as address, sync_playwright() as playwright:
        file = Path(folder, "mixed.csv")
        file.write_bytes(mixed_csv())
        path = find_chrome() or playwright.chromium.executable_path
        page = playwright.chromium.launch(executable_path=path, args=FLAGS).new_page()
        page.goto(f"{address}headless.html")
        start = page.evaluate(
            "foldwise.exchange('explain_metrics', '{}').then(() => performance.now() / 1000)"
        )
        page.set_input_files("input", file)
        for script in ("papaparse.js", "race.js"):
            page.add_script_tag(url=script)
        rounds = [page.evaluate("race()") for _ in range(RUNS)]
    assert all(each[side]["rows"] == ROWS for each in rounds for side in each)
    ours, theirs = (statistics.median(each[side]["seconds"] for each in rounds) for side in ("ours", "papa"))
    yield (
        f"Read a {ROWS:,} × 20 CSV in Chrome",
        f"{ours:.2f} s; Papa Parse {theirs:.2f} s; {ours / theirs:.1f} times",
        "at most 2.5 times",
    )
    yield "Start the engine, with an empty cache", f"{start:.1f} s (one run)", ""
