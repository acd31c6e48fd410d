import json

import pytest
from playwright.sync_api import expect

import foldwise
from tests.support.command_line import SAMPLES
from tests.web.actions import choose, click, download, drop, evaluate_quickly, fill

QUICKLY = {"weights": "compact", "repeats": 1, "ensemble": 2}


def test_a_sample_is_evaluated_as_on_the_desktop_and_each_metric_explains_itself(page):
    click(page, "Credit risk")
    report = evaluate_quickly(page)
    desktop = foldwise.evaluate(SAMPLES / "credit_g.csv", target="class", **QUICKLY)
    assert (report["table"], report["protocol"]) == (desktop["table"], desktop["protocol"])
    ours, theirs = (each["models"]["tabicl"]["metrics"]["log_loss"] for each in (report, desktop))
    assert ours["splits"] == pytest.approx(theirs["splits"], abs=1e-4)

    expect(page.locator("[data-metric=log_loss] strong")).to_have_text(f"{ours['mean']:.3f}")
    expect(page.get_by_text("TabICL with compact weights and 2 members")).to_be_visible()
    times = [f"{seconds:.2f} s" for seconds in report["models"]["tabicl"]["split_seconds"]]
    expect(page.locator(".splits tbody td:last-child")).to_have_text(times)
    page.locator(".meaning summary", has_text="MCC").click()
    expect(page.get_by_text(foldwise.metrics.describe("mcc").pitfall)).to_be_visible()
    assert len(download(page, "Save the predictions").splitlines()) == 1 + 2 * 1000

    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_splits_appear_as_they_finish_and_stop_keeps_them(page):
    drop(page, "concrete.csv", (SAMPLES / "concrete.csv").read_text())
    choose(page, "Column to predict", "strength")
    click(page, "Evaluate")
    expect(page.get_by_role("rowheader", name="Repeat 1, fold 1")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("of 30 splits")
    click(page, "Stop")
    expect(page.get_by_text("Partial result")).to_be_visible()
    report = json.loads(download(page, "Save the report"))
    assert report["run"]["partial"]
    assert (
        1 <= len(report["models"]["tabicl"]["metrics"]["rmse"]["splits"]) == len(report["run"]["splits"]) < 30
    )

    choose(page, "Column to predict", "cement")
    expect(page.get_by_role("heading", name="How well can “cement” be predicted?")).to_be_visible()
    expect(page.locator(".headline")).to_have_count(0)
    assert evaluate_quickly(page)["target"]["name"] == "cement"


def test_names_and_cells_stay_text_and_a_bad_target_gets_a_message(page):
    markup = "<img src=x onerror=alert(1)>"
    rows = "".join(f"{row * 7 % 11},same,{markup if row % 3 else '=1+1'}\n" for row in range(60))
    drop(page, "<b>t.csv", f"size,flat,<i>kind</i>\n{rows}")
    choose(page, "Column to predict", "flat")
    expect(page.get_by_role("alert")).to_contain_text('"flat" has only one class')
    choose(page, "Column to predict", "<i>kind</i>")
    assert evaluate_quickly(page)["target"]["classes"] == [markup, "=1+1"]
    expect(page.get_by_role("cell", name=markup, exact=True).first).to_be_visible()
    expect(page.locator("main :is(img, b, i)")).to_have_count(0)
    predictions = download(page, "Save the predictions")
    assert ",'=1+1," in predictions
    assert ",=1+1," not in predictions
    expect(page.locator("[data-code=formula_guard]")).to_be_visible()


def test_a_forecast_keeps_its_choices_and_gets_intervals(page):
    rows = "".join(
        f"{day},{day * 7 % 13},{day * 5 % 11 + day * 7 % 13 + 0.5},{day % 6}.5\n" for day in range(90)
    )
    drop(page, "sales.csv", f"day,price,units,waste\n{rows}")
    choose(page, "Column to predict", "waste")
    fill(page, "Ensemble members", "1")
    page.get_by_text("How the rows are split").click()
    choose(page, "Time column", "day")
    expect(page.get_by_text("Untick any column that you will not yet know")).to_be_visible()
    choose(page, "Column to predict", "units")
    page.get_by_role("checkbox", name="waste").uncheck()
    fill(page, "Folds", "many")
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    fill(page, "Folds", "2")
    expect(page.get_by_text("in order of day, 2 windows")).to_be_visible()
    # The click itself ends this edit.
    page.get_by_label("Folds").fill("3")
    click(page, "Evaluate")
    expect(page.get_by_text("Finished: 3 of 3 splits")).to_be_visible()
    expect(page.locator("[data-metric=mase]")).to_contain_text("95% interval")
    expect(page.get_by_role("button", name="Evaluate")).to_be_focused()
    report = json.loads(download(page, "Save the report"))
    assert (report["features"], report["run"]["ensemble"]) == (["price"], 1)
