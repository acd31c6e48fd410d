"""Run the async core from synchronous code, inside Jupyter too."""

import asyncio
import sys
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from foldwise.desktop.interrupts import holding_ctrl_c

Result = TypeVar("Result")


def run_blocking(work: Coroutine[Any, Any, Result]) -> Result:
    """Ctrl-C cancels the work, which can then save what it has and close Chrome."""
    if not _loop_is_running():
        with asyncio.Runner() as runner:
            loop = runner.get_loop()
            task = loop.create_task(work)
            with holding_ctrl_c(lambda: loop.call_soon_threadsafe(task.cancel)):
                return loop.run_until_complete(task)
    # A notebook's loop is busy running this very call, so the work gets a loop in another thread.
    if sys.platform == "win32":
        # Jupyter chooses a kind of loop that cannot start Playwright's process.
        loop = asyncio.ProactorEventLoop()
    else:
        loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    try:
        with ThreadPoolExecutor(1) as pool:
            try:
                return pool.submit(loop.run_until_complete, task).result()
            except KeyboardInterrupt:
                loop.call_soon_threadsafe(task.cancel)
                raise
    finally:
        loop.close()


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
