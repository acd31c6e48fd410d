"""Open the sentence encoder on a GPU that gives its known answer, or else on the CPU."""

from dataclasses import replace
from pathlib import Path

from foldwise.desktop.devices.fallback import Fallback
from foldwise.desktop.devices.gpu_backend import GpuBackend
from foldwise.desktop.devices.providers import adapter_of, providers_for
from foldwise.desktop.lanes import Cores
from foldwise.desktop.terminal import warn
from foldwise.errors import UnavailableError
from foldwise.network.backend import Backend
from foldwise.network.sentences.checkpoint import MODEL_FILE, VOCABULARY_FILE, EncoderCheckpoint
from foldwise.network.sentences.encoder import GRAPH, SentenceEncoder
from foldwise.network.sentences.known_answer import require_known_vectors
from foldwise.network.sentences.tokenizer import Tokenizer


async def open_encoder(folder: Path, threads: int | None = None, device: str = "auto") -> SentenceEncoder:
    """With "auto", a GPU that fails gives way. One that was named is an error."""
    tokenizer = Tokenizer((folder / VOCABULARY_FILE).read_bytes())
    checkpoint, is_named = EncoderCheckpoint((folder / MODEL_FILE).read_bytes()), device != "auto"

    def open_cpu(_: str = "") -> Backend:
        return Cores(folder, threads)

    for provider in providers_for(device):
        _, is_software = adapter_of(provider)
        if is_software and not is_named:
            continue
        gpu = GpuBackend(folder, provider)
        encoder = SentenceEncoder(tokenizer, checkpoint, gpu)
        try:
            gpu.load([GRAPH])
            await require_known_vectors(encoder, provider.title)
        except UnavailableError as error:
            if is_named:
                raise
            warn(f"{error} The sentence encoder does without it.")
        else:
            return replace(encoder, backend=Fallback(gpu, None if is_named else open_cpu))
    return SentenceEncoder(tokenizer, checkpoint, open_cpu())
