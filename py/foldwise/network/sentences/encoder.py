"""Encode texts on a backend, in batches that run side by side.

A batch holds texts with the same number of tokens. So nothing is padded or masked, and no text can change
another's vector.
"""

from collections import defaultdict
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from time import perf_counter

import numpy as np

from foldwise.aliases import Floats32, Ints
from foldwise.network.arrangement import Demand
from foldwise.network.backend import Backend, DeviceLostError, GraphName
from foldwise.network.lanes import arrangement_of, side_by_side
from foldwise.network.sentences.checkpoint import BLOCKS, HIDDEN_WIDTH, WIDTH, EncoderCheckpoint
from foldwise.network.sentences.tokenizer import Tokenizer

GRAPH: GraphName = "encode_sentences"

# A processor's batch fits its cache and is soon over. A GPU's longest dispatch stays far from its watchdog.
_TOKENS_ON_A_PROCESSOR, _TOKENS_ON_A_GPU = 512, 2048
_FLOPS_A_TOKEN = 2 * BLOCKS * (4 * WIDTH * WIDTH + 2 * WIDTH * HIDDEN_WIDTH)
_BYTES_A_TOKEN = 4 * (8 * WIDTH + 2 * HIDDEN_WIDTH)
# Of the batch that is timed, and how many batches are taken to share the lanes.
_TIMED_LENGTH, _MANY_BATCHES = 32, 64


@dataclass(frozen=True)
class SentenceEncoder:
    tokenizer: Tokenizer
    checkpoint: EncoderCheckpoint
    backend: Backend

    async def encode(self, texts: Sequence[str]) -> AsyncGenerator[float | Floats32]:
        """Yield the share that is done, and last a vector of length 1 for each text."""
        by_length: dict[int, dict[int, tuple[int, ...]]] = defaultdict(dict)
        for row, text in enumerate(texts):
            tokens = self.tokenizer.tokens(text)
            by_length[len(tokens)][row] = tokens
        vectors = np.empty((len(texts), WIDTH), np.float32)
        batches = [batch for alike in by_length.values() for batch in self._batches(alike, vectors)]
        # The largest go first, so that the lanes end together.
        batches.sort(key=lambda batch: -batch.tokens.size)
        total = sum(batch.tokens.size for batch in batches)
        while waiting := [batch for batch in batches if not batch.is_done]:
            demand = _demand(len(waiting), waiting[0].tokens.size)
            try:
                async with aclosing(side_by_side(self.backend, waiting, demand)) as steps:
                    async for _ in steps:
                        yield sum(batch.tokens.size for batch in batches if batch.is_done) / total
            except DeviceLostError:
                continue
        yield vectors

    async def vectors(self, texts: Sequence[str]) -> Floats32:
        (vectors,) = [step async for step in self.encode(texts) if isinstance(step, np.ndarray)]
        return vectors

    async def seconds_a_token(self) -> float:
        """Time a small batch, after one that warms up, and allow for the lanes that a long run would have."""
        texts = ["a " * (_TIMED_LENGTH - 2)] * (self._tokens_a_batch // 4 // _TIMED_LENGTH)
        await self.vectors(texts)
        started = perf_counter()
        await self.vectors(texts)
        seconds = (perf_counter() - started) / (len(texts) * _TIMED_LENGTH)
        return seconds / arrangement_of(self.backend, _demand(_MANY_BATCHES, self._tokens_a_batch)).speedup

    @property
    def _tokens_a_batch(self) -> int:
        return _TOKENS_ON_A_GPU if self.backend.device.has_watchdog else _TOKENS_ON_A_PROCESSOR

    def _batches(self, alike: dict[int, tuple[int, ...]], vectors: Floats32) -> list["_Batch"]:
        rows, tokens = np.array(list(alike), np.int64), np.array(list(alike.values()), np.int64)
        most = self._tokens_a_batch // tokens.shape[1]
        parts = np.array_split(np.arange(len(rows)), -(-len(rows) // most))
        return [_Batch(self.checkpoint, tokens[part], rows[part], vectors) for part in parts]


def _demand(batches: int, tokens: int) -> Demand:
    return Demand(batches, tokens * _BYTES_A_TOKEN, tokens * _FLOPS_A_TOKEN)


@dataclass
class _Batch:
    checkpoint: EncoderCheckpoint
    tokens: Ints
    rows: Ints
    vectors: Floats32
    is_done: bool = False

    def prepare(self) -> None:
        """Embedding takes a thousandth of a batch's time, and so is left to `run`."""

    async def run(self, backend: Backend) -> AsyncGenerator[float]:
        outputs = await backend.run(GRAPH, {"tokens": self.checkpoint.embed(self.tokens)})
        try:
            # onnxruntime's own mean adds in an order that depends on the size of the batch.
            means = (await backend.read(outputs["states"])).mean(axis=1)
        finally:
            backend.release(outputs.values())
        self.vectors[self.rows] = means / np.linalg.norm(means, axis=1, keepdims=True)
        self.is_done = True
        yield 1.0
