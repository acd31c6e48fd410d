import pytest
from playwright.sync_api import expect, sync_playwright

from foldwise.desktop.chrome.finding import FLAGS, find_chrome
from foldwise.desktop.report_page import report_html
from foldwise.desktop.server import app_site, serving
from foldwise.desktop.weights.choice import KINDS, choose_models

PATIENCE_MS = 120_000


@pytest.fixture(scope="module")
def browser():
    """Module-scoped, since Playwright keeps an event loop running that other tests must not see."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        path = find_chrome() or playwright.chromium.executable_path
        # Drawing through the software GPU would cost as much as the work under test.
        with playwright.chromium.launch(
            executable_path=path, args=[*FLAGS, "--disable-gpu-compositing", "--disable-gpu-rasterization"]
        ) as browser:
            yield browser


@pytest.fixture
def site():
    return app_site(choose_models("compact", KINDS, print))


@pytest.fixture
def page(browser, site):
    """The app, which fails the test if it logs a complaint or asks anything of another origin."""
    complaints, requests = [], []
    with serving(site) as address, browser.new_context(service_workers="block") as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: complaints.append(error.error))
        context.on("console", lambda line: line.type == "error" and complaints.append(line.text))
        page = context.new_page()
        page.goto(address)
        yield page
    assert complaints == []
    assert any("packages.zip" in url for url in requests), "the worker's requests must be among those seen"
    assert [url for url in requests if not url.removeprefix("blob:").startswith(address)] == []


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, or a file. The test fails if the page logs anything or makes any request."""
    heard = []
    with browser.new_context() as context:
        context.set_default_timeout(20_000)
        context.on("weberror", lambda error: heard.append(error.error))
        context.on("console", lambda line: heard.append(line.text))
        context.on("dialog", lambda dialog: (heard.append(dialog.message), dialog.dismiss()))
        context.on("request", lambda request: request.is_navigation_request() or heard.append(request.url))

        def show(report):
            path = tmp_path / "report.html"
            if isinstance(report, dict):
                path.write_text(report_html(report), "utf-8")
            page = context.new_page()
            page.goto(path.as_uri())
            return page

        yield show
    assert heard == []
