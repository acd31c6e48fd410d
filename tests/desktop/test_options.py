"""An option is declared once, and every host takes, checks and words it from there."""

import ast
import copy
import inspect
import re
import subprocess
import sys
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas
import pytest
import typer
from typer.testing import CliRunner

import foldwise
from foldwise.desktop.api.function import takes
from foldwise.desktop.cli.app import COMMANDS
from foldwise.desktop.cli.deriving import command_for
from foldwise.flags import command_line, in_flags
from foldwise.jobs.audit import AuditOptions
from foldwise.jobs.draw.options import DrawOptions
from foldwise.jobs.evaluate import EvaluateOptions
from foldwise.jobs.predict import PredictOptions
from foldwise.jobs.question import Question
from foldwise.options import Count, Option, Options, Texts, declared
from foldwise.wording import mention
from tests.support.command_line import command_at
from tooling.options import FILES
from tooling.shell import ROOT

CLASSES = [Question, EvaluateOptions, PredictOptions, AuditOptions, DrawOptions, foldwise.ReadOptions]
DECLARED = [each for options in CLASSES for each in declared(options).values()]
CORE = [
    path
    for path in (ROOT / "py/foldwise").rglob("*.py")
    if not {"desktop", "browser", "flags.py", "wording.py"} & set(path.parts[-4:])
]


def of_kind(kind):
    return [each for each in DECLARED if each.kinds == [kind] and not each.option.parse]


def test_every_whole_number_may_be_numpys_and_nothing_else():
    assert of_kind(int)
    for each in of_kind(int):
        assert type(each.checked(np.int32(3))) is int
        for wrong in ("3", 3.0, True, -1, [3]):
            with pytest.raises(foldwise.InputError, match=f"`{each.name}` takes a whole number from"):
                each.checked(wrong)


def test_every_switch_is_true_or_false():
    assert of_kind(bool)
    for each in of_kind(bool):
        assert each.checked(np.True_) is True
        for wrong in ("no", 0, 1):
            with pytest.raises(foldwise.InputError, match=f"`{each.name}` takes true or false"):
                each.checked(wrong)


@pytest.mark.parametrize("wrong", [{"force": "no"}, {"resume": 0}, {"threads": 0}])
def test_so_are_the_options_that_only_the_desktop_has(wrong):
    with pytest.raises(foldwise.InputError, match=f"`{next(iter(wrong))}` takes"):
        foldwise.evaluate("absent.csv", target="y", **wrong)


@pytest.mark.parametrize("budget", [float("nan"), float("inf"), -1, "60"])
def test_an_amount_is_a_finite_number(budget):
    with pytest.raises(foldwise.InputError, match="`budget` takes a number from 0"):
        PredictOptions(budget=budget)


@pytest.mark.parametrize("given", ["a", ["a"], np.array(["a"]), pandas.Index(["a"]), {"a": 1}.keys()])
def test_names_come_in_any_collection(given):
    assert Question("y", exclude=given).exclude == ("a",)


@dataclass(frozen=True)
class WalkOptions(Options):
    steps: Annotated[Count, Option("How far to go.", "N")] = 2
    via: Annotated[Texts, Option("A place to pass.", "PLACE")] = ()
    hurry: Annotated[bool, Option(f"Take {mention('steps')} at a run.")] = True


@takes(WalkOptions)
def walk(start: Annotated[str, Option("Where from.", "START")], **options):
    return WalkOptions.from_json(options).changed()


def test_one_declaration_gives_the_keyword_the_flag_and_the_command():
    app, made = typer.Typer(rich_markup_mode=None), []
    app.command()(command_for(walk)(lambda given: made.append(walk(**given))))
    asked = walk("home", steps=np.int64(3), via="-the shop", hurry=False)
    CliRunner().invoke(app, command_line("walk", "home", asked).removeprefix("foldwise walk "))
    assert made == [asked] == [{"steps": 3, "via": ["-the shop"], "hurry": False}]
    assert inspect.signature(walk).parameters["steps"].default == 2
    assert "Take --steps at a run. Default: on." in CliRunner().invoke(app, ["--help"]).output


@pytest.mark.parametrize(
    ("option", "value", "in_python", "on_a_command_line"),
    [
        ("skip_rows", None, "`skip_rows`", "--skip-row"),
        ("regime", "iid", "`regime='iid'`", "--regime iid"),
        ("quick", False, "`quick=False`", "--full"),
        ("missing", ["-999"], "`missing=['-999']`", "--missing=-999"),
        ("group", "Größe (cm)", "`group='Größe (cm)'`", "--group 'Größe (cm)'"),
        ("decimal", ",", "`decimal=','`", '--decimal ","'),
        ("types", {"$HOME": "text"}, "`types={'$HOME': 'text'}`", "--type '$HOME=text'"),
    ],
)
def test_each_host_words_a_mention(option, value, in_python, on_a_command_line):
    error = foldwise.InputError(f"Give {mention(option, value)}.")
    assert (str(error), in_flags(error.message)) == (f"Give {in_python}.", f"Give {on_a_command_line}.")
    assert error.args == (str(error),)
    assert copy.copy(error).message == error.message


def test_the_core_spells_no_flag_and_mentions_only_options_that_exist():
    flags = {"--full"}.union(
        *(each.opts for name in COMMANDS for each in command_at(f"foldwise {name}").params)
    )
    spelled, mentioned = [], set()
    for path in CORE:
        source = path.read_text(encoding="utf-8")
        tree = ast.parse(source)
        remarks = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        texts = (
            node for node in ast.walk(tree) if isinstance(node, ast.Constant) and id(node) not in remarks
        )
        spelled += [node.value for node in texts if re.search(r"(?<![\w-])--[a-z]", str(node.value))]
        mentioned.update(re.findall(r"""\bmention\(["'](\w+)""", source))
    assert spelled == []
    assert len(mentioned) > 40
    assert {name for name in mentioned if in_flags(mention(name)) not in flags} == set()


def test_the_python_api_does_not_import_typer():
    program = (
        "import foldwise, sys; [getattr(foldwise, name) for name in foldwise.__all__]; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "foldwise.desktop.api.tournament" in loaded.stdout.split()
    assert "typer" not in loaded.stdout.split()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_what_is_written_from_the_declarations_is_current(path):
    assert path.read_text(encoding="utf-8") == FILES[path](), "Run `python -m tooling.options`."
