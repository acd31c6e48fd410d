"""A benchmark as data, and as text to paste into a message. A software adapter's times are in neither."""

from collections.abc import Iterator
from statistics import median
from typing import Literal, NotRequired, TypedDict

from foldwise.jobs.benchmark.job import Benchmark, CaseRun, Status, SubjectRun
from foldwise.network.backend import Precision
from foldwise.network.precision import TOLERANCES
from foldwise.version import __version__

FORMAT = 1
_TITLES = {"compact": "Compact weights", "seeded": "Official size, seeded weights"}


class Adapter(TypedDict):
    """Only a browser knows more than the first two."""

    name: str
    is_software: bool
    vendor: NotRequired[str]
    architecture: NotRequired[str]
    is_fallback: NotRequired[bool]
    features: NotRequired[list[str]]
    largest_buffer: NotRequired[int]


class _Row(TypedDict):
    title: str
    rows: int
    columns: int
    members: int
    status: Status


class ParityRow(_Row):
    difference: float | None
    tolerance: float
    passed: bool | None
    summary: str


class SpeedRow(_Row):
    split_seconds: list[float]
    seconds: float | None
    aim_seconds: float | None
    meets_aim: bool | None
    summary: str


class BenchmarkedModel(TypedDict):
    weights: str
    title: str
    load_seconds: float | None
    compile_seconds: float | None
    parity: list[ParityRow]
    speed: list[SpeedRow]


class GpuVerdict(TypedDict):
    passed: bool | None
    sentence: str


class BenchmarkReport(TypedDict):
    format: int
    job: Literal["benchmark"]
    adapter: Adapter
    precision: Precision
    verdict: GpuVerdict
    models: list[BenchmarkedModel]
    partial: bool
    versions: dict[str, str | None]


def benchmark_report(benchmark: Benchmark, adapter: Adapter, precision: Precision) -> BenchmarkReport:
    models = [_model(benchmark, tested, TOLERANCES[precision]) for tested in benchmark.runs]
    runtimes = [tested.device.runtime for tested in benchmark.runs if tested.device]
    return {
        "format": FORMAT,
        "job": "benchmark",
        "adapter": adapter,
        "precision": precision,
        "verdict": _verdict(benchmark, [row for model in models for row in model["parity"]]),
        "models": models,
        "partial": not benchmark.is_complete,
        "versions": {"foldwise": __version__, "runtime": runtimes[0] if runtimes else None},
    }


def as_text(report: BenchmarkReport) -> str:
    def lines() -> Iterator[str]:
        adapter, versions = report["adapter"], report["versions"]
        yield f"Foldwise {versions['foldwise']} GPU benchmark, {report['precision']}"
        yield f"Adapter: {adapter['name']}{' (software)' * adapter['is_software']}"
        if adapter.get("features"):
            yield f"Features: {', '.join(adapter['features'])}"
        if versions["runtime"]:
            yield f"Runtime: {versions['runtime']}"
        yield report["verdict"]["sentence"]
        for model in report["models"]:
            yield f"\n{model['title']}"
            for kind, rows in (("Parity on", model["parity"]), ("A split of", model["speed"])):
                yield from (f"  {kind} {row['title']}: {row['summary']}" for row in rows)
            if model["load_seconds"] is not None:
                yield f"  Loading {model['load_seconds']:.2f} s; compiling {model['compile_seconds']:.2f} s"

    return "\n".join(lines()) + "\n"


def _model(benchmark: Benchmark, tested: SubjectRun, tolerance: float) -> BenchmarkedModel:
    name, usage = tested.subject.weights.name, None if benchmark.is_software else tested.usage
    results, limit = tested.results, benchmark.limit
    return {
        "weights": name,
        "title": _TITLES.get(name, name),
        "load_seconds": usage.load_seconds if usage else None,
        "compile_seconds": usage.compile_seconds if usage else None,
        "parity": [_parity(each, tolerance, limit) for each in results if each.case.purpose == "parity"],
        "speed": [_speed(each, limit) for each in results if each.case.purpose == "speed"],
    }


def _row(result: CaseRun) -> _Row:
    case, status = result.case, result.status
    return _Row(title=case.title, rows=case.rows, columns=case.columns, members=case.members, status=status)


def _parity(result: CaseRun, tolerance: float, limit: float) -> ParityRow:
    difference, is_done = result.difference, result.status == "done"
    passed = difference is not None and difference <= tolerance
    summary = "Differs: its outputs cannot be compared."
    if difference is not None:
        summary = f"{'Agrees within' if passed else 'Differs by'} {difference:.1e} (limit {tolerance:.0e})."
    return {
        **_row(result),
        "difference": difference,
        "tolerance": tolerance,
        "passed": passed if is_done else None,
        "summary": summary if is_done else _why_not(result, limit),
    }


def _speed(result: CaseRun, limit: float) -> SpeedRow:
    aim, made, meets_aim = result.case.aim_seconds, result.prediction, None
    seconds = median(result.seconds) if result.status == "done" else None
    if seconds is None or made is None:
        summary = _why_not(result, limit)
    elif made.is_sampled or made.context_columns:
        columns = len(made.context_columns or ()) or result.case.columns
        held = f"{made.context_rows:,} rows and {columns} columns"
        summary = f"{seconds:.2f} s, but the GPU held only {held} to learn from."
    elif aim is None:
        summary = f"{seconds:.2f} s."
    else:
        meets_aim = seconds <= aim
        summary = f"{seconds:.2f} s, which {'meets' if meets_aim else 'misses'} the aim of {aim:g} s."
    return {
        **_row(result),
        "split_seconds": [] if seconds is None else result.seconds,
        "seconds": seconds,
        "aim_seconds": aim,
        "meets_aim": meets_aim,
        "summary": summary,
    }


def _why_not(result: CaseRun, limit: float) -> str:
    return {
        "waiting": "Not run.",
        "software": "Left out on a software adapter.",
        "too_slow": f"Left out: a split needs more than about {limit:g} s here.",
        "failed": f"Failed. {result.error}",
    }[result.status]


def _verdict(benchmark: Benchmark, checks: list[ParityRow]) -> GpuVerdict:
    errors = (result.error for tested in benchmark.runs for result in tested.results)
    failure, passes = next(filter(None, errors), None), [row["passed"] for row in checks]
    who = "This software adapter" if benchmark.is_software else "This GPU"
    passed: bool | None
    if False in passes:
        passed, sentence = False, f"{who} does not give the CPU's answers. Run your models on the CPU."
    elif failure:
        passed, sentence = False, f"{who} could not finish the benchmark. {failure}"
    elif True in passes:
        made = f", in the {passes.count(True)} of {len(passes)} checks that ran" * (None in passes)
        passed, sentence = True, f"{who} gives the CPU's answers{made}."
    else:
        passed, sentence = None, "No check has finished, so there is no verdict."
    if benchmark.is_software:
        sentence += " It is no GPU, so its speed is not reported."
    return {"passed": passed, "sentence": sentence}
