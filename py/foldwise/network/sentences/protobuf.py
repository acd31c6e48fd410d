"""Read the tensors of an ONNX file. The `onnx` package would, but it does not load in Pyodide."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The numbers of fields in onnx.proto.
_MODEL_GRAPH, _GRAPH_TENSORS = 7, 5
_SHAPE, _TYPE, _FLOATS, _INTEGERS, _NAME, _RAW = 1, 2, 4, 5, 8, 9
_TYPES = {1: "<f4", 2: "u1", 3: "i1", 7: "<i8"}
_HOLDS_A_NUMBER = 0


def read_tensors(file: bytes) -> dict[str, NDArray[Any]]:
    """By name, in the file's order. It must have passed its hash: nothing is checked."""
    graph = _fields(_fields(memoryview(file))[_MODEL_GRAPH][0])
    tensors = map(_fields, graph[_GRAPH_TENSORS])
    return {str(tensor[_NAME][0], "utf-8"): _array(tensor) for tensor in tensors}


def _array(tensor: dict[int, list[Any]]) -> NDArray[Any]:
    dtype = _TYPES[tensor[_TYPE][0]]
    if tensor[_INTEGERS]:
        integers = np.fromiter(_numbers(tensor[_INTEGERS][0]), np.uint64)
        return integers.astype(dtype).reshape(tensor[_SHAPE])
    return np.frombuffer((tensor[_RAW] or tensor[_FLOATS])[0], dtype).reshape(tensor[_SHAPE])


def _fields(message: memoryview) -> dict[int, list[Any]]:
    """Each field's values: numbers, or the bytes of whatever has a length."""
    fields: dict[int, list[Any]] = defaultdict(list)
    position = 0
    while position < len(message):
        key, position = _number(message, position)
        number, position = _number(message, position)
        if key & 7 == _HOLDS_A_NUMBER:
            fields[key >> 3].append(number)
        else:
            fields[key >> 3].append(message[position : position + number])
            position += number
    return fields


def _numbers(packed: memoryview) -> Iterator[int]:
    position = 0
    while position < len(packed):
        number, position = _number(packed, position)
        yield number


def _number(message: memoryview, position: int) -> tuple[int, int]:
    """A number of 7 bits a byte, and the position after it."""
    number = shift = 0
    while True:
        byte = message[position]
        number, shift, position = number | (byte & 127) << shift, shift + 7, position + 1
        if byte < 128:
            return number, position
