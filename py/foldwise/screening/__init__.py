"""What could make a score untrustworthy: leaking columns, hidden structure and thin data."""
