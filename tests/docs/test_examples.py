import shutil

import pytest

from tests.docs.examples import run_page
from tests.docs.manual import PAGES, ROOT, Page


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    """A folder with the samples where a checkout has them, and an empty cache."""
    shutil.copytree(ROOT / "web" / "samples", tmp_path / "web" / "samples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FOLDWISE_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if page.blocks])
def test_the_examples_work_as_shown(name):
    run_page(PAGES[name])


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```sh\nfoldwise inspect absent.csv\n```", "exited with 2"),
        ("```sh\nfoldwise --version  # exits with 1\n```", "exited with 0"),
        ("```sh\npip install foldwise\n```", "say what this block needs"),
        ("```sh needs=gpu\nA=1 .venv/bin/foldwise evaluate a.csv \\\n  --devise gpu\n```", "No such option"),
        ("```sh needs=network\ncd a && foldwise weights download\n```", "No such command"),
        ("```sh needs=luck\nfoldwise --version\n```", "no known language and marks"),
        ("```\nfoldwise --version\n```", "no known language and marks"),
        ("```python\nimport foldwise\nfoldwise.guess\n```", "no attribute 'guess'"),
        ("```python\n>>> 1 + 1\n3\n```", "Expected"),
        ("```python\nprint('one two three')\n```\n```text output\none … four\n```", "It shows"),
    ],
)
def test_a_broken_example_is_caught(tmp_path, text, complaint):
    path = tmp_path / "page.md"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(Exception, match=complaint) as failure:
        run_page(Page(path))
    assert failure.value.__notes__[-1].startswith("In the block at page.md:")
