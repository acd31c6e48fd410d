"""From a question to a problem. The plan, which is the columns and the regime, may look at every row."""

from foldwise.jobs.planning.regime import prepare, problems_for_upcoming
from foldwise.jobs.planning.setting import Setting, review

__all__ = ["Setting", "prepare", "problems_for_upcoming", "review"]
