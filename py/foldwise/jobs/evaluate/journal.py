"""An evaluation's finished work, which its host stores so that a later run can go on from it.

Each learned model leaves a record for each split. TabICL also leaves one for each pass of its network, until
it has finished the split. Those are what a quick run hands on to the full one.
"""

import re
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import msgspec

from foldwise.aliases import Floats
from foldwise.jobs.evaluate.records import Fields, decode, encode
from foldwise.learners.learner import Prediction
from foldwise.learners.lineup import Lineup, Predictions
from foldwise.network.backend import Device

Changes = dict[str, str | None]
"""Records by name, with None for those to remove."""

# A run that ends sooner than this leaves nothing of its user's data in storage.
_SECONDS_BETWEEN_SAVES = 1.0
_PASS = re.compile(r".+\.pass\.[a-z]+")


@dataclass(frozen=True)
class _SavedPass:
    answer: Floats
    seconds: float


Work = TypeVar("Work", Prediction, _SavedPass)


class Journal:
    def __init__(self, key: str) -> None:
        self.key = key
        self.records: dict[str, str] = {}
        """Those of earlier runs that have not been used yet."""
        self.recalled_seconds: dict[str, float] = {}
        """Of each task that was given earlier work, the time that this work once took."""
        self.recalled_backends: set[str] = set()
        """Where TabICL did that work. A GPU shares its journal with whatever stands in for it."""
        self._stored: set[str] = set()
        self._unsaved: dict[str, Fields | None] = {}
        self._saved_at = time.perf_counter()

    def restore(self, name: str, record: str) -> None:
        self.records[name] = record
        self._stored.add(name)

    def take_changes(self, *, at_once: bool = False) -> Changes:
        """What the host must store. Unless they are wanted at once, changes gather for a second."""
        if not (
            self._unsaved and (at_once or time.perf_counter() - self._saved_at >= _SECONDS_BETWEEN_SAVES)
        ):
            return {}
        changes = {
            name: encode(self._address(name), fields) if fields else None
            for name, fields in self._unsaved.items()
        }
        self._stored = {name for name in {*self._stored, *changes} if changes.get(name, True)}
        self._unsaved, self._saved_at = {}, time.perf_counter()
        return changes

    def read(self, task: str, part: str, kind: type[Work]) -> Work | None:
        name = f"{task}.{part}"
        if not (fields := decode(self._address(name), self.records.pop(name, ""))):
            return None
        work = msgspec.convert(fields, kind)
        self.recalled_seconds[task] = self.recalled_seconds.get(task, 0.0) + work.seconds
        if backend := fields.get("backend"):
            self.recalled_backends.add(str(backend))
        return work

    def write(self, task: str, part: str, fields: Fields) -> None:
        self._unsaved[f"{task}.{part}"] = fields

    def forget_passes(self, task: str) -> None:
        for name in [name for name in {*self._stored, *self._unsaved} if name.startswith(f"{task}.pass.")]:
            self.records.pop(name, None)
            if name in self._stored:
                self._unsaved[name] = None
            else:
                del self._unsaved[name]

    def _address(self, name: str) -> str:
        return f"{self.key}/{name}"


class Entry:
    """A journal's part for one task, such as a split. TabICL knows it as its `Answers`."""

    def __init__(self, journal: Journal, task: str, lineup: Lineup) -> None:
        self._journal, self._task, self._clock = journal, task, lineup.clock
        self._tabicl = lineup.tabicl
        is_partial = lineup.tabicl is not None and lineup.tabicl.averaged is not None
        self._open = [name for name in lineup.learned if not (name == "tabicl" and is_partial)]
        """The models whose predictions are worth saving, and are not saved yet."""
        self._earlier_seconds, self._since = 0.0, lineup.clock()

    def recall(self, made: Predictions) -> None:
        for name in list(self._open):
            if prediction := self._journal.read(self._task, name, Prediction):
                made[name] = prediction
                self._open.remove(name)

    def keep(self, made: Predictions) -> None:
        """Save what is new in `made`. TabICL's time becomes that of all its passes, in whichever run."""
        if "tabicl" in made and self._earlier_seconds:
            made["tabicl"] = replace(made["tabicl"], seconds=made["tabicl"].seconds + self._earlier_seconds)
            self._earlier_seconds = 0.0
        for name in [name for name in self._open if name in made]:
            self._journal.write(
                self._task, name, vars(made[name]) | (self._place if name == "tabicl" else {})
            )
            self._open.remove(name)
            self._since = self._clock()
            if name == "tabicl":
                self._journal.forget_passes(self._task)

    def get(self, name: str, /) -> Floats | None:
        if not (saved := self._journal.read(self._task, f"pass.{name}", _SavedPass)):
            return None
        self._earlier_seconds += saved.seconds
        return saved.answer

    def __setitem__(self, name: str, answer: Floats, /) -> None:
        started, self._since = self._since, self._clock()
        fields = {"answer": answer, "seconds": self._since - started, **self._place}
        self._journal.write(self._task, f"pass.{name}", fields)

    @property
    def _place(self) -> Fields:
        return {"backend": self._tabicl and self._tabicl.network.backend.device.backend}


def arithmetic(device: Device) -> tuple[object, ...]:
    """What of a device can change a prediction. Its threads and workers cannot."""
    where = device.runner, device.backend, device.provider, device.adapter, device.runtime
    return *where, device.precision, device.largest_tensor_bytes


class Inventory:
    """What the names of a journal's records say is done."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._passes = Counter(found[0] for name in self._names if (found := _PASS.match(name)))

    def has(self, task: str, model: str) -> bool:
        return f"{task}.{model}" in self._names

    def passes(self, task: str, kind: str) -> int:
        """`kind` is "test" or "held", as TabICL names them."""
        return self._passes[f"{task}.pass.{kind}"]
