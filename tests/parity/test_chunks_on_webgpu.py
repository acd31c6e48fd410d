import numpy as np
import pandas as pd

import foldwise
from foldwise.desktop import server
from tests.support.checkpoints import config_of, save_checkpoint
from tests.support.sites import in_release, replace_in

# Of the official width, for which onnxruntime has kernels of their own when they are given one row.
SHALLOW = {"col_num_blocks": 1, "col_num_inds": 8, "row_num_blocks": 1, "icl_num_blocks": 2}


def test_a_gpu_that_takes_one_row_at_a_time_agrees_with_the_desktop(tmp_path, monkeypatch):
    def small_gpu(*models, app_site=server.app_site):
        site, limit = app_site(*models), "largest_buffer:Math.min("
        replace_in(site, in_release(site, "bridge.js"), limit, f"{limit}16384,")
        return site

    monkeypatch.setattr(server, "app_site", small_gpu)
    checkpoint = save_checkpoint(tmp_path / "shallow.ckpt", config_of("official", "regressor") | SHALLOW)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(15, 4)), columns=list("abcy"))
    report = foldwise.parity(
        frame, target="y", task="regression", weights=checkpoint, runner="webgpu", ensemble=1, models="tabicl"
    )
    assert report["passed"]
    assert report["runs"]["browser"]["dispatches"] > 800, "it would take about 100 in one piece"
