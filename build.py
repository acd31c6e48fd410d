#!/usr/bin/env python3
"""Set up, build, serve and test Foldwise. Needs Python 3.11+ and Node 20+, and is safe to rerun."""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Foldwise needs Python 3.11 or later: https://www.python.org/downloads/")

from tooling import distribution, environment, extension, site
from tooling.shell import node_tool, run, venv_tool


def setup(_: list[str]) -> None:
    """only set up and build, leaving .venv, dist/app and dist/extension"""
    environment.install_app()
    site.build()
    extension.build()


def serve(options: list[str]) -> None:
    """set up, build, and serve the app on 127.0.0.1 (the default); options go to `foldwise serve`"""
    setup([])
    run(venv_tool("foldwise"), "serve", *options)


def lint(_: list[str]) -> None:
    """run the linters and type checkers"""
    environment.install_app()
    environment.install_test_tools()
    run(venv_tool("ruff"), "check")
    run(venv_tool("ruff"), "format", "--check")
    run(*node_tool("@biomejs/biome/bin/biome"), "check", "--error-on-warnings")
    run(venv_tool("mypy"))
    run(*node_tool("typescript/bin/tsc"))
    run(venv_tool("lint-imports"))


def test(options: list[str]) -> None:
    """run the linters, the type checkers and all tests; options go to pytest"""
    environment.install_app()
    with ThreadPoolExecutor(1) as pool:
        building = pool.submit(setup, [])
        lint([])
        building.result()
    environment.install_browser()
    # Containers often set this, and then each of the tests' hundreds of processes compiles its imports again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Each worker may hold a Chrome, and more than two of those starve a small machine.
    run(venv_tool("pytest"), "--numprocesses=2", "--dist=worksteal", *options)


def bench(options: list[str]) -> None:
    """run the benchmarks, or only the named ones"""
    setup([])
    environment.install_test_tools()
    environment.install_browser()
    run(venv_tool("python"), "-m", "tests.benchmarks", *options)


def dist(_: list[str]) -> None:
    """make the wheel, which carries the app, and zips of the static site and the extension, in dist/"""
    setup([])
    for path in (*distribution.make(), extension.pack()):
        print(path)


def main() -> None:
    commands = {command.__name__: command for command in (serve, setup, test, lint, bench, dist)}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"  {name:6} {command.__doc__}" for name, command in commands.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=commands)
    parser.add_argument("options", nargs=argparse.REMAINDER)
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["serve", *words]
    arguments = parser.parse_args(words)
    try:
        commands[arguments.command](arguments.options)
    except subprocess.CalledProcessError as error:
        print(f"Failed: {' '.join(error.cmd)}", file=sys.stderr)
        sys.exit(error.returncode)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
