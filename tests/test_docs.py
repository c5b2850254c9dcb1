"""The docs' examples are run: `pycon` blocks as doctests, and `console` blocks against their output."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(f"```{language}\n(.*?)```", re.DOTALL)
    return [block for page in PAGES for block in pattern.findall(page.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("block", blocks("pycon"), ids=lambda block: block[4:40])
def test_python_examples(block, monkeypatch):
    monkeypatch.chdir(ROOT)
    example = doctest.DocTestParser().get_doctest(block, {}, "docs", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize(
    "example", [e for block in blocks("console") for e in block.split("$ freecell-cam ")[1:]], ids=lambda e: e[:40]
)
def test_command_examples(run, example, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    command, _, shown = example.partition("\n")
    result = run(*shlex.split(command))
    assert result.status in (0, 1)
    assert doctest.OutputChecker().check_output(shown, result.out, doctest.ELLIPSIS), result.out


def test_links_lead_somewhere():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
