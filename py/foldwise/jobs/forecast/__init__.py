"""A forecast as a planner reads it: how close it usually comes, where it misses most, and its charts."""
