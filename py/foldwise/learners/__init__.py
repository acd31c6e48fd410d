"""Models that learn from training rows and predict test rows."""
