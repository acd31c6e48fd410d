"""Run the network on a backend: encode the training rows once, then stream test rows past them."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from math import isqrt

import numpy as np

from foldwise.aliases import Floats, Floats32, Ints, Json
from foldwise.network.backend import Backend, Device, GraphName, Tensor
from foldwise.network.config import Config
from foldwise.network.layout import MAX_ROW_TOKENS

TEMPERATURE = 0.9
# More test rows at once buy no speed, and make a stop wait longer.
_MOST_TEST_ROWS = 1024


@dataclass(frozen=True)
class Weights:
    """Which weights these are: "official", "compact" or a checkpoint's file name, and its SHA-256."""

    name: str
    digest: str
    config: Config

    @classmethod
    def from_json(cls, fields: Json) -> "Weights":
        return cls(fields["name"], fields["digest"], Config(**fields["config"]))

    def to_json(self) -> Json:
        return {"name": self.name, "digest": self.digest, "config": self.config.to_json()}


def name_of_own(file: str) -> str:
    """A file that happens to be called "official" must not pass for the official weights in a report."""
    return f"./{file}" if file in ("official", "compact") else file


@dataclass(frozen=True)
class Network:
    weights: Weights
    backend: Backend

    @property
    def config(self) -> Config:
        return self.weights.config

    @property
    def most_columns(self) -> int:
        return MAX_ROW_TOKENS - self.config.row_num_cls

    def most_rows(self, columns: int) -> int:
        return most_rows(self.config, self.backend.device, columns)

    def batches(self, rows: int, columns: int) -> list[slice]:
        """Runs of test rows that each fit one call of a context's `predict`."""
        step = min(_MOST_TEST_ROWS, self.most_rows(columns))
        return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]

    @asynccontextmanager
    async def context(self, features: Floats, labels: Floats | Ints) -> AsyncIterator["Context"]:
        """Encode training rows: features (rows, columns), and class codes or standardised values."""
        encoded = self.encode_labels(labels)
        with Scope(self.backend) as kept:
            with Scope(self.backend) as passing:
                groups = group_features(features, self.config)
                column_memory = await kept.run("encode_columns", {"groups": groups, "labels": encoded})
                rows = await passing.run("mix_rows", passing.own({"cells": column_memory.pop("cells")}))
                row_memory = await kept.run("encode_context", {**rows, "labels": encoded})
            yield Context(self, column_memory, row_memory)

    def encode_labels(self, labels: Floats | Ints) -> Floats32:
        if self.config.kind == "regressor":
            return labels.astype(np.float32)[None, :, None]
        return np.eye(self.config.max_classes, dtype=np.float32)[labels.astype(np.intp)][None]


@dataclass(frozen=True)
class Context:
    network: Network
    column_memory: Mapping[str, Tensor]
    row_memory: Mapping[str, Tensor]

    async def predict(self, features: Floats) -> Floats32:
        """Class logits or quantiles, (rows, outputs). No row's answer depends on another's."""
        backend, groups = self.network.backend, group_features(features, self.network.config)
        with Scope(backend) as scope:
            cells = await scope.run("query_columns", {"groups": groups, **self.column_memory})
            rows = await scope.run("mix_rows", cells)
            result = await scope.run("query_context", {**rows, **self.row_memory})
            outputs: Floats32 = (await backend.read(result["outputs"]))[0]
            return outputs


def most_rows(config: Config, device: Device, columns: int) -> int:
    """How many rows one call may hold, so that no tensor outgrows the device."""
    floats, tokens = device.largest_tensor_bytes // 4, columns + config.row_num_cls
    widest = config.ff_factor * config.embed_dim * tokens
    kept = 2 * config.icl_num_blocks * config.row_dim
    if device.backend != "wasm":
        return floats // max(widest, kept)
    # Only the WASM build writes out each matrix of attention scores.
    scores = max(config.col_nhead * config.col_num_inds * columns, config.row_nhead * tokens**2)
    # It also counts a head's 2 × rows² × width operations in 32 bits, and fails if they overflow.
    pairs = min(floats // config.icl_nhead, (2**31 - 1) // (2 * config.row_dim // config.icl_nhead))
    return min(floats // max(widest, kept, scores), isqrt(pairs))


def softmax(logits: Floats) -> Floats:
    odds = np.exp((logits - logits.max(axis=1, keepdims=True)) / TEMPERATURE)
    probabilities: Floats = odds / odds.sum(axis=1, keepdims=True)
    return probabilities


def group_features(features: Floats, config: Config) -> Floats32:
    """(rows, columns) -> (columns, rows, group): the columns 1, 2, 4, … places on, circularly."""
    columns = features.shape[1]
    members = (np.arange(columns)[:, None] + 2 ** np.arange(config.col_feature_group_size)) % columns
    return np.ascontiguousarray(features[:, members].transpose(1, 0, 2), dtype=np.float32)


class Scope:
    """Runs graphs, and releases their outputs when its `with` block ends."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._owned: list[dict[str, Tensor]] = []

    def __enter__(self) -> "Scope":
        return self

    def __exit__(self, *_: object) -> None:
        for tensors in self._owned:
            self._backend.release(tensors.values())

    async def run(self, graph: GraphName, inputs: Mapping[str, Floats32 | Tensor]) -> dict[str, Tensor]:
        return self.own(await self._backend.run(graph, inputs))

    def own(self, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
        self._owned.append(tensors)
        return tensors
