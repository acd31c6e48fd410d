"""A column's cells sorted by shape, which is a cell's text with every digit turned into 9."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldwise.table.cells import PADDING, WIDEST, Bytes, Cells, Positions, distinct_rows
from foldwise.table.dates import date_form
from foldwise.table.names import tidy_all
from foldwise.table.numbers import number_form

_TO_SHAPE = bytes.maketrans(b"012345678", b"9" * 9)
_FULL_WIDTH = "０".encode()[0]
_FULL_WIDTH_DIGIT = re.compile(rb"\xef\xbc[\x90-\x99]")
_NARROWED = str.maketrans("０１２３４５６７８９．，－＋％／：（）", "0123456789.,-+%/:()")
# Numbers and dates have a digit early on and few words. This spares free text the full grammars.
_MAY_BE_VALUE = re.compile(rb"\s*[^9]{0,22}9[^a-zA-Z]*(?:[a-zA-Z]{1,10}+[^a-zA-Z]*+){0,6}")


@dataclass(frozen=True)
class ShapeGroup:
    """The cells of one shape."""

    shape: str
    is_native: bool
    positions: Positions
    digits: Bytes


def shape_groups(cells: Cells) -> Iterator[ShapeGroup]:
    """Only those whose shape is that of a number or a date."""
    candidates = np.flatnonzero(cells.lengths <= WIDEST)
    matrix = cells.take(candidates).matrix()
    if _FULL_WIDTH in matrix and _FULL_WIDTH_DIGIT.search(matrix.data):
        narrowed = [cell.translate(_NARROWED) for cell in tidy_all(cells.take(candidates).strings())]
        matrix = Cells.of_lines(narrowed).matrix()
    shapes = np.frombuffer(matrix.tobytes().translate(_TO_SHAPE), np.uint8).reshape(matrix.shape)
    examples, codes = distinct_rows(shapes)
    sizes = np.bincount(codes)
    ends = np.cumsum(sizes)
    # numpy sorts integers of up to 16 bits by radix, in linear time.
    by_shape = np.argsort(codes.astype(np.min_scalar_type(len(examples))), kind="stable")
    with_digits = np.flatnonzero((shapes[examples] == ord("9")).any(axis=1))
    padded_shapes = shapes[examples[with_digits]].view(f"V{matrix.shape[1]}").ravel().tolist()
    for code, padded in zip(with_digits.tolist(), padded_shapes, strict=True):
        shape = padded.rstrip(bytes([PADDING]))
        if not (_MAY_BE_VALUE.fullmatch(shape) and _is_value_shape(shape.decode())):
            continue
        rows = by_shape[ends[code] - sizes[code] : ends[code]]
        places = [place for place, byte in enumerate(shape) if byte == ord("9")]
        digits, positions = matrix.take(rows, axis=0).T[places] - ord("0"), candidates[rows]
        if cells.native is None:
            yield ShapeGroup(shape.decode(), False, positions, digits)
            continue
        for is_native in (False, True):
            if (chosen := cells.native[positions] == is_native).any():
                yield ShapeGroup(shape.decode(), is_native, positions[chosen], digits[:, chosen])


def _is_value_shape(shape: str) -> bool:
    return bool(number_form(shape, ".") or number_form(shape, ",") or date_form(shape))
