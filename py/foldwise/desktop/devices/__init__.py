"""Where the desktop runs TabICL: what `--device` and `--precision` mean."""

from foldwise.desktop.devices.choice import check_device, open_network

__all__ = ["check_device", "open_network"]
