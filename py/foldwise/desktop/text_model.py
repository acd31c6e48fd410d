"""What `--text-model` means on the desktop."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from foldwise.aliases import Ints
from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.devices.sentences import open_encoder
from foldwise.desktop.place import Place
from foldwise.desktop.progress import counting_bar
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights.choice import WeightsChoice
from foldwise.errors import UnavailableError
from foldwise.jobs.text_model import Opener, TextModel, TextModelChoice, refusal
from foldwise.network.sentences.encoder import SentenceEncoder
from foldwise.table import Column
from foldwise.wording import mention


@dataclass(frozen=True)
class EncoderFinder:
    choice: TextModelChoice
    weights: WeightsChoice

    def text_model(self, place: Place) -> TextModel:
        def find() -> Opener:
            if isinstance(found := self._found, UnavailableError):
                raise found
            return partial(_opened, found, place)

        return TextModel(self.choice, find)

    def folder(self, encodable: Sequence[Column]) -> Path | None:
        """The encoder's, if these columns call for it. One that was named must be had."""
        if self.choice == "none" or not encodable:
            return None
        if isinstance(found := self._found, Path):
            return found
        if self.choice != "auto":
            raise refusal(found)
        return None

    @cached_property
    def _found(self) -> Path | UnavailableError:
        # The hub's client is slow to import, and a table without text does without it.
        from foldwise.desktop.weights.minilm import encoder_at_hand, fetch_encoder

        try:
            if self.choice != "auto" or self.weights != "compact":
                return fetch_encoder(warn)
            return encoder_at_hand() or UnavailableError(
                "Beside the compact weights, the sentence encoder is downloaded only if you ask for it "
                f"({mention('text_model', 'minilm')})."
            )
        except UnavailableError as error:
            if self.choice == "auto":
                warn(f"{error.message} The run goes on without it.")
            return error


def encode_now(text_model: TextModel, encodable: Sequence[Column], rows: Ints) -> None:
    """Encode the texts in these rows, for a caller that has no steps of its own."""

    async def encode() -> None:
        with counting_bar("Encoding text") as bar:
            task = bar.add_task("", total=len(text_model.texts))
            async with aclosing(text_model.encode()) as shares:
                async for share in shares:
                    bar.update(task, completed=round(share * len(text_model.texts)))

    text_model.want(encodable, [rows])
    if text_model.can_run():
        run_blocking(encode())


@asynccontextmanager
async def _opened(folder: Path, place: Place) -> AsyncIterator[SentenceEncoder]:
    yield await open_encoder(folder, place.threads, place.device)
