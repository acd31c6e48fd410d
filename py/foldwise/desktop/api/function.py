"""Make a public function of one whose keywords are declared options."""

import inspect
from collections.abc import Callable
from dataclasses import MISSING
from functools import wraps
from typing import Annotated, Any, TypeVar, cast, get_origin

from foldwise.flags import in_flags
from foldwise.options import Declared, Options, declared, require_known

Function = TypeVar("Function", bound=Callable[..., Any])


def takes(*classes: type[Options]) -> Callable[[Function], Function]:
    """Give a function the options of `classes` as keywords, beside its own parameters.

    It receives those of them that were given. Its result is worded as a saved report is.
    """

    def decorate(function: Function) -> Function:
        signature, own = inspect.signature(function), declared_parameters(function)
        passed_on = {
            name: each for part in classes for name, each in declared(part).items() if each.option.is_offered
        }
        parameters = [
            *(
                each.replace(annotation=own[name].type) if name in own else each
                for name, each in signature.parameters.items()
                if each.kind is not each.VAR_KEYWORD
            ),
            *map(_keyword, passed_on.values()),
        ]

        @wraps(function)
        def public(*arguments: Any, **given: Any) -> Any:
            require_known(given, [each.name for each in parameters])
            checked = {name: own[name].checked(value) for name, value in given.items() if name in own}
            others = {name: value for name, value in given.items() if value is not None}
            result = function(*arguments, **others | checked)
            if not isinstance(result, dict):
                return in_flags(result)
            # In place, since a report may have more than its keys.
            result.update(in_flags(result))
            return result

        public.__annotations__ = {each.name: each.annotation for each in parameters}
        vars(public).update(__signature__=signature.replace(parameters=parameters), option_classes=classes)
        return cast(Function, public)

    return decorate


def classes_of(function: Callable[..., object]) -> tuple[type[Options], ...]:
    return getattr(function, "option_classes", ())


def declared_parameters(function: Callable[..., object]) -> dict[str, Declared]:
    """Those of a function's own parameters that are annotated with an `Option`."""
    return {
        name: Declared.of(name, each.annotation, MISSING if each.default is each.empty else each.default)
        for name, each in inspect.signature(inspect.unwrap(function)).parameters.items()
        if get_origin(each.annotation) is Annotated
    }


def keyword_type(option: Declared) -> str:
    """Write what a keyword takes, which is more than its option holds once it is checked."""
    kinds = [each.__name__ for each in option.item_kinds if each is not dict]
    is_lenient = option.option.parse is not None and not option.option.choices
    item = " | ".join(dict.fromkeys([*kinds, *["str", "float"] * is_lenient]))
    several = [f"Sequence[{item}]"] * (tuple in option.kinds) + ["Mapping[Any, str]"] * (dict in option.kinds)
    return " | ".join([item, *several, "None"])


def _keyword(option: Declared) -> inspect.Parameter:
    default = None if option.default is MISSING else option.default
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=keyword_type(option)
    )
