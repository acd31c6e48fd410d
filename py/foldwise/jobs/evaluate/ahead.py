"""An evaluation's quick models as chores, which other cores do ahead of their splits' turns."""

from collections.abc import Sequence

from foldwise.chores import Backlog
from foldwise.jobs.evaluate.tasks import Task
from foldwise.steps import Steps


class Ahead:
    def __init__(self, tasks: Sequence[Task], bytes_each: int, seconds: float) -> None:
        """`seconds` are those of their quick models in turn."""
        self._places = {task.name: at for at, task in enumerate(tasks)}
        self._models = [set(task.quick_models) for task in tasks]
        self._backlog = Backlog([task.quick_part() for task in tasks], bytes_each, seconds)

    def has(self, task: Task) -> bool:
        """Whether it is worth taking. Importance may turn out to need fewer models than were foreseen."""
        if (at := self._places.get(task.name)) is None or not task.quick_models:
            return False
        return self._models[at] == set(task.quick_models) or self._backlog.is_taken(at)

    def take(self, task: Task) -> Steps[None]:
        """Give the task what is here for it. If it has a network, free every core for that."""
        if self.has(task):
            task.receive(*(yield from self._backlog.result(self._places[task.name])))
        if task.has_network:
            yield from self._backlog.rest()

    def close(self) -> None:
        self._backlog.close()
