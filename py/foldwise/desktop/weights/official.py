"""The official TabICLv2 checkpoints, pinned."""

from foldwise.desktop.weights.hub import HubFile
from foldwise.network.config import Config, Kind

REPOSITORY = "jingang/TabICL"
REVISION = "4dcd344ece2c00be9e831fdd35bed57b5ad83e19"

RELEASES: dict[Kind, HubFile] = {
    "classifier": HubFile(
        "official classifier",
        REPOSITORY,
        REVISION,
        "tabicl-classifier-v2-20260212.ckpt",
        110_368_038,
        "bdc7dbd5e4ff21f8f0456fcf90c6b7cdf72dbea960f2d05b19bec19f9b3d4ed0",
    ),
    "regressor": HubFile(
        "official regressor",
        REPOSITORY,
        REVISION,
        "tabicl-regressor-v2-20260212.ckpt",
        114_324_594,
        "0db9cb538f114e79026bf08f45f41ad8dd7ad2de2aaca9a5ca8cd3bd9748ae7a",
    ),
}

CONFIGS: dict[Kind, Config] = {
    "classifier": Config(row_rope_interleaved=False),
    "regressor": Config(row_rope_interleaved=False, max_classes=0, bias_free_ln=True),
}
