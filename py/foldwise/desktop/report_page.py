"""report.html on the desktop, from the template that is built with the app."""

from foldwise.aliases import Json
from foldwise.desktop.bundled import built_app
from foldwise.formats import refuse_newer
from foldwise.jobs.evaluate.report import FORMAT
from foldwise.jobs.report_page import fill_template
from foldwise.jobs.tournament.report import FORMAT as TOURNAMENT_FORMAT


def report_html(report: Json) -> str:
    """A self-contained page that shows the report of `evaluate`, `predict` or `tournament`."""
    refuse_newer(report, TOURNAMENT_FORMAT if report.get("job") == "tournament" else FORMAT, "The report")
    template = built_app("report.html") / "report-template.html"
    return fill_template(template.read_text(encoding="utf-8"), report)
