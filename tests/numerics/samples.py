"""Seeded inputs, made without any operation whose bits depend on the host."""

import numpy as np

from foldwise import numerics


def spread_over_magnitudes(count, lowest_power, highest_power, *, signed=False):
    random = np.random.RandomState(7)
    powers = random.randint(lowest_power, highest_power + 1, count, dtype=np.int32)
    values = np.ldexp(0.5 + random.random_sample(count) / 2, powers)
    return values * random.choice([-1.0, 1.0], count) if signed else values


def every_function():
    wide = spread_over_magnitudes(100_000, -1070, 1023, signed=True)
    narrow = spread_over_magnitudes(100_000, -8, 10, signed=True)
    values = np.concatenate([wide, narrow, [0.0, -1.0, np.inf, -np.inf]])
    elementary = [numerics.log, numerics.log2, numerics.log1p, numerics.exp, numerics.expm1]
    return {
        **{function.__name__: function(values) for function in elementary},
        "log_gamma": numerics.log_gamma(np.abs(narrow)),
        "total": [numerics.total(narrow[:count]) for count in (0, 7, 129, 8193, 100_000)],
        "row_totals": [numerics.row_totals(narrow.reshape(-1, width)) for width in (2, 10, 10_000)],
        "variance": numerics.sample_variance(narrow),
        "quantile": numerics.quantile(narrow, 0.025),
        "normal": numerics.normal_critical(0.95),
        "student": [numerics.student_critical(0.95, freedom) for freedom in (1, 2, 29, 59)],
        "p_value": [numerics.student_p_value(t, 29) for t in narrow[:50].tolist()],
    }
