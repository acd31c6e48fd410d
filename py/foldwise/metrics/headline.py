"""The few metrics to read first for this data, most telling first, each with the reason."""

import numpy as np
from numpy.typing import ArrayLike

from foldwise.metrics.inputs import as_codes, as_numbers, as_weights
from foldwise.metrics.report import HeadlineMetric
from foldwise.numerics import quantile, total, totals_by

# Classes are balanced while the commonest is at most this many times the rarest: 60 to 40.
BALANCED_UP_TO = 1.5
# Tukey's fence for values that are "far out", in interquartile ranges.
OUTLIER_FENCE = 3.0


def headline_for_classes(
    actual: ArrayLike, *, probabilities: bool = True, weights: ArrayLike | None = None
) -> list[HeadlineMetric]:
    """Choose the metrics to read first for these labels. `probabilities` says whether models give them."""
    codes = as_codes(actual, "actual")
    sizes = totals_by(codes, as_weights(weights, len(codes)))
    sizes = sizes[sizes > 0]
    largest, smallest = sizes.max() / total(sizes), sizes.min() / total(sizes)
    picks = {}
    if len(sizes) == 1:
        picks["accuracy"] = "Only one class is present, so the share of right answers is all there is to see."
    elif sizes.max() <= BALANCED_UP_TO * sizes.min():
        least, most = _percent(smallest), _percent(largest)
        shares = f"{least} of rows each" if least == most else f"{least} to {most} of rows"
        picks["accuracy"] = f"The classes are balanced ({shares})."
    else:
        picks["mcc"] = (
            f"The classes are imbalanced: always answering the commonest is {_percent(largest)} accurate, "
            "but earns nothing here."
        )
        picks["f1"] = (
            f"The rarest class is {_percent(smallest)} of rows; F1 counts misses and false alarms only."
        )
        if probabilities:
            picks["pr_auc"] = "It shows how well a class is found at every threshold, however rare it is."
    if probabilities and len(sizes) > 1:
        picks["roc_auc"] = "It shows how well the rows are ranked, whatever the threshold."
    if probabilities:
        picks["log_loss"] = "It shows whether the probabilities can be taken at their word."
    return as_headline(picks)


def headline_for_numbers(actual: ArrayLike, *, forecast: bool = False) -> list[HeadlineMetric]:
    """Choose the metrics to read first for these numbers. A `forecast` has a history, and so a MASE."""
    values = as_numbers(actual, "actual")
    lower, upper = quantile(values, 0.25), quantile(values, 0.75)
    reach = OUTLIER_FENCE * (upper - lower)
    outliers = np.count_nonzero((values < lower - reach) | (values > upper + reach))

    picks = {"mase": "Below 1, the forecast beats repeating an earlier value."} if forecast else {}
    if outliers:
        picks["mae"] = f"Outliers ({outliers:,} of {len(values):,} values) dominate RMSE, and sway this less."
    picks["rmse"] = "It is the overall error in the target's units, with large misses counting most."
    picks.setdefault("mae", "It reads plainly: the average miss, in the target's units.")
    if values.min() < values.max():
        picks["r2"] = "It is the share of the target's variance that the predictions explain."
    if values.min() > 0 or values.max() < 0:
        picks["mape"] = "The actual values never reach 0, so errors can be read as percentages."
    return as_headline(picks)


def as_headline(reasons: dict[str, str]) -> list[HeadlineMetric]:
    return [{"metric": name, "reason": reason} for name, reason in reasons.items()]


def _percent(share: float) -> str:
    return f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.2%}"
