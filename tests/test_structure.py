import ast
import graphlib
import re

import pytest

import freecell_cam

MAY_IMPORT = {"engine": {"engine"}, "models": {"engine", "models"}, "vision": {"engine", "vision", "models.crops"}}


def imports(path, root):
    """Absolute names, with the project's own folders as `.engine` and the like."""
    package = path.relative_to(root).parent.parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ["", *package[: len(package) + 1 - node.level]] if node.level else []
            yield from (".".join([*base, *filter(None, [node.module]), alias.name]) for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_point_one_way(root, folder):
    own = {name for path in (root / folder).rglob("*.py") for name in imports(path, root) if name.startswith(".")}
    assert own
    assert {name for name in own if not name[1:].startswith(tuple(MAY_IMPORT[folder]))} == set()


@pytest.mark.parametrize(
    ("library", "users"),
    [
        ("torch", ("models/training",)),
        ("ultralytics", ("models/training",)),
        ("onnxruntime", ("models/training", "vision/networks.py")),
        ("numba", ("engine/search.py",)),
        ("cv2", ("app", "models", "vision")),
    ],
)
def test_heavy_libraries_stay_in_their_place(root, library, users):
    paths = [path for folder in ("app", *MAY_IMPORT) for path in (root / folder).rglob("*.py")]
    using = [
        path.relative_to(root).as_posix() for path in paths if library in {n.split(".")[0] for n in imports(path, root)}
    ]
    assert using
    assert [name for name in using if not name.startswith(users)] == []


def test_no_files_import_each_other(root):
    paths = [path for folder in ("app", *MAY_IMPORT) for path in (root / folder).rglob("*.py")]
    needs = {}
    for path in paths:
        base = root / "app" if path.is_relative_to(root / "app") else root
        name = "." + ".".join(path.relative_to(base).with_suffix("").parts)
        needs[name] = {part for full in imports(path, base) for part in (full, full.rpartition(".")[0])}
    order = list(graphlib.TopologicalSorter(needs).static_order())
    assert order.index(".engine.state") < order.index(".vision.table") < order.index(".live.session")


@pytest.mark.parametrize("name", freecell_cam.__all__)
def test_the_docs_list_the_whole_python_api(root, name):
    section = (root / "docs" / "reference.md").read_text(encoding="utf-8").partition("## Python")[2]
    (row,) = re.findall(rf"^\| `{name}\b.*", section, re.MULTILINE)
    thing = getattr(freecell_cam, name)
    members = {*dir(thing), *getattr(thing, "__dataclass_fields__", ())} - set(dir(int))
    assert {member for member in members if not member.startswith("_")} <= set(re.findall(r"\w+", row))


def test_the_shipped_files_keep_to_their_sizes(root):
    assert 0 < sum(path.stat().st_size for path in (root / "models" / "weights").iterdir()) <= 10_000_000
    assert (root / "samples" / "rendered-game.mp4").stat().st_size <= 5_000_000
