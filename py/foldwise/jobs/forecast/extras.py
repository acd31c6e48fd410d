"""What a job that forecasts can be asked for beside its report, since the answers hold cells."""

from abc import ABC, abstractmethod

from foldwise.jobs.forecast.charts import Charting
from foldwise.jobs.forecast.fields import SeriesChart, SeriesCharts, SeriesList
from foldwise.jobs.run import present


class ChartsSeries(ABC):
    @abstractmethod
    def _charting(self) -> Charting | None: ...

    def series_list(self) -> SeriesList:
        return present(self._charting(), "forecast").series_list()

    def series_chart(self, series: int) -> SeriesChart:
        return present(self._charting(), "forecast").chart(series)

    def series_charts(self) -> SeriesCharts:
        return present(self._charting(), "forecast").for_a_report()
