"""What the user asks of a table."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, get_type_hints

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.jobs.choices import choices_json, given_choices, option_names
from foldwise.screening.codes import holds_codes
from foldwise.screening.sentinels import without_sentinels
from foldwise.splits import Design, Layout, Origin, Splits
from foldwise.splits.checks import check_table
from foldwise.splits.counting import positions
from foldwise.splits.design import DEFAULT_SHARES
from foldwise.table import Table
from foldwise.table.target import Target, read_target

REGIMES = ("auto", "iid")


@dataclass(frozen=True)
class Question:
    """The user's choices. Each has the name of its command-line option."""

    target: str
    task: str | None = None
    positive: str | None = None
    group: tuple[str, ...] = ()
    time: str | None = None
    exclude: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    auto_exclude: bool = True
    folds: int | None = None
    stratify: bool = True
    holdout: bool = False
    shares: str | None = None
    """Percentages such as "80/10/10", which imply `holdout`."""
    horizon: str | None = None
    gap: str | None = None
    calendar: bool = False
    """Whether the time column's weekday, month and so on are inputs."""
    forecast: bool = False
    """Whether models get only what is known a horizon ahead, and with it each series' past."""
    limit_wild: bool = True
    regime: str = "auto"
    """Whether Foldwise may choose a stricter test where no group, time or split file is given."""

    def __post_init__(self) -> None:
        for name, kind in get_type_hints(Question).items():
            object.__setattr__(self, name, _coerced(name, getattr(self, name), kind))
        if self.regime not in REGIMES:
            raise InputError(
                f'There is no regime "{self.regime}" to ask for. Choose {" or ".join(REGIMES)}, '
                "or name a column with --group or --time."
            )
        if self.regime == "iid" and (self.group or self.time is not None):
            raise InputError("--regime iid deals rows at random. Leave it out, or else --group and --time.")
        if self.forecast and self.horizon is None:
            raise InputError(
                'A forecast needs to know how far ahead. Give --horizon, such as 4 or "14 days".'
            )

    @classmethod
    def from_json(cls, choices: Json) -> "Question":
        given = given_choices(choices, option_names(cls))
        if "target" not in given:
            raise InputError("No column to predict was chosen. Name one with --target.")
        return cls(**given)

    def to_json(self) -> Json:
        return choices_json(self)

    @property
    def design(self) -> Design:
        shares = DEFAULT_SHARES if self.holdout and self.shares is None else self.shares
        return Design(self.folds, self.stratify, shares, self.horizon, self.gap)

    @property
    def is_open(self) -> bool:
        """Whether the regime is left to Foldwise."""
        return self.regime == "auto" and not self.group and self.time is None

    def layout(self, table: Table) -> Layout:
        return Layout.of(table, self._target(table), self.group, self.time)

    def beside(self, splits: Splits | None, table: Table) -> "Question":
        """The regime that a split file was given applies when the user names none."""
        if splits is None or splits.chosen or not self.is_open:
            return self
        if splits.origin is None or splits.regime == "iid":
            return replace(self, regime="iid")
        check_table(splits, Origin(table.rows, table.digest, table.column(self.target).name))
        return replace(self, group=splits.origin.group, time=splits.origin.time)

    def _target(self, table: Table) -> Target:
        given = table.column(self.target)
        column = without_sentinels(given, table, is_target=True)
        table = replace(table, columns=tuple(column if each is given else each for each in table.columns))
        target = read_target(table, column.name, self.task, self.positive)
        if self.task is None and target.task == "regression" and holds_codes(table, column, target.labelled):
            reason = (
                f'"{column.name}" holds codes, whose order tells nothing, so the task is multiclass. '
                "If they are amounts, choose regression (--task regression)."
            )
            target = replace(read_target(table, column.name, "multiclass"), reason=reason)
        return replace(target, void=positions(column.missing & ~given.missing))


def _coerced(name: str, value: object, kind: Any) -> object:
    """`value` as its field holds it: scripts and pages pass lists, lone names and bare numbers."""
    if kind == tuple[str, ...]:
        names = [value] if isinstance(value, str) else [] if value is None else value
        if isinstance(names, Collection) and all(isinstance(one, str) for one in names):
            return tuple(names)
        raise InputError(f"The option {name} takes names of columns, not {value!r}.")
    if name in ("positive", "horizon", "gap") and value is not None:
        return str(value)
    if isinstance(value, kind) and isinstance(value, bool) == (kind is bool):
        return value
    expected = "true or false" if kind is bool else "a whole number" if name == "folds" else "text"
    raise InputError(f"The option {name} takes {expected}, not {value!r}.")
