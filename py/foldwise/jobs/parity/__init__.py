"""Whether two runners give the same answer: each observes itself, and the observations are compared."""

from foldwise.jobs.parity.comparison import compare
from foldwise.jobs.parity.observation import Subset, observe

__all__ = ["Subset", "compare", "observe"]
