"""Drawing as its host runs it."""

from foldwise.jobs.draw.fields import DrawReport
from foldwise.jobs.draw.job import draw_set
from foldwise.jobs.draw.options import DrawOptions
from foldwise.jobs.run import MAIN, Choices, Download, Host, WholeJob, download
from foldwise.steps import Steps
from foldwise.table import OutputFormat


class DrawJob(WholeJob[DrawReport]):
    options = DrawOptions

    def work(
        self, host: Host, workload: dict[str, str], options: Choices, slot: str = MAIN
    ) -> Steps[DrawReport]:
        yield 0.0
        self._drawn = draw_set(host.table(slot), workload, DrawOptions.from_json(options))
        return {**self._drawn.report, "rows": []}

    def export(self, format: OutputFormat) -> Download:
        return download(self._drawn.export(format))
