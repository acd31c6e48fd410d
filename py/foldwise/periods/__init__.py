"""Periods as people write them, read as times and spelled again. A column's type and digest stay as read."""
