"""report.html: a report inside the template that holds the views. The page and the desktop both fill it."""

import json
import re
from collections.abc import Mapping
from typing import TypedDict

from foldwise.errors import UnavailableError
from foldwise.formats import refuse_newer
from foldwise.jobs.evaluate.report import FORMAT as EVALUATION_FORMAT
from foldwise.jobs.tournament.fields import FORMAT as TOURNAMENT_FORMAT
from foldwise.metrics import registry_json
from foldwise.metrics.report import MetricMeaning

_PLACE = "{{contents}}"
_CONTENTS = re.compile(r'id="contents">([^<]*)</script>')


class PageContents(TypedDict):
    report: Mapping[str, object]
    meanings: dict[str, MetricMeaning]


def refuse_newer_report(report: object, source: str) -> None:
    """Refuse a report that the views could misread. Each kind counts its formats apart."""
    match report:
        case {"job": "tournament"}:
            refuse_newer(report, TOURNAMENT_FORMAT, source)
        case {"metrics": dict()}:
            from foldwise.jobs.score.fields import FORMAT as SCORE_FORMAT

            refuse_newer(report, SCORE_FORMAT, source)
        case _:
            refuse_newer(report, EVALUATION_FORMAT, source)


def as_shown(report: Mapping[str, object], source: str) -> Mapping[str, object]:
    """Give an earlier release's audit the figures that the views take from Python."""
    if report.get("job") != "audit":
        return report
    from foldwise.jobs.audit.saved import SavedAudit

    return SavedAudit.of(report, source).report


def fill_template(template: str, report: Mapping[str, object]) -> str:
    before, found, after = template.partition(_PLACE)
    if not found:
        raise UnavailableError("The template of report.html is damaged. Build or install Foldwise again.")
    contents: PageContents = {"report": report, "meanings": registry_json()}
    # Without a "<", no name can close the script element or open a comment in it.
    return (
        before + json.dumps(contents, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c") + after
    )


def report_in(page: str) -> object:
    """The report that `fill_template` put in a page, or None for any other text."""
    found = _CONTENTS.search(page)
    try:
        return found and json.loads(found[1])["report"]
    except (ValueError, KeyError, TypeError):
        return None
