"""Fails in Pyodide on purpose, for `test_harness.py`. Its name keeps it out of the ordinary run."""

import numpy as np


def test_the_default_integer_holds_ten_billion():
    assert (np.array([100_000]) * 100_000).item() == 10_000_000_000
