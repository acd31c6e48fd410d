import tempfile

import pytest

from tests.pyodide.node import Pyodide


@pytest.fixture(scope="session")
def pyodide():
    """One interpreter for all tests, because booting takes longer than most of them."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        interpreter = Pyodide(errors)
        yield interpreter
        interpreter.close()
