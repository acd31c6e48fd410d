"""`foldwise audit`, and its report in the terminal."""

from typing import Annotated

import typer

from foldwise.desktop.api.audit import audit
from foldwise.desktop.cli import EXIT_CHECK_FAILED
from foldwise.desktop.cli.deriving import command_for
from foldwise.desktop.cli.score import MOST_CLASSES_LISTED, show_scores
from foldwise.desktop.progress import spinner
from foldwise.desktop.terminal import print_json, print_table, say, warn, warn_of
from foldwise.jobs.audit.fields import (
    AuditReport,
    CaseName,
    ClassResult,
    CriterionResult,
    Drag,
    PassRateJson,
    UncheckedReport,
)
from foldwise.jobs.audit.options import of_labels
from foldwise.jobs.audit.wording import percent
from foldwise.options import Texts, Values
from foldwise.table.labels import counted

MOST_LISTED = 10

_RULES = {
    "all": "passes if all its trials do",
    "majority": "passes if most of its trials do",
    "any": "passes if any trial does",
    "first": "counts once, by its first trial",
}
_CAUSES = {
    "composition": "fix the composition",
    "labels": "fix the labels",
    "model": "fix the model",
    "unclear": "the evidence cannot tell",
}
_REASONS = {
    "conflict": "a duplicate disagrees",
    "likely_wrong": "likely wrong",
    "disputed": "the model disagrees",
}


@command_for(audit)
def command(
    given: Values,
    as_json: bool,
    relabel: Annotated[Texts, of_labels("A filled-in queue, row,label or a log.", "FILE")] = (),
) -> None:
    """Check an evaluation: is it the model or the eval set, and is it ready? Exits with 1 unless it is."""
    with spinner("Auditing"):
        report = audit(**given, relabel=list(relabel))
    warn_of(report["findings"])
    (print_json if as_json else show_audit)(report)
    for path in report["saved"]:
        warn(f"Saved {path}")
    if report["readiness"]["verdict"] not in (None, "ready"):
        raise typer.Exit(EXIT_CHECK_FAILED)


def show_audit(report: AuditReport | UncheckedReport) -> None:
    if report["cases"] is None:
        show_scores(report)
        return
    _print_cases(report)
    for section in (_classes, _composition, _labels, _relabel, _diagnosis, _criteria, _readiness):
        section(report)


def _print_cases(report: AuditReport) -> None:
    cases, model = report["cases"], report["settings"]["model"]
    say(f"Audited {counted(cases['count'], 'case')} of {report['table']['name']}.")
    if model:
        others = [name for name in report["models"] if name != model]
        say(f"The model is {model}." + (f" --model chooses among {', '.join(others)}." if others else ""))
    if cases["trials"] > cases["count"]:
        say(
            f"There are {cases['trials']:,} trials, and a case {_RULES[cases['rule']]}. "
            f"The trials disagree in {counted(cases['unsteady'], 'case')}."
        )
    if cases["unit"] != "rows":
        say(f"Intervals resample {cases['units']:,} {cases['unit']}.")


def _heading(title: str) -> None:
    say()
    say(title.upper())


def _classes(report: AuditReport) -> None:
    _heading("Results by class")
    classes = [each for each in report["by_class"] if each["cases"]]
    shown = (
        classes
        if len(classes) <= MOST_CLASSES_LISTED
        else sorted(classes, key=lambda each: each["pass_rate"] or 0)
    )
    rows = [(each["class"], f"{each['passed']:,} of {each['cases']:,}", *_rate(each)) for each in shown]
    print_table(["Class", "Passed", "Rate", _interval_title(report)], rows[:MOST_CLASSES_LISTED])
    _more(len(rows), MOST_CLASSES_LISTED)


def _composition(report: AuditReport) -> None:
    if report["workload"] is None:
        return
    _heading("Composition")
    say(f"The workload is {report['workload']['origin']}.")
    rows = [
        (
            each["class"],
            ", ".join(each["composition"]).replace("too_", "too ").replace("_", "-"),
            percent(each["share"]),
            percent(each["workload_share"] or 0),
            f"{each['more_cases']:,}" if each["more_cases"] else "",
        )
        for each in report["by_class"]
    ]
    print_table(
        ["Class", "Fault", "Set", "Workload", "Cases to add"], rows[:MOST_CLASSES_LISTED], text_columns=2
    )
    _more(len(rows), MOST_CLASSES_LISTED)
    say()
    measured, weighted = report["pass_rates"]["measured"], report["pass_rates"]["weighted"]
    titled = {"As measured": measured, "Weighted to the workload": weighted}
    rates = [(title, *_rate(rate)) for title, rate in titled.items() if rate]
    print_table(["Aggregate", "Rate", _interval_title(report)], rates)


def _labels(report: AuditReport) -> None:
    _heading("Labels")
    if suspects := report["suspects"]:
        rows = [
            (
                _case(each),
                each["given"],
                each["suggested"],
                _REASONS[each["reason"]],
                "" if each["probability"] is None else percent(each["probability"]),
            )
            for each in suspects[:MOST_LISTED]
        ]
        print_table(["Case", "Given", "Suggested", "Why", "P(given)"], rows, text_columns=4)
        _more(len(suspects), MOST_LISTED)
    elif report["labels"] and report["labels"]["probabilities"]:
        say("No label is in doubt.")
    else:
        say("Without probabilities, only a review can find wrong labels or grades.")
    queue = report["review"]["queue"]
    passes = sum(each["reason"] == "random_pass" for each in queue)
    say(f"The review queue has {counted(len(queue), 'case')}. Passes drawn at random: {passes:,}.")
    say(f"{report['review']['warning']} Write the queue with --queue FILE, and apply it with --relabel FILE.")


def _relabel(report: AuditReport) -> None:
    if (relabel := report["relabel"]) is None:
        return
    _heading(f"Corrections: {relabel['reviewed']:,} reviewed, {relabel['changed']:,} changed")
    sides = (relabel["before"], relabel["after"])
    rows = [
        ("All cases", *(f"{side['passed']:,} of {report['rows']:,}" for side in sides)),
        ("Relabelled cases", *(f"{side['relabelled_passed']:,} of {relabel['changed']:,}" for side in sides)),
    ]
    for name in ("measured", "weighted"):
        if rates := ["{} ({})".format(*_rate(rate)) for side in sides if (rate := side[name])]:
            rows.append((f"Rate, {name}", *rates))
    print_table(["Passed", "Before", "After"], rows)


def _diagnosis(report: AuditReport) -> None:
    _heading("Diagnosis")
    for entry in report["diagnosis"][:MOST_CLASSES_LISTED]:
        say(f"{entry['class']}: {_CAUSES[entry['cause']]}.")
        for line in (*entry["evidence"], f"Next: {entry['next_step']}"):
            say(f"  {line}")
    _more(len(report["diagnosis"]), MOST_CLASSES_LISTED)
    if not report["diagnosis"]:
        say("No class stands out as weak.")


def _criteria(report: AuditReport) -> None:
    if not report["criteria"]:
        return
    _heading("Criteria")
    for kind, title in (("count", "Cases that cleared it"), ("percent", "Average")):
        rows = [
            (each["name"] + ("" if each["decides"] else " (only reported)"), _grade(each), *_misses(each))
            for each in report["criteria"]
            if each["type"] == kind
        ]
        if rows:
            print_table(["Criterion", title, "Plain misses", "Hard fails"], rows)
            say()
    for each in report["criteria"]:
        if each["misses"]:
            more = f" and {each['misses'] - MOST_LISTED:,} more" if each["misses"] > MOST_LISTED else ""
            say(
                f"Plain misses of {each['name']}: "
                f"{', '.join(map(_case, each['missed_cases'][:MOST_LISTED]))}{more}."
            )
    for fail in report["readiness"]["hard_fails"]:
        say(f"Hard fail: {_case(fail)}, on {fail['criterion']}.")


def _readiness(report: AuditReport) -> None:
    _heading("Readiness")
    readiness = report["readiness"]
    by = readiness["drags"]
    drags = [
        *(_drag(each["criterion"], "criterion", each) for each in by["criteria"][:MOST_LISTED]),
        *(_drag(each["class"], "class", each) for each in by["classes"][:MOST_LISTED]),
    ]
    if drags:
        print_table(["Pulled down by", "", "Failed cases", "Points lost"], drags, text_columns=2)
        say()
    for line in (readiness["sentence"], *readiness["reasons"]):
        say(line)
    if readiness["verdict"] is None:
        say("There is no verdict without a threshold. Give --threshold or a rubric.")


def _drag(name: str, noun: str, drag: Drag) -> tuple[str, ...]:
    return name, noun, f"{drag['failed']:,}", f"{100 * drag['cost']:.1f}"


def _grade(criterion: CriterionResult) -> str:
    if criterion["type"] == "count":
        return f"{criterion['cleared']:,} of {criterion['graded']:,}"
    return "not graded" if criterion["average"] is None else percent(criterion["average"])


def _misses(criterion: CriterionResult) -> tuple[str, str]:
    if criterion["type"] == "percent" and criterion["minimum"] is None:
        return "", ""
    return f"{criterion['misses']:,}", f"{criterion['hard_fails']:,}"


def _rate(rate: PassRateJson | ClassResult) -> tuple[str, str]:
    return f"{rate['pass_rate']:.1%}", " to ".join(f"{end:.1%}" for end in rate["interval"] or ())


def _interval_title(report: AuditReport) -> str:
    return f"{percent(report['cases']['level'])} interval"


def _case(entry: CaseName) -> str:
    return entry["case"] or f"sheet row {entry['row_number']}"


def _more(count: int, shown: int) -> None:
    if count > shown:
        say(f"--json has the other {count - shown:,}.")
