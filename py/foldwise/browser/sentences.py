"""The sentence encoder in the page. It is open only while it encodes, so that TabICL has the memory."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TypedDict

from foldwise.browser.backend import WebBackend, failures_of
from foldwise.browser.bridge import bridge, bytes_from
from foldwise.browser.devices import Runner, adapter_title, on_trial, usable_gpu
from foldwise.browser.failover import Failover
from foldwise.browser.pool import Pool
from foldwise.errors import UnavailableError
from foldwise.network.backend import WASM, Device
from foldwise.network.sentences.checkpoint import EncoderCheckpoint
from foldwise.network.sentences.encoder import GRAPH, SentenceEncoder
from foldwise.network.sentences.known_answer import require_known_vectors
from foldwise.network.sentences.tokenizer import Tokenizer


class EncoderEntry(TypedDict):
    """The URLs of the encoder's graph and files, which the site carries or the browser has stored."""

    folder: str
    model: str
    vocabulary: str


@dataclass(frozen=True)
class _Model:
    folder: str
    checkpoint: EncoderCheckpoint
    tokenizer: Tokenizer

    async def packed(self) -> bytes:
        return self.checkpoint.packed()


@asynccontextmanager
async def open_encoder(entry: EncoderEntry, runner: Runner) -> AsyncIterator[SentenceEncoder]:
    with failures_of(WASM):
        checkpoint = EncoderCheckpoint(bytes_from(await bridge.fetchModelFile(entry["model"])))
        tokenizer = Tokenizer(bytes_from(await bridge.fetchModelFile(entry["vocabulary"])))
    backend = await _open_backend(_Model(entry["folder"], checkpoint, tokenizer), runner)
    try:
        yield SentenceEncoder(tokenizer, checkpoint, backend)
    finally:
        await backend.close()


async def _open_backend(model: _Model, runner: Runner) -> WebBackend | Pool | Failover:
    """As for TabICL, only "auto" lets WebGPU give way to WASM."""
    open_wasm = partial(Pool.open, model, [GRAPH])
    if runner == "wasm":
        return await open_wasm(WASM)
    try:
        gpu = await _open_webgpu(model, await usable_gpu(runner))
    except UnavailableError as error:
        if runner == "webgpu":
            raise UnavailableError(f"{error} Use the WASM runner instead.") from error
        return await open_wasm(replace(WASM, why_not_webgpu=str(error)))
    return gpu if runner == "webgpu" else Failover(gpu, open_wasm)


async def _open_webgpu(model: _Model, device: Device) -> WebBackend:
    async with on_trial(model, device) as backend:
        await backend.load([GRAPH], model)
        encoder = SentenceEncoder(model.tokenizer, model.checkpoint, backend)
        await require_known_vectors(encoder, adapter_title(device))
    return backend
