"""From what was played to the boards, and to each table's results."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from foldwise.findings import Finding
from foldwise.jobs.provenance import table_json
from foldwise.jobs.tournament.contest import Contest, Lack, Played, SplitResult
from foldwise.jobs.tournament.entrants import Entrant
from foldwise.jobs.tournament.fields import (
    FORMAT,
    Board,
    PlayedTable,
    Ranking,
    Standing,
    TableResult,
    TournamentFailure,
)
from foldwise.jobs.tournament.redaction import without_categories
from foldwise.jobs.tournament.standings import leaderboard, mean_of_known
from foldwise.jobs.tournament.wording import verdict
from foldwise.jobs.what_ran import sampling_findings
from foldwise.metrics.scores import json_numbers
from foldwise.table.labels import counted

USUAL_ANCHOR = "linear"


def rank_entrants(
    played: Sequence[Played], unread: Mapping[str, str], entrants: Sequence[Entrant], anchor: str | None
) -> Ranking:
    """`unread` gives the reason for each table that could not be played."""
    names = [entrant["name"] for entrant in entrants]
    anchor = anchor or (USUAL_ANCHOR if USUAL_ANCHOR in names else names[0])

    def board(tables: Sequence[Played]) -> Board:
        return leaderboard([each.sheet for each in tables], names, anchor)

    def boards(trait: Callable[[Contest], str]) -> dict[str, Board]:
        values = sorted({trait(each.contest) for each in played})
        found = {value: board([each for each in played if trait(each.contest) == value]) for value in values}
        return {value: each for value, each in found.items() if each["standings"]}

    overall = board(played)
    return {
        "format": FORMAT,
        "job": "tournament",
        "verdict": verdict(overall),
        "entrants": list(entrants),
        "overall": overall,
        "by_regime": boards(lambda contest: contest.splits.regime),
        "by_task": boards(lambda contest: contest.problem.target.task),
        "tables": [_table(each) for each in played],
        "failures": [
            *(
                TournamentFailure(table=name, entrant=None, splits=None, message=why)
                for name, why in unread.items()
            ),
            *(failure for each in played for failure in _failures(each)),
        ],
    }


def _table(played: Played) -> PlayedTable:
    contest, problem = played.contest, played.contest.problem
    described = problem.to_json()
    ranked = {
        each["entrant"]: each for each in leaderboard([played.sheet], list(played.results), None)["standings"]
    }
    order = [*ranked, *(name for name in played.results if name not in ranked)]
    findings = (*problem.reading_findings, *problem.findings, *_sampling(played))
    return {
        "name": contest.name,
        "table": table_json(problem.source),
        "credit": contest.entry.credit,
        **described,
        "findings": [finding.to_json() for finding in findings],
        "protocol": {**described["protocol"], "repeats": contest.splits.repeats},
        "metric": contest.metric,
        "splits": [{"repeat": split.repeat, "fold": split.fold} for split in contest.splits],
        "results": [_entrant_on(played, name, ranked.get(name)) for name in order],
        "notes": _notes(played),
    }


def _entrant_on(played: Played, name: str, standing: Standing | None) -> TableResult:
    place, results = list(played.results).index(name), played.results[name]
    errors, seconds = played.sheet.errors[:, place], played.sheet.seconds[:, place]
    reasons = [each.reason if isinstance(each, Lack) else each.undefined for each in results]
    reason = next(filter(None, reasons), None)
    return {
        "entrant": name,
        # A mean over some of the splits could not be compared with the others'.
        "mean_error": None if standing and standing["forfeited_splits"] else mean_of_known(errors),
        "mean_rank": standing["mean_rank"] if standing else None,
        "win_rate": standing["win_rate"] if standing else None,
        "improvability": standing["improvability"] if standing else None,
        "mean_split_seconds": mean_of_known(seconds),
        "errors": json_numbers(errors),
        "split_seconds": json_numbers(seconds),
        "reason": reason and without_categories(reason, played.contest.problem),
    }


def _sampling(played: Played) -> list[Finding]:
    """As on the split with the most training rows."""
    contest = played.contest
    runs = [
        (len(split.train), result.prediction)
        for results in played.results.values()
        for split, result in zip(contest.splits, results, strict=True)
        if isinstance(result, SplitResult) and result.prediction.members
    ]
    if not runs:
        return []
    offered, prediction = max(runs, key=lambda run: run[0])
    return sampling_findings(prediction, offered, in_time=contest.problem.times is not None)


def _failures(played: Played) -> list[TournamentFailure]:
    """Each entrant's commonest reason."""
    failures: list[TournamentFailure] = []
    for name, results in played.results.items():
        reasons = Counter(each.reason for each in results if isinstance(each, Lack) and each.is_failure)
        for reason, _ in reasons.most_common(1):
            message = without_categories(reason, played.contest.problem)
            failures.append(
                {"table": played.contest.name, "entrant": name, "splits": reasons.total(), "message": message}
            )
    return failures


def _notes(played: Played) -> list[str]:
    """The gaps that are no failures."""
    notes = [
        f'"{name}" did not enter. {first.reason}'
        for name, (first, *_) in played.results.items()
        if isinstance(first, Lack) and not first.is_failure
    ]
    reasons = [
        each.undefined for of in played.results.values() for each in of if isinstance(each, SplitResult)
    ]
    if (void := len(played.contest.splits) - len(played.sheet.contested)) and any(reasons):
        why = next(filter(None, reasons))
        notes.append(
            f"No entrant is ranked on {counted(void, 'split')}, where the error is undefined: {why}."
        )
    return notes
