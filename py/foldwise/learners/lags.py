"""The columns that tell a model of tables what was known of each row's series."""

from collections.abc import Iterator, Sequence

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.learner import Rows
from foldwise.learners.past import Past, Record
from foldwise.learners.series.panel import divided
from foldwise.table import Column

# A level is the mean of a whole season, unless that is too long to say where the series stands now.
_SHORTEST_WINDOW, _LONGEST_WINDOW = 4, 24
_RECENT = (1, _SHORTEST_WINDOW, _LONGEST_WINDOW)
_SEASONS_AVERAGED = 4
_MOST_CLASSES_FOLLOWED = 5
_MOST_PHASES = 52


def most_lags(features: Sequence[Column]) -> int:
    """Count the columns that are added to these, at most."""
    return 1 + 9 * _MOST_CLASSES_FOLLOWED + len(_RECENT) * sum(each.type == "number" for each in features)


def inputs_for_classes(past: Past, rows: Rows, as_of: Ints) -> list[Column]:
    """Give the rows' own columns, and the past shares of the commonest classes."""
    level = past.recent(rows, as_of, _window(past))
    commonest = np.argsort(-np.count_nonzero(past.labels, axis=0), kind="stable")
    followed = commonest[: 1 if past.fold.classes <= 2 else _MOST_CLASSES_FOLLOWED]
    shares = [
        Column(f"past: {name} {at}", "number", lag[:, at].copy())
        for name, lag in (_lags(past, rows, as_of, level) | {"level": level}).items()
        for at in followed
    ]
    return [*_own_and_lead(past, rows, as_of), *shares]


def inputs_for_numbers(past: Past, rows: Rows, as_of: Ints, expected: Floats, scales: Floats) -> list[Column]:
    """Give the rows' own columns, and their past as it differs from what is expected, in `scales`."""
    values = expected[:, None]
    lags = _lags(past, rows, as_of, values) | {"level": past.recent(rows, as_of, _window(past)) - values}
    columns = [Column(f"past: {name}", "number", divided(lag[:, 0], scales)) for name, lag in lags.items()]
    if 1 < past.season <= _MOST_PHASES:
        # By this a young series takes the season of its elders.
        phases, names = past.periods(rows) % past.season, tuple(map(str, range(past.season)))
        columns.append(Column("past: phase", "category", codes=phases.astype(np.int32), levels=names))
    return [*_own_and_lead(past, rows, as_of), *columns, *_departures(past, rows, as_of)]


def _own_and_lead(past: Past, rows: Rows, as_of: Ints) -> list[Column]:
    lead = Column("periods ahead", "number", past.lead(rows, as_of))
    return [*(column.take(rows.at) for column in rows.features), lead]


def _window(past: Past) -> int:
    return past.season if _SHORTEST_WINDOW < past.season <= _LONGEST_WINDOW else _SHORTEST_WINDOW


def _lags(past: Past, rows: Rows, as_of: Ints, base: Floats) -> dict[str, Floats]:
    """Describe each row's past by how it departs from `base`. Without a past, that is NaN."""
    window = _window(past)
    trend = past.recent(rows, as_of, window) - past.recent(rows, as_of, window, skip=window)
    lags = {
        "latest": past.recent(rows, as_of) - base,
        "latest few": past.recent(rows, as_of, _SHORTEST_WINDOW - 1) - base,
        "long run": past.recent(rows, as_of, _SEASONS_AVERAGED * window) - base,
        "trend": trend,
        "trend carried on": trend * past.lead(rows, as_of)[:, None],
    }
    if past.season > 1:
        last_season = past.same_phase(rows, as_of)
        lags["last season"] = last_season - base
        lags["move last season"] = last_season - past.recent(rows, as_of - past.season, window)
        lags["last seasons"] = past.same_phase(rows, as_of, _SEASONS_AVERAGED) - lags["long run"] - base
    return lags


def _departures(past: Past, rows: Rows, as_of: Ints) -> Iterator[Column]:
    """Give each number less its recent means, since the series' level already holds what those did."""
    for known, column in zip(past.train.features, rows.features, strict=True):
        if column.type == "number" and len(had := past.train[np.flatnonzero(~known.missing[past.train.at])]):
            record = Record(past.keys(had), past.periods(had), known.values[had.at, None])
            for count in _RECENT:
                recent = record.recent(past.keys(rows), as_of, count)[:, 0]
                yield Column(f"past: {column.name} {count}", "number", column.values[rows.at] - recent)
