"""Random weights of the official size, which cost what the official ones do."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from foldwise.desktop.weights.store import convert
from tests.support.checkpoints import config_of, save_checkpoint


@contextmanager
def official_size(kind="classifier"):
    """Gives the checkpoint and its conversion, in a cache of their own."""
    with tempfile.TemporaryDirectory() as folder, patch.dict("os.environ", FOLDWISE_CACHE=folder):
        checkpoint = save_checkpoint(Path(folder, "seeded.ckpt"), config_of("official", kind))
        yield checkpoint, convert(checkpoint, checkpoint.name)
