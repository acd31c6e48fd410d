"""What the metrics of numbers and forecasts mean."""

from functools import partial

from foldwise.metrics.registry.entry import Metric

_metric = partial(Metric, family="numbers")

METRICS = (
    _metric(
        name="mse",
        title="MSE",
        formula="mean of (predicted − actual)²",
        low=0,
        direction="lower",
        unit="target_squared",
        use="Errors are to be added up or decomposed.",
        pitfall="Its units are squared, and a few large misses dominate it.",
    ),
    _metric(
        name="rmse",
        title="RMSE",
        formula="√MSE",
        low=0,
        direction="lower",
        unit="target",
        use="One overall error is wanted, with large misses counting most.",
        pitfall="Outliers dominate it, and it does not compare across targets of different scale.",
    ),
    _metric(
        name="mae",
        title="MAE",
        formula="mean of |predicted − actual|",
        low=0,
        direction="lower",
        unit="target",
        use="The error must read plainly, or the target has outliers.",
        pitfall="It favours predicting the median, and hides rare large misses.",
    ),
    _metric(
        name="mape",
        title="MAPE",
        formula="100 × mean of |predicted − actual| / |actual|",
        low=0,
        direction="lower",
        unit="percent",
        use="Relative error matters, and the values stay well away from 0.",
        pitfall="It is undefined when an actual value is 0, explodes near 0, and favours predicting too low.",
    ),
    _metric(
        name="rmsle",
        title="RMSLE",
        formula="√mean of (ln(1 + predicted) − ln(1 + actual))²",
        low=0,
        direction="lower",
        use="The target spans orders of magnitude, as counts and prices do.",
        pitfall="It is undefined for a value of −1 or less, and punishes too low more than too high.",
    ),
    _metric(
        name="r2",
        title="R²",
        formula="1 − Σ (predicted − actual)² / Σ (actual − mean actual)²",
        high=1,
        direction="higher",
        use="The share of variance explained is wanted. Predicting the mean scores 0.",
        pitfall="It can be negative, and is undefined when every actual value is the same.",
    ),
    _metric(
        name="adjusted_r2",
        title="Adjusted R²",
        formula="1 − (1 − R²)(rows − 1) / (rows − features − 1)",
        high=1,
        direction="higher",
        use="Models with different numbers of features are scored on the rows that they were fitted to.",
        pitfall="Held-out rows already expose useless features, so there it penalises them twice.",
    ),
    _metric(
        name="mase",
        title="MASE",
        formula=(
            "MAE / MAE of repeating the value one season earlier on the training rows, averaged over series"
        ),
        low=0,
        direction="lower",
        use="Forecasts are compared across series of different scale. Below 1 beats the naive forecast.",
        pitfall="The naive forecast looks one season ahead, so a good long-range forecast can score above 1.",
    ),
    _metric(
        name="interval_coverage",
        title="Interval coverage",
        formula="share of rows with low ≤ actual ≤ high",
        low=0,
        high=1,
        direction="target",
        use="Predicted intervals claim a level, such as 80%, and the claim is to be checked.",
        pitfall="A wide enough interval covers everything, so read it beside the width.",
    ),
    _metric(
        name="interval_width",
        title="Interval width",
        formula="mean of high − low",
        low=0,
        direction="lower",
        unit="target",
        use="Intervals of equal coverage are compared.",
        pitfall="A narrow interval is worthless if its coverage falls short.",
    ),
)
