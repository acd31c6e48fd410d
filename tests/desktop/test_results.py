import json
import re

import pytest

import foldwise
from foldwise.browser.calls.report import page
from foldwise.desktop.bundled import bundled
from foldwise.errors import UnavailableError
from tests.support.command_line import SAMPLES


def evaluate_into(folder, **options):
    return foldwise.evaluate(
        SAMPLES / "concrete.csv", target="strength", models="constant", repeats=1, out=folder, **options
    )


def test_the_page_and_the_desktop_write_the_same_file_around_the_same_report(tmp_path):
    report = evaluate_into(tmp_path)
    written = (tmp_path / "report.html").read_text("utf-8")
    embedded = json.loads(re.search(r'id="contents">(.*?)</script>', written)[1])
    assert embedded["report"] == json.loads((tmp_path / "report.json").read_text("utf-8"))
    assert page(bundled("dist/app/report-template.html").read_text("utf-8"), report) == written
    with pytest.raises(UnavailableError, match="damaged"):
        page("<h1>Not found</h1>", report)


def test_without_a_built_app_the_other_files_are_written_and_the_gap_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("foldwise.desktop.bundled.bundled", lambda relative: tmp_path / relative)
    evaluate_into(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "predictions.csv",
        "report.json",
        "splits.json",
    ]
    assert "report.html needs the built app. Run `python3 build.py setup`" in capsys.readouterr().err

    (tmp_path / "report.html").write_text("last month's")
    evaluate_into(tmp_path, force=True)
    assert not (tmp_path / "report.html").exists()
