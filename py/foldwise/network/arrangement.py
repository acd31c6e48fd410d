"""How to share a machine's cores: between passes of the network, or within one.

Whole passes side by side scale almost perfectly, but each needs memory of its own. The threads of one pass
need none, but wait for each other at every operator.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Demand:
    passes: int
    bytes_each: int
    operations_each: int


@dataclass(frozen=True)
class Arrangement:
    lanes: int = 1
    threads: int = 1
    """Of each lane."""
    speedup: float = 1.0
    """About how many times as fast as one pass after another on one thread."""


def on_lanes(demand: Demand, cores: int, room: int) -> Arrangement:
    """The fewest lanes of one thread that finish soonest: 8 passes take two rounds on 4 lanes, as on 7."""
    most = max(1, min(cores, room // demand.bytes_each))
    rounds = -(-demand.passes // most)
    return Arrangement(-(-demand.passes // rounds), 1, demand.passes / rounds)
