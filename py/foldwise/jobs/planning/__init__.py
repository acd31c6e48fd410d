"""From a question to a problem. The plan, which is the columns and the regime, may look at every row."""

from foldwise.jobs.planning.kinds import problems_for_upcoming
from foldwise.jobs.planning.regime import prepare
from foldwise.jobs.planning.setting import review

__all__ = ["prepare", "problems_for_upcoming", "review"]
