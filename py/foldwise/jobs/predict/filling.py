"""Filling blanks, in stages that each leave a usable answer: quick models, vectors, and then TabICL."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, aclosing
from dataclasses import replace
from functools import partial
from operator import is_not
from time import perf_counter

from foldwise.errors import InputError
from foldwise.jobs.predict.answer import Answer
from foldwise.jobs.predict.fields import EarlierRun
from foldwise.jobs.predict.options import PredictOptions
from foldwise.jobs.predict.part import Part
from foldwise.jobs.problem import Problem
from foldwise.jobs.run import Progress
from foldwise.jobs.suiting import applicable
from foldwise.jobs.text_model import ENCODING, TextModel
from foldwise.network.backend import Device
from foldwise.network.inference import Network

# Of the stage that encodes the texts, and then predicts with their vectors.
_SHARE_OF_ENCODING = 0.8


class Filling:
    def __init__(
        self,
        problems: Sequence[Problem],
        options: PredictOptions,
        device: Device,
        load_network: Callable[[], Awaitable[Network]],
        text_model: TextModel | None = None,
        *,
        may_rethreshold: bool = True,
    ) -> None:
        """There is a problem for each kind of row to predict, and the first speaks for the whole.

        The network and the encoder are found only in their turns, so no download delays the first answer.
        """
        if options.winner and not all(applicable([options.winner], each) for each in problems):
            # It won a test in time that Foldwise chose, and these rows call for another.
            options = replace(options, winner=None)
        self.problem, self.asked = problems[0], options
        self._require_two_classes(options)
        may_threshold = may_rethreshold or bool(options.rule)
        self.text_model = text_model or TextModel()
        self.parts = [
            Part(each, options, device, self.text_model, may_threshold=may_threshold) for each in problems
        ]
        self.answer: Answer | None = None
        self.taught: Mapping[int, float] = {}
        self.earlier: EarlierRun | None = None
        """Of the run that made the predictions, if they were restored."""
        self.is_complete = False
        self._device, self._load_network = device, load_network

    @property
    def needs_network(self) -> bool:
        return any(part.options.needs_network for part in self.parts)

    @property
    def device(self) -> Device:
        tabicl = self.parts[0].tabicl
        return tabicl.network.backend.device if tabicl else self._device

    async def run(self) -> AsyncGenerator[Progress]:
        """Shares and times are those of the stage. There is news when the answer or its quality changes."""
        if self.earlier:
            return
        quick = [part for part in self.parts if part.options.quick_models]
        stages: list[tuple[str, AsyncGenerator[float]]] = [
            ("quick", in_turn([part.predict for part in quick])),
            (ENCODING, self._add_vectors()),
            ("checking", in_turn([part.check for part in quick])),
            ("checking", in_turn([part.settle for part in quick])),
        ]
        if self.needs_network:
            stages.append(("tabicl", self._add_tabicl()))
        with ExitStack() as ahead:
            for part in quick:
                ahead.enter_context(part.checking_ahead())
            for stage, work in stages:
                started, known = perf_counter(), self._known()
                async with aclosing(work) as shares:
                    async for share in shares:
                        left = (perf_counter() - started) * (1 - share) / max(share, 0.02)
                        known, before = self._known(), known
                        left = min(left, self.asked.budget) if stage == "tabicl" else left
                        has_news = any(map(is_not, known, before))
                        yield Progress(share, stage, left, has_news, is_urgent=has_news)
        self.is_complete = True

    def rethreshold(self, threshold: object = None, costs: object = None, top: object = None) -> None:
        rule = {"threshold": threshold, "costs": costs, "top": top}
        options = PredictOptions.from_json(self.asked.to_json() | rule)
        self._require_two_classes(options)
        answer = self.answer and replace(self.answer, options=options)
        if answer:
            # Worked out first, so that a rule that cannot be met leaves the answer as it was.
            _ = answer.threshold
        self.answer, self.asked = answer, options

    def refresh(self) -> None:
        """Bring the answer up to date with the parts, and with what has been taught."""
        pieces, answer = tuple(part.piece for part in self.parts if part.piece), self.answer
        is_current = answer and (answer.pieces, answer.taught) == (pieces, self.taught)
        if len(pieces) == len(self.parts) and not is_current:
            self.answer = Answer(pieces, self.asked, self.taught)

    def _known(self) -> list[object]:
        """The answer, and what is known of its quality."""
        self.refresh()
        return [self.answer, *(part.evaluation for part in self.parts)]

    async def _add_vectors(self) -> AsyncGenerator[float]:
        async with aclosing(self.text_model.encode()) as shares:
            async for share in shares:
                yield _SHARE_OF_ENCODING * share
        if self.text_model.is_ready:
            async with aclosing(in_turn([part.add_vectors for part in self.parts])) as shares:
                async for share in shares:
                    yield _SHARE_OF_ENCODING + (1 - _SHARE_OF_ENCODING) * share

    async def _add_tabicl(self) -> AsyncGenerator[float]:
        yield 0.0
        network, parts = await self._load_network(), [p for p in self.parts if p.options.needs_network]
        seconds = self.asked.budget / len(parts)
        async with aclosing(in_turn([partial(p.add_tabicl, network, seconds) for p in parts])) as shares:
            async for share in shares:
                yield share

    def _require_two_classes(self, options: PredictOptions) -> None:
        target = self.problem.target
        if options.rule and target.task != "binary" and len(self.problem.splits):
            raise InputError(
                f'A threshold needs a target with two classes, but "{target.name}" is {target.task}.'
            )


async def in_turn(works: Sequence[Callable[[], AsyncGenerator[float]]]) -> AsyncGenerator[float]:
    for done, work in enumerate(works):
        async with aclosing(work()) as shares:
            async for share in shares:
                yield (done + share) / len(works)
