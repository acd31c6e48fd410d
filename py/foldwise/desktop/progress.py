"""A progress bar on a terminal, and nothing in a pipe."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich import progress as bars

from foldwise.desktop.terminal import status
from foldwise.jobs.evaluate import Progress


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[Progress], None]]:
    columns = bars.TextColumn(title), bars.BarColumn(), bars.TextColumn("{task.description}")
    is_watched = status.is_terminal or status.is_jupyter
    with bars.Progress(*columns, console=status, transient=True, disable=not is_watched) as bar:
        task = bar.add_task("starting", total=1)

        def watch(progress: Progress) -> None:
            left = timedelta(seconds=round(progress.seconds_left))
            doing = f"{progress.finished} of {progress.splits} splits"
            doing = doing if progress.finished < progress.splits else "intervals"
            bar.update(task, completed=progress.share, description=f"{doing}, {left} left")

        yield watch
