"""Splits whose indices must be the same on every host, and in every release."""

import numpy as np

from tests.splits.tables import days, splits_of, table_of

REGIMES = {"iid": {}, "grouped": {"group": "g"}, "temporal": {"time": "t"}}


def mixed_table(rows, groups):
    random = np.random.RandomState(rows)
    draw = random.random_sample
    return table_of(
        y=np.floor(4 * draw(rows) * draw(rows)),
        g=np.floor(groups * draw(rows) * draw(rows)),
        h=np.floor(2 * draw(rows)),
        t=days("2020-01-01", 1_500)[np.floor(1_500 * draw(rows)).astype(np.int64)],
    )


def every_design():
    digests = {}
    for rows, groups in ((60, 7), (900, 40), (5_000, 700)):
        table = mixed_table(rows, groups)
        for regime, choices in REGIMES.items():
            for name, design in {
                "default": {},
                "regression": {"task": "regression"},
                "four folds": {"folds": 4},
                "holdout": {"holdout": True},
            }.items():
                digests[f"{rows} {regime} {name}"] = splits_of(table, **choices, **design).digest
        digests[f"{rows} two keys"] = splits_of(table, group=["g", "h"]).digest
        digests[f"{rows} horizon"] = splits_of(table, time="t", horizon="3 months", gap="1 week").digest
    return digests


def million_row_holdouts():
    table = mixed_table(1_000_000, 40_000)
    digests = {regime: splits_of(table, **choices).digest for regime, choices in REGIMES.items()}
    return digests | {"regression": splits_of(table, task="regression").digest}
