"""A loopback stand-in for the model hub, and a `foldwise` process that believes in it."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from foldwise.desktop.weights.official import RELEASES, REPOSITORY, REVISION

# The pinned hashes are those of the real files, so the process pins the stand-in's files instead.
DRIVER = """
import dataclasses, json, sys
from foldwise.desktop.cli import main
from foldwise.desktop.weights import official, verification
setup = json.loads(sys.argv.pop(1))
for kind, pins in setup["pins"].items():
    official.RELEASES[kind] = dataclasses.replace(official.RELEASES[kind], **pins)
if setup["answers"]:
    verification.published_answers = lambda: setup["answers"]
main()
"""


class Hub(ThreadingHTTPServer):
    def __init__(self, checkpoints, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        contents = {kind: path.read_bytes() for kind, path in checkpoints.items()}
        self.files = {
            f"/{REPOSITORY}/resolve/{REVISION}/{RELEASES[kind].file}": content
            for kind, content in contents.items()
        }
        self.pins = {
            kind: {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
            for kind, content in contents.items()
        }
        self.folder, self.requests, self.status = folder, [], 200
        self.endpoint, self.sent = f"http://127.0.0.1:{self.server_port}", 0
        self.has_ranges, self.stalls_at, self.breaks_after = True, None, None
        """A position in the file, and a number of bytes in each connection."""
        self.answering = threading.Event()
        self.answering.set()

    @property
    def downloads(self):
        return sum(method == "GET" and path in self.files for method, path in self.requests)

    def foldwise(self, *arguments, answers=None, before=""):
        env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        env |= {
            "HF_ENDPOINT": self.endpoint,
            "HF_TOKEN": "hf_expired",
            "HF_HOME": str(self.folder / "hub"),
            "FOLDWISE_CACHE": str(self.folder / "cache"),
            "NO_PROXY": "127.0.0.1",
        }
        setup = json.dumps({"pins": self.pins, "answers": answers})
        command = [sys.executable, "-c", before + DRIVER, setup, *map(str, arguments)]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=180)


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        hub.requests.append((self.command, self.path))
        if not hub.answering.is_set():
            hub.answering.wait()
            return b""
        # The hub refuses an expired token, even for a public file.
        status = 401 if "Authorization" in self.headers else hub.status if self.path in hub.files else 404
        whole = hub.files[self.path] if status == 200 else b""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.has_ranges else 0
        self.send_response(206 if whole and start else status)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", f'"{hashlib.sha256(whole).hexdigest()}"')
        self.send_header("X-Xet-Hash", "0" * 64)
        self.send_header("X-Xet-Refresh-Route", f"{hub.endpoint}/xet")
        self.send_header("Content-Length", str(len(whole[start:])))
        self.end_headers()
        return whole[start : hub.stalls_at][: hub.breaks_after]

    def do_GET(self):
        hub, content = self.server, self.do_HEAD()
        hub.sent += len(content)
        with suppress(ConnectionError):
            self.wfile.write(content)
        if hub.stalls_at is not None:
            self.rfile.read(1)

    def log_message(self, *_):
        pass


@contextmanager
def stand_in_hub(checkpoints, folder):
    with Hub(checkpoints, folder) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield hub
        finally:
            hub.answering.set()
            hub.shutdown()
