"""What the engine holds, by which tests and benchmarks find leaks and peaks."""

import gc
import sys

import pyodide_js

from foldwise.aliases import Json
from foldwise.browser.bridge import python_heap_bytes
from foldwise.browser.workspace import workspace

pyodide_js._module.enable_pyproxy_allocation_tracing()


async def held() -> Json:
    """Heaps never shrink, so their sizes are their peaks. Python's proxies count from the first call."""
    backends = workspace.network.backends
    for backend in backends:
        await backend.settle()
    gc.collect()
    return {
        "python_heap_bytes": python_heap_bytes(),
        "python_objects": sys.getallocatedblocks() or len(gc.get_objects()),
        "javascript_references": pyodide_js._module._hiwire_num_refs(),
        "python_proxies": pyodide_js._module.pyproxy_alloc_map.size,
        "runtime_heap_bytes": [backend.described.heap_bytes for backend in backends],
        "tensors": sum(backend.described.tensors for backend in backends),
    }
