"""From series as they are kept to what a forecast learns from: one row for each series and period."""
