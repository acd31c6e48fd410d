"""report.html on the desktop, from the template that is built with the app."""

from foldwise.aliases import Json
from foldwise.desktop.bundled import bundled
from foldwise.errors import UnavailableError
from foldwise.jobs.report_page import fill_template
from foldwise.jobs.tournament.report import refuse_newer


def report_html(report: Json) -> str:
    """A self-contained page that shows the report of `evaluate`, `predict` or `tournament`."""
    if report.get("job") == "tournament":
        refuse_newer(report, "The tournament's report")
    template = bundled("dist/app/report-template.html")
    if not template.exists():
        raise UnavailableError(
            "report.html needs the built app. Run `python3 build.py setup` in a checkout of Foldwise."
        )
    return fill_template(template.read_text(encoding="utf-8"), report)
