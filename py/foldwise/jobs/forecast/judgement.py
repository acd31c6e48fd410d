"""A forecast's backtest as a report has it: one sentence, what that rests on, and the worst series."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats
from foldwise.jobs.evaluate.trial import Trial
from foldwise.jobs.forecast.accuracy import OUT_OF, USUALLY, Accuracy, Closeness, ratios
from foldwise.jobs.forecast.backtest import Backtest
from foldwise.jobs.forecast.fields import ForecastAccuracy, ForecastJson, SeriesMiss, SeriesOrder
from foldwise.jobs.forecast.phrases import Phrases, baseline_title, is_better, rounded
from foldwise.jobs.forecast.roster import Roster
from foldwise.learners.past import Past
from foldwise.splits import Split
from foldwise.table.labels import counted

WORST_LISTED = 5
_UNTESTED = Closeness("units", 1, 0, np.nan, np.nan)


@dataclass(frozen=True, eq=False)
class Judgement:
    roster: Roster
    model: str
    trial: Trial | None = None
    """None until the backtest has finished."""

    @cached_property
    def accuracy(self) -> Accuracy | None:
        tested = Backtest.of(self.roster, self.trial, self.model) if self.trial else None
        return Accuracy(self.roster, tested, self.model) if tested else None

    @cached_property
    def by_series(self) -> list[Closeness]:
        return self.accuracy.by_series if self.accuracy else [_UNTESTED] * len(self.roster)

    @cached_property
    def phrases(self) -> Phrases:
        cadence, name = self.roster.history.cadence, self.accuracy.baseline if self.accuracy else "last_value"
        title = baseline_title(name, cadence, self._season() if name == "seasonal" else None)
        return Phrases(cadence.noun, self.roster.unit, title)

    @cached_property
    def orders(self) -> dict[SeriesOrder, list[int]]:
        """Untested series come last."""
        sizes = self.roster.sizes
        own, other = np.array([(each.within, each.baseline_within) for each in self.by_series]).T
        periods = np.array([0 if each.measure == "percent" else each.periods for each in self.by_series])
        keys: dict[SeriesOrder, Floats] = {
            "worst": ratios(own, np.where(periods, sizes * periods, 100)),
            "behind": np.where(own == other, 1, ratios(own, other)),
        }
        keys = {name: np.where(np.isnan(own), -1, key) for name, key in keys.items()}
        keys["largest"] = sizes
        return {name: np.argsort(-key, kind="stable").tolist() for name, key in keys.items()}

    def sentence(self, found: Closeness, scope: str = "") -> str:
        if not len(self.roster.problem.splits) and np.ptp(self.roster.values[self.roster.rows]) == 0:
            return "The value has never changed, so there was nothing to test."
        if self.trial is None and len(self.roster.problem.splits):
            return "This forecast has not been tested yet."
        return self.phrases.sentence(found, scope)

    def to_json(self) -> ForecastJson:
        accuracy, is_several = self.accuracy, len(self.roster) > 1
        tested = (each for each in self.orders["worst"][:WORST_LISTED] if self.by_series[each].forecasts)
        return {
            "sentence": self.sentence(accuracy.overall, self._scope(accuracy))
            if accuracy
            else self.sentence(_UNTESTED),
            "basis": " ".join(self._basis(accuracy)) if accuracy else "",
            "model": self.model,
            "period": self.phrases.noun,
            "series": len(self.roster),
            "unit": self.roster.unit,
            "baseline_title": self.phrases.baseline if accuracy else None,
            "accuracy": _accuracy_json(accuracy) if accuracy else None,
            "worst": [self._miss(series) for series in tested] if is_several else [],
        }

    @property
    def _splits(self) -> list[Split]:
        return list(self.trial.problem.splits.items[: self.trial.finished]) if self.trial else []

    def _season(self) -> int | None:
        problem = self.roster.problem
        seasons = {Past(problem.fold(split.train, split.test)).season for split in self._splits}
        return seasons.pop() if len(seasons) == 1 else None

    def _miss(self, series: int) -> SeriesMiss:
        own, other = self.phrases.cells(self.by_series[series])
        return {
            "series": series,
            "row": self.roster.row_number(series),
            "within": own,
            "baseline_within": other,
        }

    def _scope(self, accuracy: Accuracy) -> str:
        judged, tested = (len(np.unique(each.series)) for each in (accuracy.judged, accuracy.tested))
        return f" for {judged:,} of the {len(self.roster):,} series" * (judged < tested)

    def _basis(self, accuracy: Accuracy) -> Iterator[str]:
        found, history, noun = accuracy.overall, self.roster.history, self.phrases.noun
        times, cadence = history.clock.times, history.cadence
        edges = [(times[each.train].max(), times[each.test].max()) for each in self._splits]
        known, reached = cadence.periods(np.array(edges).ravel()).reshape(-1, 2).T
        furthest, reach = int((reached - known).max()), self.roster.problem.reach
        ahead = counted(furthest, noun)
        if found.forecasts >= OUT_OF:
            yield (
                f'"Usually" is {USUALLY} times in {OUT_OF}, in a backtest of '
                f"{counted(int(accuracy.judged.periods.sum()), 'forecast')} made up to {ahead} ahead."
            )
        if reach and furthest < cadence.periods_in(reach.horizon):
            yield f"The history is too short to test more than {ahead} ahead."
        if self._scope(accuracy):
            yield "Other tested series are too near 0 for percentages, and hold under a fifth of the amounts."
        if found.periods > 1:
            yield f"Single {noun}s are often 0, so totals are judged."
        if any(np.isin(each.test, self.roster.problem.wild_rows).any() for each in self._splits):
            yield "Values that look mistyped do not count."
        yield from self._against_the_baseline(accuracy)
        first = int(history.periods.min())
        if 2 * (learned := int(known.max()) - first + 1) < (whole := 1 - first):
            yield f"The backtest had only {learned:,} of the {counted(whole, noun)} to learn from."

    def _against_the_baseline(self, accuracy: Accuracy) -> Iterator[str]:
        tested, windows = [each for each in self.by_series if each.forecasts], len(accuracy.gains)
        if len(tested) > 1:
            wins = f"for {sum(map(is_better, tested)):,} of {len(tested):,} series"
        else:
            wins = f"in {np.count_nonzero(accuracy.gains > 0)} of {windows} tests"
        if len(tested) > 1 or windows > 1:
            yield f"It came closer than {self.phrases.baseline} {wins}."
        if is_better(accuracy.overall) and not accuracy.is_beyond_luck:
            yield "The backtest cannot rule out that its lead is luck."
        if untested := len(self.roster) - len(tested):
            yield f"{untested:,} series could not be tested, for lack of earlier or recent values."


def _accuracy_json(accuracy: Accuracy) -> ForecastAccuracy:
    found = accuracy.overall
    within, baseline_within = map(float, rounded(found))
    return {
        "measure": found.measure,
        "periods": found.periods,
        "within": within,
        "baseline": accuracy.baseline,
        "baseline_within": baseline_within,
        "is_better": is_better(found),
        "is_beyond_luck": is_better(found) and accuracy.is_beyond_luck,
        "forecasts": found.forecasts,
        "windows": len(accuracy.gains),
    }
