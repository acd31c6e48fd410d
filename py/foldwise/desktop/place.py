"""Where a command runs its models."""

from dataclasses import dataclass

from foldwise.desktop.commands.running import RUNNERS, check_runner
from foldwise.desktop.devices import check_device
from foldwise.jobs.evaluate.settings import as_count
from foldwise.network.backend import Precision


@dataclass(frozen=True)
class Place:
    runner: str
    threads: int | None
    device: str

    def __post_init__(self) -> None:
        check_runner(self.runner, RUNNERS)
        if self.threads is not None:
            object.__setattr__(self, "threads", as_count(self.threads, "threads"))

    def require(self, precision: Precision) -> None:
        check_device(self.device, precision, self.runner)
