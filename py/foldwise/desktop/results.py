"""The folder of an evaluation's files: checked before the long work, and written after it."""

from dataclasses import dataclass
from pathlib import Path

from foldwise.aliases import Json
from foldwise.desktop.drafts import Drafts, require_absent, require_writable_folder
from foldwise.desktop.evaluating import Plan
from foldwise.desktop.files import FilePath, TableSource, json_bytes, require_other_file, stored_json
from foldwise.desktop.report_page import draft_page, is_page_of
from foldwise.desktop.split_files import needs_saving
from foldwise.jobs.evaluate.fields import EvaluationReport
from foldwise.jobs.evaluate.report import FORMAT
from foldwise.splits import format_splits

FILES = REPORT, PAGE, SPLITS, PREDICTIONS = "report.json", "report.html", "splits.json", "predictions.csv"


@dataclass(frozen=True)
class ResultsFolder:
    path: Path
    plan: Plan
    force: bool

    @classmethod
    def checked(cls, out: FilePath, table: TableSource, plan: Plan, *, force: bool) -> "ResultsFolder":
        folder = cls(Path(out).expanduser().absolute(), plan, force)
        require_writable_folder(out)
        for name in FILES:
            require_other_file(folder.path / name, table)
        folder._require_nothing_lost()
        return folder

    def save(self, report: EvaluationReport, drafts: Drafts) -> None:
        """`drafts` holds the predictions already."""
        splits = self.plan.problem.splits
        if needs_saving(splits, self.path / SPLITS, force=True):
            drafts.add(self.path / SPLITS, format_splits(splits).encode())
        draft_page(drafts, self.path / PAGE, report)
        drafts.add(self.path / REPORT, json_bytes(report))
        # Another run may have finished here since this one began.
        self._require_nothing_lost()
        drafts.publish()

    def _require_nothing_lost(self) -> None:
        earlier = stored_json(self.path / REPORT, FORMAT)
        needs_saving(self.plan.problem.splits, self.path / SPLITS, force=self.force)
        if self.force:
            return
        if not (isinstance(earlier, dict) and self._goes_on_from(earlier)):
            for name in (REPORT, PAGE, PREDICTIONS):
                require_absent(self.path / name)
            return
        if not is_page_of(earlier, self.path / PAGE):
            require_absent(self.path / PAGE)
        predictions = self.path / PREDICTIONS
        # The report is written last, so later predictions have been edited.
        if predictions.exists() and predictions.stat().st_mtime > (self.path / REPORT).stat().st_mtime:
            require_absent(predictions)

    def _goes_on_from(self, report: Json) -> bool:
        """Whether that is the quick run of this one, which then holds all of its work."""
        problem, model = self.plan.problem, self.plan.model
        settings = self.plan.settings.suited_to(problem).to_json() | {"quick": True}
        described = problem.to_json()
        try:
            return bool(
                report["table"]["digest"] == problem.table.digest
                and report["target"]["name"] == problem.target.name
                and (report["task"], report["features"]) == (described["task"], described["features"])
                and report["protocol"]["digest"] == problem.splits.digest
                and all(report["settings"].get(name, value) == value for name, value in settings.items())
                and report["run"]["quick"]
                and report["run"]["weights_digest"] == (model and model.weights.digest)
            )
        except (KeyError, TypeError, AttributeError):
            return False
