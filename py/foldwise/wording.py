"""How a message names an option, without knowing what its reader calls it.

    f"Name a column with {mention('time')}."

The command line says `--time`, Python says `time`, and the page says “Time column”. Until a host words it,
a mention stands between two characters that Unicode keeps for a program's own use.
"""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

Content = TypeVar("Content")
Wording = Callable[[str, Any], str]
"""Takes an option's name, and the value to give it or None. A job's name ends in `JOB`."""

JOB = "()"
MENTION = re.compile("\ufdd0([a-z_]+(?:\\(\\))?)(?:=([ -~]+))?\ufdd1")


def mention(option: str, value: object = None) -> str:
    setting = "" if value is None else "=" + json.dumps(value, default=lambda of_numpy: of_numpy.item())
    return f"\ufdd0{option}{setting}\ufdd1"


def mention_job(job: str) -> str:
    return mention(job + JOB)


def worded(content: Content, wording: Wording) -> Content:
    """Word every mention in a text, or in the lists and dicts of a report."""
    return each_text(content, lambda text: MENTION.sub(lambda found: _word(found, wording), text))


def each_text(content: Content, change: Callable[[str], str]) -> Content:
    result: Any = content
    if isinstance(content, str):
        result = change(content)
    elif isinstance(content, dict):
        result = {key: each_text(each, change) for key, each in content.items()}
    elif isinstance(content, list) and content and not isinstance(content[0], (int, float)):
        result = [each_text(each, change) for each in content]
    return result  # type: ignore[no-any-return]


def as_keyword(option: str, value: object) -> str:
    if option.endswith(JOB):
        return f"`foldwise.{option.removesuffix(JOB)}`"
    return f"`{option}`" if value is None else f"`{option}={value!r}`"


def _word(found: re.Match[str], wording: Wording) -> str:
    try:
        value = json.loads(found[2] or "null")
    except ValueError:
        # Somebody's cell, which only looks like a mention.
        return found[0]
    return wording(found[1], value)
