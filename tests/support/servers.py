"""Starting one of Foldwise's servers as a user would, and asking it for a file."""

import http.client
import re
import subprocess
from contextlib import closing, contextmanager
from urllib.parse import urlsplit


def get(address, path, **headers):
    with closing(http.client.HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


@contextmanager
def started(*command, **options):
    """Gives the server's process and the address that it prints."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*command, "--port", "0"], **pipes, **options) as server:
        try:
            line = server.stdout.readline()
            assert line, server.stderr.read()
            yield server, re.search(r"http\S+", line)[0]
        finally:
            server.kill()
