"""The harness must be able to fail."""

import numpy as np
import pytest

from tests.pyodide import node
from tests.pyodide.bits import bits_of, describe


def test_the_guest_is_a_32_bit_host(pyodide):
    assert pyodide.bits_of("struct:calcsize", "P") == {"result": "4"} != bits_of("struct:calcsize", "P")


@pytest.mark.parametrize("wrap", [float, np.atleast_1d, lambda value: {"nested": [value]}])
def test_one_differing_bit_is_seen(wrap):
    assert dict(describe(wrap(0.1), "")) != dict(describe(wrap(np.nextafter(0.1, 1)), ""))


def test_a_test_that_fails_only_in_pyodide_is_reported(pyodide):
    status, output = pyodide.run_tests("tests/pyodide/overflows.py")
    assert status == pytest.ExitCode.TESTS_FAILED
    assert "1410065408" in output


def test_an_exception_in_the_guest_fails_the_test(pyodide):
    with pytest.raises(pytest.fail.Exception, match="No module named 'sklearn'"):
        pyodide.bits_of("sklearn:show_versions")


def test_a_missing_wheel_fails_rather_than_skips(monkeypatch):
    monkeypatch.setattr(node, "WHEELS", ["absent"])
    with pytest.raises(pytest.fail.Exception, match=r"absent-\*.whl is missing"):
        node.Pyodide(errors=None)
