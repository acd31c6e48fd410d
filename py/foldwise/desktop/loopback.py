"""Serve a fixed set of files to this machine alone.

The offline bundle runs this module too, so it needs only the standard library of Python 3.9.
"""

import shutil
import sys
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path, PurePosixPath
from socketserver import ThreadingTCPServer
from threading import Thread
from urllib.parse import unquote, urlsplit

from foldwise.errors import UnavailableError

HOST = "127.0.0.1"
# Fixed, because the browser keeps what it stores under the address, port included.
DEFAULT_PORT = 4267
# Listed here because on Windows `mimetypes` asks the registry, which often calls scripts plain text.
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".webmanifest": "application/manifest+json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".md": "text/plain; charset=utf-8",
}
_HEADERS = {
    # Isolation gives WASM its threads.
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
# A page has the rest of its policy in its own text. A worker that starts from a file gets only this.
_PAGE_POLICY = "frame-ancestors 'none'"
_POLICY = f"default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; {_PAGE_POLICY}"

Site = dict[str, "Path | bytes"]
"""Everything that may be served, by its path. No request is ever turned into a file name."""


def serve_until_interrupted(site: Site, port: int, *, open_browser: bool) -> None:
    with serving(site, port) as address, suppress(KeyboardInterrupt):
        print(f"Foldwise is at {address} (Ctrl-C stops it)", flush=True)
        if open_browser:
            webbrowser.open(address)
        while True:
            time.sleep(3600)


@contextmanager
def serving(site: Site, port: int = 0) -> Iterator[str]:
    """Serve in the background, and give the address. Port 0 takes any free one."""
    try:
        server = _Server(site, port)
    except (OSError, OverflowError) as error:
        raise UnavailableError(
            f"Cannot listen on port {port} ({error}). Choose another with --port."
        ) from error
    with server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            host, port = server.socket.getsockname()
            yield f"http://{host}:{port}/"
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    """Not an HTTPServer, which looks its own name up as it starts, and offline may wait long for that."""

    # On Windows this would let two servers listen on one port.
    allow_reuse_address = sys.platform != "win32"
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, site: Site, port: int) -> None:
        super().__init__((HOST, port), _Handler)
        self.site = site


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def handle(self) -> None:
        # A tab that closes mid-download is no error.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        path = "/index.html" if path == "/" else path
        content = self.server.site.get(path)
        # A foreign site can point its own name at 127.0.0.1; the Host header gives that away.
        if self.headers.get("Host", "").lower().partition(":")[0] not in (HOST, "localhost"):
            self.send_error(HTTPStatus.MISDIRECTED_REQUEST)
        elif isinstance(content, bytes):
            self._begin(HTTPStatus.OK, path, {"Content-Length": str(len(content))})
            if self.command == "GET":
                self.wfile.write(content)
        elif content and content.exists():
            self._send_file(path, content)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_HEAD(self) -> None:
        self.do_GET()

    def _send_file(self, path: str, file: Path) -> None:
        status = file.stat()
        tag = f'"{status.st_mtime_ns}-{status.st_size}"'
        if self.headers.get("If-None-Match") == tag:
            self._begin(HTTPStatus.NOT_MODIFIED, path, {"ETag": tag})
            return
        self._begin(HTTPStatus.OK, path, {"ETag": tag, "Content-Length": str(status.st_size)})
        if self.command == "GET":
            with file.open("rb") as content:
                shutil.copyfileobj(content, self.wfile)

    def _begin(self, status: HTTPStatus, path: str, headers: dict[str, str]) -> None:
        self.send_response(status)
        content_type = _CONTENT_TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")
        policy = _PAGE_POLICY if path.endswith(".html") else _POLICY
        own = {"Content-Type": content_type, "Content-Security-Policy": policy}
        for name, value in {**_HEADERS, **own, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged."""
