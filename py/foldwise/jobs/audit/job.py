"""From anyone's results to an audit: score's report, and then the eval set, the diagnosis and the verdict."""

from dataclasses import dataclass

import numpy as np

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.audit.cases import Cases, how_many
from foldwise.jobs.audit.composition import MIN_CASES, class_results, compare_mix
from foldwise.jobs.audit.descriptions import Descriptions, find_doubts
from foldwise.jobs.audit.diagnosis import diagnose
from foldwise.jobs.audit.doubts import Doubts
from foldwise.jobs.audit.expected import check_expected
from foldwise.jobs.audit.grading import criterion_result
from foldwise.jobs.audit.label_check import check_labels
from foldwise.jobs.audit.omissions import Omissions
from foldwise.jobs.audit.options import AuditInputs, AuditOptions
from foldwise.jobs.audit.pass_rates import PassRates, estimate_rates
from foldwise.jobs.audit.plan import make_plan
from foldwise.jobs.audit.queue import Queue, suspects_among
from foldwise.jobs.audit.readiness import Gate
from foldwise.jobs.audit.relabelling import ONE_SIDED, Relabelling
from foldwise.jobs.audit.report import (
    AuditReport,
    CaseCounts,
    Checks,
    HowAudited,
    LabelEvidence,
    UncheckedReport,
    WhatWasAudited,
)
from foldwise.jobs.audit.results import Results
from foldwise.jobs.audit.trials import settle_case
from foldwise.jobs.audit.workload import Workload, read_workload
from foldwise.jobs.provenance import table_json
from foldwise.jobs.score.job import task_scores, what_was_read
from foldwise.jobs.score.report import TaskScores
from foldwise.steps import Steps, between, finished
from foldwise.wording import mention


@dataclass(frozen=True)
class Audit:
    report: AuditReport | UncheckedReport
    queue: Queue | None
    """None if nothing says when a case passes."""


def audit_table(inputs: AuditInputs, request: AuditOptions) -> Audit:
    return finished(audit_steps(inputs, request))


def audit_steps(inputs: AuditInputs, request: AuditOptions) -> Steps[Audit]:
    plan = make_plan(inputs, request)
    if plan.form != "predictions":
        settle_case(plan)
    results, findings = Results(plan, plan.table), list(plan.findings)
    yield 0.05
    if not results.can_pass:
        return Audit((yield from _unchecked(results, findings)), None)
    findings += check_expected(results)
    relabelling = Relabelling(results)
    checks, queue = yield from between(0.05, 0.3, _check(relabelling, findings))
    audited = yield from _scored(relabelling.after, findings)
    return Audit(AuditReport({**audited, **checks}), queue)


def _scored(results: Results, findings: list[Finding]) -> Steps[WhatWasAudited]:
    plan, inputs, scored = results.plan, results.plan.inputs, results.scored_once()
    scores = (yield from between(0.3, 1.0, task_scores(scored))) if scored else _no_scores()
    read = what_was_read(results.sheet, inputs.history)
    how: HowAudited = {
        "job": "audit",
        "form": plan.form,
        "source": table_json(inputs.source) if inputs.source else None,
        "models": plan.models,
        "rubric": inputs.rubric.to_json() if inputs.rubric else None,
    }
    return {
        **read,
        **how,
        "settings": plan.request.to_json(),
        "rows": results.trials.cases,
        "findings": read["findings"] + [finding.to_json() for finding in findings],
        **scores,
    }


def _no_scores() -> TaskScores:
    return {
        "task": "graded",
        "task_reason": "The cases have grades, not predictions.",
        "headline": [],
        "metrics": {},
        "undefined": {},
        "notes": {},
        "intervals": {},
        "per_class": {},
    }


def _check(relabelling: Relabelling, findings: list[Finding]) -> Steps[tuple[Checks, Queue]]:
    before, results, request = relabelling.before, relabelling.after, relabelling.before.plan.request
    cases, workload = results.cases, _workload(results)
    rates = yield from between(0.0, 0.4, _rates(cases, workload, request))
    rates_before = rates
    if results is not before:
        rates_before = yield from between(0.4, 0.8, _rates(before.cases, _workload(before), request))
    mixes = compare_mix(
        cases,
        workload.shares if workload else None,
        MIN_CASES if request.min_cases is None else request.min_cases,
    )
    yield 0.8
    descriptions = Descriptions.of(before)
    doubts = find_doubts(results, descriptions)
    queue = Queue(
        relabelling, doubts if results is before else find_doubts(before, descriptions), descriptions
    )
    yield 0.9
    findings += [*(workload.findings if workload else ()), *relabelling.findings()]
    if results.plan.form != "predictions" and request.case is None and results.plan.repeating is None:
        findings += descriptions.findings()
    deciding = {
        each.criterion.name for each in results.grades if each.criterion.is_deciding or each.material.any()
    }
    omissions = Omissions(results)
    gate = Gate(
        cases,
        rates,
        mixes,
        request.threshold,
        results.hard_fails() + omissions.hard_fails(),
        {name: missed for name, missed in results.missed.items() if name in deciding},
        omissions.worst_rate(rates),
        results.plan.doubts + omissions.doubts() + _never_graded(results),
    )
    checks: Checks = {
        "cases": _case_counts(results, omissions),
        "by_class": class_results(cases, rates, mixes),
        "workload": workload.to_json() if workload else None,
        "pass_rates": rates.to_json(),
        "labels": _label_evidence(cases, doubts, descriptions) if doubts else None,
        "suspects": suspects_among(results, doubts, relabelling) if doubts else [],
        "review": {"warning": ONE_SIDED, "queue": queue.entries, "waiting": queue.waiting},
        "relabel": relabelling.to_json(rates_before, rates) if relabelling.decisions else None,
        "diagnosis": diagnose(
            cases, rates, mixes, check_labels(cases, doubts, relabelling.review), request.threshold
        ),
        "criteria": [
            criterion_result(each, cases, results.trials, results.plan.rule) for each in results.grades
        ],
        "readiness": gate.readiness(),
    }
    return checks, queue


def _never_graded(results: Results) -> list[str]:
    return [
        f'No case is graded on "{each.criterion.name}".'
        for each in results.grades
        if not each.graded.any() and (each.criterion.is_deciding or each.criterion.can_hard_fail)
    ]


def _unchecked(results: Results, findings: list[Finding]) -> Steps[UncheckedReport]:
    """Numbers without a tolerance, rankings and clusters are only scored."""
    inputs, request = results.plan.inputs, results.plan.request
    reason = "Nothing says when a case passes."
    remedy = (
        f"For predicted numbers, give {mention('tolerance')}. Otherwise give {mention('passed')}, "
        "or a rubric with a deciding criterion."
    )
    asked = (request.threshold, request.kind, inputs.workload, inputs.expected)
    if inputs.relabel or any(each is not None for each in asked):
        raise InputError(f"{reason} {remedy}")
    findings.append(Finding("no_pass_rule", f"{reason} The predictions were only scored.", remedy=remedy))
    audited = yield from _scored(results, findings)
    return {
        **audited,
        "cases": None,
        "workload": None,
        "pass_rates": None,
        "labels": None,
        "review": None,
        "relabel": None,
        "by_class": [],
        "suspects": [],
        "diagnosis": [],
        "criteria": [],
        "readiness": {"verdict": None, "pass_rate": None, "interval": None},
    }


def _workload(results: Results) -> Workload | None:
    plan, request = results.plan, results.plan.request
    if plan.inputs.workload is None:
        return None
    target = plan.target.name if plan.target else None
    columns = [request.kind] if request.kind else [target, request.score.actual]
    return read_workload(plan.inputs.workload, results.cases.classes, filter(None, columns))


def _rates(cases: Cases, workload: Workload | None, request: AuditOptions) -> Steps[PassRates]:
    shares = (
        None if workload is None else np.array([workload.shares.get(name, 0.0) for name in cases.classes])
    )
    return estimate_rates(cases, shares, request.level, request.score.seed)


def _case_counts(results: Results, omissions: Omissions) -> CaseCounts:
    trials, units = results.trials, results.cases.units
    good, tried = trials.count(results.good_lines), trials.sizes
    return {
        "count": trials.cases,
        "trials": len(trials.case_of),
        "rule": results.plan.rule,
        "unsteady": how_many((good > 0) & (good < tried)),
        "unanswered": omissions.cases,
        "level": results.plan.request.level,
        "unit": units.kind,
        "units": units.count,
    }


def _label_evidence(cases: Cases, doubts: Doubts, descriptions: Descriptions) -> LabelEvidence:
    return {
        "probabilities": doubts.confidence is not None,
        "inputs": [column.name for column in descriptions.inputs],
        "likely_wrong": how_many(doubts.likely_wrong),
        "conflicts": how_many(doubts.outvoted),
        "ranking": cases.rows[doubts.ranking].tolist(),
    }
