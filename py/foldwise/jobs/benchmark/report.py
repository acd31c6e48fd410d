"""A benchmark as data, and as text to paste into a message. A software adapter's times are in neither."""

from collections.abc import Iterator
from statistics import median

from foldwise.aliases import Json
from foldwise.jobs.benchmark.job import Benchmark, CaseRun, SubjectRun
from foldwise.network.backend import Precision
from foldwise.network.precision import TOLERANCES
from foldwise.version import __version__

FORMAT = 1
_TITLES = {"compact": "Compact weights", "seeded": "Official size, seeded weights"}


def benchmark_report(benchmark: Benchmark, adapter: Json, precision: Precision) -> Json:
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


def as_text(report: Json) -> str:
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


def _model(benchmark: Benchmark, tested: SubjectRun, tolerance: float) -> Json:
    name, usage = tested.subject.weights.name, None if benchmark.is_software else tested.usage
    rows: dict[str, list[Json]] = {"parity": [], "speed": []}
    for result in tested.results:
        case = result.case
        sizes = {"title": case.title, "rows": case.rows, "columns": case.columns, "members": case.members}
        figures = _parity(result, tolerance) if case.purpose == "parity" else _speed(result)
        if result.status != "done":
            figures["summary"] = _why_not(result, benchmark.limit)
        rows[case.purpose].append({**sizes, "status": result.status, **figures})
    return {
        "weights": name,
        "title": _TITLES.get(name, name),
        "load_seconds": usage and usage.load_seconds,
        "compile_seconds": usage and usage.compile_seconds,
        **rows,
    }


def _parity(result: CaseRun, tolerance: float) -> Json:
    difference = result.difference
    passed = difference is not None and difference <= tolerance
    summary = "Differs: its outputs cannot be compared."
    if difference is not None:
        summary = f"{'Agrees within' if passed else 'Differs by'} {difference:.1e} (limit {tolerance:.0e})."
    return {
        "difference": difference,
        "tolerance": tolerance,
        "passed": passed if result.status == "done" else None,
        "summary": summary,
    }


def _speed(result: CaseRun) -> Json:
    aim, made = result.case.aim_seconds, result.prediction
    figures: Json = {"split_seconds": [], "seconds": None, "aim_seconds": aim, "meets_aim": None}
    if result.status != "done" or made is None:
        return figures
    seconds = median(result.seconds)
    figures |= {"split_seconds": result.seconds, "seconds": seconds, "summary": f"{seconds:.2f} s."}
    if made.is_sampled or made.context_columns:
        held = (
            f"{made.context_rows:,} rows and {len(made.context_columns or ()) or result.case.columns} columns"
        )
        return figures | {"summary": f"{seconds:.2f} s, but the GPU held only {held} to learn from."}
    if aim is None:
        return figures
    summary = f"{seconds:.2f} s, which {'meets' if seconds <= aim else 'misses'} the aim of {aim:g} s."
    return figures | {"meets_aim": seconds <= aim, "summary": summary}


def _why_not(result: CaseRun, limit: float) -> str:
    return {
        "waiting": "Not run.",
        "software": "Left out on a software adapter.",
        "too_slow": f"Left out: a split needs more than about {limit:g} s here.",
        "failed": f"Failed. {result.error}",
    }[result.status]


def _verdict(benchmark: Benchmark, checks: list[Json]) -> Json:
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
