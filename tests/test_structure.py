import re
import shutil
import subprocess
import sys
import tomllib

import pytest

import freecell_cam


def test_imports_keep_to_their_contracts(root, tmp_path):
    """The linter reads packages from the disk, so the folders are first laid out as a wheel has them."""
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    places = project["tool"]["hatch"]["build"]["targets"]["wheel"]["sources"] | {"simulation": "simulation"}
    for folder, place in places.items():
        shutil.copytree(root / folder, tmp_path / place, ignore=shutil.ignore_patterns("__pycache__"))
    lint = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    command = [sys.executable, "-X", "utf8", "-c", lint, root / ".importlinter"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_checkout_is_tested_and_a_cache_left_by_an_uninstall_does_not_hide_it(root, tmp_path):
    (tmp_path / "freecell_cam" / "engine" / "__pycache__").mkdir(parents=True)
    code = "import freecell_cam.engine.cards as cards; print(cards.__file__)"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert found.strip() == freecell_cam.engine.cards.__file__ == str(root / "engine" / "cards.py")


@pytest.mark.parametrize("name", freecell_cam.__all__)
def test_the_docs_list_the_whole_python_api(root, name):
    page = (root / "docs" / "python.md").read_text(encoding="utf-8")
    row = " ".join(re.findall(rf"^\| `(?:{name}\b|{name.lower()}\.).*", page, re.MULTILINE))
    assert row
    thing = getattr(freecell_cam, name)
    members = {*dir(thing), *getattr(thing, "__dataclass_fields__", ())} - set(dir(int))
    assert {member for member in members if not member.startswith("_")} <= set(re.findall(r"\w+", row))


def test_the_shipped_files_keep_to_their_sizes(root):
    assert 0 < sum(path.stat().st_size for path in (root / "models" / "weights").iterdir()) <= 5_000_000
    assert (root / "samples" / "rendered-game.mp4").stat().st_size <= 5_000_000
    assert (root / "samples" / "demo.mp4").stat().st_size <= 4_000_000
