"""A tournament's long work, with its progress and its failures told as they come."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from foldwise.desktop.place import Place
from foldwise.desktop.progress import counting_bar
from foldwise.desktop.terminal import warn
from foldwise.desktop.text_model import EncoderFinder, encode_now
from foldwise.desktop.tournament.folder import Folder
from foldwise.desktop.tournament.ledger import Ledger, Unit, errands_of
from foldwise.desktop.tournament.pools import WorkerPool, run_errands
from foldwise.desktop.tournament.tables import Index
from foldwise.desktop.tournament.worker import reason_of
from foldwise.errors import InputError, UnavailableError
from foldwise.jobs.text_model import TextModelJson
from foldwise.jobs.tournament.contest import Contest, Lack, Played
from foldwise.jobs.tournament.redaction import without_quotations
from foldwise.learners.learner import Prediction
from foldwise.table.labels import counted
from foldwise.wording import mention


def open_tables(index: Index, folder: Folder, repeats: int | None) -> tuple[list[Contest], dict[str, str]]:
    """The tables that can be played, and why each of the others cannot."""
    if ignored := list(dict.fromkeys(name for entry in index.entries for name in entry.ignored)):
        warn(f"These fields of the index are no options, and are ignored: {', '.join(ignored)}.")
    contests, unread = [], {}
    with counting_bar("Reading tables") as bar:
        for entry in bar.track(index.entries):
            try:
                contests.append(index.contest(entry, folder, repeats))
            except UnavailableError:
                # A disk that fails is no fault of this table.
                raise
            except Exception as error:
                unread[entry.name] = reason_of(error)
    if not contests:
        name, reason = next(iter(unread.items()))
        raise InputError(f'No table of the index can be played. The first is "{name}": {reason}')
    for name, reason in unread.items():
        warn(f'Leaving out "{name}": {reason}')
    known = {name for entry in index.entries for name in entry.names}
    return contests, {name: without_quotations(reason, known) for name, reason in unread.items()}


def with_vectors(
    contests: Sequence[Contest], finder: EncoderFinder, place: Place
) -> tuple[list[Contest], dict[str, TextModelJson]]:
    """Encode each table's texts here, once for all entrants, and say by table what ran."""
    encoded, ran = [], {}
    for contest in contests:
        problem, text_model = contest.problem, finder.text_model(place)
        encode_now(text_model, problem.encodable, problem.layout.rows)
        if text_model.is_ready:
            contest = replace(
                contest, problem=replace(problem, features=text_model.attached(problem.features))
            )
        encoded.append(contest)
        if described := text_model.describe(problem.encodable, ()):
            ran[contest.name] = described
    return encoded, ran


def play(
    ledger: Ledger, units: Sequence[Unit], workers: AbstractContextManager[WorkerPool], *, fresh: bool
) -> None:
    if kept := len(ledger.units) - len(units):
        warn(f"Reusing {kept:,} of {counted(len(ledger.units), 'result')} from earlier runs.")
    if not units:
        return
    by_key = {unit.key: unit for unit in units}
    told: set[tuple[str, Contest]] = set()

    def finished(key: str, answer: Prediction | Lack) -> None:
        nonlocal kept
        ledger.record(key, answer)
        unit = by_key[key]
        bar.advance(task)
        if not isinstance(answer, Lack):
            kept += 1
        elif (unit.player, unit.contest) not in told:
            told.add((unit.player, unit.contest))
            warn(f'"{unit.player}" failed on "{unit.contest.name}": {answer.reason}')

    try:
        with workers as pool, counting_bar("Playing") as bar:
            ledger.forget(units)
            task = bar.add_task("", total=len(units))
            run_errands(pool, errands_of(units, shares_disk=pool.shares_disk), finished)
    except KeyboardInterrupt:
        again = f"Run it again without {mention('fresh')}" if fresh else "Run it again"
        warn(f"Stopped, with {kept:,} of {counted(len(ledger.units), 'result')} kept. {again} to go on.")
        raise


def judge(ledger: Ledger, contests: Sequence[Contest]) -> list[Played]:
    with counting_bar("Scoring") as bar:
        return [ledger.played(contest) for contest in bar.track(contests)]
