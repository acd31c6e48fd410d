"""The verdict: does the aggregate pass rate clear the threshold?"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from foldwise.jobs.audit.cases import how_many
from foldwise.jobs.audit.fields import (
    ClassDrag,
    CriterionDrag,
    Drag,
    Mix,
    Readiness,
    ReadinessVerdict,
)
from foldwise.jobs.audit.omissions import Omissions
from foldwise.jobs.audit.pass_rates import ROUNDING, PassRates, rounded_up
from foldwise.jobs.audit.results import Results
from foldwise.jobs.audit.wording import between, named, percent
from foldwise.table.labels import counted

_OPENINGS = {"ready": "Ready.", "not_ready": "Not ready.", "inconclusive": "Inconclusive.", None: ""}
_Drag = TypeVar("_Drag", bound=Drag)


class Gate:
    def __init__(
        self, results: Results, omissions: Omissions, rates: PassRates, mixes: Sequence[Mix]
    ) -> None:
        self.results, self.omissions, self.rates, self.mixes = results, omissions, rates, mixes
        self.cases, self.threshold = results.cases, results.plan.options.threshold
        self.hard_fails = results.hard_fails() + omissions.hard_fails()

    def readiness(self) -> Readiness:
        verdict, reasons = self._decide()
        needed = self._cases_needed() if verdict == "inconclusive" else None
        if needed and self.cases.units.kind == "groups":
            groups = rounded_up(needed / len(self.cases) * self.cases.units.count)
            reasons.append(
                f"At this rate, about {groups:,} groups like these {self.cases.units.count:,} "
                "would settle it. More cases in the same groups would do little."
            )
        elif needed:
            more = needed - len(self.cases)
            reasons.append(f"At this rate, about {counted(needed, 'case')} would settle it: {more:,} more.")
        if verdict and (outside := [mix for mix in self.mixes if mix["workload_share"] == 0]):
            count, names = sum(mix["cases"] for mix in outside), named([mix["class"] for mix in outside])
            reasons.append(
                f"The rate leaves out {counted(count, 'case')} of {names}, which the workload lacks."
            )
        return {
            "verdict": verdict,
            **self.rates.aggregate.to_json(),
            "threshold": self.threshold,
            "weighted": self.rates.weighted is not None,
            "passed": how_many(self.cases.passed),
            "cases": len(self.cases),
            "sentence": f"{_OPENINGS[verdict]} {self._measurement()}".strip(),
            "reasons": reasons,
            "cases_needed": needed,
            "hard_fails": self.hard_fails,
            "drags": {"criteria": self._criteria_drags(), "classes": self._class_drags()},
        }

    def _decide(self) -> tuple[ReadinessVerdict | None, list[str]]:
        if (threshold := self.threshold) is None:
            return None, []
        failures = []
        if failed := len({each["row"] for each in self.hard_fails}):
            failures.append(f"{counted(failed, 'case')} missed on a material point, which is a hard fail.")
        if self.rates.aggregate.value < threshold - ROUNDING:
            failures.append(f"The pass rate is below the threshold of {percent(threshold)}.")
        if failures:
            return "not_ready", failures + self._gaps()
        if doubts := [*self._interval_doubts(threshold), *self._gaps(), *self._other_doubts()]:
            return "inconclusive", doubts
        return "ready", [f"The whole interval is at or above the threshold of {percent(threshold)}."]

    def _interval_doubts(self, threshold: float) -> list[str]:
        low, worst = self.rates.aggregate.interval[0], self.omissions.worst_rate(self.rates)
        if low < threshold:
            return [f"The interval reaches below the threshold of {percent(threshold)}."]
        if low * worst < (threshold - ROUNDING) * self.rates.aggregate.value:
            return [
                "Some cases or trials have no true value, prediction or grade. "
                f"If they all failed, the rate would be {percent(worst)}."
            ]
        return []

    def _other_doubts(self) -> list[str]:
        never_graded = [
            f'No case is graded on "{each.criterion.name}".'
            for each in self.results.grades
            if not each.graded.any() and (each.criterion.is_deciding or each.criterion.can_hard_fail)
        ]
        return self.results.plan.doubts + self.omissions.doubts() + never_graded

    def _gaps(self) -> list[str]:
        wanted = [mix for mix in self.mixes if mix["workload_share"]]
        absent = [mix["class"] for mix in wanted if not mix["cases"]]
        thin = [mix["class"] for mix in wanted if "too_thin" in mix["composition"]]
        return [
            *([f"The set has no case of {named(absent)}, which the workload has."] if absent else []),
            *([f"There are too few cases to judge {named(thin)}."] if thin else []),
        ]

    def _measurement(self) -> str:
        aggregate, passed = self.rates.aggregate, how_many(self.cases.passed)
        rate = (
            f"{percent(aggregate.value, beside=self.threshold)} "
            f"({percent(aggregate.level)} interval: {between(aggregate, beside=self.threshold)})"
        )
        count = f"{passed:,} of {counted(len(self.cases), 'case')} passed"
        if self.rates.weighted is None:
            is_even = self.cases.weights.min() == self.cases.weights.max()
            return f"{count}{', a rate of' if is_even else '. By their weights, the rate is'} {rate}."
        measured = percent(self.rates.measured.value)
        return f"{count} ({measured}). Weighted to the workload, the rate is {rate}."

    def _cases_needed(self) -> int | None:
        growth = None if self.threshold is None else self.rates.aggregate.growth_to_clear(self.threshold)
        return rounded_up(growth * len(self.cases)) if growth and growth > 1 + 1e-6 else None

    def _criteria_drags(self) -> list[CriterionDrag]:
        """A case that misses two criteria counts for both."""
        results = self.results
        deciding = [
            each.criterion.name
            for each in results.grades
            if each.criterion.is_deciding or each.material.any()
        ]
        failing = {name: results.missed[name] & ~self.cases.passed for name in deciding}
        return _largest_first(
            CriterionDrag(criterion=name, failed=how_many(each), cost=self.rates.share_of(each))
            for name, each in failing.items()
        )

    def _class_drags(self) -> list[ClassDrag]:
        cases, aggregate = self.cases, self.rates.aggregate.value
        if len(cases.classes) < 2:
            return []
        costs = cases.by_class(self.rates.case_shares * ~cases.passed).tolist()
        columns = zip(cases.classes, self.rates.by_class, cases.count(~cases.passed), costs, strict=True)
        return _largest_first(
            ClassDrag({"class": name, "failed": failed, "cost": cost})
            for name, rate, failed, cost in columns
            if rate.value < max(aggregate, self.threshold or 0) - ROUNDING
        )


def _largest_first(drags: Iterable[_Drag]) -> list[_Drag]:
    return sorted((drag for drag in drags if drag["cost"] > 0), key=lambda drag: -drag["cost"])
