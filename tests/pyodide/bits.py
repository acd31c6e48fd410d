"""A result as a flat map from each of its parts to text that changes when any bit does."""

import dataclasses
import hashlib
import pkgutil
from collections.abc import Mapping

import numpy as np


def bits_of(name, *arguments):
    """Call the function named "package.module:function", and describe what it returns."""
    return dict(describe(pkgutil.resolve_name(name)(*arguments), "result"))


def describe(value, path):
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, np.generic):
        value = value.item()

    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        yield path, f"{value.shape} {hashlib.sha256(_canonical(value).tobytes()).hexdigest()}"
    elif isinstance(value, np.ndarray):
        yield from describe(value.tolist(), path)
    elif isinstance(value, Mapping):
        yield path, f"keys {list(value)}"
        for key, part in value.items():
            yield from describe(part, f"{path}[{key!r}]")
    elif isinstance(value, list | tuple):
        yield path, f"{len(value)} items"
        for position, part in enumerate(value):
            yield from describe(part, f"{path}[{position}]")
    elif value is None or isinstance(value, float | int | str | bytes):
        yield path, repr(value)
    else:
        raise TypeError(f"{path} is a {type(value).__name__}, which cannot be compared bit for bit.")


def _canonical(array):
    """The hosts may differ in the default width of an integer and in the sign of a NaN, and in no more."""
    if array.dtype.kind == "f":
        return np.where(np.isnan(array), np.nan, array)
    return array.astype(np.int64)
