"""A Chrome for benchmarks, on all cores or on fewer."""

import os
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from foldwise.desktop.chrome.finding import FLAGS, find_chrome
from foldwise.desktop.server import serving
from tests.support.headless import Headless

CAN_CHOOSE_CORES = hasattr(os, "sched_setaffinity")


@contextmanager
def chrome_on(cores=None, flags=()):
    """Chrome inherits this process's affinity, and counts its cores by it."""
    own = os.sched_getaffinity(0) if cores else None
    if cores:
        os.sched_setaffinity(0, sorted(own)[:cores])
    try:
        with sync_playwright() as playwright:
            path = find_chrome() or playwright.chromium.executable_path
            with playwright.chromium.launch(executable_path=path, args=[*FLAGS, *flags]) as browser:
                yield browser
    finally:
        if cores:
            os.sched_setaffinity(0, own)


@contextmanager
def engine_on(site, cores=None):
    with serving(site) as address, chrome_on(cores) as browser:
        page = browser.new_page()
        page.goto(f"{address}headless.html")
        yield Headless(page)


def processor_seconds(browser):
    """Of the processes that hold pages and their workers, so far."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(each["cpuTime"] for each in processes if each["type"] == "renderer")
