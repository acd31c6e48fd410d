"""The sentence encoder's part in a job: which texts it reads, once for all splits, and what came of it."""

from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from dataclasses import dataclass, field, replace
from itertools import compress
from time import perf_counter
from typing import Literal, TypedDict

import numpy as np

from foldwise.aliases import Floats32, Ints
from foldwise.errors import UnavailableError
from foldwise.learners.learner import Fold, Prediction
from foldwise.network.backend import Processor
from foldwise.network.sentences.checkpoint import DIGEST, NAME, WIDTH
from foldwise.network.sentences.encoder import SentenceEncoder
from foldwise.network.sentences.tokenizer import rough_tokens
from foldwise.table import Column
from foldwise.table.labels import counted
from foldwise.table.names import quoted
from foldwise.wording import mention

TextModelChoice = Literal["auto", "minilm", "none"]
Opener = Callable[[], AbstractAsyncContextManager[SentenceEncoder]]

ENCODING = "encoding"
"""The name of this work, as a stage of progress and a part of an estimate."""

# What is encoded at one go, and so the most that a stop loses.
_TEXTS_A_ROUND = 4096
# An ordinary laptop's, until it is measured.
_SECONDS_A_TOKEN = 1e-4


class TextModelJson(TypedDict):
    summary: str
    name: str | None
    """None unless models were given its vectors."""
    digest: str | None
    backend: Processor | None
    why_not: str | None
    columns: list[str]
    texts: int
    seconds: float
    kept: float | None
    """The share of fits whose inner splits showed that the vectors help."""


@dataclass
class Encoded:
    """What an encoder has done so far. A host may keep it from job to job, but only in memory."""

    vectors: dict[str, Floats32] = field(default_factory=dict)
    backend: Processor | None = None
    seconds_a_token: float | None = None


class TextModel:
    def __init__(
        self,
        choice: TextModelChoice = "none",
        find: Callable[[], Opener] | None = None,
        encoded: Encoded | None = None,
    ) -> None:
        """`find` may download the encoder, or raises UnavailableError. It is not called without need."""
        self._choice, self._find = choice, find
        self._open: Opener | None = None
        self.encoded = encoded or Encoded()
        self.texts: set[str] = set()
        self.is_ready = False
        self._why_not = "The sentence encoder is switched off." if choice == "none" else None
        self._columns: set[str] = set()
        self._seconds = 0.0
        self._of_levels: dict[int, tuple[Sequence[str], Floats32]] = {}

    def want(self, columns: Iterable[Column], rows: Sequence[Ints]) -> None:
        """Note the texts that models will meet in these sets of rows."""
        for column in columns if self._why_not is None else ():
            self._columns.add(column.name)
            # The spare last place is where -1, for missing, lands.
            is_met = np.zeros(len(column.levels) + 1, bool)
            for some in rows:
                is_met[column.codes[some]] = True
            self.texts.update(compress(column.levels, is_met))

    @property
    def is_wanted(self) -> bool:
        return bool(self._columns) and self._why_not is None

    def can_run(self) -> bool:
        """Find the encoder, if it is wanted. Only "auto" does without one that cannot be had."""
        if self.is_wanted and self._open is None and self._find:
            try:
                self._open = self._find()
            except UnavailableError as error:
                self._do_without(error)
        return self.is_wanted and self._open is not None

    @property
    def seconds_left(self) -> float:
        lacking = self.texts - self.encoded.vectors.keys() if self.is_wanted else ()
        return sum(map(rough_tokens, lacking)) * (self.encoded.seconds_a_token or _SECONDS_A_TOKEN)

    @property
    def is_timed(self) -> bool:
        return self.encoded.seconds_a_token is not None or not self.seconds_left

    async def time(self) -> None:
        """If the encoder fails here, the run itself will say so."""
        self.encoded.seconds_a_token = _SECONDS_A_TOKEN
        with suppress(UnavailableError, MemoryError):
            if self.can_run() and self._open:
                async with self._open() as encoder:
                    self.encoded.seconds_a_token = await encoder.seconds_a_token()

    async def encode(self) -> AsyncGenerator[float]:
        """Give a vector to each text that lacks one."""
        if not self.can_run():
            return
        # Texts of like length share batches.
        if lacking := sorted(self.texts - self.encoded.vectors.keys(), key=lambda text: (len(text), text)):
            started = perf_counter()
            try:
                async with aclosing(self._encode(lacking)) as shares:
                    async for share in shares:
                        yield share
            except (UnavailableError, MemoryError) as error:
                self._do_without(error)
            self._seconds += perf_counter() - started
            self._of_levels.clear()
        self.is_ready = self._why_not is None

    def attached(self, columns: Iterable[Column]) -> tuple[Column, ...]:
        """Give the text columns their vectors, once those are ready."""
        names = self._columns if self.is_ready else set()
        return tuple(self._with_vectors(each) if each.name in names else each for each in columns)

    def given_to(self, fold: Fold) -> Fold:
        return replace(fold, features=self.attached(fold.features))

    def describe(
        self, encodable: Iterable[Column], predictions: Iterable[Prediction], *, are_given: bool = True
    ) -> TextModelJson | None:
        """None where there is no text to read. Unless `are_given`, the predictions lack vectors."""
        columns = [column.name for column in encodable]
        if not columns or not (self._columns or self._why_not):
            return None
        kept = [each.used_vectors for each in predictions if each.used_vectors is not None]
        has_run = self.is_ready and are_given
        return {
            "summary": self._summary(quoted(columns, " and "), kept, has_run=has_run),
            "name": NAME if has_run else None,
            "digest": DIGEST if has_run else None,
            "backend": self.encoded.backend if has_run else None,
            "why_not": self._why_not,
            "columns": columns,
            "texts": len(self.texts) if has_run else 0,
            "seconds": self._seconds,
            "kept": sum(kept) / len(kept) if kept else None,
        }

    async def _encode(self, texts: list[str]) -> AsyncGenerator[float]:
        assert self._open is not None
        work = np.cumsum([0, *map(rough_tokens, texts)], dtype=np.float64)
        yield 0.0
        async with self._open() as encoder:
            for start in range(0, len(texts), _TEXTS_A_ROUND):
                some = texts[start : start + _TEXTS_A_ROUND]
                before, after = work[[start, start + len(some)]] / work[-1]
                async with aclosing(encoder.encode(some)) as steps:
                    async for step in steps:
                        if isinstance(step, np.ndarray):
                            self.encoded.vectors.update(zip(some, step, strict=True))
                            self.encoded.backend = encoder.backend.device.backend
                        else:
                            yield float(before + step * (after - before))

    def _do_without(self, error: UnavailableError | MemoryError) -> None:
        if isinstance(error, MemoryError):
            error = UnavailableError("The sentence encoder ran out of memory.")
        if self._choice != "auto":
            raise refusal(error) from error
        self._why_not = error.message

    def _with_vectors(self, column: Column) -> Column:
        """Levels that no model will meet get zeros."""
        if id(column.levels) not in self._of_levels:
            known, blank = self.encoded.vectors, np.zeros(WIDTH, np.float32)
            rows = [known[level] if level in self.texts else blank for level in column.levels]
            vectors = np.array(rows, np.float32).reshape(-1, WIDTH)
            self._of_levels[id(column.levels)] = column.levels, vectors
        return replace(column, vectors=self._of_levels[id(column.levels)][1])

    def _summary(self, columns: str, kept: Sequence[bool], *, has_run: bool) -> str:
        if self._why_not:
            return f"The models read {columns} by words and spelling alone. {self._why_not}"
        if not has_run:
            return f"The models have not had the sentence encoder's vectors of {columns} yet."
        read = f"The sentence encoder read {counted(len(self.texts), 'different text')} in {columns}."
        if not kept:
            return read
        if not any(kept):
            return f"{read} Its vectors did not help on held-out rows, so they were left out."
        where = "" if all(kept) else f" in {sum(kept)} of {len(kept)} splits"
        return f"{read} Its vectors helped on held-out rows, and were kept{where}."


def refusal(cause: UnavailableError) -> UnavailableError:
    """The error for an encoder that was asked for by name."""
    return UnavailableError(f"{cause.message} The job can run without it ({mention('text_model', 'none')}).")


def repeated_by(ran: TextModelJson | None) -> dict[str, object]:
    """The option that repeats a run, whether or not the encoder can be had unasked."""
    return {"text_model": ran["name"] or "none"} if ran else {}
