"""Failures that a user can act on. Each message names the cause and, where there is one, the fix."""

from foldwise.wording import as_keyword, worded


class FoldwiseError(Exception):
    """Base of every error that front ends show as a message rather than a traceback."""

    @property
    def message(self) -> str:
        """With its mentions of options left for a host to word."""
        return super().__str__()

    def __str__(self) -> str:
        return worded(self.message, as_keyword)


class InputError(FoldwiseError, ValueError):
    """A table, file or option is not usable as given."""


class UnavailableError(FoldwiseError, RuntimeError):
    """Something that the run needs is missing here: a browser, WebGPU, weights or a disk to write to."""
