"""The rubric: which criteria there are, when a case passes, and which misses are material."""

import json
import tomllib
from collections.abc import Callable
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import Any

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.formats import require_format
from foldwise.jobs.audit.cases import TRIAL_RULES
from foldwise.table.labels import number_label
from foldwise.table.names import fold, quoted

FORMAT = 1
BLANK_RULES = ("error", "miss", "skip")

Parser = Callable[[Any, str], Any]


@dataclass(frozen=True)
class Criterion:
    """Each field is the key of that name in the file, where None is a key that is left out."""

    name: str
    column: str | None = None
    type: str = "count"
    cleared: tuple[str, ...] | None = None
    missed: tuple[str, ...] | None = None
    minimum: float | None = None
    out_of: float | None = None
    material: bool | tuple[str, ...] | None = None
    material_column: str | None = None
    material_below: float | None = None
    decides: bool | None = None
    blank: str | None = None

    @property
    def is_numeric(self) -> bool:
        return self.type == "percent" or self.minimum is not None

    @property
    def can_miss(self) -> bool:
        return self.type == "count" or self.minimum is not None

    @property
    def can_hard_fail(self) -> bool:
        return bool(self.material or self.material_column) or self.material_below is not None

    @property
    def is_deciding(self) -> bool:
        return self.can_miss and self.decides is not False


@dataclass(frozen=True)
class Rubric:
    threshold: float
    name: str | None = None
    case: str | None = None
    kind: str | None = None
    passed: str | None = None
    allowed_misses: int = 0
    trials: str | None = None
    blank: str = "error"
    min_cases: int | None = None
    expected: tuple[str, ...] | None = None
    criteria: tuple[Criterion, ...] = ()

    def to_json(self) -> Json:
        """The keys of the file, as JSON holds them."""
        keys = _given(asdict(self)) | {"criteria": [_given(asdict(each)) for each in self.criteria]}
        return {"format": FORMAT, **keys}


def parse_rubric(text: str, source: str = "The rubric") -> Rubric:
    try:
        return rubric_from_json(tomllib.loads(text.removeprefix("\ufeff")), source)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{source} is not valid TOML: {error}. Correct that line.") from None


def rubric_from_json(keys: Json, source: str = "The rubric") -> Rubric:
    keys = dict(keys)
    require_format(keys.pop("format", FORMAT), FORMAT, source)
    values = _parsed(keys, _RUBRIC_KEYS, source)
    if "threshold" not in values:
        raise InputError(f"{source} has no threshold. Add one, such as threshold = 0.85, above the criteria.")
    criteria = tuple(_criterion(each, at, source) for at, each in enumerate(values.pop("criteria", ())))
    rubric = Rubric(**values, criteria=criteria)
    names = [fold(each.name) for each in criteria]
    if repeated := [each.name for at, each in enumerate(criteria) if names[at] in names[:at]]:
        raise InputError(f'{source} has two criteria named "{repeated[0]}". Give each its own name.')
    if rubric.allowed_misses >= max(1, deciding := sum(each.is_deciding for each in criteria)):
        raise InputError(
            f"{source} allows {rubric.allowed_misses} misses among {deciding} deciding criteria, so none of "
            "them could fail a case. Lower allowed_misses."
        )
    return rubric


def format_rubric(rubric: Rubric) -> str:
    keys = rubric.to_json()
    criteria = [f"[[criteria]]\n{_lines(each)}" for each in keys.pop("criteria")]
    return "\n".join([_lines(keys), *criteria])


def as_rate(value: object, what: str) -> float:
    """A bare 85 is refused, because then a mistyped 8.5 would be taken too."""
    rate = None
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        text = str(value).strip()
        try:
            rate = float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)
        except ValueError:
            rate = None
    if rate is None or not 0 < rate <= 1:
        raise InputError(f'{what} must be a rate above 0 and up to 1, such as 0.85 or "85%", not {value!r}.')
    return rate


def _criterion(keys: Json, position: int, source: str) -> Criterion:
    label = keys.get("name") or keys.get("column")
    where = f'The criterion "{label}"' if label else f"Criterion {position + 1}"
    where += f" of {source.replace('The rubric', 'the rubric')}"
    scale = as_rate if keys.get("type") == "percent" else _number
    values = _parsed(keys, _CRITERION_KEYS | {"minimum": scale, "material_below": scale}, where)
    if not label:
        raise InputError(f"{where} has no name. Give it the name of its column.")
    criterion = Criterion(**{"name": label, **values})
    if problem := _contradiction(criterion):
        raise InputError(f"{where} {problem}.")
    return criterion


def _contradiction(criterion: Criterion) -> str | None:
    material = criterion.material if isinstance(criterion.material, tuple) else ()
    lists = (criterion.cleared or (), criterion.missed or (), material)
    marks = [mark for each in lists for mark in {fold(mark) for mark in each}]
    if criterion.is_numeric and marks:
        return "is graded by a number, so it cannot list marks. Use minimum and material_below"
    if len(set(marks)) < len(marks):
        return "lists a mark under two of cleared, missed and material. Keep it in one"
    if criterion.out_of is not None and (criterion.type != "percent" or criterion.out_of <= 0):
        return 'has out_of, which must be above 0 and goes with type = "percent"'
    if not criterion.can_miss and (criterion.can_hard_fail or criterion.decides):
        return "has no minimum, so no case can miss it. Add one"
    if criterion.material_below is not None and (
        criterion.minimum is None or criterion.material_below > criterion.minimum
    ):
        return "has material_below, which needs a minimum that is at least as high"
    return None


def _parsed(keys: Json, parsers: dict[str, Parser], where: str) -> Json:
    for key in keys:
        if key not in parsers:
            near = get_close_matches(str(key), parsers, n=1)
            hint = f'Did you mean "{near[0]}"?' if near else f"The keys are {', '.join(parsers)}."
            if key in _RUBRIC_KEYS:
                hint = "Move it above the first [[criteria]]."
            raise InputError(f'{where} has the unknown key "{key}". {hint}')
    return {key: parsers[key](value, f"{where}: {key}") for key, value in keys.items() if value is not None}


def _checked(expected: str, holds: Callable[[Any], bool]) -> Parser:
    def parse(value: Any, what: str) -> Any:
        if not holds(value):
            raise InputError(f"{what} must be {expected}, not {value!r}.")
        return value

    return parse


def _one_of(choices: tuple[str, ...]) -> Parser:
    return _checked(f"one of {quoted(choices)}", lambda value: value in choices)


def _marks(value: Any, what: str) -> tuple[str, ...]:
    marks = value if isinstance(value, list | tuple) else [value]
    if not marks or not all(isinstance(mark, str | int | float) and mark != "" for mark in marks):
        raise InputError(f'{what} must be a list that is not empty, such as ["a", "b"], not {value!r}.')
    return tuple(number_label(mark) if isinstance(mark, float) else str(mark) for mark in marks)


_text = _checked("some text", lambda value: isinstance(value, str) and bool(value.strip()))
_number = _checked("a number", lambda value: type(value) in (int, float) and abs(value) < float("inf"))
_count = _checked("a whole number, 0 or more", lambda value: type(value) is int and value >= 0)

_RUBRIC_KEYS: dict[str, Parser] = {
    "name": _text,
    "threshold": as_rate,
    "case": _text,
    "kind": _text,
    "passed": _text,
    "allowed_misses": _count,
    "trials": _one_of((*TRIAL_RULES, "none")),
    "blank": _one_of(BLANK_RULES),
    "min_cases": _count,
    "expected": _marks,
    "criteria": _checked(
        "written as [[criteria]] sections",
        lambda value: isinstance(value, list) and all(isinstance(each, dict) for each in value),
    ),
}
_CRITERION_KEYS: dict[str, Parser] = {
    "name": _text,
    "column": _text,
    "type": _one_of(("count", "percent")),
    "cleared": _marks,
    "missed": _marks,
    "out_of": _number,
    "material": lambda value, what: value if isinstance(value, bool) else _marks(value, what),
    "material_column": _text,
    "decides": _checked("true or false", lambda value: isinstance(value, bool)),
    "blank": _one_of(BLANK_RULES),
}


def _given(keys: Json) -> Json:
    return {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in keys.items()
        if value is not None
    }


def _lines(keys: Json) -> str:
    """JSON writes text, numbers and lists as TOML does, but for the delete character."""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items())
    return "".join(lines).replace("\x7f", "\\u007f")
