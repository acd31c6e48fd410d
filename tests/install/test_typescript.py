from typing import Literal, NotRequired, TypedDict

import pytest

from tooling.typescript import Interfaces


class PointJson(TypedDict):
    at: tuple[int, float]


class Drawing(TypedDict):
    points: list[PointJson | None]
    kind: Literal["line", 2]
    sizes: dict[Literal["x"], int | float]
    more: NotRequired[dict[str, object]]


def test_a_type_is_written_with_all_that_it_refers_to():
    assert str(Interfaces([Drawing])).splitlines() == [
        "export interface Drawing {",
        '  "points": Array<Point | null>;',
        '  "kind": "line" | 2;',
        '  "sizes": Partial<Record<"x", number>>;',
        '  "more"?: Record<string, unknown>;',
        "}",
        "",
        "export interface Point {",
        '  "at": [number, number];',
        "}",
    ]


def test_two_types_may_not_share_a_name():
    class Point(TypedDict):
        x: int

    with pytest.raises(TypeError, match="would both be Point"):
        Interfaces([Drawing, Point])


def test_what_json_cannot_hold_is_refused():
    class Sets(TypedDict):
        rows: set[int]

    with pytest.raises(TypeError, match=r"set\[int\] is not a type of JSON"):
        Interfaces([Sets])
