"""Failures that a user can act on. Each message names the cause and, where there is one, the fix."""


class FoldwiseError(Exception):
    """Base of every error that front ends show as a message rather than a traceback."""


class InputError(FoldwiseError, ValueError):
    """A table, file or option is not usable as given."""


class UnavailableError(FoldwiseError, RuntimeError):
    """Something that the run needs is missing here: a browser, WebGPU, weights or a disk to write to."""
