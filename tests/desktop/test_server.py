import re
import signal
import sys
from urllib.parse import urlsplit

import pytest

import foldwise
from foldwise.desktop.server import app_site, serving
from foldwise.errors import UnavailableError
from tests.support.command_line import FOLDWISE
from tests.support.servers import get, started
from tests.support.sites import in_release


@pytest.fixture
def address():
    with serving(app_site([])) as address:
        yield address


def test_the_app_is_isolated_and_may_connect_only_to_its_origin(address):
    script = in_release(app_site([]), "bridge.js")
    status, headers, _ = get(address, f"{script}?v=1")
    assert (status, headers["Content-Type"]) == (200, "text/javascript")
    assert headers["Cross-Origin-Embedder-Policy"] == "require-corp"
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert get(address, script, **{"If-None-Match": headers["ETag"]})[0] == 304


def test_the_socket_is_bound_to_loopback(address):
    """The address is the socket's own account of where it listens."""
    assert urlsplit(address).hostname == "127.0.0.1"


@pytest.mark.parametrize(
    "path", ["/../../build.py", "/%2e%2e/%2e%2e/build.py", "/..%5c..%5cbuild.py", "/models/", "/.stamps/app"]
)
def test_nothing_but_the_app_is_served(address, path):
    assert get(address, path)[0] == 404


@pytest.mark.parametrize("name", ["foldwise.invalid", "localhost.invalid:4267", "127.0.0.1.invalid", ""])
def test_a_request_under_a_foreign_name_is_refused(address, name):
    status, _, body = get(address, "/LICENSE", Host=name)
    assert (status, b"BSD" in body) == (421, False)


def test_localhost_is_answered_on_any_port_so_that_a_tunnel_works(address):
    status, _, body = get(address, "/LICENSE", Host="LocalHost:8000")
    assert (status, b"BSD" in body) == (200, True)


def test_an_install_without_the_app_says_why_before_it_looks_for_weights(tmp_path, monkeypatch):
    (tmp_path / "why-no-app.txt").write_text("Node was missing.")
    monkeypatch.setattr("foldwise.desktop.bundled.bundled", lambda relative: tmp_path / relative)
    with pytest.raises(UnavailableError, match=r"Node was missing\. .* --force-reinstall"):
        foldwise.serve(weights="official")


def test_a_port_in_use_names_the_option(address):
    with pytest.raises(UnavailableError, match="--port"), serving({}, urlsplit(address).port):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_serve_offers_the_users_weights_first_and_stops_quietly(seeded_checkpoint):
    with started(FOLDWISE, "serve", "--weights", seeded_checkpoint("compact", "regressor")) as (
        server,
        address,
    ):
        index = get(address, in_release(app_site([]), "models/index.json"))[2].decode()
        server.send_signal(signal.SIGINT)
        assert (server.communicate()[1], server.returncode) == ("", 0)
    assert re.findall(r'"name": "(.*?)"', index) == ["seeded-compact-regressor.ckpt", "compact", "compact"]
