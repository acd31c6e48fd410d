import subprocess
import sys
from pathlib import Path

from foldwise.desktop.bundled import bundled

SAMPLES = bundled("web/samples")
FOLDWISE = Path(sys.executable).with_name("foldwise")


def run_foldwise(*arguments, **options):
    command = [FOLDWISE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
