"""What scoring yields, whatever the task."""

from dataclasses import dataclass, field

from foldwise.jobs.score.fields import TaskDetails
from foldwise.jobs.score.sheet import Sheet
from foldwise.metrics import Scores, Uncertainty
from foldwise.metrics.inputs import as_weights
from foldwise.metrics.report import Details, HeadlineMetric
from foldwise.metrics.resampling import bootstrap_steps
from foldwise.metrics.scores import Predictions
from foldwise.steps import Steps


@dataclass(frozen=True)
class Scorecard:
    scores: Scores
    uncertainty: Steps[Uncertainty] | Uncertainty
    """The bootstrap is most of the work, so it waits until a report is wanted."""
    headline: list[HeadlineMetric]
    details: Details
    predictions: Predictions | None = None
    of_task: TaskDetails = field(default_factory=lambda: TaskDetails())

    def mark_lacking(self, names: list[str], reason: str) -> None:
        """A metric that the input cannot give is still listed, with what it would take."""
        for name in names:
            if name not in self.scores.values:
                self.scores.add_undefined(name, reason)


def score_rows(sheet: Sheet, predictions: Predictions, headline: list[HeadlineMetric]) -> Scorecard:
    options, given = sheet.options, sheet.weights()
    uncertainty = bootstrap_steps(
        predictions,
        weights=given,
        groups=sheet.groups(),
        time=sheet.times(),
        level=options.level,
        resamples=options.resamples,
        seed=options.seed,
    )
    weights = as_weights(given, predictions.rows)
    return Scorecard(
        predictions.scores(weights), uncertainty, headline, predictions.details(weights), predictions
    )
