"""`foldwise draw`: an eval set from a pool of cases, with the workload's class mix."""

from typing import Annotated

import typer

from foldwise.aliases import Json
from foldwise.desktop.commands.audit_files import WorkloadGiven, load_workload, require_no_input
from foldwise.desktop.commands.option_sets import Text, option
from foldwise.desktop.commands.reading import with_reading_options
from foldwise.desktop.drafts import require_absent
from foldwise.desktop.files import (
    FilePath,
    TableSource,
    conventions_of,
    load_table,
    output_format,
    write_atomically,
)
from foldwise.desktop.progress import spinner
from foldwise.desktop.terminal import JsonFlag, print_json, print_table, say, warn_of
from foldwise.jobs.audit.wording import percent
from foldwise.jobs.draw import draw_set
from foldwise.metrics.resampling import SEED
from foldwise.table import ReadOptions
from foldwise.table.labels import counted


def draw(
    pool: TableSource,
    *,
    kind: str,
    workload: WorkloadGiven,
    size: int,
    out: FilePath | None = None,
    force: bool = False,
    case: str | None = None,
    min_cases: int = 0,
    seed: int = SEED,
    reading: ReadOptions | None = None,
) -> Json:
    """Draw `size` cases at random within each class of the column `kind`. The report's `rows` lists them.

        foldwise.draw("pool.csv", kind="topic", workload={"billing": 0.7, "bug": 0.3}, size=200)

    `workload` is shares by class, a file of them, or a table whose classes are counted. A file at `out` is
    replaced only with `force`.
    """
    reading = reading or ReadOptions()
    mix = load_workload(workload, conventions_of(reading))
    drawn = draw_set(
        load_table(pool, reading), mix, kind=kind, size=size, case=case, min_cases=min_cases, seed=seed
    )
    if out is None:
        return drawn.report
    require_no_input(out, [pool, workload])
    if not force:
        require_absent(out)
    written = drawn.export(output_format(out))
    write_atomically(out, written.data)
    return {
        **drawn.report,
        "findings": drawn.report["findings"] + [each.to_json() for each in written.findings],
    }


@with_reading_options
def command(
    pool: Annotated[str, typer.Argument(metavar="POOL", help="A table of cases to draw from.")],
    *,
    kind: Annotated[str, option(None, "--kind", "COL", "The class of a case.")],
    workload: Annotated[
        str, option(None, "--workload", "FILE", 'Shares, a table to count, or "a=70%,b=30%".')
    ],
    size: Annotated[int, option(None, "--size", "N", "How many cases to draw.")],
    out: Annotated[str, option(None, "--out", "FILE", "A .csv, .tsv or .xlsx file.")],
    force: Annotated[bool, option(None, "--force", None, "Replace FILE if it exists.")] = False,
    case: Annotated[Text, option(None, "--case", "COL", "Rows that share it are drawn together.")] = None,
    min_cases: Annotated[int, option(None, "--min-cases", "N", "The fewest of any class.")] = 0,
    seed: Annotated[int, option(None, "--seed", "N", "The same seed draws the same cases.")] = SEED,
    as_json: JsonFlag = False,
    reading: ReadOptions,
) -> None:
    """Draw an eval set whose classes match the real workload."""
    with spinner("Drawing"):
        report = draw(
            pool,
            kind=kind,
            workload=workload,
            size=size,
            out=out,
            force=force,
            case=case,
            min_cases=min_cases,
            seed=seed,
            reading=reading,
        )
    warn_of(report["findings"])
    if as_json:
        print_json(report)
        return
    rows = [
        (
            each["class"],
            percent(each["workload_share"]),
            *(f"{each[name]:,}" for name in ("available", "wanted", "drawn")),
        )
        for each in report["by_class"]
    ]
    print_table(["Class", "Workload", "In the pool", "Wanted", "Drawn"], rows)
    say(f"Wrote {counted(report['drawn'], 'case')} to {out}.")
