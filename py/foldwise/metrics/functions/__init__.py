"""Each metric as a plain function: `name(actual, predicted, *, weights=None, ...) -> float | None`."""
