"""Whether JSON is what its type declares. Unlike msgspec.convert, this refuses undeclared keys."""

from collections.abc import Mapping, Sequence
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict


def check(value, kind):
    assert list(faults(value, kind)) == []


def faults(value, kind, path="$"):
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        tries = [list(faults(value, part, path)) for part in parts]
        # The fault that lies deepest is that of the alternative which was meant.
        yield from max(tries, key=lambda found: found[0].count(".")) if all(tries) else ()
    elif is_typeddict(kind) and isinstance(value, dict):
        hints = get_type_hints(kind)
        yield from (f"{path}.{key} is missing" for key in sorted(kind.__required_keys__ - value.keys()))
        yield from (f"{path}.{key} is not declared" for key in value if key not in hints)
        for key in (key for key in value if key in hints):
            yield from faults(value[key], hints[key], f"{path}.{key}")
    elif origin in (dict, Mapping) and type(value) is dict:
        for key, each in value.items():
            yield from (*faults(key, parts[0], path), *faults(each, parts[1], f"{path}.{key}"))
    elif origin in (list, tuple, Sequence) and type(value) in (list, tuple):
        kinds = parts if origin is tuple and ... not in parts else parts[:1] * len(value)
        for at, (each, part) in enumerate(zip(value, kinds, strict=True)):
            yield from faults(each, part, f"{path}.{at}")
    elif not _is_plainly(value, kind):
        yield f"{path} is {type(value).__name__}"


def _is_plainly(value, kind):
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    return kind in (object, Any, type(value)) or (
        kind is float and (type(value) is int or isinstance(value, float))
    )
