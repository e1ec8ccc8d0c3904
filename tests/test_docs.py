"""The manual's examples run and print what it shows, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from pca_core.reading import pieces
from pca_core.reading.parsing import files
from pca_dashboard.cli.analyze import analyze
from pca_dashboard.home import HOME

PAGES = [*HOME.glob("*.md"), HOME / "data/README.md", *sorted(HOME.glob("docs/*.md"))]


def text_of(name):
    return (HOME / name).read_text(encoding="utf-8")


def fenced(language, name):
    blocks = re.findall(rf"```{language}\n(.*?)```", text_of(name), re.DOTALL)
    assert blocks
    return "".join(blocks)


def run(command):
    """Run a command, and check that it wrote the files that it names."""
    arguments = shlex.split(command, comments=True)[2:]
    assert analyze(arguments) == 0, command
    for flag in {"--out", "--results", "--save"} & set(arguments):
        assert Path(arguments[arguments.index(flag) + 1]).stat().st_size


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(HOME / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", ["../README", "python", "diagnostics", "applications", "figures", "large-files"])
def test_python_examples_run(page, folder):
    exec(fenced("python", f"docs/{page}.md"), {})


@pytest.mark.parametrize("page", ["python", "figures", "kinds", "projects", "reports"])
def test_commands_run(page, folder):
    shutil.copy("data/wine.csv", "revised.csv")
    for command in fenced("sh", f"docs/{page}.md").splitlines():
        run(command)


def test_the_command_for_a_large_file_runs(folder, monkeypatch, capsys):
    shutil.copy("data/wine.csv", "huge.csv")
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    monkeypatch.setattr(pieces, "FIRST_BYTES", 5000)
    run(fenced("sh", "docs/large-files.md"))
    assert "The 178 rows were summed up in one pass" in capsys.readouterr().out


def test_the_tutorial_shows_what_its_commands_print(folder, capsys):
    steps = re.split(r"^\$ ", fenced("console", "docs/tutorial.md"), flags=re.MULTILINE)[1:]
    for step in steps:
        command, shown = step.split("\n", 1)
        run(command)
        printed = capsys.readouterr().out
        assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), f"{command}\n{printed}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(HOME)))
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!/)([^#)]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert [page.name for page in HOME.glob("docs/*.md") if f"(docs/{page.name})" not in text_of("README.md")] == []
