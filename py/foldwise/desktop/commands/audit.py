"""`foldwise audit`: is it the model or the eval set, and is it ready?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Unpack

import typer

from foldwise.aliases import Json
from foldwise.desktop.cli import EXIT_CHECK_FAILED
from foldwise.desktop.commands import audit_files as files
from foldwise.desktop.commands.audit_files import RelabelGiven, WorkloadGiven
from foldwise.desktop.commands.audit_view import show_audit
from foldwise.desktop.commands.keywords import AuditChoices, require_known
from foldwise.desktop.commands.option_sets import Count, Text, Texts, option
from foldwise.desktop.commands.reading import TableArgument, with_reading_options
from foldwise.desktop.commands.score import load_tables
from foldwise.desktop.commands.score_options import with_score_options
from foldwise.desktop.drafts import require_writable_folder
from foldwise.desktop.files import (
    FilePath,
    TableSource,
    conventions_of,
    load_table,
    output_format,
)
from foldwise.desktop.progress import spinner
from foldwise.desktop.terminal import JsonFlag, print_json, warn, warn_of
from foldwise.jobs.audit import AuditInputs, AuditOptions, audit_table
from foldwise.table import ReadOptions


def audit(
    table: TableSource,
    *,
    workload: WorkloadGiven | None = None,
    rubric: FilePath | Json | None = None,
    relabel: RelabelGiven | list[RelabelGiven] | None = None,
    threshold: float | str | None = None,
    expected: TableSource | Sequence[str] | None = None,
    source: TableSource | None = None,
    predictions: TableSource | None = None,
    history: TableSource | None = None,
    out: FilePath | None = None,
    force: bool = False,
    queue: FilePath | None = None,
    reading: ReadOptions | None = None,
    **options: Unpack[AuditChoices],
) -> Json:
    """Audit the predictions.csv of `evaluate`, a sheet of actual and predicted labels, or graded cases.

        report = foldwise.audit("results/predictions.csv", threshold=0.85)
        print(report["readiness"]["sentence"])

    A table is a path or a pandas or Polars frame. `workload` may also be shares by class, `rubric` a dict
    with the file's keys, `relabel` labels by row or by case, and `expected` a list of cases. The other
    options are those of `foldwise audit`, with underscores. The verdict is `report["readiness"]["verdict"]`.

    An audit.json in `out` that is no audit of the same table is replaced only with `force`.
    """
    require_known(options, audit)
    request, reading = AuditOptions.from_json({"threshold": threshold, **options}), reading or ReadOptions()
    if queue is not None:
        output_format(queue)
    if out is not None:
        require_writable_folder(out)
    beside, relabels = conventions_of(reading), relabel if isinstance(relabel, list) else [relabel]
    # The reading options are for the user's table, which with a source is that one.
    of_main = reading if source is None else replace(beside, decimal=None, date_order=None)
    main, separate, past = load_tables(table, predictions, history, request.score, of_main)
    evaluation = files.report_beside(table, main)
    if evaluation and not reading.to_json():
        reading = ReadOptions.from_json(evaluation.get("reading") or {})
    inputs = AuditInputs(
        main,
        separate,
        past,
        source=None if source is None else load_table(source, reading),
        workload=None if workload is None else files.load_workload(workload, beside),
        rubric=None if rubric is None else files.load_rubric(rubric),
        relabel=[files.load_relabel(each, beside) for each in relabels if each is not None],
        expected=None if expected is None else files.load_expected(expected, beside),
        evaluation=evaluation,
    )
    audited = audit_table(inputs, request)
    given = [table, predictions, history, source, workload, rubric, expected, *relabels]
    return {**audited.report, "saved": files.save_audit(audited, out, queue, given, force=force)}


_GATE, _CASES, _LABELS = "Readiness", "Cases", "Labels"


@with_reading_options
@with_score_options
def command(
    table: TableArgument,
    *,
    threshold: Annotated[
        Text, option(_GATE, "--threshold", "RATE", "The pass rate needed: 0.85 or 85%.")
    ] = None,
    rubric: Annotated[Text, option(_GATE, "--rubric", "FILE", "Criteria and a threshold, in TOML.")] = None,
    workload: Annotated[
        Text,
        option(
            _GATE, "--workload", "FILE", 'The real class mix: shares, a table to count, or "a=70%,b=30%".'
        ),
    ] = None,
    expected: Annotated[Text, option(_GATE, "--expected", "FILE", "The cases that must be there.")] = None,
    min_cases: Annotated[
        Count, option(_GATE, "--min-cases", "N", "Fewer are too thin to judge. Default: 20.")
    ] = None,
    kind: Annotated[Text, option(_CASES, "--kind", "COL", "The class of a case. Default: its label.")] = None,
    case: Annotated[
        Text, option(_CASES, "--case", "COL", "Rows that share it are trials of one case.")
    ] = None,
    trials: Annotated[
        Text,
        option(
            _CASES, "--trials", "RULE", "Which must pass: all (default), majority, any or first; or none."
        ),
    ] = None,
    passed: Annotated[Text, option(_CASES, "--passed", "COL", "Pass or fail, for graded cases.")] = None,
    tolerance: Annotated[
        Text, option(_CASES, "--tolerance", "AMOUNT", "How far off a number may be: 2.5 or 10%.")
    ] = None,
    model: Annotated[
        Text, option(_CASES, "--model", "NAME", "Of several in the sheet. Default: blend.")
    ] = None,
    source: Annotated[
        Text, option(_CASES, "--source", "TABLE", "The table behind a predictions.csv.")
    ] = None,
    inputs: Annotated[Texts, option(_LABELS, "--input", "COL", "Makes a duplicate. Repeatable.")] = None,
    relabel: Annotated[
        Texts, option(_LABELS, "--relabel", "FILE", "A filled-in queue, row,label or a log. Repeatable.")
    ] = None,
    queue: Annotated[
        Text, option(_LABELS, "--queue", "FILE", "Write the review queue: .csv or .xlsx.")
    ] = None,
    queue_size: Annotated[Count, option(_LABELS, "--queue-size", "N", "Default: 100.")] = None,
    out: Annotated[
        Text, option(None, "--out", "DIR", "Save the report, the queue and the relabel log.")
    ] = None,
    force: Annotated[
        bool, option(None, "--force", None, "Replace the audit.json of another table in DIR.")
    ] = False,
    options: Json,
    as_json: JsonFlag = False,
    reading: ReadOptions,
) -> None:
    """Check an evaluation: is it the model or the eval set, and is it ready? Exits with 1 unless it is."""
    with spinner("Auditing"):
        report = audit(
            table,
            threshold=threshold,
            rubric=rubric,
            workload=workload,
            expected=expected,
            min_cases=min_cases,
            kind=kind,
            case=case,
            trials=trials,
            passed=passed,
            tolerance=tolerance,
            model=model,
            source=source,
            input=inputs,
            relabel=list(relabel or ()),
            queue=queue,
            queue_size=queue_size,
            out=out,
            force=force,
            reading=reading,
            **options,
        )
    warn_of(report["findings"])
    (print_json if as_json else show_audit)(report)
    for path in report["saved"]:
        warn(f"Saved {path}")
    if report["readiness"]["verdict"] not in (None, "ready"):
        raise typer.Exit(EXIT_CHECK_FAILED)
