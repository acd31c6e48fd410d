"""The bundle for machines with no network: `bundle` makes it, and `serve` travels in it."""
