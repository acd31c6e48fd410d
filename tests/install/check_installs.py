"""Every way to install, each in a clean environment outside the checkout: `python3 build.py check-install`.

These download packages and take minutes, so the file's name keeps them out of the test suite.
The installs from source take the last commit, as git does.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from foldwise.desktop.server import app_site
from tests.install.offline import cache_as_official, unpack
from tests.support.command_line import SAMPLES
from tests.support.servers import get, started
from tests.web.actions import evaluate_quickly
from tests.web.browsing import open_small_table, visiting
from tests.web.conftest import browser  # noqa: F401
from tooling.distribution import OFFLINE_BUNDLE, WHEEL
from tooling.offline.bundle import models_at_hand, pack
from tooling.shell import ROOT

QUICKLY = ("--ensemble", "1", "--models", "tabicl")
USE_THE_API = """
from importlib.util import find_spec
import foldwise

assert not [name for name in ("torch", "sklearn", "scipy", "pandas") if find_spec(name)]
assert "site-packages" in foldwise.__file__
rows = [[x, x % 7] for x in range(60)]
model = foldwise.FoldwiseRegressor(weights="compact").fit(rows, [2.0 * x for x, _ in rows])
low, high = model.predict([[5, 5], [55, 6]])
assert low < high
report = foldwise.evaluate("penguins.csv", target="Sex", models="linear", repeats=1)
assert report["models"]["linear"]["metrics"]["roc_auc"]["mean"] > 0.8
"""


class User:
    """A new virtual environment, and a folder to work in whose name has a space and an accent."""

    def __init__(self, home):
        venv.create(home / "env", with_pip=True, symlinks=os.name != "nt")
        self.scripts = Path(sysconfig.get_path("scripts", "venv", {"base": home / "env"}))
        self.folder = home / "mes données"
        self.folder.mkdir()
        shutil.copy(SAMPLES / "penguins.csv", self.folder)
        self.settings = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        self.settings["FOLDWISE_CACHE"] = str(home / "cache")

    def lose_node(self):
        folders = [each for each in os.get_exec_path() if not shutil.which("node", path=each)]
        self.settings["PATH"] = os.pathsep.join([str(self.scripts), *folders])

    def run(self, program, *arguments, status=0):
        done = subprocess.run(
            [self.scripts / program, *arguments],
            cwd=self.folder,
            env=self.settings,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def install(self, *arguments):
        self.run("python", "-m", "pip", "install", "--no-compile", *arguments)


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def use_the_models(user):
    """Gives what `evaluate` said on standard error."""
    question = ("penguins.csv", "--target", "Sex", *QUICKLY)
    evaluated = user.run("foldwise", "evaluate", *question, "--repeats", "1", "--out", "results", "--json")
    report = json.loads(evaluated.stdout)
    assert report["run"]["weights"] == "compact"
    assert report["models"]["tabicl"]["metrics"]["roc_auc"]["mean"] > 0.8
    user.run("foldwise", "predict", *question, "--out", "filled.csv")
    with (user.folder / "filled.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["Sex_predicted"] for row in csv.DictReader(file)} >= {"FEMALE", "MALE"}
    user.run("python", "-c", USE_THE_API)
    return evaluated.stderr


def use_everything(user):
    user.lose_node()
    use_the_models(user)
    assert '"roc_auc"' in (user.folder / "results" / "report.html").read_text("utf-8")
    with serving_for(user) as (_, address):
        assert b"<title>Foldwise" in get(address, "/")[2]


def serving_for(user):
    return started(user.scripts / "foldwise", "serve", cwd=user.folder, env=user.settings)


def evaluated_in(chrome, address):
    with visiting(chrome, address, service_workers="block") as page:
        open_small_table(page)
        return evaluate_quickly(page)


def test_the_wheel_works_without_node_and_ships_its_types(user):
    user.lose_node()
    user.install(WHEEL)
    use_everything(user)
    (user.folder / "typed.py").write_text("import foldwise\nfoldwise.evaluate('a.csv', target=1)\n")
    mypy = [sys.executable, "-m", "mypy", "--python-executable", shutil.which("python", path=user.scripts)]
    found = subprocess.run([*mypy, "typed.py"], cwd=user.folder, capture_output=True, encoding="utf-8").stdout
    assert 'typed.py:2: error: Argument "target" to "evaluate" has incompatible type "int"' in found


def test_downloaded_wheels_install_without_an_index(user):
    user.run("python", "-m", "pip", "download", "--only-binary=:all:", "--dest", "wheels", WHEEL)
    user.install("--no-index", "--find-links", "wheels", "foldwise")
    use_everything(user)


def test_a_git_url_with_node_builds_the_app(user, browser):  # noqa: F811
    user.install(f"git+{ROOT.as_uri()}")
    use_everything(user)
    with serving_for(user) as (_, address):
        assert evaluated_in(browser, address)["run"]["weights"] == "compact"


def test_source_without_node_installs_and_names_the_gap_only_where_it_matters(user):
    # Cloned beforehand, since git often shares its folder with Node.
    subprocess.run(["git", "clone", "--quiet", ROOT, user.folder / "source"], check=True)
    user.lose_node()
    user.install(user.folder / "source")
    assert "Node" not in user.run("foldwise", "inspect", "penguins.csv").stderr
    for message in (use_the_models(user), user.run("foldwise", "serve", status=3).stderr):
        assert "found no Node. Get both from https://nodejs.org" in message
    assert {path.name for path in (user.folder / "results").glob("report.*")} == {"report.json"}


def test_the_offline_bundle_verifies_itself(tmp_path):
    subprocess.run([*unpack(OFFLINE_BUNDLE, tmp_path)[1], "--verify"], check=True)


def test_an_offline_bundle_runs_its_official_weights_in_chrome(
    browser,  # noqa: F811
    seeded_checkpoint,
    tmp_path,
    monkeypatch,
):
    cache_as_official("classifier", seeded_checkpoint("compact", "classifier"), tmp_path / "hub", monkeypatch)
    _, command = unpack(pack(app_site(models_at_hand()), tmp_path / "offline.zip"), tmp_path)
    with started(*command) as (_, address):
        assert evaluated_in(browser, address)["run"]["weights"] == "official"
