"""The options that make up a Question, declared once for every command that takes one.

@with_reading_options
@with_question_options
def command(table: TableArgument, *, question: Question, reading: ReadOptions) -> None: ...

A command that can do without a target declares `question: Question | None`. One that lays the options
over saved ones declares `question: Json`, and gets only those that were given.
"""

import inspect
from typing import Annotated, Any

import typer

from foldwise.aliases import Json
from foldwise.desktop.commands.keywords import QuestionChoices as QuestionChoices
from foldwise.desktop.commands.option_sets import Command, options_under, with_option_set
from foldwise.jobs.question import Question

SplitsOption = Annotated[
    str | None, typer.Option("--splits", metavar="FILE", help="Use the indices of this split file.")
]
RepeatsOption = Annotated[
    int | None, typer.Option("--repeats", metavar="N", help="Only the first N repeats.")
]


_asking = options_under("What to predict")
_splitting = options_under("How to split")


def _question_options(
    *,
    target: Annotated[str | None, _asking("--target", "COL", "The column to predict.")] = None,
    task: Annotated[
        str | None, _asking("--task", "TASK", "binary, multiclass or regression. Default: inferred.")
    ] = None,
    positive: Annotated[
        str | None, _asking("--positive", "CLASS", "Of two classes, the one to find. Default: the rarer.")
    ] = None,
    exclude: Annotated[
        list[str] | None, _asking("--exclude", "COL", "A column that is not known in advance. Repeatable.")
    ] = None,
    keep: Annotated[
        list[str] | None, _asking("--keep", "COL", "Overrule an automatic exclusion. Repeatable.")
    ] = None,
    auto_exclude: Annotated[
        bool | None,
        _asking(
            "--auto-exclude/--no-auto-exclude",
            None,
            "Leave out identifiers, constants and leaks. Default: on.",
        ),
    ] = None,
    limit_wild: Annotated[
        bool | None,
        _asking(
            "--limit-wild/--no-limit-wild",
            None,
            "Keep mistyped values from steering the models. Default: on.",
        ),
    ] = None,
    regime: Annotated[
        str | None,
        _splitting(
            "--regime", "auto|iid", "auto, the default, may choose a stricter test; iid deals at random."
        ),
    ] = None,
    group: Annotated[
        list[str] | None,
        _splitting(
            "--group", "COL", "Keep rows of one entity together; with --time, the series. Repeatable."
        ),
    ] = None,
    time: Annotated[
        str | None, _splitting("--time", "COL", "Test on rows later than the training rows.")
    ] = None,
    folds: Annotated[
        int | None, _splitting("--folds", "K", "Default: 3 folds, or 5 windows in time.")
    ] = None,
    stratify: Annotated[
        bool | None,
        _splitting("--stratify/--no-stratify", None, "Give every fold the same mix of classes. Default: on."),
    ] = None,
    holdout: Annotated[
        bool | None, _splitting("--holdout/--no-holdout", None, "One train/validation/test split, 70/15/15.")
    ] = None,
    shares: Annotated[
        str | None, _splitting("--shares", "A/B/C", "A holdout with these percentages, such as 80/20.")
    ] = None,
    horizon: Annotated[
        str | None, _splitting("--horizon", "SPAN", 'How far ahead to predict, such as 4 or "14 days".')
    ] = None,
    gap: Annotated[str | None, _splitting("--gap", "SPAN", "Time left out before each test window.")] = None,
    calendar: Annotated[
        bool | None,
        _asking(
            "--calendar/--no-calendar", None, "Use the time column's weekday, month and so on as inputs."
        ),
    ] = None,
    forecast: Annotated[
        bool | None,
        _asking(
            "--forecast/--no-forecast", None, "Use each series' past, and only what is known a horizon ahead."
        ),
    ] = None,
) -> None:
    """Only its signature is used. Each parameter is named after the field of Question that it sets."""


def with_question_options(command: Command) -> Command:
    """Show typer these options in place of a command's `question` parameter, and fill that from them."""
    wanted = inspect.signature(command, eval_str=True).parameters["question"].annotation

    def question(given: dict[str, Any]) -> Question | Json | None:
        asked = {name: value for name, value in given.items() if value not in (None, [])}
        if wanted == Json:
            return asked
        return Question.from_json(asked) if asked or wanted is Question else None

    return with_option_set(command, "question", _question_options, question)
