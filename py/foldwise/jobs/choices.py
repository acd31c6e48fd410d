"""A job's options as scripts, pages and saved reports pass them: by name, with None for the default."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.table.names import quoted


def option_names(options: Any) -> list[str]:
    return [field.name for field in fields(options)]


def given_choices(choices: Json, known: Sequence[str]) -> Json:
    if unknown := [name for name in choices if name not in known]:
        raise InputError(f"There is no option {quoted(unknown)}. The options are {', '.join(known)}.")
    return {name: value for name, value in choices.items() if value is not None}


def choices_json(options: Any) -> Json:
    return {
        name: list(value) if isinstance(value, tuple) else value for name, value in asdict(options).items()
    }
