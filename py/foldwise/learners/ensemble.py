"""TabICL's members on one fold, as passes of the network that may finish in any order."""

import hashlib
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Protocol

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.errors import UnavailableError
from foldwise.learners.encoding import Encoding
from foldwise.learners.labelling import ClassLabels, NumberLabels
from foldwise.learners.learner import Fold, Rows
from foldwise.learners.members import draw_members
from foldwise.learners.scaling import Scaling
from foldwise.network.backend import Backend
from foldwise.network.chunks import TEST_ROWS
from foldwise.network.inference import Network, RowOutputs


class Answers(Protocol):
    """Each member's answer on one fold, kept so that a later run of that fold need not work it out again."""

    def get(self, name: str, /) -> Floats | None: ...

    def __setitem__(self, name: str, answer: Floats, /) -> None: ...


class Ensemble:
    """Of `size` members, the first `averaged`, or for a held-out split the one numbered `only`."""

    def __init__(
        self,
        fold: Fold,
        test: Rows,
        size: int,
        answers: Answers | None,
        *,
        averaged: int | None = None,
        only: int | None = None,
    ) -> None:
        self.fold, self.test, self.encoding = fold, test, Encoding(fold.rows(fold.train))
        self.labels = ClassLabels(fold) if fold.classes else NumberLabels(fold)
        drawn = draw_members(size, self.encoding.columns, self.labels.classes)
        self.members = drawn[:averaged] if only is None else [drawn[only % len(drawn)]]
        self._answers, self._only = answers, only
        self._scalings: dict[bool, Scaling] = {}
        self._sum = _OrderedSum((len(test), self.labels.classes or 1))
        self._pieces: dict[int, dict[int, Floats]] = {}
        self.unanswered: list[int] = []
        for number in range(len(self.members)):
            if (answer := None if answers is None else answers.get(self._name(number))) is None:
                self.unanswered.append(number)
            else:
                self._sum.add(number, answer)

    def passes(self, network: Network, most_parts: int = 1) -> list["Pass"]:
        """Each part of the test rows encodes the context again, so none is much shorter than that.

        A member whose pass was cut short goes on after the rows that it has answered.
        """
        rows = len(self.test)
        parts = max(min(most_parts, rows // len(self.fold.train)), 1)
        # Whole runs of rows, so that the network gets the same tensors however many parts there are.
        cuts = {TEST_ROWS * round(rows * part / (parts * TEST_ROWS)) for part in range(parts)}
        passes = []
        for number in self.unanswered:
            done = self._rows_answered(number)
            bounds = sorted({done, rows, *(cut for cut in cuts if done < cut < rows)})
            passes += [Pass(self, network, number, slice(*each)) for each in pairwise(bounds)]
        return passes

    @property
    def has_answers(self) -> bool:
        return bool(self._pieces) or len(self.unanswered) < len(self.members)

    def scaling(self, number: int) -> Scaling:
        power = self.members[number].power
        if power not in self._scalings:
            self._scalings[power] = Scaling(self.encoding.of(self.fold.rows(self.fold.train)), power=power)
        return self._scalings[power]

    def add(self, number: int, first_row: int, piece: Floats) -> None:
        """A part of a member's answer."""
        pieces = self._pieces.setdefault(number, {})
        pieces[first_row] = piece
        if self._rows_answered(number) < len(self.test):
            return
        answer = np.concatenate([pieces[start] for start in sorted(self._pieces.pop(number))])
        if self._answers is not None:
            self._answers[self._name(number)] = answer
        self._sum.add(number, answer)
        self.unanswered.remove(number)
        if not self.unanswered:
            self._scalings.clear()

    def values(self) -> Floats:
        values = self.labels.conclude(self._sum.total / len(self.members))
        if not np.isfinite(values).all():
            raise UnavailableError(
                "The model's outputs are not numbers. Try other weights or another runner."
            )
        return values

    def digest(self) -> str:
        """Of the training rows, their labels and the test rows, each after its shape."""
        digest, fold = hashlib.sha256(), self.fold

        def add_matrix(rows: Rows) -> None:
            digest.update(repr((len(rows), self.encoding.columns)).encode())
            for start in range(0, len(rows), TEST_ROWS):
                digest.update(self.encoding.of(rows[start : start + TEST_ROWS]).astype("<f8").tobytes())

        add_matrix(fold.rows(fold.train))
        digest.update(repr(fold.labels.shape).encode() + fold.labels.astype("<f8").tobytes())
        add_matrix(self.test)
        return digest.hexdigest()

    def _rows_answered(self, number: int) -> int:
        return sum(map(len, self._pieces.get(number, {}).values()))

    def _name(self, number: int) -> str:
        # The context's size is in the name, since the stand-in for a lost GPU may take fewer rows.
        role = f"test{number}" if self._only is None else f"held{self._only}"
        return f"{role}-{len(self.fold.train)}x{self.encoding.columns}"


@dataclass(frozen=True)
class Pass:
    """One member, on some of the test rows."""

    ensemble: Ensemble
    network: Network
    number: int
    rows: slice

    def prepare(self) -> None:
        self.ensemble.scaling(self.number)

    async def run(self, backend: Backend) -> AsyncGenerator[float]:
        ensemble, network = self.ensemble, replace(self.network, backend=backend)
        member, labels = ensemble.members[self.number], ensemble.labels
        scaling = ensemble.scaling(self.number)
        train = scaling.train[:, member.column_order]
        test = _TestRows(ensemble.test[self.rows], ensemble.encoding, scaling, member.column_order)
        async with aclosing(network.predict(train, labels.given(member), test)) as steps:
            async for step in steps:
                if isinstance(step, RowOutputs):
                    ensemble.add(
                        self.number, self.rows.start + step.rows.start, labels.read(step.outputs, member)
                    )
                else:
                    yield step


@dataclass(frozen=True)
class _TestRows:
    """A member's view of table rows, made a run at a time: there may be millions."""

    rows: Rows
    encoding: Encoding
    scaling: Scaling
    column_order: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, run: slice) -> Floats:
        return self.scaling.of(self.encoding.of(self.rows[run]))[:, self.column_order]


class _OrderedSum:
    """Adds its terms in the order of their numbers, so the bits do not depend on which came first."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.total = np.zeros(shape)
        self._early: dict[int, Floats] = {}
        self._next = 0

    def add(self, number: int, term: Floats) -> None:
        self._early[number] = term
        while self._next in self._early:
            self.total += self._early.pop(self._next)
            self._next += 1
