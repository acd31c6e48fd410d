"""report.html on the desktop, from the template that is built with the app."""

from foldwise.aliases import Json
from foldwise.desktop.bundled import bundled
from foldwise.errors import UnavailableError
from foldwise.formats import refuse_newer
from foldwise.jobs.evaluate.report import FORMAT
from foldwise.jobs.report_page import fill_template
from foldwise.jobs.tournament.report import FORMAT as TOURNAMENT_FORMAT


def report_html(report: Json) -> str:
    """A self-contained page that shows the report of `evaluate`, `predict` or `tournament`."""
    refuse_newer(report, TOURNAMENT_FORMAT if report.get("job") == "tournament" else FORMAT, "The report")
    template = bundled("dist/app/report-template.html")
    if not template.exists():
        raise UnavailableError(
            "report.html needs the built app. Run `python3 build.py setup` in a checkout of Foldwise."
        )
    return fill_template(template.read_text(encoding="utf-8"), report)
