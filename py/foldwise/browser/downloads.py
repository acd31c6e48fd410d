"""A written table as the page takes it, to save it. web/app/results/files.ts is the other side."""

import base64

from foldwise.aliases import Json
from foldwise.table import Written


def for_download(written: Written) -> Json:
    findings = [finding.to_json() for finding in written.findings]
    return {"base64": base64.b64encode(written.data).decode(), "findings": findings}
