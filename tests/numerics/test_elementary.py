from decimal import Decimal, localcontext

import numpy as np
import pytest

from foldwise import numerics
from tests.numerics.samples import spread_over_magnitudes

EXACT = {
    "log": lambda x: x.ln(),
    "log2": lambda x: x.ln() / Decimal(2).ln(),
    "log1p": lambda x: (1 + x).ln(),
    "exp": lambda x: x.exp(),
    "expm1": lambda x: x.exp() - 1,
}


@pytest.mark.parametrize(
    ("name", "lowest_power", "highest_power", "signed", "units"),
    [
        ("log", -1070, 1023, False, 1),
        ("log", -1, 1, False, 1),
        ("log2", -1070, 1023, False, 2),
        ("log2", -1, 1, False, 2),
        ("log1p", -60, 0, True, 2),
        ("log1p", -2, 200, False, 2),
        ("exp", -30, 9, True, 1),
        ("expm1", -60, 9, True, 2),
    ],
)
def test_results_are_within_the_stated_units_of_the_exact_value(
    name, lowest_power, highest_power, signed, units
):
    inputs = spread_over_magnitudes(400, lowest_power, highest_power, signed=signed)
    with localcontext(prec=60):
        exact = np.array([float(EXACT[name](Decimal(x))) for x in inputs.tolist()])
    assert np.all(np.abs(getattr(numerics, name)(inputs) - exact) <= units * np.spacing(np.abs(exact)))


@pytest.mark.parametrize("name", EXACT)
def test_edge_values_match_numpy_without_a_warning(name):
    edges = [0.0, -0.0, 1.0, -1.0, -2.0, np.inf, -np.inf, np.nan, 5e-324, 1.7e308, 709.7, 710, -745, -746]
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(edges)
    np.testing.assert_allclose(getattr(numerics, name)(edges), expected, rtol=4e-16)


def test_log2_is_exact_at_powers_of_two():
    powers = np.arange(-1074, 1024, dtype=np.int32)
    assert numerics.log2(np.ldexp(1.0, powers)).tolist() == powers.tolist()


@pytest.mark.parametrize("shape", [(), (0,), (3, 0), (130, 257)])
def test_the_shape_is_kept(shape):
    values = np.random.RandomState(0).random_sample(shape).T if shape else 0.5
    np.testing.assert_allclose(numerics.log(values), np.log(values), rtol=4e-16, strict=True)
