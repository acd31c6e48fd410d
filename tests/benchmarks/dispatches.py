"""Dispatches, readbacks and buffers on WebGPU at the official size, in dry runs that compute nothing."""

from tests.benchmarks.chrome import engine_on
from tests.benchmarks.seeded import official_size
from tests.support.dry_gpu import count_one_split, dry_site
from tests.support.headless import synthetic_csv


def run():
    with official_size() as (_, model):
        small = _count(model, 1_000, 20, members=1, logs_nodes=True)
        yield "Dispatches a member, 1,000 × 20", str(small["dispatches"]), "at most 450"
        yield "Readbacks a member", str(small["readbacks"]), "1, of the outputs"
        yield "Operators on the CPU", ", ".join(sorted(small["cpu_operators"])), "only those on shapes"
        for rows, columns, members, target in ((10_000, 20, 8, "at most 1,000 MB"), (1_500, 500, 1, "")):
            counted = _count(model, rows, columns, members)
            peak, dispatches = counted["peak_bytes"], counted["dispatches"] // members
            yield (
                f"Peak of GPU buffers, {rows:,} × {columns}, an ensemble of {members}",
                f"{peak / 1e6:,.0f} MB; {dispatches:,} dispatches a member",
                target,
            )


def _count(model, rows, columns, members, *, logs_nodes=False):
    with engine_on(dry_site(model, logs_nodes=logs_nodes)) as engine:
        return count_one_split(engine, synthetic_csv(rows, columns), members)
