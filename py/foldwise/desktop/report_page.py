"""report.html on the desktop, from the template that is built with the app."""

from collections.abc import Mapping
from pathlib import Path

from foldwise.desktop.bundled import built_app
from foldwise.desktop.drafts import Drafts
from foldwise.desktop.terminal import warn
from foldwise.errors import InputError, UnavailableError
from foldwise.flags import in_flags
from foldwise.formats import refuse_newer
from foldwise.jobs.evaluate.report import FORMAT
from foldwise.jobs.forecast.fields import ForecastJson
from foldwise.jobs.forecast.roster import Roster
from foldwise.jobs.problem import Problem
from foldwise.jobs.report_page import fill_template, report_in
from foldwise.jobs.tournament.fields import FORMAT as TOURNAMENT_FORMAT
from foldwise.wording import mention


def report_html(report: Mapping[str, object]) -> str:
    """A self-contained page that shows the report of `evaluate`, `predict` or `tournament`."""
    refuse_newer(report, TOURNAMENT_FORMAT if report.get("job") == "tournament" else FORMAT, "The report")
    template = built_app("report.html") / "report-template.html"
    return fill_template(template.read_text(encoding="utf-8"), in_flags(report))


def draft_page(drafts: Drafts, path: Path, report: Mapping[str, object]) -> None:
    """Without the built views there is no page, which is no reason to lose the other results."""
    try:
        page = report_html(report)
    except UnavailableError as error:
        warn(error.message)
        drafts.remove(path)
    else:
        drafts.add(path, page.encode())


def require_series(problem: Problem) -> None:
    if Roster.of(problem) is None:
        raise InputError(
            f"Only a forecast of amounts has series to chart. Leave out {mention('series_charts')}."
        )


def tell_of_cells(forecast: ForecastJson | None, saved_as: object) -> None:
    """Say so if a report that was saved has charts of series."""
    if saved_as and forecast and "series_charts" in forecast:
        notice = forecast["series_charts"]["notice"]
        warn(f"{saved_as} has the charts. {notice} {mention('series_charts', False)} leaves them out.")


def is_page_of(report: Mapping[str, object], path: Path) -> bool:
    return path.is_file() and report_in(path.read_text("utf-8", "replace")) == report
