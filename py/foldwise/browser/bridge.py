"""The worker's JavaScript, as Python sees it. web/engine/worker/bridge.ts is the other side."""

from typing import Any

import pyodide_js
from polyscript.js_modules import bridge
from pyodide.ffi import JsException

__all__ = [
    "JsException",
    "add_library",
    "bridge",
    "bytes_from",
    "hold_lifeline",
    "python_heap_bytes",
]


def bytes_from(js_bytes: Any) -> bytes:
    buffer = bytearray(js_bytes.byteLength)
    bridge.copyInto(buffer, js_bytes)
    return bytes(buffer)


async def add_library(name: str) -> None:
    await bridge.addLibrary(pyodide_js, name)


async def hold_lifeline() -> Any:
    return await bridge.holdLifeline(pyodide_js)


def python_heap_bytes() -> int:
    return int(pyodide_js._module.HEAPU8.length)
