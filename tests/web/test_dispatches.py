"""What the engine asks of WebGPU, in dry runs, whose outputs are all zeros."""

from math import log

import pytest

from foldwise.desktop.server import serving
from foldwise.desktop.weights.choice import choose_models
from foldwise.desktop.weights.store import convert
from tests.support.dry_gpu import count_one_split, dry_site
from tests.support.headless import Headless, synthetic_csv
from tests.support.sites import prepend_to_worker
from tests.web.browsing import log_losses
from tests.web.test_devices import ADAPTER_INFO

# Each readback moves the clock on by `gpu.lag`, and the device is lost at the first beyond `gpu.readbacks`.
FICKLE_GPU = """{
    globalThis.gpu = { lag: 0, readbacks: Infinity };
    const [now, { mapAsync }] = [performance.now.bind(performance), GPUBuffer.prototype];
    const { requestDevice } = GPUAdapter.prototype;
    let [device, late] = [undefined, 0];
    performance.now = () => now() + late;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
        return (device = await requestDevice.call(this, descriptor));
    };
    GPUBuffer.prototype.mapAsync = function (...given) {
        late += gpu.lag;
        if (gpu.readbacks-- > 0) return mapAsync.apply(this, given);
        device.destroy();
        return new Promise(() => {});
    };
}"""


def test_a_member_takes_few_dispatches_and_only_its_outputs_leave_the_gpu(browser, seeded_checkpoint):
    site = dry_site(convert(seeded_checkpoint("official", "classifier"), "seeded"), logs_nodes=True)
    with serving(site) as address, browser.new_page() as page:
        page.goto(f"{address}headless.html")
        engine = Headless(page)
        counted = count_one_split(engine, synthetic_csv(1000, 20), members=1)
        assert 200 < counted["dispatches"] <= 450
        assert counted["most_workgroups"] <= 65_535
        assert counted["readbacks"] == 1
        # They assemble shapes. One that took a tensor would also show as a readback.
        assert counted["cpu_operators"] == {"Concat"}

        twelve_classes = "x,y\n" + "".join(f"{row * 7 % 31},class {row % 12}\n" for row in range(120))
        counted = count_one_split(engine, twelve_classes, members=1)
        assert counted["readbacks"] == 3, "the logits of the tree's root and of its two leaves"


def test_a_slow_gpu_gets_smaller_calls_and_its_loss_costs_no_finished_split_or_member(browser):
    site = dry_site(choose_models("compact", ["classifier"], print)[0])
    prepend_to_worker(site, ADAPTER_INFO.format(name="Test GPU", fallback="false") + FICKLE_GPU)
    with serving(site) as address, browser.new_page() as page:
        page.goto(f"{address}headless.html")
        engine = Headless(page)

        def change(**facts):
            page.workers[0].evaluate("facts => Object.assign(gpu, facts)", facts)

        def dispatches(rows):
            engine.ask(synthetic_csv(rows, 2), shares="90/10")
            return engine.evaluate("auto", ensemble=1, importance=False)["run"]["dispatches"]

        # A pass takes as many at any size, as long as it is in one piece.
        in_one_piece = dispatches(100)
        change(lag=1000)
        assert dispatches(1500) > 3 * in_one_piece

        engine.ask(synthetic_csv(90, 2))
        change(lag=0, readbacks=3)
        settings = {"ensemble": 2, "importance": False}
        engine.start("auto", **settings)
        key, moved = engine.extra("keep_work")["key"], engine.finish()
        assert (moved["run"]["backend"], moved["run"]["lost_gpu"]) == ("wasm", "webgpu")
        engine.start("auto", **settings)
        assert engine.extra("keep_work")["key"] == key, "a stopped run would go on from the GPU's work"
        on_the_gpu, shared, on_wasm = log_losses(moved)
        _, *of_wasm_alone = log_losses(engine.finish())
        assert on_the_gpu == pytest.approx(log(2))
        assert shared not in (pytest.approx(log(2), abs=1e-3), pytest.approx(of_wasm_alone[0], abs=1e-3))
        assert on_wasm == of_wasm_alone[1]
