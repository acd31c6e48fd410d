"""Reading a mixed CSV file: speed beside pandas, and how time and memory grow with the rows."""

import io
import statistics
import time
import tracemalloc

import numpy as np

from foldwise.table import TableReader

ROWS = 200_000
CHUNK_BYTES = 1 << 20
RUNS = 5


def mixed_csv(rows: int = ROWS, seed: int = 0) -> bytes:
    """20 columns: an identifier, 4 of whole numbers, 7 of decimals, 4 of categories, and one each of
    booleans, dates, timestamps and quoted remarks. Three columns have blanks."""
    random = np.random.RandomState(seed)

    def whole(highest):
        return random.randint(0, highest, rows).tolist()

    def decimals(scale, places):
        return [f"{value:.{places}f}" for value in random.normal(scale, scale, rows).tolist()]

    def words(*choices):
        return [choices[choice] for choice in whole(len(choices))]

    def moments(unit, span):
        return (np.datetime64("2015-01-01", unit) + random.randint(0, span, rows)).astype(str).tolist()

    def with_blanks(cells):
        return [cell if kept else "" for cell, kept in zip(cells, whole(20), strict=True)]

    columns = {
        "customer": [f"C{number:08}" for number in random.permutation(rows).tolist()],
        "age": whole(90),
        "visits": whole(12),
        "points": with_blanks(whole(5_000)),
        "income": whole(250_000),
        "price": decimals(40, 2),
        "balance": decimals(5_000, 2),
        "weight": with_blanks(decimals(70, 1)),
        "score": decimals(1, 4),
        "latitude": decimals(20, 6),
        "longitude": decimals(40, 6),
        "rate": decimals(0.1, 3),
        "plan": words("basic", "plus", "premium"),
        "region": with_blanks(words("north", "south", "east", "west")),
        "city": words("Zürich", "São Paulo", "New York", "Kraków", "Lagos", "Osaka", "Lima"),
        "product": words(*(f"item-{number}" for number in range(500))),
        "active": words("true", "false"),
        "joined": moments("D", 3_650),
        "seen": moments("s", 300_000_000),
        "remark": words('"late, but paid"', '"said ""fine"""', "called twice", "no answer", "moved away"),
    }
    lines = (",".join(map(str, row)) for row in zip(*columns.values(), strict=True))
    return "\n".join([",".join(columns), *lines, ""]).encode()


def read_in_chunks(data):
    reader = TableReader("mixed.csv")
    for start in range(0, len(data), CHUNK_BYTES):
        reader.feed(data[start : start + CHUNK_BYTES])
    return reader.finish()


def run() -> list[tuple[str, str, str]]:
    import pandas as pd

    large, small = mixed_csv(ROWS), mixed_csv(ROWS // 10)
    ours, theirs, tenth = _median_seconds(
        lambda: read_in_chunks(large), lambda: pd.read_csv(io.BytesIO(large)), lambda: read_in_chunks(small)
    )
    peak, tenth_peak = _peak_megabytes(large), _peak_megabytes(small)
    return [
        (
            f"Read a {ROWS:,} × 20 CSV ({len(large) / 1e6:.0f} MB)",
            f"{ours:.2f} s; pandas.read_csv {theirs:.2f} s; {ours / theirs:.1f} times",
            "at most 3 times",
        ),
        (
            "Reading time for ten times the rows",
            f"{tenth:.2f} s to {ours:.2f} s; {ours / tenth:.1f} times",
            "at most 12 times",
        ),
        (
            "Peak reading memory for ten times the rows",
            f"{tenth_peak:.0f} MB to {peak:.0f} MB; {peak / tenth_peak:.1f} times",
            "at most 12 times",
        ),
    ]


def _median_seconds(*actions):
    """Processor time, with the actions taking turns so that a busy machine slows all of them alike."""

    def seconds(action):
        start = time.process_time()
        action()
        return time.process_time() - start

    rounds = [[seconds(action) for action in actions] for _ in range(RUNS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def _peak_megabytes(data):
    tracemalloc.start()
    try:
        read_in_chunks(data)
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
