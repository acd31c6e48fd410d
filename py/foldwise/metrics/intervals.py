"""Intervals that have a formula: Wilson's for a rate, and the corrected one for overlapping splits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from foldwise.errors import InputError
from foldwise.numerics import mean, normal_critical, sample_variance, student_critical, student_p_value

LEVEL = 0.95

Interval = tuple[float, float]


def wilson_interval(successes: float, trials: float, *, level: float = LEVEL) -> Interval | None:
    """Give Wilson's score interval of a rate, or None without trials. It stays honest at 0% and 100%."""
    require_level(level)
    if not 0 <= successes <= trials:
        raise InputError(f"{successes} successes in {trials} trials is not possible.")
    if trials == 0:
        return None
    z = normal_critical(level)
    centre = (successes + z * z / 2) / (trials + z * z)
    reach = z * math.sqrt(successes / trials * (trials - successes) + z * z / 4) / (trials + z * z)
    return (0.0 if successes == 0 else centre - reach, 1.0 if successes == trials else centre + reach)


@dataclass(frozen=True)
class Estimate:
    mean: float
    interval: Interval
    p_value: float
    """Two-sided, against a true mean of 0."""


def corrected_estimate(
    values: Sequence[float], test_to_train: float, *, level: float = LEVEL
) -> Estimate | None:
    """Estimate a mean over splits that share training rows. None for fewer than two splits.

    Nadeau and Bengio's variance, (1/splits + test rows/training rows) × s², does not shrink to nothing as
    the same rows are split again and again, which s²/splits does.
    """
    require_level(level)
    if len(values) < 2:
        return None
    centre, freedom = mean(values), len(values) - 1
    error = math.sqrt((1 / len(values) + test_to_train) * sample_variance(values))
    reach = student_critical(level, freedom) * error
    p_value = student_p_value(centre / error, freedom) if error else float(centre == 0)
    return Estimate(centre, (centre - reach, centre + reach), p_value)


def require_level(level: float) -> None:
    if not 0 < level <= 0.999_999:
        raise InputError(f"The confidence level must lie between 0 and 1, such as 0.95, not {level!r}.")
