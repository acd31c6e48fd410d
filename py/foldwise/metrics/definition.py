"""How a metric is defined: a formula under its explanation, from which its public function is made."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, ParamSpec, Protocol, TypeVar, TypeVarTuple, cast

from foldwise.metrics.report import Direction, Family, MetricMeaning, MetricUnit
from foldwise.metrics.scores import UndefinedError, evaluate

Arguments = ParamSpec("Arguments")
Operands = TypeVarTuple("Operands")
Prepared = TypeVar("Prepared")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Metric:
    """What a metric means. It is data, since the page runs without docstrings."""

    name: str
    title: str
    family: Family
    formula: str
    direction: Direction
    """Which way is better. "target" means as near as possible to a level that the user chose."""
    use: str
    pitfall: str
    low: float | None = None
    high: float | None = None
    """A bound of None is infinite."""
    unit: MetricUnit = "none"
    """The target is the predicted column."""
    averaged: bool = False
    """Whether the name also takes the endings _micro, _macro and _weighted."""

    @property
    def range(self) -> str:
        low = "−∞" if self.low is None else f"{self.low:g}".replace("-", "−")
        return f"{low} to {'∞' if self.high is None else f'{self.high:g}'}"

    @property
    def better(self) -> str:
        return "nearer the stated level" if self.direction == "target" else self.direction

    def clip(self, interval: tuple[float, float]) -> tuple[float, float]:
        low, high = interval
        return (
            low if self.low is None else max(low, float(self.low)),
            high if self.high is None else min(high, float(self.high)),
        )

    def to_json(self) -> MetricMeaning:
        return cast(MetricMeaning, {**asdict(self), "range": self.range})


class Scale(NamedTuple):
    direction: Direction
    low: float | None = None
    high: float | None = None
    unit: MetricUnit = "none"


class MetricFunction(Protocol[Arguments]):
    """A metric as users call it. Where it is undefined, the answer is None."""

    __name__: str
    compute: Callable[..., float]
    """The formula alone, for operands that are checked already. It raises `UndefinedError`."""

    def __call__(self, *arguments: Arguments.args, **options: Arguments.kwargs) -> float | None: ...


class MetricFamily:
    """The metrics of one kind of prediction, in the order of their definitions."""

    def __init__(self, name: Family) -> None:
        self.name = name
        self.metrics: list[Metric] = []
        self.formulas: dict[str, Callable[..., float]] = {}

    def metric(
        self,
        read: Callable[Arguments, tuple[*Operands]],
        *,
        name: str | None = None,
        title: str,
        formula: str,
        scale: Scale,
        use: str,
        pitfall: str,
    ) -> Callable[[Callable[[*Operands], float]], MetricFunction[Arguments]]:
        """Define a metric. Its function takes the arguments of `read`, which gives the formula's operands."""
        signature = _signature(read)
        direction, low, high, unit = scale
        averaged = "average" in signature.parameters

        def define(compute: Callable[[*Operands], float]) -> MetricFunction[Arguments]:
            key = name or compute.__name__
            self.formulas[key] = compute
            self.metrics.append(
                Metric(key, title, self.name, formula, direction, use, pitfall, low, high, unit, averaged)
            )

            def or_raise(*arguments: Arguments.args, **options: Arguments.kwargs) -> float:
                # Checked here, or the error for a misspelt argument would name `read`.
                signature.bind(*arguments, **options)
                return compute(*read(*arguments, **options))

            @functools.wraps(compute)
            def function(*arguments: Arguments.args, **options: Arguments.kwargs) -> float | None:
                try:
                    return evaluate(or_raise, *arguments, **options)
                except UndefinedError:
                    return None

            function.__doc__ = "\n\n".join(
                inspect.cleandoc(each.__doc__) for each in (compute, read) if each.__doc__
            )
            function.__annotations__ = {**read.__annotations__, "return": float | None}
            vars(function).update(__signature__=signature, compute=compute, or_raise=or_raise)
            return cast("MetricFunction[Arguments]", function)

        return define


@functools.cache
def _signature(read: Callable[..., object]) -> inspect.Signature:
    return inspect.signature(read).replace(return_annotation=float | None)


def why_undefined(function: Callable[..., float | None], *arguments: Any, **options: Any) -> str | None:
    """Give the reason that a metric gives None for these arguments, or None if it gives a number.

    >>> why_undefined(roc_auc, [1, 1, 1], [0.2, 0.5, 0.9])
    'only one class is present'
    """
    or_raise: Callable[..., Any] = getattr(function, "or_raise", function)
    try:
        evaluate(or_raise, *arguments, **options)
    except UndefinedError as reason:
        return str(reason)
    return None


def once(compute: Callable[[Prepared], Value]) -> Callable[[Prepared], Value]:
    """Keep the result with the predictions, which a bootstrap scores under a thousand weightings."""
    key = f"once {compute.__name__}"

    def kept(predictions: Prepared) -> Value:
        results: dict[str, Value] = vars(predictions)
        if key not in results:
            results[key] = compute(predictions)
        return results[key]

    return kept
