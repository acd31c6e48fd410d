"""Time and memory for ten times the test rows, at the official size: one member on one thread."""

from tests.benchmarks.one_split import in_a_fresh_process
from tests.benchmarks.seeded import official_size

TRAINING_ROWS, TEST_ROWS, COLUMNS = 1_000, 2_000, 20


def run():
    sizes = {"members": 1, "threads": 1, "training_rows": TRAINING_ROWS, "columns": COLUMNS}
    with official_size() as (checkpoint, _):
        (few_seconds, few_bytes), (many_seconds, many_bytes) = (
            in_a_fresh_process(checkpoint, test_rows=rows, **sizes) for rows in (TEST_ROWS, 10 * TEST_ROWS)
        )
    what = f"{10 * TEST_ROWS:,} test rows against {TEST_ROWS:,}, after {TRAINING_ROWS:,} × {COLUMNS}"
    yield (
        f"{what}: processor time",
        f"{many_seconds:.1f} s against {few_seconds:.1f} s; {many_seconds / few_seconds:.1f} times",
        "at most 11 times",
    )
    yield f"{what}: peak memory", f"{many_bytes / 1e6:.0f} MB against {few_bytes / 1e6:.0f} MB", "the same"
