#!/usr/bin/env python3
"""Set up, build, serve and test Foldwise. Needs Python 3.11 to 3.14 and Node 20+, and is safe to rerun."""

import argparse
import inspect
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tooling import pythons

if not pythons.is_supported(*sys.version_info[:2]):
    pythons.hand_over()

from tooling import distribution, environment, extension, site
from tooling.environment import PYTHON
from tooling.shell import BuildError, node, run, venv_tool


def setup() -> None:
    """only set up and build, leaving .venv, dist/app and dist/extension"""
    environment.install_app()
    site.build(PYTHON)
    extension.build()


def serve(*options: str) -> None:
    """set up, build, and serve the app on 127.0.0.1 (the default); options go to `foldwise serve`"""
    setup()
    run(venv_tool("foldwise"), "serve", *options)


def lint() -> None:
    """run the linters and type checkers"""
    environment.install_app()
    environment.install_test_tools()
    run(venv_tool("ruff"), "check")
    run(venv_tool("ruff"), "format", "--check")
    node("node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings")
    run(venv_tool("mypy"))
    node("node_modules/typescript/bin/tsc")
    run(venv_tool("lint-imports"))


def test(*options: str) -> None:
    """run the linters, the type checkers and all tests; options go to pytest"""
    environment.install_app()
    environment.install_browser()
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(setup)
        lint()
        building.result()
    # Containers often set this, and then each of the tests' hundreds of processes compiles its imports again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Each worker may hold a Chrome, and more than two of those starve a small machine.
    run(venv_tool("pytest"), "--numprocesses=2", "--dist=worksteal", *options)


def bench(*names: str) -> None:
    """run the benchmarks, or only the named ones"""
    _setup_for_tests()
    run(PYTHON, "-m", "tests.benchmarks", *names)


def dist() -> None:
    """make the wheel, the offline bundle, and zips of the site and the extension, in dist/"""
    setup()
    print(*distribution.make(), sep="\n")


def check_install(*options: str) -> None:
    """run dist, then install Foldwise in every way and use it; options go to pytest"""
    _setup_for_tests()
    distribution.make()
    run(venv_tool("pytest"), "--verbose", "tests/install/check_installs.py", *options)


def _setup_for_tests() -> None:
    setup()
    environment.install_browser()
    environment.install_test_tools()


def main() -> None:
    functions: list[Callable[..., None]] = [serve, setup, test, lint, bench, dist, check_install]
    commands = {function.__name__.replace("_", "-"): function for function in functions}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"  {name:14} {command.__doc__}" for name, command in commands.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=commands)
    parser.add_argument("options", nargs=argparse.REMAINDER)
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["serve", *words]
    arguments = parser.parse_args(words)
    command = commands[arguments.command]
    if arguments.options and not inspect.signature(command).parameters:
        parser.error(f"{arguments.command} takes no options")
    # As with Ctrl-C, the program that is running ends too, and no server is left holding the port.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        command(*arguments.options)
    except BuildError as error:
        print(error, file=sys.stderr)
        sys.exit(error.status)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
