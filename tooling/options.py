"""Writes what is made from the options' declarations and kept in git: `python -m tooling.options`.

A wheel needs the keywords' types, and the manual's readers need the tables, without a build.
"""

from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module

import foldwise
from foldwise.desktop.api.function import classes_of, keyword_type
from foldwise.desktop.cli.app import COMMANDS
from foldwise.desktop.cli.deriving import explained
from foldwise.flags import flag
from foldwise.options import Declared, Options, own_options, parts_of
from tooling.shell import ROOT

_HOW = "`python -m tooling.options` writes this file from the options' declarations."


def keywords() -> str:
    functions = {name: classes_of(getattr(foldwise, name)) for name in COMMANDS if name in foldwise.__all__}
    parts = [
        f'"""The keywords as editors and type checkers see them.\n\n{_HOW}\n"""\n\n'
        "from collections.abc import Mapping, Sequence\nfrom typing import Any, TypedDict\n"
    ]
    classes_in_order = (
        part for classes in functions.values() for each in classes for part in _with_parts(each)
    )
    for each in dict.fromkeys(classes_in_order):
        inherited = _with_parts(each)[:-1]
        offered = (option for option in own_options(each) if option.option.is_offered)
        lines = "".join(f"    {option.name}: {keyword_type(option)}\n" for option in offered)
        bases = ", ".join(f"_{part.__name__}" for part in inherited) or "TypedDict"
        parts.append(f"class _{each.__name__}({bases}, total=False):\n{lines}")
    for name, classes in functions.items():
        if classes:
            bases = ", ".join(f"_{each.__name__}" for each in classes)
            parts.append(f"class {name.title()}Keywords({bases}): ...\n")
    return "\n\n".join(parts)


def _with_parts(options: type[Options]) -> list[type[Options]]:
    return [*parts_of(options).values(), options]


def manual() -> str:
    """Each option stands once, under the commands that take it."""
    takers: dict[str, list[str]] = defaultdict(list)
    for name in COMMANDS:
        for option in _options_of(name):
            value = f" {option.option.placeholder}" * bool(option.option.placeholder)
            off = f"`, `{flag(option.name, on=False)}" * (option.default is True or option.name == "quick")
            takers[f"- `{flag(option.name)}{value}{off}` {explained(option)}\n"].append(name)
    sections: dict[tuple[str, ...], str] = defaultdict(str)
    for line, names in takers.items():
        sections[tuple(names)] += line
    return (
        f"# Options\n\n<!-- {_HOW} -->\n\n"
        "Look up an option under the commands that take it. In [Python](python.md) each is a keyword. "
        "A switch that a saved report may hold also has a form that turns it off, such as `--no-calendar`.\n"
    ) + "".join(
        f"\n## {', '.join(names)}\n\n{sections[names]}" for names in sorted(sections, key=len, reverse=True)
    )


def _options_of(name: str) -> Iterator[Declared]:
    command = getattr(import_module(f"foldwise.desktop.cli.{name}"), "command", None)
    yield from getattr(command, "options", ())


FILES = {ROOT / "py/foldwise/desktop/api/keywords.py": keywords, ROOT / "docs/options.md": manual}

if __name__ == "__main__":
    for path, write in FILES.items():
        path.write_text(write(), "utf-8")
