"""Long work as a generator, which yields the share that is done and returns its result."""

from collections.abc import AsyncIterator, Generator
from contextlib import suppress
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
Steps: TypeAlias = Generator[float, None, Result]


def finished(steps: Steps[Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result


def at_once(work: AsyncIterator[object]) -> None:
    """Run to its end work that never waits, such as the quick models'. It needs no event loop."""

    async def run() -> None:
        async for _ in work:
            pass

    with suppress(StopIteration):
        run().send(None)
        raise AssertionError("The work waited.")


def between(start: float, end: float, steps: Steps[Result]) -> Steps[Result]:
    """The steps of a part of the work, with their shares as shares of the whole."""
    while True:
        try:
            share = next(steps)
        except StopIteration as stop:
            result: Result = stop.value
            return result
        yield start + (end - start) * share
