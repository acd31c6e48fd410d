"""A list of graph calls, and the running of it.

Nothing about a pass depends on the values that it computes, so all its calls are written down first.
That tells how far along a run is, and when each tensor has been used for the last time.
"""

from collections.abc import AsyncGenerator, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from foldwise.aliases import Floats32
from foldwise.network.backend import Backend, GraphName, Tensor


class FutureTensor(NamedTuple):
    """A tensor that a call will make."""

    call: "Call"
    name: str


@dataclass(frozen=True, eq=False)
class Call:
    graph: GraphName
    inputs: Mapping[str, Floats32 | FutureTensor]
    flops: int

    def __getitem__(self, name: str) -> FutureTensor:
        return FutureTensor(self, name)


@dataclass
class Program:
    calls: list[Call] = field(default_factory=list)

    @property
    def flops(self) -> int:
        return sum(call.flops for call in self.calls)

    def call(self, graph: GraphName, flops: int, /, **inputs: Floats32 | FutureTensor) -> Call:
        self.calls.append(Call(graph, inputs, flops))
        return self.calls[-1]

    def join(self, parts: Sequence[FutureTensor]) -> FutureTensor:
        """The parts end to end, on their first axis."""
        if len(parts) == 1:
            return parts[0]
        middle = len(parts) // 2
        first, second = self.join(parts[:middle]), self.join(parts[middle:])
        return self.call("join", 0, first=first, second=second)["joined"]


class Executor:
    """Runs programs on a backend. Whatever it still holds is released when its `with` block ends."""

    def __init__(self, backend: Backend, flops_a_step: int) -> None:
        self._backend, self._flops_a_step = backend, flops_a_step
        self._tensors: dict[FutureTensor, Tensor] = {}

    def __enter__(self) -> "Executor":
        return self

    def __exit__(self, *_: object) -> None:
        self._release(list(self._tensors))

    async def run(self, program: Program, keep: Collection[FutureTensor]) -> AsyncGenerator[int]:
        """Yield the FLOPs done so far after each step, and leave only the tensors to `keep`."""
        last_use = {
            x: call for call in program.calls for x in call.inputs.values() if isinstance(x, FutureTensor)
        }
        done = reported = 0
        for call in program.calls:
            if done - reported >= self._flops_a_step:
                await self._backend.wait()
                yield (reported := done)
            used = [x for x in call.inputs.values() if isinstance(x, FutureTensor)] + await self._call(call)
            self._release([x for x in used if x not in keep and last_use.get(x, call) is call])
            done += call.flops

    async def take(self, output: FutureTensor) -> Floats32:
        values = await self._backend.read(self._tensors[output])
        self._release([output])
        return values

    async def _call(self, call: Call) -> list[FutureTensor]:
        inputs = {
            name: self._tensors[x] if isinstance(x, FutureTensor) else x for name, x in call.inputs.items()
        }
        made = {call[name]: tensor for name, tensor in (await self._backend.run(call.graph, inputs)).items()}
        self._tensors.update(made)
        return list(made)

    def _release(self, outputs: Sequence[FutureTensor]) -> None:
        self._backend.release([self._tensors.pop(output) for output in outputs])
