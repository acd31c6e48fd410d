"""Predictions for a spreadsheet in memory, from the real job with its quickest model."""

from foldwise.jobs.predict import Filling, PredictOptions, prepare_to_fill
from foldwise.jobs.question import Question
from foldwise.jobs.sheets.export import find_tab
from foldwise.network.backend import DESKTOP
from foldwise.table import read_table
from tests.extension.spreadsheets import Spreadsheet
from tests.jobs.fill_tables import pulled


def tab_of(sheet):
    return find_tab(Spreadsheet("Book", [sheet]).xlsx(), "Book")


def answer_for(source, target="churn", options=None, **question):
    """`source` is a sheet, or the text of pasted cells."""
    data = source.encode() if isinstance(source, str) else tab_of(source).alone()
    problems = prepare_to_fill(read_table(data, "Book"), Question.from_json({"target": target, **question}))
    job = Filling(
        problems, PredictOptions(model="linear", budget=0, repeats=1, **options or {}), DESKTOP, None
    )
    list(pulled(job.run()))
    return job.answer
