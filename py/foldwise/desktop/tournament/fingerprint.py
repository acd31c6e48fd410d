"""A digest of any object that is the same in every run, which its pickle is not.

A pickle names classes and functions without their code, or gives them a random number. Here an installed
package counts by its version, and the user's own classes and functions by what they do.
"""

import copyreg
import hashlib
import inspect
import site
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_PACKAGE = Path(__file__).parents[2]
_BEHIND_PREDICTIONS = (
    "numerics/*.py",
    "learners/**/*.py",
    "splits/spans.py",
    "jobs/tournament/inputs.py",
    "desktop/tournament/recipes.py",
    "desktop/tournament/estimators.py",
)
_INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
# What Python and scikit-learn note on a class, which does not change what it does.
_BOOKKEEPING = ("_abc_impl", "__slotnames__", "__firstlineno__", "__dict__", "__weakref__", "__doc__")


def fingerprint(*things: object) -> str:
    return _Walk().digest(things).hex()


@cache
def source_digest() -> str:
    """Of the code that makes predictions, as a checkout changes while its version stays."""
    paths = [path for pattern in _BEHIND_PREDICTIONS for path in sorted(_PACKAGE.glob(pattern))]
    return fingerprint([path.read_text("utf-8") for path in paths])


class _Walk:
    def __init__(self) -> None:
        self._path: list[int] = []
        self._definitions: dict[int, bytes] = {}

    def digest(self, thing: Any) -> bytes:
        if thing is None or type(thing) in (bool, int, float, complex, str, bytes):
            return hashlib.sha256(ascii(thing).encode()).digest()
        if id(thing) in self._path:
            return b"cycle %d" % self._path[::-1].index(id(thing))
        if id(thing) in self._definitions:
            return self._definitions[id(thing)]
        self._path.append(id(thing))
        digest = hashlib.sha256(type(thing).__name__.encode())
        for part in self._parts(thing):
            digest.update(part)
        self._path.pop()
        if isinstance(thing, type | FunctionType | ModuleType):
            self._definitions[id(thing)] = digest.digest()
        return digest.digest()

    def _parts(self, thing: Any) -> list[bytes]:
        if type(thing) is np.ndarray and not thing.dtype.hasobject:
            return [self.digest((thing.dtype.str, thing.shape)), thing.tobytes()]
        if type(thing) in (set, frozenset):
            return sorted(map(self.digest, thing))
        return [self.digest(part) for part in _contents(thing)]


def _contents(thing: Any) -> list[Any]:
    if type(thing) in (list, tuple):
        return list(thing)
    if type(thing) is dict:
        return list(thing.items())
    if isinstance(thing, ModuleType):
        return [thing.__name__, _version(thing.__name__) or _source(thing)]
    if isinstance(thing, type | FunctionType):
        return [thing.__module__, thing.__qualname__, _version(thing.__module__) or list(_definition(thing))]
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames]
    if isinstance(thing, property | cached_property | staticmethod | classmethod):
        return [getattr(thing, name, None) for name in ("fget", "func", "__func__")]
    return _state(thing)


def _state(thing: Any) -> list[Any]:
    """What a pickle would hold. Locks, descriptors and the like have only their type."""
    reduce = copyreg.dispatch_table.get(type(thing))
    try:
        reduced = reduce(thing) if reduce else thing.__reduce_ex__(4)
    except TypeError:
        return [type(thing)]
    if isinstance(reduced, str):
        return [reduced, getattr(thing, "__wrapped__", None)]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _definition(thing: type | FunctionType) -> Iterator[object]:
    if isinstance(thing, type):
        yield thing.__bases__
        yield {name: value for name, value in vars(thing).items() if name not in _BOOKKEEPING}
        return
    yield thing.__code__, thing.__defaults__, thing.__kwdefaults__
    yield [cell.cell_contents for cell in thing.__closure__ or ()]
    yield {name: thing.__globals__[name] for name in _names(thing.__code__) if name in thing.__globals__}


def _names(code: CodeType) -> list[str]:
    inner = [name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each)]
    return [*code.co_names, *inner]


def _version(module: str | None) -> str | None:
    """None for the user's own code."""
    name = (module or "builtins").partition(".")[0]
    if name == "foldwise":
        return source_digest()
    package = sys.modules.get(name)
    file = getattr(package, "__file__", None) or ""
    is_installed = name in sys.builtin_module_names or (name != "__main__" and file.startswith(_INSTALLED))
    return str(getattr(package, "__version__", "installed")) if is_installed else None


def _source(module: ModuleType) -> str | None:
    try:
        return inspect.getsource(module)
    except (OSError, TypeError):
        return None
