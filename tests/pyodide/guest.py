"""The side that runs inside Pyodide: it carries out one request at a time."""

import contextlib
import io
import json
import traceback

from tests.pyodide.bits import bits_of


def run_tests(path):
    import pytest

    output = io.StringIO()
    # Pyodide can neither duplicate file descriptors nor install signal handlers.
    options = ["--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider", "--color=no", "-q"]
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        status = pytest.main([*options, "--tb=short", path])
    return {"status": int(status), "output": output.getvalue()}


def answer(line):
    action, *arguments = json.loads(line)
    try:
        return json.dumps({"result": {"run_tests": run_tests, "bits_of": bits_of}[action](*arguments)})
    except BaseException:  # pytest's own outcomes do not derive from Exception.
        return json.dumps({"error": traceback.format_exc()})
