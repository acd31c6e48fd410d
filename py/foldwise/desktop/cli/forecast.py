"""A forecast's worst series in the terminal, whose reader has the table and may see their names."""

from foldwise.desktop.terminal import print_table, say
from foldwise.jobs.forecast.fields import ForecastJson
from foldwise.jobs.forecast.roster import Roster
from foldwise.jobs.problem import Problem


def show_worst_series(forecast: ForecastJson | None, problem: Problem) -> None:
    if forecast and forecast["worst"] and (roster := Roster.of(problem)):
        say("\nThe series that miss most, for their size:")
        print_table(
            ["series", "usually within", str(forecast["baseline_title"])],
            (
                [roster.name(each["series"]), each["within"], each["baseline_within"]]
                for each in forecast["worst"]
            ),
        )
