"""What one member of the official size asks of WebGPU, in a dry run."""

from foldwise.desktop.server import serving
from foldwise.desktop.weights.store import convert
from tests.support.dry_gpu import count_one_split, dry_site
from tests.support.headless import Headless, synthetic_csv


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
