"""The `foldwise` program: how it starts, and the exit status of each way that it can end.

Little is imported up here, since Ctrl-C prints a traceback until `main` has taken it over.
"""

import io
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from foldwise.desktop.interrupts import CtrlC
from foldwise.errors import FoldwiseError, UnavailableError

EXIT_CHECK_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_COULD_NOT_RUN = 3
EXIT_INTERRUPTED = 130


def main() -> None:
    ctrl_c = CtrlC()
    try:
        ctrl_c.take_over()
        _print_any_letter()
        from foldwise.desktop.cli.app import app

        # On Windows, Typer would expand patterns and variables in every argument, names of columns too.
        app(prog_name="foldwise", windows_expand_args=False)
    except BaseException as error:
        # A library that is interrupted may raise anything. A command that finished all the same is done.
        is_done = isinstance(error, SystemExit) and not error.code
        if ctrl_c.was_pressed and not is_done:
            _leave_interrupted()
        if not isinstance(error, Exception):
            raise
        sys.exit(_report(error))
    finally:
        ctrl_c.hand_to(_leave_interrupted)


def _print_any_letter() -> None:
    """A pipe on Windows has a code page, which may lack the letters of a column's name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")


def _report(error: Exception) -> int:
    """Never Python's own status 1, which scripts would take for a check that did not hold."""
    import traceback

    from foldwise.desktop.terminal import warn
    from foldwise.flags import in_flags

    if isinstance(error, FoldwiseError):
        warn(f"Error: {in_flags(error.message)}")
        return EXIT_COULD_NOT_RUN if isinstance(error, UnavailableError) else EXIT_BAD_INPUT
    if isinstance(error, MemoryError):
        warn("Error: This machine ran out of memory. Close other programs, or use fewer rows or columns.")
    elif isinstance(error, OSError) and error.strerror:
        warn(f"Error: {error.strerror}" + (f": {error.filename}" if error.filename else "."))
    else:
        traceback.print_exception(error)
        warn("Error: Foldwise has a fault here. The lines above show where.")
    return EXIT_COULD_NOT_RUN


def _leave_interrupted(*_: object) -> NoReturn:
    """The command has cleaned up. Python's own shutdown would wait for threads that are still working."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(Exception):
        sys.stdout.flush()
    os._exit(EXIT_INTERRUPTED)
