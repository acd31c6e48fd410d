"""Check this bundle against its checksums, then serve the Foldwise app to this machine."""

import argparse
import hashlib
import sys
from pathlib import Path

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("This bundle needs Python 3.9 or later.")

APP, CHECKSUMS = "app", "SHA256SUMS"
_BUNDLE = Path(__file__).resolve().parent
_REMEDY = "Copy the zip again, and unpack all of it."


def main() -> None:
    # First, so that a damaged server is named as such and never imported.
    names = _verified_names()
    # Python leaves the script's folder out of its path in its embeddable build for Windows.
    sys.path.insert(0, str(_BUNDLE))
    from foldwise.desktop.loopback import DEFAULT_PORT, Site, serve_until_interrupted
    from foldwise.errors import UnavailableError

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verify", action="store_true", help="only check the files")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N", help="0 takes a free one")
    parser.add_argument("--open", action="store_true", help="open the app in the browser")
    options = parser.parse_args()
    if options.verify:
        print(f"All {len(names)} files match their checksums.")
        return
    site: Site = {name.removeprefix(APP): _BUNDLE / name for name in names if name.startswith(f"{APP}/")}
    try:
        serve_until_interrupted(site, options.port, open_browser=options.open)
    except UnavailableError as error:
        print(error, file=sys.stderr)
        sys.exit(3)


def _verified_names() -> list[str]:
    try:
        lines = (_BUNDLE / CHECKSUMS).read_text("utf-8").splitlines()
        digests = {name: digest for digest, name in (line.split("  ", 1) for line in lines)}
    except (OSError, ValueError):
        digests = {}
    # The list ends with this file, so one that was cut short lacks it.
    if "serve.py" not in digests:
        sys.exit(f"{CHECKSUMS} is missing or damaged. {_REMEDY}")
    if faults := [f"{name} {fault}" for name, digest in digests.items() if (fault := _fault(name, digest))]:
        sys.exit("\n".join([*faults, _REMEDY]))
    return list(digests)


def _fault(name: str, digest: str) -> str:
    try:
        return "" if hashlib.sha256((_BUNDLE / name).read_bytes()).hexdigest() == digest else "has changed."
    except OSError as error:
        return f"cannot be read: {error.strerror}."


if __name__ == "__main__":
    main()
