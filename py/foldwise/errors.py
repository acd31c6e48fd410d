"""Failures that a user can act on. Each message names the cause and, where there is one, the fix."""

from foldwise.wording import as_keyword, worded


class FoldwiseError(Exception):
    """Base of every error that front ends show as a message rather than a traceback."""

    def __init__(self, message: str = "") -> None:
        super().__init__(worded(message, as_keyword))
        self.message = message
        """With its mentions of options left for a host to word."""


class InputError(FoldwiseError, ValueError):
    """A table, file or option is not usable as given."""


class UnavailableError(FoldwiseError, RuntimeError):
    """Something that the run needs is missing here: a browser, WebGPU, weights or a disk to write to."""
