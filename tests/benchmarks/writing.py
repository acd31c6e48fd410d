"""Giving a large workbook back with its predictions, beside the time that it takes to read."""

import io
import time
import tracemalloc

import numpy as np
import xlsxwriter

from foldwise.table import read_table
from foldwise.table.output import Output
from foldwise.table.precision import format_like
from foldwise.table.writer import write_output
from tests.benchmarks.reading import mixed_csv

ROWS = 100_000
RUNS = 3


def mixed_workbook():
    """The reading benchmark's 20 columns, as an Excel table."""
    table, file = read_table(mixed_csv(ROWS), "mixed.csv"), io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, day = book.add_worksheet(), book.add_format({"num_format": "yyyy-mm-dd"})
        sheet.add_table(0, 0, ROWS, 19, {"columns": [{"header": each.name} for each in table.columns]})
        for at, column in enumerate(table.columns):
            is_date = column.type == "date"
            numbers = column.values / 86_400 + 25_569 if is_date else column.values
            for row in np.flatnonzero(~column.missing).tolist():
                cell = column.label(row) if column.is_coded else numbers[row]
                sheet.write(row + 1, at, cell, day if is_date else None)
    return file.getvalue()


def write(table, *, into_blanks):
    """Every row gets a prediction and an interval, which is the most that a number can need."""
    price = table.column("price")
    names = [f"price_{ending}" for ending in ("predicted", "low", "high")]
    columns = {name: (price.values + step).round(2).tolist() for step, name in enumerate(names)}
    changes = {"price": dict(enumerate(columns["price_high"][: ROWS // 10]))} if into_blanks else {}
    formats = dict.fromkeys(names, format_like(table, price, 2))
    return write_output(Output.of(table, columns, changes=changes, formats=formats), "xlsx")


def least_seconds(action):
    def seconds():
        start = time.process_time()
        action()
        return time.process_time() - start

    return min(seconds() for _ in range(RUNS))


def run():
    data = mixed_workbook()
    table, reading = read_table(data, "mixed.xlsx"), least_seconds(lambda: read_table(data, "mixed.xlsx"))
    for into_blanks in (False, True):
        writing = least_seconds(lambda into_blanks=into_blanks: write(table, into_blanks=into_blanks))
        yield (
            f"Write a workbook of {ROWS:,} × 20" + ", filling a tenth of a column" * into_blanks,
            f"{writing:.2f} s; reading it {reading:.2f} s; {writing / reading:.1f} times",
            "at most 2 times",
        )
    tracemalloc.start()
    size, peak = len(write(table, into_blanks=False).data), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield (
        "Peak memory to write it",
        f"{peak / 1e6:.0f} MB, for {size / 1e6:.0f} MB from {len(data) / 1e6:.0f} MB",
        "",
    )
