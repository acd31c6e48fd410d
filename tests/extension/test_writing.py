"""Writing through the Sheets API, and undoing it."""

import json

import pytest

from foldwise.errors import InputError, UnavailableError
from foldwise.jobs.sheets import writing
from foldwise.jobs.sheets.api import PER_MINUTE, ApiRequest, Quota
from foldwise.jobs.sheets.predictions import SheetPredictions
from tests.extension.answers import answer_for, tab_of
from tests.extension.spreadsheets import Formula, Sheet, Spreadsheet, customer_rows, sales_sheet

HOSTILE = '=IMPORTXML("x")'
FIRST_BLANK = 6


def new_rows():
    return [[HOSTILE if cell == "yes" else cell for cell in row] for row in customer_rows()]


class LostError(Exception):
    pass


class Session:
    def __init__(self, answer):
        self.sheet = Sheet(7, "Ann's list", new_rows())
        self.book = Spreadsheet("Book", [Sheet(0, "Other", [["a"]]), self.sheet])
        self.writing = writing.Writing(SheetPredictions.of(answer), 7, lambda: tab_of(self.sheet))
        self.writes = []

    def run(self, undo=False, after=lambda request: None):
        """`after` is what happens once Google has carried out a request, and before its reply is back."""
        steps, reply = self.writing.undo_steps() if undo else self.writing.steps(), None
        try:
            while True:
                request = steps.send(reply)
                reply = (
                    {}
                    if request.kind == "export"
                    else self.book.api(request.path, request.query, request.body)
                )
                self.writes += [request] if request.path == "/values:batchUpdate" else []
                after(request)
        except StopIteration as end:
            return end.value


@pytest.fixture(scope="module")
def answer():
    return answer_for(Sheet(7, "A", new_rows()))


@pytest.fixture
def session(answer):
    return Session(answer)


@pytest.fixture
def in_batches(answer, monkeypatch):
    monkeypatch.setattr(writing, "BATCH_BYTES", 250)
    return Session(answer)


def test_predictions_go_beside_their_rows_and_undo_leaves_the_sheet_as_it_was(session, answer):
    message, _ = session.run()
    assert message == 'Written to E3:I58 of the tab "Ann\'s list".'
    assert session.sheet.rows[2][4:] == list(answer.columns)
    filled = [row for row in session.sheet.rows[3:] if row[4:]]
    assert [row[3] for row in filled] == [None] * 6
    assert [row[4] for row in filled] == answer.columns["churn_predicted"]
    assert HOSTILE in answer.columns["churn_predicted"]
    assert session.run(undo=True)[1] == ()
    assert session.sheet.cells() == Sheet(7, "", new_rows()).cells()
    assert not session.writing.can_undo


def test_batches_keep_to_their_size_and_add_up_to_the_same(session, in_batches):
    session.run()
    in_batches.run()
    assert len(in_batches.writes) >= 3
    assert all(len(json.dumps(each.body["data"][0]["values"])) <= 250 for each in in_batches.writes)
    assert in_batches.sheet.cells() == session.sheet.cells()


def test_a_changed_sheet_is_refused_but_a_changed_note_is_not(session):
    session.sheet.put(9, 1, 0.5)
    with pytest.raises(InputError, match=r"changed since it was read \(row 10\)"):
        session.run()
    assert (session.writes, session.writing.can_undo) == ([], False)
    session.sheet.rows = new_rows()
    session.sheet.put(0, 0, "Customers, as of noon")
    session.run()


def test_a_formula_that_shows_nothing_is_stepped_around(session):
    session.sheet.put(FIRST_BLANK, 4, Formula('=""'))
    session.sheet.columns = 5
    assert session.run()[0].startswith("Written to F3")


@pytest.mark.parametrize("typed", ["mine", 0, False, Formula('=""')])
def test_a_cell_that_is_filled_at_the_last_moment_is_not_written_over(session, typed):
    with pytest.raises(InputError, match="F7 is not empty"):
        session.run(
            after=lambda request: request.path == ":batchUpdate" and session.sheet.put(FIRST_BLANK, 5, typed)
        )
    assert session.writes == []


def test_a_sort_between_batches_stops_the_write_and_undo_finds_what_was_written(in_batches):
    sheet = in_batches.sheet
    with pytest.raises(InputError, match="changed while Foldwise was writing"):
        in_batches.run(after=lambda _: in_batches.writes and sheet.sort(3, 64, lambda row: str(row[1:2])))
    assert len(in_batches.writes) == 1
    assert sheet.cells(4)
    in_batches.run(undo=True)
    assert sheet.cells(4) == []


def test_a_write_whose_reply_was_lost_is_recognised_and_not_sent_twice(session, in_batches):
    def lose(_):
        if len(in_batches.writes) == 2:
            raise LostError

    with pytest.raises(LostError):
        in_batches.run(after=lose)
    in_batches.run()
    session.run()
    assert in_batches.sheet.cells() == session.sheet.cells()
    spans = [each.body["data"][0]["range"] for each in in_batches.writes]
    assert len(set(spans)) == len(spans)


def test_undo_leaves_what_people_have_typed(session):
    session.run()
    session.sheet.put(FIRST_BLANK, 4, "checked")
    session.sheet.put(3, 5, "a remark")
    _, (finding,) = session.run(undo=True)
    assert finding.message.endswith("rows 4, 7.")
    assert [at for at, row in enumerate(session.sheet.cells(4)) if row] == [3, FIRST_BLANK]


def test_an_undo_whose_reply_was_lost_is_recognised(session):
    def lose(request):
        if request.kind == "write":
            raise LostError

    session.run()
    session.sheet.put(3, 5, "a remark")
    with pytest.raises(LostError):
        session.run(undo=True, after=lose)
    assert session.run(undo=True)[1][0].message.endswith("row 4.")


def test_a_forecast_gets_rows_of_its_own_below_the_table():
    session = Session(answer_for(sales_sheet(), "sales", time="day", group=["shop"], horizon="2 days"))
    session.sheet.rows, session.sheet.columns = sales_sheet().rows, 5
    session.run()
    assert [row[:5] for row in session.sheet.rows[85:]] == [[None] * 5] * 4
    assert {row[5] for row in session.sheet.rows[85:]} == {"2024-02-12", "2024-02-13"}


def test_undo_clears_nothing_once_the_columns_have_moved(session):
    session.run()
    session.sheet.rows = [[None, *row] for row in session.sheet.rows]
    session.sheet.columns += 1
    before = session.sheet.cells()
    with pytest.raises(InputError, match="moved or renamed"):
        session.run(undo=True)
    assert session.sheet.cells() == before


def test_a_deleted_tab_is_not_swapped_for_another(session):
    session.book.sheets.pop()
    with pytest.raises(InputError, match="deleted"):
        session.run()


def test_no_minute_has_more_reads_than_the_quota():
    quota, now, times = Quota(), 0.0, []
    for _ in range(200):
        now += quota.seconds_before(ApiRequest("read"), now)
        times.append(now)
        assert quota.seconds_before(ApiRequest("write"), now) == 0
        now += 0.25
    assert min(late - early for early, late in zip(times, times[PER_MINUTE:], strict=False)) == 60
    assert times[PER_MINUTE - 1] < 15


def test_a_reply_of_another_shape_stops_the_writing_and_names_the_fault(session):
    steps = session.writing.steps()
    next(steps)
    with pytest.raises(UnavailableError, match=r"reply of Google Sheets: .*`title`"):
        steps.send({"sheets": [{"properties": {"sheetId": 7}}]})
