"""What kind of sheet this is and what its columns are for, where the options leave that open."""

from dataclasses import replace

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.audit import own
from foldwise.jobs.audit.columns import find_column
from foldwise.jobs.audit.flattered import flattery_doubts
from foldwise.jobs.audit.options import AuditInputs, AuditOptions
from foldwise.jobs.audit.plan import Plan, names_labels
from foldwise.jobs.audit.trials import settle_case
from foldwise.jobs.score import ScoreOptions
from foldwise.jobs.score.cells import all_cells
from foldwise.jobs.score.sheet import has_column
from foldwise.table.names import fold, quoted
from foldwise.table.options import flag

PASSED_NAMES = ("passed", "pass", "pass fail")
_FOR_GRADES = ("id", "group", "time", "sample_weight", "level", "resamples", "seed")


def make_plan(inputs: AuditInputs, asked: AuditOptions) -> Plan:
    plan = Plan(inputs, asked.under(inputs.rubric), inputs.table)
    if inputs.rubric and asked.threshold not in (None, inputs.rubric.threshold):
        message = f"--threshold {asked.threshold:g} overrules the rubric's {inputs.rubric.threshold:g}."
        plan.findings.append(Finding("threshold_overruled", message))
    is_own = inputs.predictions is None and own.is_own(plan.table)
    if is_own or plan.request.model is not None:
        model, plan.models, plan.within = own.lines_of_model(plan.table, plan.request.model)
        plan.request = replace(plan.request, model=model)
    if is_own:
        _plan_own(plan)
        return plan
    if inputs.source is not None:
        raise InputError(
            "--source goes with the predictions.csv of `foldwise evaluate`. To join two other tables, "
            "audit the one with the true values, and give --predictions and --id."
        )
    _settle_outcome(plan)
    settle_case(plan)
    return plan


def _plan_own(plan: Plan) -> None:
    table = plan.table = own.with_classes_as_written(plan.table)
    source, request = plan.inputs.source, plan.request
    if request.case is not None or request.trials == "none":
        raise InputError(f'In {table.name}, each "row" is a case. Leave out --case and --trials none.')
    score = own.own_request(table, request.score, plan.inputs.evaluation)
    plan.source_rows = own.source_rows(table, source)
    plan.repeats = all_cells(table, table.column("repeat")).numbers()
    protocol = (plan.inputs.evaluation or {}).get("protocol", {})
    groups, time = protocol.get("group") or [], protocol.get("time")
    if not score.keys and score.time is None and (groups or time):
        if source is None:
            plan.doubts.append(
                f"The evaluation kept rows together by {quoted(groups or [time])}, and the interval does "
                "not. Give --source the table that was evaluated."
            )
            plan.findings.append(Finding("groups_unknown", plan.doubts[-1]))
        else:
            score = replace(score, group=groups, time=time)
    plan.doubts += flattery_doubts(plan.inputs.evaluation or {})
    if plan.inputs.evaluation is None and request.threshold is not None and not score.keys and not score.time:
        message = f"No report.json lies beside {table.name}, so its rows were taken to be independent."
        remedy = "If the evaluation had groups or time, give --source and --group or --time."
        plan.findings.append(Finding("regime_unknown", message, remedy=remedy))
    criteria = plan.inputs.rubric.criteria if plan.inputs.rubric else ()
    graded = [name for each in criteria for name in (each.column or each.name, each.material_column)]
    wanted = (request.kind, request.passed, score.time, score.sample_weight, *score.keys, *graded)
    names = [name for name in wanted if name]
    if source is not None:
        plan.target = own.target_of(table, source, plan.source_rows)
        plan.table = own.joined(table, source, plan.source_rows, names)
    elif lacking := [name for name in (*names, *request.input) if not has_column(table, name)]:
        raise InputError(
            f'{table.name} has no column "{lacking[0]}". Give --source the table that was evaluated.'
        )
    plan.request = replace(request, score=score)


def _settle_outcome(plan: Plan) -> None:
    """Without options, columns with the usual names are taken."""
    request, rubric = plan.request, plan.inputs.rubric
    table, answers = plan.table, plan.inputs.predictions or plan.table
    criteria, score = rubric.criteria if rubric else (), request.score
    used = {
        fold(name)
        for name in (
            score.actual,
            score.predicted,
            request.kind,
            *(each.column or each.name for each in criteria),
        )
        if name
    }
    passed = find_column(answers, PASSED_NAMES)
    unnamed = passed.name if passed and request.passed is None and fold(passed.name) not in used else None
    if names_labels(score):
        if score.actual and table is answers and fold(score.actual) == fold(score.predicted or ""):
            raise InputError("--actual and --predicted name the same column, so every case would pass.")
        if unnamed:
            message = f'"{unnamed}" has no part in whether a case passes.'
            plan.findings.append(
                Finding("unused_grades", message, unnamed, "If it holds grades, give --passed.")
            )
        return
    actual, predicted = find_column(table, ["actual"]), find_column(answers, ["predicted"])
    if (
        actual
        and predicted
        and request.passed is None
        and not {fold(actual.name), fold(predicted.name)} & used
    ):
        score = replace(score, actual=actual.name, predicted=predicted.name)
    plan.request = replace(request, score=score, passed=request.passed or unnamed)
    assumed = [name for name in (score.actual, score.predicted, unnamed) if name]
    if assumed and (criteria or len(assumed) == 3):
        message = f"Going by their names, {quoted(assumed)} also decide whether a case passes."
        plan.findings.append(Finding("assumed_columns", message, remedy="If they should not, rename them."))
    if score.actual:
        return
    if plan.request.passed is None and not criteria:
        raise InputError(
            "Say what passes: name --actual and --predicted, a column of pass and fail with --passed, "
            "or criteria in --rubric."
        )
    unset = ScoreOptions().to_json()
    given = [name for name, value in request.score.to_json().items() if value != unset[name]]
    if ignored := [name for name in given if name not in _FOR_GRADES]:
        raise InputError(f"{flag(ignored[0])} does not apply to graded cases. Leave it out.")
