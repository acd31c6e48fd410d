import numpy as np
import pytest
from scipy import special, stats

from foldwise import numerics


def test_log_gamma_agrees_with_scipy():
    values = np.concatenate([np.arange(1, 200) / 2, [1e-3, 1e3, 1e6, 1e9]])
    np.testing.assert_allclose(numerics.log_gamma(values), special.gammaln(values), rtol=1e-14, atol=2e-14)


@pytest.mark.parametrize("level", [0.01, 0.5, 0.8, 0.95, 0.999])
def test_critical_values_agree_with_scipy(level):
    assert numerics.normal_critical(level) == pytest.approx(stats.norm.isf((1 - level) / 2), rel=1e-12)
    for freedom in [1, 2, 8, 59, 500]:
        expected = stats.t.isf((1 - level) / 2, freedom)
        assert numerics.student_critical(level, freedom) == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize("freedom", [1, 2, 3, 29, 59, 1000])
def test_p_values_agree_with_scipy_far_into_the_tail(freedom):
    for t in [0, 1e-3, 0.3, -1, 1.7, 2, 10, 30, np.inf]:
        expected = 2 * stats.t.sf(abs(t), freedom)
        assert numerics.student_p_value(t, freedom) == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.parametrize("level", [0, 1, 95])
def test_an_impossible_level_is_refused(level):
    with pytest.raises(ValueError, match="between 0 and 1"):
        numerics.normal_critical(level)
