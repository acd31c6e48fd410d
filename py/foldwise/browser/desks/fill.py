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
from foldwise.jobs.predict import Filling, FillOptions, Step, fill_report, prepare_to_fill
from foldwise.jobs.predict.answer import Answer
from foldwise.jobs.predict.options import saved_options
from foldwise.jobs.question import Question
from foldwise.jobs.saved import SavedSettings
from foldwise.network.backend import WASM
from foldwise.network.inference import Network
from foldwise.splits import parse_splits
from foldwise.table import OutputFormat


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
        options = FillOptions.from_json(saved_options(saved, table)).to_json()
        return {
            "question": saved.question(table, predicting=True),
            "options": options,
            "reading": saved.reading(table),
        }

    async def start(
        self,
        question: Json,
        options: Json,
        catalog: list[Json],
        weights: str | None,
        runner: Runner,
        rows_slot: str | None = None,
        splits: str | None = None,
    ) -> Json:
        await self._give_up()
        workspace, asked = self._workspace, FillOptions.from_json(options)
        given = None if splits is None else parse_splits(splits, "The split file")
        problem = prepare_to_fill(workspace.table(), Question.from_json(question), given)

        async def load_network() -> Network:
            return await workspace.network.load(
                catalog, weights, network_kind(problem), runner, asked.precision
            )

        second = None if rows_slot is None else workspace.table(rows_slot)
        self._filling = Filling(problem, second, asked, WASM, load_network)
        self._turns = Turns(self._filling.run(), workspace.network)
        return fill_report(self._filling)

    async def advance(self) -> Json | None:
        """Work for a turn, or until there is news, which the report then holds. None means done."""
        step = await present(self._turns, "run").take(is_urgent=lambda step: step.has_news)
        return None if step is None else {**asdict(step), "report": self._report() if step.has_news else None}

    async def finish(self) -> Json:
        await self._give_up()
        return self._report()

    def rethreshold(self, threshold: object = None, costs: object = None, top: object = None) -> Json:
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

    def predictions(self) -> Json:
        return self.answer.to_json()

    @property
    def answer(self) -> Answer:
        return present(present(self._filling, "run").answer, "prediction")

    @property
    def is_provisional(self) -> bool:
        return not present(self._filling, "run").is_complete

    def _report(self) -> Json:
        return fill_report(present(self._filling, "run"))

    async def _give_up(self) -> None:
        if self._turns is not None:
            await self._turns.give_up()
