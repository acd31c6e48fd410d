"""What the engine holds, by which tests and benchmarks find leaks and peaks."""

import gc
import sys

from foldwise.aliases import Json
from foldwise.browser.bridge import javascript_references, python_heap_bytes
from foldwise.browser.workspace import Workspace


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    async def held(self) -> Json:
        """Heaps never shrink, so their sizes are also their peaks."""
        backends = self._workspace.network.backends
        for backend in backends:
            await backend.settle()
        gc.collect()
        return {
            "python_heap_bytes": python_heap_bytes(),
            "python_objects": sys.getallocatedblocks() or len(gc.get_objects()),
            "javascript_references": javascript_references(),
            "runtime_heap_bytes": [backend.described.heap_bytes for backend in backends],
            "tensors": sum(backend.described.tensors for backend in backends),
        }
