"""Long work in turns of 200 ms. It goes on only when asked, which gives progress and a way to stop."""

import time
from collections.abc import AsyncGenerator, Callable
from typing import TYPE_CHECKING, Generic, TypeVar

if TYPE_CHECKING:
    from foldwise.browser.networks import NetworkSlot

TURN_SECONDS = 0.2

Step = TypeVar("Step")


class Turns(Generic[Step]):
    def __init__(self, steps: AsyncGenerator[Step], network: "NetworkSlot") -> None:
        self._steps, self._network = steps, network

    async def take(self, is_urgent: Callable[[Step], bool] = lambda _: False) -> Step | None:
        """The step at which the turn ended, or None once the work has."""
        deadline = time.perf_counter() + TURN_SECONDS
        try:
            async for step in self._steps:
                if is_urgent(step) or time.perf_counter() > deadline:
                    return step
        except Exception:
            # A device that has failed is not trusted with the next run.
            await self._network.unload()
            raise
        return None

    async def give_up(self) -> None:
        await self._steps.aclose()
