"""Options as data. A flag, a keyword, a control and a row of the manual all come from one declaration:

    @dataclass(frozen=True)
    class WalkOptions(Options):
        steps: Annotated[Count | None, Option("How far to go.", "N", label="Steps", unset="all")] = None

Whatever is given for an option passes through `Declared.checked`.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import KW_ONLY, MISSING, dataclass, fields
from difflib import get_close_matches
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, cast, get_args, get_origin

import msgspec
import numpy as np

from foldwise.errors import InputError
from foldwise.wording import mention

Whole = Annotated[int, msgspec.Meta(ge=0)]
Count = Annotated[int, msgspec.Meta(ge=1)]
Seed = Annotated[int, msgspec.Meta(ge=0, le=2**32 - 1)]
Amount = Annotated[float, msgspec.Meta(ge=0)]
Text = Annotated[str, msgspec.Meta(min_length=1)]
Texts = tuple[str, ...]
Values = dict[str, Any]
"""Options by name, as they are given or saved. They are checked when a class of `Options` takes them."""

_NOUNS: dict[object, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    dict: "pairs of names",
}


@dataclass(frozen=True, eq=False)
class Option:
    help: str
    """For every host, so it names other options by `mention`."""
    value: str | None = None
    """What stands for the value in `--help`, such as COL. Without it, the choices do."""
    _: KW_ONLY
    label: str | None = None
    """Of its control in the page."""
    topic: str | None = None
    unset: str | None = None
    """What a default of None means."""
    hint: str | None = None
    """What an empty control shows, where that is not the default."""
    choices: Collection[str] = ()
    """All that it may be, or hold. A mapping gives their labels too."""
    is_offered: bool = True
    """False for what only saved settings set."""
    parse: Callable[[Any], object] | None = None
    """Takes the other spellings of a value, before it is checked. It may refuse one in its own words."""

    @property
    def placeholder(self) -> str | None:
        return self.value or "|".join(self.choices) or None


@dataclass(frozen=True, eq=False)
class Declared:
    name: str
    type: Any
    default: Any
    """MISSING where it must be given."""
    option: Option

    @classmethod
    def of(cls, name: str, annotation: Any, default: object = MISSING) -> Self:
        # `Annotated[Count, option]` is flattened, so the limits stand before the option.
        kind, *limits, option = get_args(annotation)
        return cls(name, Annotated[kind, *limits] if limits else kind, default, option)

    @cached_property
    def kinds(self) -> list[Any]:
        """The plain classes that it may be, such as `[int]` for `Count | None`."""
        return _kinds(self.type)

    @cached_property
    def item_kinds(self) -> list[Any]:
        """As `kinds`, but for a tuple those of its items."""
        items = (get_args(each)[0] if get_origin(each) is tuple else each for each in _members(self.type))
        return [kind for item in items for kind in _kinds(item)]

    @property
    def is_plain(self) -> bool:
        """Not a table or a file, which is checked by whatever opens it."""
        return set(self.kinds) <= {tuple, *_NOUNS}

    def checked(self, given: object) -> Any:
        """Return the value as the option holds it. None stands for the default."""
        if given is None:
            if self.default is MISSING:
                raise InputError(f"{mention(self.name)} is needed. {self.option.help}")
            return self.default
        if not self.is_plain:
            return given
        value = self._tidied(given)
        items = value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else [value]
        if self.option.choices:
            require_among(self.option.choices, items, self.name)
        try:
            msgspec.convert(value, self.type)
        except msgspec.ValidationError:
            raise self._refusal(given) from None
        if any(isinstance(each, float) and not math.isfinite(each) for each in items):
            raise self._refusal(given)
        return value

    def _tidied(self, given: object) -> object:
        value = _plain(given)
        if self.option.parse:
            value = self.option.parse(value)
        elif self.option.choices and isinstance(value, str):
            value = value.strip().lower()
        is_lone = tuple in self.kinds and str not in self.kinds and not isinstance(value, tuple | dict)
        return (value,) if is_lone else value

    def _refusal(self, given: object) -> InputError:
        return InputError(f"{mention(self.name)} takes {described(self.type)}, not {given!r}.")


@dataclass(frozen=True)
class Options:
    """Base of a job's options, whose fields are each `Annotated` with an `Option`, or are other `Options`."""

    def __post_init__(self) -> None:
        for each in own_options(type(self)):
            object.__setattr__(self, each.name, each.checked(getattr(self, each.name)))
        self.check()

    def check(self) -> None:
        """Refuse values that are fine alone and do not go together."""

    @classmethod
    def from_json(cls, options: Mapping[str, Any]) -> Self:
        require_known(options, declared(cls))
        parts = {name: part.among(options) for name, part in parts_of(cls).items()}
        return cls(**parts, **{each.name: options.get(each.name) for each in own_options(cls)})

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> Self:
        """Take this class's own out of the options of several."""
        return cls.from_json(only(cls, options))

    def to_json(self) -> Values:
        of_parts = (item for name in parts_of(type(self)) for item in getattr(self, name).to_json().items())
        own = {each.name: getattr(self, each.name) for each in own_options(type(self))}
        return dict(of_parts) | {name: _as_json(value) for name, value in own.items()}

    def changed(self) -> Values:
        """Those that are not at their defaults."""
        known = declared(type(self))
        everything = Options.to_json(self).items()
        return {name: value for name, value in everything if value != _as_json(known[name].default)}


def declared(options: type[Options]) -> dict[str, Declared]:
    of_parts = (each for part in parts_of(options).values() for each in declared(part).values())
    return {each.name: each for each in (*of_parts, *own_options(options))}


def only(options: type[Options], given: Mapping[str, Any]) -> Values:
    return {name: value for name, value in given.items() if name in declared(options)}


def overlaid(saved: Mapping[str, Any], given: Mapping[str, Any]) -> Values:
    return {**saved, **{name: value for name, value in given.items() if value is not None}}


def require_known(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            near = get_close_matches(name, list(known), n=1)
            hint = f'Did you mean "{near[0]}"?' if near else f"The options are {', '.join(known)}."
            raise InputError(f'There is no option "{name}". {hint}')


def require_among(choices: Collection[str], given: Iterable[object], option: str) -> None:
    for each in given:
        if not (isinstance(each, str) and each in choices):
            raise InputError(f'{mention(option)} cannot be "{each}". Choose among {listed(choices)}.')


def listed(choices: Collection[str]) -> str:
    return ", ".join(choice if choice[0].isalnum() else repr(choice) for choice in choices)


def described(kind: Any) -> str:
    """Say what a type takes, as in "a whole number from 1"."""
    words = []
    for member in _members(kind):
        base, *limits = get_args(member) if get_origin(member) is Annotated else (member,)
        if get_origin(base) is tuple:
            words.append(f"{described(get_args(base)[0])}, or a list of such")
            continue
        bounds = (
            f" {word} {bound:,}"
            for each in limits
            for word, bound in (("from", each.ge), ("above", each.gt), ("to", each.le), ("below", each.lt))
            if bound is not None
        )
        is_filled = any(each.min_length for each in limits)
        words.append("some " * is_filled + _NOUNS[_kinds(base)[0]] + "".join(bounds))
    return " or ".join(words)


def names_in(given: object) -> object:
    """Parse a list of names, which may be one text with commas."""
    names = given.split(",") if isinstance(given, str) else given
    if not isinstance(names, list | tuple):
        return given
    return tuple(dict.fromkeys(str(name).strip().lower() for name in names)) or ("",)


@cache
def _fields(options: Any) -> tuple[list[Declared], dict[str, type[Options]]]:
    """Sort a class's fields into its own options, and its parts."""
    own, parts = [], {}
    for each in fields(options):
        if get_origin(each.type) is Annotated:
            default = each.default_factory() if callable(each.default_factory) else each.default
            own.append(Declared.of(each.name, each.type, default))
        else:
            parts[each.name] = cast(type[Options], each.type)
    return own, parts


def own_options(options: Any) -> list[Declared]:
    return _fields(options)[0]


def parts_of(options: Any) -> dict[str, type[Options]]:
    return _fields(options)[1]


def _members(kind: Any) -> list[Any]:
    members = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    return [each for each in members if each is not NoneType]


def _kinds(kind: Any) -> list[Any]:
    bare = (get_args(each)[0] if get_origin(each) is Annotated else each for each in _members(kind))
    return [str if get_origin(each) is Literal else get_origin(each) or each for each in bare]


def _plain(given: object) -> object:
    """Turn numpy's scalars into Python's, any mapping into a dict, and any other collection into a tuple."""
    if isinstance(given, np.generic) or (isinstance(given, np.ndarray) and not given.ndim):
        return given.item()
    if isinstance(given, Mapping):
        return {_plain(key): _plain(value) for key, value in given.items()}
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return tuple(map(_plain, given))
    return given


def _as_json(value: object) -> object:
    return list(value) if isinstance(value, tuple) else dict(value) if isinstance(value, dict) else value
