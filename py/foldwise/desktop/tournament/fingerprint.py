"""A digest of any object that is the same in every run, which its pickle is not.

A pickle names classes and functions without their code, or gives them a random number. Here an installed
package counts by its version, and the user's own classes and functions by what they do and import.
"""

import copyreg
import hashlib
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from foldwise.desktop.tournament.imports import code_behind, imported_by, is_installed

# What Python and scikit-learn note on a class, which does not change what it does.
_BOOKKEEPING = ("_abc_impl", "__slotnames__", "__firstlineno__", "__dict__", "__weakref__", "__doc__")


def fingerprint(*things: object) -> str:
    walk = _Walk()
    return walk.digest((walk.digest(things), code_behind(walk.modules))).hex()


class _Walk:
    def __init__(self) -> None:
        self.modules: set[str | None] = set()
        """Those that define what it has met, and those that its code imports."""
        self._path: list[int] = []
        self._definitions: dict[int, bytes] = {}

    def digest(self, thing: Any) -> bytes:
        if thing is None or type(thing) in (bool, int, float, complex, str, bytes):
            return hashlib.sha256(ascii(thing).encode()).digest()
        if id(thing) in self._path:
            return b"cycle %d" % self._path[::-1].index(id(thing))
        if id(thing) in self._definitions:
            return self._definitions[id(thing)]
        self.modules.update(_modules_of(thing))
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


def _modules_of(thing: Any) -> list[str | None]:
    if isinstance(thing, ModuleType):
        return [thing.__name__]
    if isinstance(thing, CodeType):
        return [*imported_by(thing)]
    return [thing.__module__] if isinstance(thing, type | FunctionType) else []


def _contents(thing: Any) -> list[Any]:
    if type(thing) in (list, tuple):
        return list(thing)
    if type(thing) is dict:
        return list(thing.items())
    if isinstance(thing, ModuleType):
        return [thing.__name__]
    if isinstance(thing, type | FunctionType):
        return [thing.__module__, thing.__qualname__, *_definition(thing)]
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
    if type(thing).__module__.startswith("scipy.stats"):
        reduced = map(_without_generator, reduced)
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _without_generator(state: object) -> object:
    """A distribution holds numpy's, which differs in every run. A randomised search draws with its own."""
    return {**state, "_random_state": None} if isinstance(state, dict) else state


def _definition(thing: type | FunctionType) -> Iterator[object]:
    is_own = not is_installed(thing.__module__)
    if isinstance(thing, type):
        if is_own:
            yield thing.__bases__
            yield {name: value for name, value in vars(thing).items() if name not in _BOOKKEEPING}
        return
    # A function that a library made on request differs from its twins only in what it was given.
    if is_own or "<locals>" in thing.__qualname__:
        yield thing.__defaults__, thing.__kwdefaults__
        yield [cell.cell_contents for cell in thing.__closure__ or ()]
    if is_own:
        yield thing.__code__
        yield {name: thing.__globals__[name] for name in _names(thing.__code__) if name in thing.__globals__}


def _names(code: CodeType) -> list[str]:
    inner = [name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each)]
    return [*code.co_names, *inner]
