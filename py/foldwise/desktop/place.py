"""Where a command runs its models."""

from collections.abc import Sequence
from dataclasses import dataclass

from foldwise.desktop.devices import check_device
from foldwise.errors import InputError
from foldwise.jobs.evaluate.options import as_count
from foldwise.network.backend import Precision

RUNNERS = ("desktop", "wasm", "webgpu")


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


def check_runner(runner: str, choices: Sequence[str]) -> None:
    if runner not in choices:
        raise InputError(
            f'There is no runner "{runner}" for this command. Choose among {", ".join(choices)}.'
        )
