"""The choices that change how rows are divided. With none of them, the protocol decides."""

import re
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import TypedDict

from foldwise.errors import InputError
from foldwise.splits.spans import Span
from foldwise.wording import mention

DEFAULT_SHARES = "70/15/15"


@dataclass(frozen=True)
class Sizes:
    """How many rows a single split holds out. The others are for training."""

    test: int
    validation: int = 0


class DesignJson(TypedDict, total=False):
    folds: int | None
    stratify: bool
    shares: str | None
    horizon: str | None
    gap: str | None


@dataclass(frozen=True)
class Design:
    folds: int | None = None
    """The k of k-fold, or the number of windows in time."""
    stratify: bool = True
    shares: str | None = None
    """Percentages for one split instead of folds: train/validation/test, or train/test."""
    horizon: str | None = None
    """The length of each test window in time."""
    gap: str | None = None
    """The time left out between the training rows and the rows that follow them."""

    def __post_init__(self) -> None:
        if self.shares is not None:
            _percentages(self.shares)
            if self.folds is not None or self.horizon is not None:
                other = mention("horizon" if self.folds is None else "folds")
                raise InputError(
                    f"A holdout is one split, sized by its shares. Ask for it or for {other}, not both."
                )
        if self.folds is not None and self.folds < 1:
            raise InputError(f"{mention('folds')} must be 2 or more, or 1 in time, not {self.folds}.")
        if self.horizon is not None and Span.parse(self.horizon, mention("horizon")).amount == 0:
            raise InputError(
                f"A horizon of 0 holds no rows. Give a longer one, or leave out {mention('horizon')}."
            )
        if self.gap is not None:
            Span.parse(self.gap, mention("gap"))

    def to_json(self) -> DesignJson:
        return {
            "folds": self.folds,
            "stratify": self.stratify,
            "shares": self.shares,
            "horizon": self.horizon,
            "gap": self.gap,
        }

    def means(self, other: "Design | None") -> bool:
        """Whether both ask for the same, however it is spelled: "14d" is "14 days"."""
        return other is not None and self._parsed() == other._parsed()

    def _parsed(self) -> tuple[object, ...]:
        horizon, gap = (text and Span.parse(text, "") for text in (self.horizon, self.gap))
        return self.folds, self.stratify, self.shares and _percentages(self.shares), horizon, gap

    def describe(self) -> str:
        """The options that ask for this design."""
        given = [
            mention(name, value) for name, value in asdict(self).items() if value != getattr(Design, name)
        ]
        return " ".join(given) or "the default options"


def holdout_sizes(shares: str, rows: int) -> Sizes:
    """The whole numbers of rows nearest to `shares`, with at least one in every part."""
    _, *held_out = (max(1, int(rows * share / 100 + Fraction(1, 2))) for share in _percentages(shares))
    if sum(held_out) >= rows:
        raise InputError(
            f"{rows:,} rows are too few to split {shares}. Add rows, or train on a larger share."
        )
    return Sizes(*reversed(held_out))


def _percentages(shares: str) -> list[Fraction]:
    parts = [part.strip() for part in str(shares).split("/")]
    if len(parts) in (2, 3) and all(re.fullmatch(r"\d{1,3}(\.\d{1,6})?", part) for part in parts):
        percentages = [Fraction(part) for part in parts]
        if sum(percentages) == 100 and all(percentages):
            return percentages
    raise InputError(
        f'The shares "{shares}" are not two or three percentages above 0 that add up to 100. '
        f"Write train/validation/test as {DEFAULT_SHARES}, or train/test as 80/20."
    )
