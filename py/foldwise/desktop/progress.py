"""A progress bar on a terminal, and nothing in a pipe."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import TYPE_CHECKING

from rich import progress as bars

from foldwise.desktop.terminal import status

if TYPE_CHECKING:
    from foldwise.jobs.evaluate import Progress
    from foldwise.jobs.predict import Step

_STAGES = {"quick": "quick models", "checking": "cross-validation", "tabicl": "TabICL"}


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[["Progress"], None]]:
    with _bar(title) as show:

        def watch(progress: "Progress") -> None:
            doing = f"{progress.finished} of {progress.splits} splits"
            show(
                doing if progress.finished < progress.splits else "finishing",
                progress.share,
                progress.seconds_left,
            )

        yield watch


@contextmanager
def stage_bar() -> Iterator[Callable[["Step"], None]]:
    with _bar("Predicting") as show:
        yield lambda step: show(_STAGES[step.stage], step.share, step.seconds_left)


def counting_bar(title: str) -> bars.Progress:
    return _display(title, bars.MofNCompleteColumn(), bars.TimeElapsedColumn())


@contextmanager
def spinner(doing: str) -> Iterator[None]:
    """For work that has no share to show, and takes seconds on a large table."""
    with status.status(doing) if status.is_terminal else nullcontext():
        yield


@contextmanager
def _bar(title: str) -> Iterator[Callable[[str, float, float], None]]:
    with _display(title, bars.TextColumn("{task.description}")) as bar:
        task = bar.add_task("starting", total=1)

        def show(doing: str, share: float, seconds_left: float) -> None:
            bar.update(
                task, completed=share, description=f"{doing}, {timedelta(seconds=round(seconds_left))} left"
            )

        yield show


def _display(title: str, *beside: bars.ProgressColumn) -> bars.Progress:
    is_watched = status.is_terminal or status.is_jupyter
    columns = bars.TextColumn(title), bars.BarColumn(), *beside
    return bars.Progress(*columns, console=status, transient=True, disable=not is_watched)
