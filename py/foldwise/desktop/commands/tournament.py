"""`foldwise tournament`: which models do best across several tables."""

import platform
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from foldwise.aliases import Json
from foldwise.desktop.commands.option_sets import options_under
from foldwise.desktop.commands.question import RepeatsOption
from foldwise.desktop.commands.running import ContextColumnsOption, ContextRowsOption, EnsembleOption
from foldwise.desktop.commands.tournament_view import show_tournament
from foldwise.desktop.devices import check_device
from foldwise.desktop.files import FilePath
from foldwise.desktop.onnx_backend import available_cores
from foldwise.desktop.terminal import JsonFlag, print_json, say
from foldwise.desktop.tournament.cluster import dask_pool, require_dask
from foldwise.desktop.tournament.folder import FILES, Folder
from foldwise.desktop.tournament.ledger import Ledger
from foldwise.desktop.tournament.playing import judge, open_tables, play
from foldwise.desktop.tournament.pools import local_pool
from foldwise.desktop.tournament.roster import Roster
from foldwise.desktop.tournament.tables import Index, IndexSource
from foldwise.desktop.weights.choice import WeightsChoice
from foldwise.errors import InputError, UnavailableError
from foldwise.jobs.evaluate import EvaluateOptions
from foldwise.jobs.evaluate.options import as_count
from foldwise.jobs.tournament.report import tournament_report
from foldwise.table.names import find_name
from foldwise.version import __version__


def tournament(
    index: IndexSource,
    *,
    models: str | Sequence[str] | None = None,
    estimators: Mapping[str, Any] | None = None,
    as_frame: str | Collection[str] = (),
    predictions: Mapping[str, FilePath] | None = None,
    anchor: str | None = None,
    weights: WeightsChoice | Sequence[WeightsChoice] = None,
    ensemble: int | None = None,
    repeats: int | None = None,
    context_rows: int | None = None,
    context_columns: int | None = None,
    scheduler: Any = None,
    workers: int | None = None,
    threads: int = 1,
    device: str = "cpu",
    out: FilePath | None = None,
    force: bool = False,
    fresh: bool = False,
) -> Json:
    """Run every entrant on every split of the tables in `index`, a file or its list, and return the report.

        forest = RandomForestClassifier(), RandomForestRegressor()
        print(foldwise.tournament("index.json", estimators={"forest": forest}, repeats=1)["verdict"])

    `estimators` gives each name a scikit-learn estimator, or a classifier and a regressor. They get a matrix
    of numbers, or pandas frames if `as_frame` names them. `predictions` gives each name a file or a folder.
    `scheduler` is a Dask scheduler's address, or a `distributed.Client`. Results are kept in `out`, or else
    in the user's cache, and reused unless `fresh`. Only `force` replaces files in `out` that are not those of
    an earlier run on these tables.
    """
    sizes = {"ensemble": ensemble, "context_rows": context_rows, "context_columns": context_columns}
    settings, threads = EvaluateOptions.from_json({**sizes, "repeats": repeats}), as_count(threads, "threads")
    if device == "auto":
        raise InputError("A tournament's times must all be of one device. Give --device cpu or gpu.")
    workers = _local_workers(workers, threads, device, scheduler)
    predictions = {} if predictions is None else predictions
    roster = Roster.of(models, {} if estimators is None else estimators, as_frame, predictions)
    names = [entrant.name for entrant in roster.entrants]
    anchor = None if anchor is None else names[find_name(str(anchor), names, "entrant", "The tournament")]
    tables = Index.load(index)
    folder = Folder.checked(out, tables.path, (entry.name for entry in tables.entries), force=force)

    contests, unread = open_tables(tables, folder, settings.repeats)
    submissions = {name: tables.submission(name, path, contests) for name, path in predictions.items()}
    roster.load_weights(weights, contests, settings, threads, device)
    ledger = Ledger(contests, roster, submissions, folder.store)
    units = ledger.units if fresh else ledger.pending()
    pool = local_pool(workers, threads) if workers else dask_pool(scheduler, threads)
    play(ledger, units, pool, fresh=fresh)

    report = tournament_report(judge(ledger, contests), unread, roster.entrants, anchor)
    report["index"] = tables.path and tables.path.name
    report["settings"] = {name: getattr(settings, name) for name in ("repeats", *sizes)}
    report["run"] = {
        "pool": "local" if workers else "dask",
        "workers": workers,
        "threads": threads,
        "device": device,
        "weights": roster.weights,
        "computed": len(units),
        "reused": len(ledger.units) - len(units),
        "versions": {"foldwise": __version__, "python": platform.python_version(), **roster.versions},
    }
    folder.save(report)
    return report


def _local_workers(workers: int | None, threads: int, device: str, scheduler: object) -> int | None:
    """None on a cluster."""
    if scheduler is None:
        check_device(device)
        # Several processes would each put the model on the one GPU, and spoil each other's times.
        usual = max(available_cores() // threads, 1) if device == "cpu" else 1
        return usual if workers is None else as_count(workers, "workers")
    if workers is not None:
        raise InputError("--workers counts processes on this machine. With --scheduler, leave it out.")
    require_dask()
    return None


_entering = options_under("What to run")
_placing = options_under("Where to run")


def command(
    index: Annotated[
        str, typer.Argument(metavar="INDEX.json", help="A list of tables, each with its file and target.")
    ],
    *,
    out: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Write tournament.json, leaderboard.html, splits and results here."),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the report of other tables in DIR.")
    ] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Reuse no result of an earlier run.")] = False,
    repeats: RepeatsOption = None,
    anchor: Annotated[
        str | None, typer.Option(metavar="NAME", help="The entrant whose Elo is 1000. Default: linear.")
    ] = None,
    models: Annotated[
        str | None,
        _entering(
            "--models",
            "A,B",
            "Default: tabicl,trees,linear,blend,constant. trees+linear is a blend of those.",
        ),
    ] = None,
    predictions: Annotated[
        list[str] | None,
        _entering("--predictions", "NAME=PATH", "Enter a file or folder of predictions. Repeatable."),
    ] = None,
    weights: Annotated[
        list[str] | None,
        _entering(
            "--weights", "WHICH", "official, compact, or a checkpoint; twice for both kinds of target."
        ),
    ] = None,
    ensemble: EnsembleOption = None,
    context_rows: ContextRowsOption = None,
    context_columns: ContextColumnsOption = None,
    scheduler: Annotated[
        str | None, _placing("--scheduler", "ADDRESS", "A Dask scheduler. Default: this machine.")
    ] = None,
    workers: Annotated[
        int | None,
        _placing(
            "--workers", "N", "Processes on this machine. Default: enough for its cores; one with a GPU."
        ),
    ] = None,
    threads: Annotated[int, _placing("--threads", "N", "Threads for each process.")] = 1,
    device: Annotated[
        str, _placing("--device", "WHICH", "TabICL's: cpu, gpu, or a GPU by name, such as cuda:1.")
    ] = "cpu",
    as_json: JsonFlag = False,
) -> None:
    """Rank models across several tables, on the same splits."""
    report = tournament(
        index,
        models=models,
        predictions=_named_paths(predictions or []),
        anchor=anchor,
        weights=weights,
        ensemble=ensemble,
        repeats=repeats,
        context_rows=context_rows,
        context_columns=context_columns,
        scheduler=scheduler,
        workers=workers,
        threads=threads,
        device=device,
        out=out,
        force=force,
        fresh=fresh,
    )
    if as_json:
        print_json(report)
    else:
        show_tournament(report)
        if out is not None:
            saved = [name for name in FILES if Path(out, name).expanduser().exists()]
            say(f"\nSaved {' and '.join(saved)} in {out}.")
    if not report["overall"]["standings"]:
        raise UnavailableError(report["verdict"])


def _named_paths(given: Sequence[str]) -> dict[str, str]:
    """A bare path enters under the name of its file."""
    paths = {}
    for each in given:
        name, is_named, path = each.partition("=")
        name, path = (name.strip(), path) if is_named else (Path(each).stem, each)
        if name in paths or not path:
            raise InputError(
                f'--predictions takes NAME=PATH, with a name of its own each time, not "{each}".'
            )
        paths[name] = path
    return paths
