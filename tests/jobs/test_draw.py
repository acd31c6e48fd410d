import numpy as np
import pytest

from foldwise.jobs.draw import draw_set
from foldwise.jobs.draw.fields import DrawReport
from foldwise.jobs.draw.job import quotas
from foldwise.jobs.draw.options import DrawOptions
from foldwise.table import read_table
from tests.audit.sheets import table
from tests.support.conforming import check


@pytest.mark.parametrize(
    ("shares", "size", "least", "expected"),
    [
        ([0.5, 0.3, 0.2], 7, 0, [4, 2, 1]),
        ([0.9, 0.09, 0.01], 100, 20, [60, 20, 20]),
        ([1 / 3] * 3, 60, 20, [20] * 3),
    ],
)
def test_quotas_add_up(shares, size, least, expected):
    assert quotas(shares, size, least) == expected


POOL = table(
    ["code,kind,note", *(f"{at:04},{'aab'[at % 3] if at > 2 else 'c'},=1+{at}" for at in range(303))]
)


def test_a_drawn_set_matches_the_workload_and_keeps_its_cells():
    drawn = draw_set(POOL, "a=25%,b=75%", DrawOptions(kind="kind", size=100))
    written = read_table(drawn.export("xlsx").data, "set.xlsx")
    assert np.bincount(written.column("kind").codes).tolist() == [25, 75]
    assert [written.column("code").label(at) for at in range(100)] == [
        f"{at:04}" for at in drawn.report["rows"]
    ]
    assert drawn.export("csv").data.count(b",'=1+") == 100
    assert drawn.report == draw_set(POOL, "a=25%,b=75%", DrawOptions(kind="kind", size=100)).report
    assert (
        drawn.report["rows"]
        != draw_set(POOL, "a=25%,b=75%", DrawOptions(kind="kind", size=100, seed=1)).report["rows"]
    )


def test_a_pool_that_is_short_of_a_class_says_so():
    report = draw_set(POOL, "a=1,c=1,d=2", DrawOptions(kind="kind", size=100)).report
    check(report, DrawReport)
    assert [(each["wanted"], each["drawn"]) for each in report["by_class"]] == [(25, 25), (25, 3), (50, 0)]
    assert [each["code"] for each in report["findings"]] == ["pool_too_small"] * 2


def test_the_rows_of_a_case_are_drawn_together():
    pool = table(["case,kind", *(f"c{at % 10},{'ab'[at % 2]}" for at in range(30))])
    rows = draw_set(pool, "a=1,b=1", DrawOptions(kind="kind", size=4, case="case")).report["rows"]
    assert (len(rows), len({row % 10 for row in rows})) == (12, 4)
