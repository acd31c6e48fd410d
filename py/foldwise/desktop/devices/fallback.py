"""What a GPU's failure in the middle of a run leads to: the CPU, or an error that names the fix."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from foldwise.aliases import Floats32
from foldwise.desktop.terminal import warn
from foldwise.errors import UnavailableError
from foldwise.network.arrangement import Arrangement, Demand
from foldwise.network.backend import Backend, Device, DeviceLostError, GraphName, Tensor, Usage
from foldwise.network.lanes import Lane, arrangement_of, lanes_of
from foldwise.wording import mention


class Fallback:
    def __init__(self, gpu: Backend, open_cpu: Callable[[str], Backend] | None) -> None:
        """`open_cpu` is given the reason. A GPU that was asked for by name has none."""
        self._current, self._open_cpu = gpu, open_cpu
        self._lost: Device | None = None
        self._lost_load_seconds = 0.0

    @property
    def device(self) -> Device:
        return replace(self._current.device, stands_in_for=self._lost)

    def usage(self) -> Usage:
        return Usage(self._lost_load_seconds + self._current.usage().load_seconds)

    def arrange(self, demand: Demand) -> Arrangement:
        return arrangement_of(self._current, demand)

    def lanes(self, demand: Demand) -> Sequence[Lane]:
        return lanes_of(self._current, demand) if self._lost else [nullcontext(self)]

    async def run(self, graph: GraphName, inputs: Mapping[str, Floats32 | Tensor]) -> dict[str, Tensor]:
        with self._moving_on_failure():
            return await self._current.run(graph, inputs)

    async def read(self, tensor: Tensor) -> Floats32:
        with self._moving_on_failure():
            return await self._current.read(tensor)

    async def wait(self) -> None:
        await self._current.wait()

    def release(self, tensors: Iterable[Tensor]) -> None:
        self._current.release(tensors)

    @contextmanager
    def _moving_on_failure(self) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            if self._open_cpu is None:
                raise UnavailableError(
                    f"{error} If its memory ran out, lower {mention('context_rows')}. "
                    f"Or use {mention('device', 'cpu')}."
                ) from error
            warn(f"{error} The run goes on with the CPU.")
            self._lost, self._lost_load_seconds = self._current.device, self._current.usage().load_seconds
            self._current = self._open_cpu(f"{error} The rest of the run was on the CPU.")
            raise DeviceLostError(str(error)) from error
