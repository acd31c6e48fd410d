"""Whatever the manual points to exists, it points to all that is public, and it stays short."""

import re

import pytest
from typer.core import TyperGroup

import foldwise
from foldwise.desktop.cli.app import COMMANDS
from tests.docs.examples import find_command
from tests.docs.manual import PAGES, ROOT, Page

SOURCES = ("build.py", "models/**/*.py", "py/**/*.py", "tests/**/*.py", "tooling/**/*.py", "web/**/*.ts*")
ABOUT_OTHER_PROGRAMS = {"docs/contributing.md", "docs/hosting.md", "docs/install.md"}


def resolves(link, start):
    name, _, anchor = link.partition("#")
    path = start.parent / name if name else start
    return path.exists() and (not anchor or anchor in Page(path).anchors)


def flags_of(*words):
    command, _ = find_command(list(words))
    flags = {"--help", *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))}
    if isinstance(command, TyperGroup):
        flags.update(*(flags_of(*words, name) for name in command.commands))
    return flags


@pytest.mark.parametrize("name", [*PAGES, "CHANGELOG.md", "models/README.md", "THIRD_PARTY_NOTICES.md"])
def test_links_and_anchors_resolve(name):
    local = [link for link in Page(ROOT / name).links if not link.startswith(("http://", "https://"))]
    assert [link for link in local if not resolves(link, ROOT / name)] == []


def test_the_pages_that_the_source_names_exist():
    named = {
        link
        for pattern in SOURCES
        for path in ROOT.glob(pattern)
        for link in re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", path.read_text(encoding="utf-8"))
    }
    assert named
    assert [link for link in named if not resolves(link, ROOT / "README.md")] == []


def test_the_flags_and_files_that_the_manual_names_exist():
    flags, unknown = flags_of(), []
    for name, page in PAGES.items():
        for span in page.code_spans:
            if span.startswith(("foldwise ", "--")) and name not in ABOUT_OTHER_PROGRAMS:
                unknown += [(name, flag) for flag in re.findall(r"--[a-z][a-z-]*", span) if flag not in flags]
            if re.fullmatch(r"(py|tests|tooling|web)/[\w./*-]*", span) and not any(ROOT.glob(span)):
                unknown.append((name, span))
    assert unknown == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - set(PAGES["README.md"].links) == {"README.md"}


def test_the_maps_have_every_command_and_every_public_name():
    commands, names = PAGES["docs/cli.md"].code_spans, PAGES["docs/python.md"].code_spans
    assert set(COMMANDS) - {span.split()[0] for span in commands} == set()
    assert set(foldwise.__all__) - {span.removeprefix("foldwise.") for span in names} == set()


def test_the_manual_stays_short():
    words = {name: len(page.text.split()) for name, page in PAGES.items()}
    assert sum(words.values()) < 20_000, words
