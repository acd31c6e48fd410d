"""The worker's one entry point: JSON in, JSON out. web/engine/engine.ts is the other side."""

import asyncio
import base64
import inspect
import json
import traceback
from importlib import import_module, invalidate_caches
from typing import Any

from foldwise.aliases import Json
from foldwise.browser.bridge import JsException, add_library, bytes_from
from foldwise.browser.workspace import workspace
from foldwise.errors import InputError, UnavailableError
from foldwise.table import AmbiguousError

_START_OF_MENTION = "\\ufdd0"
_FETCHED_WHEN_NEEDED = ("chardet", "arro3")
_one_at_a_time = asyncio.Lock()


async def handle(method: str, arguments_json: str, reader: str, chunk: Any = None) -> str:
    """Call a method of the workspace, or "place.name", and answer `{"result": ...}` or `{"error": ...}`.

    Mentions of options are worded if the `reader` is the "page". The desktop words them for itself.
    """
    async with _one_at_a_time:
        arguments = json.loads(arguments_json)
        place, _, name = method.rpartition(".")
        try:
            arguments |= {"chunk": bytes_from(chunk)} if chunk else {}
            result = getattr(_place(place) if place else workspace, name)(**arguments)
            result = await result if inspect.isawaitable(result) else result
            reply = json.dumps({"result": result}, allow_nan=False, default=_as_base64)
        except Exception as error:
            reply = json.dumps({"error": await _after_fetching(error) or _described(error)})
        if reader != "page" or _START_OF_MENTION not in reply:
            return reply
        from foldwise.browser.page_words import for_page

        return json.dumps(for_page(json.loads(reply), arguments.get("job")))


async def _after_fetching(error: Exception) -> Json | None:
    """Fetch the library whose lack this is, if it is one that the engine starts without."""
    library = (error.name or "").partition(".")[0] if isinstance(error, ModuleNotFoundError) else None
    if library not in _FETCHED_WHEN_NEEDED:
        return None
    try:
        await add_library(library)
    except JsException as failure:
        return {"kind": "unavailable", "message": failure.message}
    invalidate_caches()
    return {
        "kind": "unavailable",
        "message": f"{library} could not be loaded. Reload the page.",
        "again": True,
    }


def _as_base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _place(name: str) -> object:
    """The session or a module of `calls`, imported on first use. One with state has an object of its name."""
    module = import_module(f"foldwise.browser.{name if name == 'session' else f'calls.{name}'}")
    return getattr(module, name, module)


def _described(error: Exception) -> Json:
    match error:
        case AmbiguousError():
            return {"kind": "input", **error.to_json()}
        case InputError():
            return {"kind": "input", "message": error.message}
        case UnavailableError():
            return {"kind": "unavailable", "message": error.message}
        case MemoryError():
            message = "The browser ran out of memory. Use fewer rows or columns, or the desktop command."
            return {"kind": "unavailable", "message": message, "restart": True}
    traceback.print_exception(error)
    return {"kind": "internal", "message": f"Foldwise has a bug here ({type(error).__name__}: {error})."}
