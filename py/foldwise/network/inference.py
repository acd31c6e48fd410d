"""Run the network on a backend: encode the training rows once, and stream test rows past them."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, TypedDict

import numpy as np

from foldwise.aliases import Floats, Floats32, Ints
from foldwise.network.backend import Backend
from foldwise.network.chunks import TEST_ROWS, Chunks, most_rows
from foldwise.network.config import Config
from foldwise.network.gauge import GpuGauge
from foldwise.network.layout import MAX_ROW_TOKENS
from foldwise.network.many_classes import Labelling, levels_of
from foldwise.network.passes import ForwardPass
from foldwise.network.program import Executor


class FeatureRows(Protocol):
    """A matrix of features, or something that makes a run of its rows when asked."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: slice, /) -> Floats: ...


class RowOutputs(NamedTuple):
    rows: slice
    outputs: Floats32
    """Class logits or quantiles, (rows, outputs). No row's depend on another's."""


class WeightsRecord(TypedDict):
    name: str
    digest: str
    config: dict[str, int]


@dataclass(frozen=True)
class Weights:
    """Which weights these are: "official", "compact" or a checkpoint's file name, and its SHA-256."""

    name: str
    digest: str
    config: Config

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> "Weights":
        return cls(fields["name"], fields["digest"], Config(**fields["config"]))

    def to_json(self) -> WeightsRecord:
        return {"name": self.name, "digest": self.digest, "config": self.config.to_json()}


def name_of_own(file: str) -> str:
    """Name a user's own weights, so that a file called "official" cannot pass for those in a report."""
    return f"./{file}" if file in ("official", "compact") else file


@dataclass(frozen=True)
class Network:
    weights: Weights
    backend: Backend
    gauge: GpuGauge = field(default_factory=GpuGauge, compare=False)

    @property
    def config(self) -> Config:
        return self.weights.config

    @property
    def most_columns(self) -> int:
        return MAX_ROW_TOKENS - self.config.row_num_cls

    def most_rows(self, columns: int) -> int:
        return most_rows(self.config, self.backend.device, columns)

    def pass_bytes(self, rows: int, columns: int, classes: int = 0) -> int:
        """About the most that the tensors of `predict` take, however many test rows there are."""
        chunks = Chunks(self.config, self.backend.device, rows, columns)
        return chunks.pass_bytes(levels_of(classes, self.config.max_classes) if classes else 1)

    async def predict(
        self, train: Floats, labels: Floats | Ints, test: FeatureRows
    ) -> AsyncGenerator[float | RowOutputs]:
        """Yield the share of the work that is done, and the outputs of each run of test rows.

        `labels` are standardised values, or class codes that run from 0 without a gap.
        """
        chunks = Chunks(self.config, self.backend.device, *train.shape)
        if chunks.device.has_watchdog:
            most = await self.gauge.flops_a_call(self.backend, chunks, len(train) + min(len(test), TEST_ROWS))
            chunks = replace(chunks, flops_a_call=most)
        labelling = Labelling.of(labels, self.config)
        context, done, total = None, 0, 0
        with Executor(self.backend, chunks.flops_a_step) as executor:
            for start in range(0, len(test), TEST_ROWS):
                rows = slice(start, min(start + TEST_ROWS, len(test)))
                features = test[rows] if context else np.vstack([train[labelling.order], test[rows]])
                current = ForwardPass(chunks, labelling, features, context)
                if context is None:
                    context = current.context
                    one_more_row = ForwardPass(chunks, labelling, features[-1:], context)
                    total = current.program.flops + (len(test) - rows.stop) * one_more_row.program.flops
                kept = {*context.tensors(), *current.outputs}
                async with aclosing(executor.run(current.program, kept)) as steps:
                    async for flops in steps:
                        yield (done + flops) / total
                yield RowOutputs(
                    rows, labelling.combine([await executor.take(node) for node in current.outputs])
                )
                done += current.program.flops
                yield done / total
