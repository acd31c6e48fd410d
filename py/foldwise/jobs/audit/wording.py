"""How rates and lists are written in an audit's sentences."""

from collections.abc import Sequence

from foldwise.jobs.audit.pass_rates import ROUNDING, PassRate
from foldwise.table.names import quoted

_MOST_NAMED = 5


def percent(share: float, *, beside: float | None = None) -> str:
    """To one decimal, or to as many more as tell it from none, from all and from the share `beside` it."""
    others = [other for other in (0, 1, beside) if other is not None and abs(share - other) > ROUNDING]
    digits = 1
    while digits < 6 and any(f"{share:.{digits}%}" == f"{other:.{digits}%}" for other in others):
        digits += 1
    return f"{100 * share:.{digits}f}".removesuffix(".0") + "%"


def between(rate: PassRate, *, beside: float | None = None) -> str:
    low, high = rate.interval
    return f"{percent(low, beside=beside)} to {percent(high, beside=beside)}"


def named(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        return f"{quoted(names[:_MOST_NAMED])} and {len(names) - _MOST_NAMED:,} more"
    return quoted(names) if len(names) == 1 else f'{quoted(names[:-1])} and "{names[-1]}"'
