"""Changing the built site before it is served, and a plain static host to serve it from."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


def content(site, path):
    return site[path] if isinstance(site[path], bytes) else site[path].read_bytes()


def in_release(site, name):
    """The path of a file in the release's folder, whose name is a hash."""
    (path,) = [path for path in site if path.startswith("/releases/") and path.endswith(f"/{name}")]
    return path


def replace_in(site, path, old, new):
    assert old.encode() in content(site, path)
    site[path] = content(site, path).replace(old.encode(), new.encode())


def prepend_to_worker(site, script, name="bridge.js"):
    """Python's worker, or with "inference.js" each of those that run WASM."""
    path = in_release(site, name)
    site[path] = script.encode() + content(site, path)


class Host(ThreadingHTTPServer):
    """Answers only GET, with no header that a bare static host would not send but those that it is given."""

    request_queue_size = 64

    def __init__(self, files, folder, headers):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.folder, self.extra_headers = files, folder, headers
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.address = f"{self.origin}{folder}/"
        self.redirects, self.requests, self.is_down = {}, [], False
        self.types = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
        self.types |= {"svg": "image/svg+xml", "wasm": "application/wasm"}
        self.finishing = threading.Event()
        """While this is clear, every answer stops halfway."""
        self.finishing.set()


class Handler(BaseHTTPRequestHandler):
    def handle(self):
        if not self.server.is_down:
            with suppress(ConnectionError):
                super().handle()

    def do_GET(self):
        host, path = self.server, urlsplit(self.path).path
        host.requests.append(path)
        name = path.removeprefix(host.folder) + ("index.html" if path.endswith("/") else "")
        is_found = path.startswith(host.folder) and name in host.files
        body = content(host.files, name) if is_found else b""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        body, found = body[start:], 206 if start else 200
        self.send_response(302 if name in host.redirects else found if is_found else 404)
        if name in host.redirects:
            self.send_header("Location", host.redirects[name])
        self.send_header("Content-Type", host.types.get(name.rpartition(".")[2], "application/octet-stream"))
        self.send_header("Content-Length", str(len(body)))
        for header in host.extra_headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        self.server.finishing.wait()
        self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


@contextmanager
def hosting(files, folder="", headers=None):
    with Host(files, folder, headers or {}) as host:
        threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield host
        finally:
            host.finishing.set()
            host.shutdown()
