"""What the registry knows about one metric."""

from dataclasses import asdict, dataclass
from typing import cast

from foldwise.metrics.report import Direction, Family, MetricMeaning, MetricUnit


@dataclass(frozen=True)
class Metric:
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
