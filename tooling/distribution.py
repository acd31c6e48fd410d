"""What a release hands out, in dist/."""

from pathlib import Path

from tooling import extension
from tooling.environment import PYTHON
from tooling.files import checksums, named_files, write_zip
from tooling.shell import DIST, VERSION, run
from tooling.site import SITE

WHEEL = DIST / f"foldwise-{VERSION}-py3-none-any.whl"
OFFLINE_BUNDLE = DIST / f"foldwise-{VERSION}-offline.zip"
CHECKSUMS = DIST / "SHA256SUMS"


def make() -> list[Path]:
    run(PYTHON, "-m", "hatchling", "build", "--target", "wheel", "--directory", DIST)
    run(PYTHON, "-m", "tooling.offline.bundle", OFFLINE_BUNDLE)
    site = write_zip(DIST / f"foldwise-{VERSION}-site.zip", named_files(SITE))
    made = [WHEEL, OFFLINE_BUNDLE, site, extension.pack()]
    CHECKSUMS.write_bytes(checksums({path.name: path for path in made}))
    return [*made, CHECKSUMS]
