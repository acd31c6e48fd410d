"""Peak memory on the desktop and on WASM, for one split at the official size. `dispatches` has the GPU's."""

from foldwise.desktop.server import app_site
from tests.benchmarks.chrome import engine_on
from tests.benchmarks.one_split import in_a_fresh_process, peak_resident_bytes
from tests.benchmarks.seeded import official_size
from tests.support.dry_gpu import run_one_split
from tests.support.headless import synthetic_csv

# (rows, columns, members). Two thirds of the rows are for training.
CASES = [(10_000, 20, 8), (1_500, 500, 1)]


def run():
    with official_size() as (checkpoint, model):
        for rows, columns, members in CASES:
            what = f"{rows:,} × {columns}, an ensemble of {members}"
            target = "at most 1,500 MB" if rows == 10_000 else ""
            sizes = {"training_rows": rows - rows // 3, "test_rows": rows // 3, "columns": columns}
            peak = in_a_fresh_process(checkpoint, members=members, **sizes)[1]
            yield f"The desktop's process, {what}", f"{peak / 1e6:,.0f} MB", target
            yield f"WASM, {what}", on_wasm(model, synthetic_csv(rows, columns), members), target


def on_wasm(model, csv, members, **sizes):
    with engine_on(app_site([model])) as engine:
        run_one_split(engine, csv, "wasm", members, **sizes)
        held, browser = engine.call("memory.held"), engine.page.context.browser
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        tab = max(peak_resident_bytes(each["id"]) for each in processes if each["type"] == "renderer")
    # Heaps never shrink. Tensors wait outside them between graphs, so only the tab's figure has those.
    heaps = held["runtime_heap_bytes"]
    return (
        f"{(held['python_heap_bytes'] + sum(heaps)) / 1e6:,.0f} MB in the heaps of Python and of "
        f"{len(heaps)} worker{'s' * (len(heaps) > 1)}; the whole tab {tab / 1e6:,.0f} MB"
    )
