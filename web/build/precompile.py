"""Runs inside Pyodide at build time: bytecode starts several times faster than source."""

import marshal
import re
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_NEVER_IMPORTED = re.compile(r"(^|/)(tests|f2py|_pyinstaller|_examples|include)/|\.(pyi|pxd|a|c|h)$")
# Flags, time and size, which matter only where the source lies beside the bytecode.
_BLANK_HEADER = bytes(12)


def precompile(archives: Iterable[str], target: str) -> None:
    with ZipFile(target, "w") as compiled:
        for path in archives:
            with ZipFile(path) as archive:
                for name in archive.namelist():
                    if name.endswith(".py") and not _NEVER_IMPORTED.search(name):
                        code = compile(archive.read(name), name, "exec", dont_inherit=True)
                        content = MAGIC_NUMBER + _BLANK_HEADER + marshal.dumps(code)
                        compiled.writestr(ZipInfo(f"{name}c"), content, ZIP_DEFLATED)
                    elif ".dist-info/" in name or not _NEVER_IMPORTED.search(name):
                        compiled.writestr(ZipInfo(name), archive.read(name), ZIP_DEFLATED)
