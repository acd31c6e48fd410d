"""Predicting as its host runs it. The predictions can be shown and saved from the first quick ones on."""

from collections.abc import AsyncGenerator
from functools import partial
from typing import Self

from foldwise.jobs.evaluate import network_kind
from foldwise.jobs.forecast.charts import Ahead, Charting
from foldwise.jobs.forecast.extras import ChartsSeries
from foldwise.jobs.predict.answer import Answer
from foldwise.jobs.predict.fields import PredictedColumns, PredictReport
from foldwise.jobs.predict.filling import Filling
from foldwise.jobs.predict.options import FillOutputOptions, PredictOptions
from foldwise.jobs.predict.problem import prepare_to_fill
from foldwise.jobs.predict.report import fill_report
from foldwise.jobs.predict.shown import NextSteps, ShownColumn, grid_columns, next_steps
from foldwise.jobs.question import Question
from foldwise.jobs.run import Choices, Download, Host, Job, Progress, download, present
from foldwise.jobs.words import TellingWords, telling_words
from foldwise.splits import parse_splits
from foldwise.table import OutputFormat


class PredictJob(Job[PredictReport], ChartsSeries):
    options = PredictOptions

    def __init__(self, filling: Filling) -> None:
        self.filling = filling
        self._charted: tuple[Answer, Charting] | None = None

    @classmethod
    async def start(
        cls,
        host: Host,
        question: Choices,
        options: Choices,
        rows_slot: str | None = None,
        splits: str | None = None,
    ) -> Self:
        asked = PredictOptions.from_json(options)
        given = None if splits is None else parse_splits(splits, "The split file")
        rows = None if rows_slot is None else host.table(rows_slot)
        problems = prepare_to_fill(host.table(), Question.from_json(question), given, rows)
        load_network = partial(host.load_network, network_kind(problems[0]), asked.precision)
        return cls(Filling(problems, asked, host.device, load_network, host.text_model(asked.text_model)))

    @property
    def answer(self) -> Answer:
        return present(self.filling.answer, "prediction")

    def steps(self) -> AsyncGenerator[Progress]:
        return self.filling.run()

    def report(self) -> PredictReport:
        return fill_report(self.filling)

    def rethreshold(
        self, threshold: object = None, costs: object = None, top: object = None
    ) -> PredictReport:
        self.filling.rethreshold(threshold, costs, top)
        return self.report()

    def words(self) -> list[TellingWords]:
        return telling_words(self.filling.problem)

    def next_steps(self) -> NextSteps:
        return next_steps(self.filling)

    def columns(self) -> list[ShownColumn]:
        return grid_columns(self.answer)

    def cells(self, rows: tuple[int, int], columns: list[int]) -> list[list[str]]:
        """A range of the predicted rows, each as its number and then its cells at these places."""
        start, end = rows
        return [[row[at] for at in (0, *columns)] for row in self.answer.preview(start, end - start)["cells"]]

    def export(self, format: OutputFormat, options: Choices | None = None) -> Download:
        return download(self.answer.filled.write(format, FillOutputOptions.from_json(options or {})))

    def predictions(self) -> PredictedColumns:
        return self.answer.to_json()

    def _charting(self) -> Charting | None:
        answer, judgement = self.answer, self.filling.parts[0].judgement
        if judgement is None:
            return None
        if not (self._charted and self._charted[0] is answer and self._charted[1].judgement is judgement):
            (piece,) = answer.pieces
            values, ranges = piece.prediction.values, piece.intervals(answer.options.interval)
            ahead = Ahead.of(judgement.roster, piece.blanks.fold, values, ranges)
            self._charted = answer, Charting(judgement, ahead)
        return self._charted[1]
