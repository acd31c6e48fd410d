"""The built app's engine in headless Chrome, called as the page calls it."""

import json
import tempfile
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foldwise.aliases import Json
from foldwise.desktop.chrome.finding import FLAGS, find_chrome
from foldwise.desktop.weights.store import StoredModel
from foldwise.errors import InputError, UnavailableError
from foldwise.table import ReadOptions, Table
from foldwise.table.output import Output
from foldwise.table.writer import write_output

if TYPE_CHECKING:
    from playwright.async_api import Page


class ChromeEngine:
    def __init__(self, page: "Page", version: str) -> None:
        self._page = page
        self.version = version

    async def read(self, table: Table, path: Path | None, options: ReadOptions, slot: str = "table") -> None:
        """Have Chrome read the table for itself, streaming its file as it would a dropped one."""
        with _as_file(table, path, options) as (file, options):
            await self._page.set_input_files("input", file, timeout=0)
            digest, sheet = await self._read_chosen(options, slot), table.origin and table.origin.source.sheet
            # Chrome is not told the target, which may have settled the sheet.
            if digest != table.digest and sheet and file == path:
                await self._read_chosen(replace(options, sheet=sheet), slot)

    async def _read_chosen(self, options: ReadOptions, slot: str) -> str:
        request = [options.to_json(), slot]
        reply = await self._page.evaluate("request => foldwise.readChosenFile(...request)", request)
        return str(_result(reply)["digest"])

    async def catalog(self) -> list[Json]:
        models: list[Json] = await self._page.evaluate("foldwise.listModels()")
        return models

    async def encoder(self) -> Json | None:
        entry: Json | None = await self._page.evaluate("foldwise.findEncoder()")
        return entry

    async def releases(self) -> list[Json]:
        releases: list[Json] = await self._page.evaluate("foldwise.listReleases()")
        return releases

    async def call(self, method: str, **arguments: object) -> Any:
        # JSON crosses as text, since JavaScript would lose the sign of a zero and turn 1.0 into 1.
        request = [method, json.dumps(arguments, allow_nan=False)]
        return _result(await self._page.evaluate("request => foldwise.exchange(...request)", request))


@asynccontextmanager
async def chrome_engine(
    models: Sequence[StoredModel], encoder: Path | None = None
) -> AsyncIterator[ChromeEngine]:
    try:
        from playwright.async_api import Error, async_playwright
    except ImportError:
        raise UnavailableError("Running in Chrome needs Playwright: pip install playwright") from None
    from foldwise.desktop.server import app_site, serving

    executable = find_chrome()
    with serving(app_site(models, encoder)) as address:
        async with async_playwright() as playwright:
            if executable is None and not Path(playwright.chromium.executable_path).exists():
                raise UnavailableError(
                    "No Chrome or Chromium was found. Install one, set FOLDWISE_CHROME to its path, "
                    "or run `playwright install chromium`."
                )
            try:
                path = executable or playwright.chromium.executable_path
                # Ctrl-C reaches Playwright too, which would close the browser under a run that is ending.
                launching = playwright.chromium.launch(executable_path=path, args=FLAGS, handle_sigint=False)
                async with await launching as browser:
                    page = await browser.new_page()
                    await page.goto(f"{address}headless.html", timeout=0)
                    yield ChromeEngine(page, browser.version)
            except Error as error:
                raise UnavailableError(f"Chrome stopped: {error.message.splitlines()[0]}") from error


@contextmanager
def _as_file(table: Table, path: Path | None, options: ReadOptions) -> Iterator[tuple[Path, ReadOptions]]:
    """A frame or a pipe travels as a workbook, which keeps every cell as it is."""
    if path is not None and path.is_file():
        yield path, options
        return
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.xlsx")
        file.write_bytes(write_output(Output.of(table, {}), "xlsx", values_only=True).data)
        if table.origin and table.origin.source.is_records:
            options = replace(options, skip_subtotals=False, skip_unticked=False)
        yield file, replace(options, sheet=None, encoding=None, separator=None, quote=None, escape=None)


def _result(reply_json: str) -> Any:
    reply = json.loads(reply_json)
    if "error" in reply:
        kind, message = reply["error"]["kind"], reply["error"]["message"]
        raise InputError(message) if kind == "input" else UnavailableError(message)
    return reply["result"]
