"""Models of a series' own past: exponential smoothing, Theta, drift, and one for intermittent counts."""
