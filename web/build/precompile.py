"""Runs inside Pyodide at build time: bytecode starts several times faster than source."""

import io
import marshal
import re
from collections.abc import Iterable, Iterator
from importlib.util import MAGIC_NUMBER
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_NEVER_IMPORTED = re.compile(r"(^|/)(tests|f2py|_pyinstaller|_examples|include)/|\.(pyi|pxd|a|c|h)$")
# Flags, time and size, which matter only where the source lies beside the bytecode.
_BLANK_HEADER = bytes(12)


def precompile(archives: Iterable[str], target: str, optimize: int) -> None:
    """A zip inside a zip is deflated as a whole, so the browser inflates it in one call."""
    stored = io.BytesIO()
    with ZipFile(stored, "w") as inner:
        for path in archives:
            for name, content in _compiled(path, optimize):
                inner.writestr(ZipInfo(name), content)
    with ZipFile(target, "w") as outer:
        outer.writestr(ZipInfo("files.zip"), stored.getvalue(), ZIP_DEFLATED)


def _compiled(path: str, optimize: int) -> Iterator[tuple[str, bytes]]:
    with ZipFile(path) as archive:
        for name in archive.namelist():
            if name.endswith("/") or (_NEVER_IMPORTED.search(name) and ".dist-info/" not in name):
                continue
            if name.endswith(".py"):
                code = compile(archive.read(name), name, "exec", dont_inherit=True, optimize=optimize)
                yield f"{name}c", MAGIC_NUMBER + _BLANK_HEADER + marshal.dumps(code)
            else:
                yield name, archive.read(name)
