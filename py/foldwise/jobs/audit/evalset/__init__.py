"""Checks of an eval set and the results on it: pass rates, class mix, labels, diagnosis and readiness."""
