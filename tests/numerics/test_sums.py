import math
import statistics

import numpy as np
import pytest

from foldwise import numerics

VALUES = np.random.RandomState(1).random_sample((300, 211)) - 0.25


def test_a_total_does_not_depend_on_the_layout_in_memory():
    assert numerics.total(VALUES) == numerics.total(np.asfortranarray(VALUES))
    assert numerics.total(VALUES) == pytest.approx(math.fsum(VALUES.ravel()), rel=1e-15)


@pytest.mark.parametrize("width", [0, 1, 3, 7, 8, 300])
def test_row_totals_are_the_totals_of_the_rows(width):
    rows = VALUES[:width].T
    assert numerics.row_totals(rows).tolist() == [numerics.total(row) for row in rows]


def test_mean_and_variance_agree_with_the_standard_library():
    values, weights = VALUES[0], VALUES[1] + 1
    assert numerics.mean(values, weights) == pytest.approx(statistics.fmean(values, weights), rel=1e-14)
    assert numerics.sample_variance(values) == pytest.approx(statistics.variance(values), rel=1e-14)


@pytest.mark.parametrize("share", [0, 0.025, 0.5, 0.975, 1])
def test_quantiles_agree_with_numpy(share):
    assert numerics.quantile(VALUES, share) == pytest.approx(np.quantile(VALUES, share), rel=1e-14)
