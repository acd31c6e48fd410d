"""The manifest, and the zip for the Web Store."""

import io
import json
import re
import struct
from zipfile import ZipFile

import pytest

from foldwise.version import __version__
from tooling import extension
from tooling.shell import ROOT

# Where the panel gets data, the namespaces of XML, a guide that a warning links to, and this machine.
HOSTS = {"docs.google.com", "accounts.google.com", "sheets.googleapis.com", "*.googleusercontent.com"}
HOSTS |= {"huggingface.co", "*.huggingface.co", "*.hf.co", "www.w3.org", "web.dev", "0.0.0.0"}
OF_CODE = re.compile(rb"https?://(?:[\w.-]*cdn[\w.-]*|[\w./@-]+\.(?:m?js|wasm|whl)\b)")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The files of the zip, and under ARCHIVE/NAME those of its archives of Python."""
    with ZipFile(extension.pack(tmp_path_factory.mktemp("store"))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
        assert len(files) == len(archive.namelist())
    inner = {}
    for name in [name for name in files if name.endswith(".zip")]:
        with (
            ZipFile(io.BytesIO(files[name])) as outer,
            ZipFile(io.BytesIO(outer.read("files.zip"))) as archive,
        ):
            inner |= {f"{name}/{each}": archive.read(each) for each in archive.namelist()}
    return files, inner


def policy_of(manifest):
    rules = (rule.split() for rule in manifest["content_security_policy"]["extension_pages"].split(";"))
    return {name: sources for name, *sources in rules}


def test_all_code_is_packaged_and_no_page_has_a_way_in():
    manifest = extension.manifest({})
    policy = policy_of(manifest)
    assert (policy["default-src"], policy["script-src"]) == (["'self'"], ["'self'", "'wasm-unsafe-eval'"])
    assert not {"content_scripts", "externally_connectable", "web_accessible_resources", "sandbox"} & set(
        manifest
    )
    assert manifest["permissions"] == ["sidePanel", "activeTab", "scripting"]


def test_only_a_client_id_brings_the_sheets_api_and_the_docs_explain_every_permission():
    plain, full = (
        extension.manifest({}),
        extension.manifest({extension.CLIENT_ID: "id", extension.KEY: "key"}),
    )
    assert set(full) - set(plain) == {"oauth2", "key"}
    assert set(full["permissions"]) - set(plain["permissions"]) == {"identity"}
    (api,) = set(policy_of(full)["connect-src"]) - set(policy_of(plain)["connect-src"])
    assert api.startswith("https://sheets.googleapis.com/")
    docs = (ROOT / "docs" / "publishing.md").read_text("utf-8")
    assert [
        each for each in full["permissions"] + full["host_permissions"] if f"|`{each}`|" not in docs
    ] == []


def test_the_zip_is_ready_for_the_web_store(package):
    files, _ = package
    manifest = json.loads(files["manifest.json"])
    assert (manifest["manifest_version"], manifest["version"]) == (3, __version__)
    assert len(manifest["description"]) <= 132
    assert {manifest["side_panel"]["default_path"], manifest["background"]["service_worker"]} < set(files)
    sizes = {size: struct.unpack(">II", files[path][16:24]) for size, path in manifest["icons"].items()}
    assert sizes == {str(size): (size, size) for size in (16, 32, 48, 128)}
    assert [name for name in files if name.startswith((".", "_")) or name.endswith(".map")] == []


def test_the_zip_names_no_address_of_remote_code(package):
    files, inner = package
    named = {
        (name, host.decode())
        for name, content in files.items()
        if name.endswith((".js", ".html", ".css", ".json", ".py"))
        for host in re.findall(rb"https?://([\w*-]+\.[\w.-]+)", content)
    }
    assert {host for _, host in named} >= {"docs.google.com", "huggingface.co"}
    assert [(name, host) for name, host in named if host not in HOSTS] == []
    # Libraries' binaries and licences cite papers and home pages, so only these forms count there.
    assert [
        (name, found[0]) for name, content in (files | inner).items() if (found := OF_CODE.search(content))
    ] == []


def test_the_zip_has_the_source_of_each_of_our_python_modules(package):
    files, inner = package
    compiled = [name.partition("foldwise.zip/")[2] for name in inner if "foldwise.zip/" in name]
    assert "foldwise/browser/entry.pyc" in compiled
    for name in (each.replace(".pyc", ".py") for each in compiled):
        assert files[f"source/{name}"] == (ROOT / "py" / name).read_bytes()
