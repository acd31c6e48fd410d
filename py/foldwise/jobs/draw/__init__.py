"""An eval set drawn from a pool of cases, so that its classes match the workload."""

from foldwise.jobs.draw.job import Drawn, draw_set

__all__ = ["Drawn", "draw_set"]
