"""Filling a column's blanks in the page."""

from dataclasses import asdict

from foldwise.aliases import Json
from foldwise.browser.devices import Runner
from foldwise.browser.downloads import for_download
from foldwise.browser.forms.filled import grid_columns, next_steps
from foldwise.browser.turns import Turns
from foldwise.browser.workspace import Workspace, present
from foldwise.errors import InputError
from foldwise.jobs.evaluate import network_kind
from foldwise.jobs.predict import Filling, PredictOptions, Step, fill_report, prepare_to_fill
from foldwise.jobs.predict.answer import Answer
from foldwise.jobs.predict.fields import PredictReport
from foldwise.jobs.predict.options import saved_options
from foldwise.jobs.problem import Problem
from foldwise.jobs.question import Question
from foldwise.jobs.remedies import question_remedies
from foldwise.jobs.saved import SavedSettings
from foldwise.network.backend import WASM
from foldwise.network.inference import Network
from foldwise.splits import Splits, format_splits, parse_splits
from foldwise.table import OutputFormat
from foldwise.table.labels import counted


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._filling: Filling | None = None
        self._turns: Turns[Step] | None = None

    def settings_of(self, text: str) -> Json:
        saved = SavedSettings.parse(text, "That file")
        try:
            table = self._workspace.table()
        except InputError:
            table = None
        options = PredictOptions.from_json(saved_options(saved, table)).to_json()
        question = saved.question(table, predicting=True)
        splits = table and saved.splits(table, Question.from_json(question))
        return {
            "question": question,
            "splits": splits and format_splits(splits),
            "options": options,
            "reading": saved.reading(table),
        }

    def plan(self, question: Json, rows_slot: str | None, on_prepared_splits: bool) -> list[Json]:
        """For each kind of row to predict, the columns and the test that a run would take."""
        splits = self._workspace.problem.splits if on_prepared_splits else None
        return [
            {
                **problem.to_json(),
                "findings": question_remedies(problem),
                "upcoming": f"{counted(len(problem.upcoming), 'row')} {problem.kind_of_upcoming}",
            }
            for problem in self._problems(question, rows_slot, splits)
        ]

    async def start(
        self,
        question: Json,
        options: Json,
        catalog: list[Json],
        weights: str | None,
        runner: Runner,
        rows_slot: str | None = None,
        splits: str | None = None,
    ) -> object:
        await self._give_up()
        workspace, asked = self._workspace, PredictOptions.from_json(options)
        given = None if splits is None else parse_splits(splits, "The split file")
        problems = self._problems(question, rows_slot, given)

        async def load_network() -> Network:
            return await workspace.network.load(
                catalog, weights, network_kind(problems[0]), runner, asked.precision
            )

        self._filling = Filling(problems, asked, WASM, load_network)
        self._turns = Turns(self._filling.run(), workspace.network)
        return fill_report(self._filling)

    async def advance(self) -> Json | None:
        """Work for a turn, or until there is news, which the report then holds. None means done."""
        step = await present(self._turns, "run").take(is_urgent=lambda step: step.has_news)
        return None if step is None else {**asdict(step), "report": self._report() if step.has_news else None}

    async def finish(self) -> object:
        await self._give_up()
        return self._report()

    def rethreshold(self, threshold: object = None, costs: object = None, top: object = None) -> object:
        present(self._filling, "run").rethreshold(threshold, costs, top)
        return self._report()

    def next_steps(self) -> Json:
        return next_steps(present(self._filling, "run"))

    def columns(self) -> list[Json]:
        return grid_columns(self.answer)

    def cells(self, rows: list[int], columns: list[int]) -> list[list[str]]:
        """A range of the predicted rows, each as its number and then its cells at these places."""
        start, end = rows
        return [[row[at] for at in (0, *columns)] for row in self.answer.preview(start, end - start)["cells"]]

    def export(self, format: OutputFormat) -> Json:
        return for_download(self.answer.write(format))

    def predictions(self) -> object:
        return self.answer.to_json()

    @property
    def answer(self) -> Answer:
        return present(present(self._filling, "run").answer, "prediction")

    def _problems(self, question: Json, rows_slot: str | None, given: Splits | None) -> list[Problem]:
        second = None if rows_slot is None else self._workspace.table(rows_slot)
        return prepare_to_fill(self._workspace.table(), Question.from_json(question), given, second)

    @property
    def is_provisional(self) -> bool:
        return not present(self._filling, "run").is_complete

    def _report(self) -> PredictReport:
        return fill_report(present(self._filling, "run"))

    async def _give_up(self) -> None:
        if self._turns is not None:
            await self._turns.give_up()
