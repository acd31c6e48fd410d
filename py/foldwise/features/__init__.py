"""Columns as the inputs of models."""

from foldwise.features.routing import Features

__all__ = ["Features"]
