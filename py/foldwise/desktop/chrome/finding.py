"""Find a Chrome or Chromium, and say how to start it."""

import os
import shutil
from pathlib import Path

from foldwise.errors import UnavailableError

FLAGS = (
    # Headless Chrome otherwise hides the GPU, and on Linux WebGPU too.
    "--enable-gpu",
    "--enable-unsafe-webgpu",
    # Neither the page nor Chrome itself can reach past this machine.
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_COMMANDS = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome")
_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "$HOME/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/opt/google/chrome/chrome",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
)


def find_chrome() -> str | None:
    """The setting, PATH, then the usual places. None leaves it to a Chromium that Playwright installed."""
    if chosen := os.environ.get("FOLDWISE_CHROME"):
        if found := shutil.which(chosen):
            return found
        raise UnavailableError(f"FOLDWISE_CHROME is {chosen}, which is no program. Set it to Chrome's path.")
    places = (os.path.expandvars(place) for place in _PLACES)
    return next(filter(None, map(shutil.which, _COMMANDS)), None) or next(
        (place for place in places if Path(place).is_file()), None
    )
