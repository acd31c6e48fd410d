"""Columns as the inputs of models."""

from foldwise.features.routing import Features, is_input

__all__ = ["Features", "is_input"]
