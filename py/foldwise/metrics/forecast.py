"""The error of the naive forecast on training rows, by which MASE is scaled."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from foldwise.errors import InputError
from foldwise.metrics.inputs import Labels, as_labels, as_numbers, listed, require_same_length, require_whole
from foldwise.metrics.scores import ratios
from foldwise.numerics import totals_by


@dataclass(frozen=True, eq=False)
class History:
    """The training rows' values in time order, and the series of each if there are several.

    The naive forecast repeats the value of `season` rows earlier in the same series. A blank value
    (NaN) keeps its place in the season, and the pairs that include it are skipped.
    """

    values: ArrayLike
    series: ArrayLike | None = None
    season: int = 1


class NaiveScale:
    """Each tested row's scale. A series whose naive error is 0 or unknown is left out, and named."""

    def __init__(self, history: History, series: ArrayLike | None, rows: int) -> None:
        if not isinstance(history, History):
            raise InputError("`history` must be a `History`, such as History(training_values, season=12).")
        require_whole(history.season, "season", least=1)
        if (series is None) != (history.series is None):
            raise InputError("Give the series of both the training rows and the tested rows, or of neither.")
        values = as_numbers(history.values, "history.values", blanks=True)
        trained, tested = _series(history.series, len(values)), _series(series, rows)
        require_same_length(**{"history.values": values, "history.series": trained})
        require_same_length(actual=range(rows), series=tested)

        names, codes = np.unique(np.concatenate([trained, tested]), return_inverse=True)
        trained, tested = codes[: len(values)], codes[len(values) :]
        order, season = np.argsort(trained, kind="stable"), history.season
        trained, values = trained[order], values[order]
        with np.errstate(over="ignore"):
            errors = np.abs(values[season:] - values[:-season])
        paired = (trained[season:] == trained[:-season]) & ~np.isnan(errors)
        of_pair, errors = trained[season:][paired], errors[paired]
        scales = ratios(
            totals_by(of_pair, errors, len(names)), totals_by(of_pair, np.ones(len(errors)), len(names))
        )

        usable = scales > 0
        sizes = np.bincount(tested, minlength=len(names))
        self.scales = np.where(usable, scales, 1.0)[tested]
        # A row's share of its series, so that a long series counts no more than a short one.
        self.shares = usable[tested] / sizes[tested]
        self.lack = f"the training values never change, or number fewer than {season + 1}"
        left_out = names[~usable & (sizes > 0)].tolist()
        self.note = f"leaves out the series {listed(left_out)}: {self.lack}" if left_out else None


def _series(series: ArrayLike | None, rows: int) -> Labels:
    return np.zeros(rows, dtype=np.intp) if series is None else as_labels(series, "series")
