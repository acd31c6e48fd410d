"""Scripts that were written against 0.1.0 keep working. Additions are free, and need no change here."""

import inspect
import json
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests.support.command_line import command_at

RELEASED = json.loads((Path(__file__).parent / "saved/interface-0.1.0.json").read_text(encoding="utf-8"))


def flags_of(command):
    """Each spelling, with `=` if it takes a value, `*` if it repeats and `!` if it is required."""
    flags = []
    for each in command.params:
        is_argument = each.param_type_name == "argument"
        marks = "=" * (not is_argument and not each.is_flag) + "*" * (each.multiple or each.nargs == -1)
        names = ["ARGUMENT"] if is_argument else [*each.opts, *each.secondary_opts]
        flags += [name + marks + "!" * each.required for name in names]
    return flags


def parameters_of(thing):
    """Those that go by position, then the keywords, which start with `:`. The required end with `!`."""
    marks = {inspect.Parameter.KEYWORD_ONLY: ":", inspect.Parameter.VAR_POSITIONAL: "*"}
    marks[inspect.Parameter.VAR_KEYWORD] = "**"
    return [
        marks.get(each.kind, "")
        + each.name
        + "!" * (each.default is each.empty and "VAR" not in each.kind.name)
        for each in inspect.signature(thing).parameters.values()
    ]


def broken(released, now):
    """What was accepted and is not, and what is required and was not."""
    released = [name for name in released if not name.startswith("**")]
    # What has become repeatable can still be given once.
    lost = [name for name in released if {name, name.removesuffix("!"), f"{name}*"}.isdisjoint(now)]
    return lost + [name for name in now if name.endswith("!") and name not in released]


def in_order(parameters):
    return [name.removesuffix("!") for name in parameters if name[0] not in ":*"]


def test_released_commands_take_their_flags():
    faults = {
        path: broken(flags.split(), flags_of(command_at(path)))
        for path, flags in RELEASED["commands"].items()
    }
    assert {path: each for path, each in faults.items() if each} == {}


def test_released_names_are_exported():
    for module, names in RELEASED["exports"].items():
        assert [name for name in names.split() if not hasattr(import_module(module), name)] == [], module


def test_released_functions_take_their_arguments():
    for name, listed in RELEASED["signatures"].items():
        released, now = listed.split(), parameters_of(resolve_name(name))
        # A keyword may come to be taken by position too.
        now += [f":{each}" for each in now if f":{each}" in released]
        assert broken(released, now) == [], name
        assert in_order(now)[: len(in_order(released))] == in_order(released), name


@pytest.mark.parametrize("owner", RELEASED["keywords"])
def test_released_keywords_that_are_passed_on_are_still_known(owner):
    assert set(RELEASED["keywords"][owner].split()) <= set(inspect.signature(resolve_name(owner)).parameters)
