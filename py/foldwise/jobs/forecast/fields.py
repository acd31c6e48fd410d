"""A report's `forecast`. docs/forecast.md says what the fields mean."""

from typing import Literal, NotRequired, TypedDict

Measure = Literal["percent", "level", "units"]
"""A miss as a percentage of the actual value or of its series' average, or else as an amount."""
SeriesOrder = Literal["worst", "behind", "largest"]


class ForecastAccuracy(TypedDict):
    measure: Measure
    periods: int
    """How many are summed before a miss is measured."""
    within: float
    baseline: str
    baseline_within: float
    is_better: bool
    is_beyond_luck: bool
    forecasts: int
    windows: int


class SeriesMiss(TypedDict):
    series: int
    row: int
    """Its first, as a spreadsheet numbers it."""
    within: str
    baseline_within: str


class SeriesList(TypedDict):
    """What all the charts share. Each list but `periods` has an entry for every series."""

    periods: list[str]
    names: list[str]
    averages: list[str]
    within: list[str]
    baseline_within: list[str]
    orders: dict[SeriesOrder, list[int]]


class Stretch(TypedDict):
    start: int
    """The position of its first value in `SeriesList.periods`."""
    values: list[float | None]


class SeriesChart(TypedDict):
    sentence: str
    history: Stretch
    set_aside: Stretch
    """Values that look mistyped or unfinished."""
    backtest: list[Stretch]
    forecast: Stretch
    low: Stretch
    high: Stretch


class SeriesCharts(TypedDict):
    """These hold cells, so a report has them only if they were asked for."""

    series: SeriesList
    charts: list[SeriesChart | None]
    notice: str
    """What they hold, for whoever may pass them on."""


class ForecastJson(TypedDict):
    sentence: str
    basis: str
    """What the sentence rests on, and why it may not hold."""
    model: str
    period: str
    series: int
    unit: Literal["", "%", "seconds"]
    baseline_title: str | None
    accuracy: ForecastAccuracy | None
    worst: list[SeriesMiss]
    series_charts: NotRequired[SeriesCharts]
