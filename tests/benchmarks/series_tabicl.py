"""What TabICL adds to the forecasts of competition series, each set as one table, in its default budget."""

import os
from statistics import geometric_mean

from tests.benchmarks.series import UNSET, contests


def run():
    if "FOLDWISE_TEST_DATA" not in os.environ:
        yield "TabICL in forecasts", UNSET, ""
        return
    ratios = []
    for contest in contests():
        without, joined = (
            contest.mase(contest.forecast(together=True, blend=parts).value_predicted)
            for parts in ("series,trees,linear", "series,tabicl,trees,linear")
        )
        ratios.append(joined / without)
        members, weights = contest.report["run"]["ensemble"], contest.report["model"]["weights"]
        how = f"{members} members, weight {weights['tabicl']:.0%}" if members else "it did not fit the budget"
        yield f"{contest.name}: MASE with TabICL over that without", f"{ratios[-1]:.3f} ({how})", ""
    yield "All sets", f"{geometric_mean(ratios):.3f}", ""
