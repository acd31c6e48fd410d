"""A tournament as data. The terminal and the page only render it, and it holds no table rows."""

from typing import Literal, NotRequired, TypedDict

from foldwise.jobs.evaluate.fields import SplitName
from foldwise.jobs.problem import ProblemJson
from foldwise.jobs.provenance import TableJson
from foldwise.jobs.text_model import TextModelJson
from foldwise.jobs.tournament.elo import Side
from foldwise.jobs.tournament.entrants import Entrant

FORMAT = 1


class Standing(TypedDict):
    entrant: str
    elo: float | None
    elo_interval: list[float] | None
    separated: Side | None
    mean_rank: float
    win_rate: float | None
    improvability: float
    mean_split_seconds: float | None
    forfeited_splits: int


class Board(TypedDict):
    tables: list[str]
    anchor: str | None
    lead_holds: float | None
    standings: list[Standing]
    notes: list[str]


class TableResult(TypedDict):
    entrant: str
    mean_error: float | None
    mean_rank: float | None
    win_rate: float | None
    improvability: float | None
    mean_split_seconds: float | None
    errors: list[float | None]
    split_seconds: list[float | None]
    reason: str | None


class PlayedTable(ProblemJson):
    name: str
    table: TableJson
    credit: dict[str, str]
    metric: str
    splits: list[SplitName]
    results: list[TableResult]
    notes: list[str]


class TournamentFailure(TypedDict):
    table: str
    entrant: str | None
    splits: int | None
    message: str


class Ranking(TypedDict):
    format: int
    job: Literal["tournament"]
    verdict: str
    entrants: list[Entrant]
    overall: Board
    by_regime: dict[str, Board]
    by_task: dict[str, Board]
    tables: list[PlayedTable]
    failures: list[TournamentFailure]


class TournamentSettings(TypedDict):
    repeats: int | None
    ensemble: int
    context_rows: int | None
    context_columns: int | None


class WeightsUsed(TypedDict):
    name: str
    digest: str


class TournamentRun(TypedDict):
    pool: Literal["local", "dask"]
    workers: int | None
    threads: int
    device: str
    weights: dict[str, WeightsUsed]
    computed: int
    reused: int
    versions: dict[str, str]
    text_models: NotRequired[dict[str, TextModelJson]]
    """By table, for those with text that the sentence encoder would read."""


class TournamentReport(Ranking):
    index: str | None
    settings: TournamentSettings
    run: TournamentRun
