"""What each size of compact model costs to ship and to run. Its error comes from training it."""

import tempfile
from pathlib import Path
from statistics import median
from unittest.mock import patch

from models.pretrain.architecture import SIZES, config_of
from tests.benchmarks.one_split import in_a_fresh_process
from tests.support.checkpoints import save_checkpoint

SPLIT = {"training_rows": 667, "test_rows": 333, "columns": 20, "members": 8, "threads": 1}


def run():
    with tempfile.TemporaryDirectory() as folder, patch.dict("os.environ", FOLDWISE_CACHE=folder):
        for size in SIZES:
            checkpoint = save_checkpoint(Path(folder, f"{size}.ckpt"), config_of("classifier", size))
            seconds = median(in_a_fresh_process(checkpoint, **SPLIT)[0] for _ in range(3))
            yield f"{size}: the checkpoint", f"{checkpoint.stat().st_size / 1e6:.1f} MB", "at most 5 MB"
            yield f"{size}: a split of 1,000 × 20 with 8 members", f"{seconds:.2f} s of processor time", ""
