import ast
import graphlib
import re
import tomllib
from pathlib import Path

import pytest

import freecell_cam

ROOT = Path(__file__).parent.parent
SHIPPED = ("api", "app", "engine", "models", "referee", "vision")
CORE = ("engine", "vision", "referee", "app/errors", "app/outputs", "app/pictures", "app/video_backend")
BELOW_FRONT_ENDS = (
    *CORE,
    *(f"app/{name}" for name in ("store", "sources", "view", "coaching", "study", "session", "drawing")),
)
# Each folder may import itself and these.
MAY_IMPORT = {
    "engine": (),
    "models": ("engine",),
    "vision": ("engine/cards", "models/crops", "models/glyphs", "models/places"),
    "referee": ("engine", "vision"),
    "app/store": CORE,
    "app/sources": (*CORE, "app/store"),
    "app/view": CORE,
    "app/messages": (*CORE, "app/view", "app/coaching"),
    "app/coaching": (*CORE, "app/view", "app/study/replay", "app/session/remedies"),
    "app/study": (*CORE, "app/view", "app/coaching"),
    "app/session": (*CORE, "app/store", "app/sources", "app/view", "app/coaching", "app/study"),
    "app/drawing": (*CORE, "app/view/view"),
    "app/window": (*BELOW_FRONT_ENDS, "app/awake"),
    "app/web": (*BELOW_FRONT_ENDS, "app/loudspeaker", "app/awake"),
    "app/cli": (*CORE, "app"),
    "api": ("engine", "app/cli"),
    "simulation": (*CORE, "models"),
}


def files_in(*folders):
    return [path for folder in folders for path in (ROOT / folder).rglob("*.py")]


def name_of(path):
    return path.relative_to(ROOT).with_suffix("").as_posix()


def imports(path):
    """Libraries by name, and the project's own modules as paths."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parts = node.module.split(".") if node.module else []
            if node.level:
                base = path.parents[node.level - 1].joinpath(*parts)
            elif parts[0] == "freecell_cam":
                base = ROOT.joinpath(*parts[1:] or ["api"])
            else:
                yield parts[0]
                continue
            for alias in node.names:
                choices = [base / f"{alias.name}.py", base / alias.name / "__init__.py", base / "__init__.py"]
                yield next((choice for choice in choices if choice.exists()), base.with_suffix(".py"))


def own_imports(path):
    return [target for target in imports(path) if isinstance(target, Path)]


def test_every_import_resolves_on_disk():
    targets = {target for path in files_in(*SHIPPED, "simulation") for target in own_imports(path)}
    assert len(targets) > 50
    assert [target for target in targets if not target.exists()] == []


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_point_one_way(folder):
    used = {name_of(target) for path in files_in(folder) for target in own_imports(path)}
    assert used
    assert {name for name in used if not name.startswith((folder, *MAY_IMPORT[folder]))} == set()


def test_every_package_is_shipped_and_has_its_import_directions():
    packages = {path.parent.relative_to(ROOT).as_posix() for path in files_in(*SHIPPED[1:])}
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {f"freecell_cam.{name.replace('/', '.')}" for name in packages} <= set(listed)
    assert {name for name in packages if not name.startswith(tuple(MAY_IMPORT))} == {"app"}


@pytest.mark.parametrize(
    ("library", "users"),
    [
        ("torch", ("models/training",)),
        ("onnxruntime", ("models/training", "vision/reader/networks")),
        ("numba", ("engine/search",)),
        ("cv2", ("app", "models", "vision")),
    ],
)
def test_heavy_libraries_stay_in_their_place(library, users):
    using = [name_of(path) for path in files_in(*SHIPPED) if library in imports(path)]
    assert using
    assert [name for name in using if not name.startswith(users)] == []


def test_no_files_import_each_other():
    needs = {name_of(path): set(map(name_of, own_imports(path))) for path in files_in(*SHIPPED, "simulation")}
    order = list(graphlib.TopologicalSorter(needs).static_order())
    assert order.index("engine/state") < order.index("referee/referee") < order.index("app/session/session")


@pytest.mark.parametrize("name", freecell_cam.__all__)
def test_the_docs_list_the_whole_python_api(root, name):
    section = (root / "docs" / "reference.md").read_text(encoding="utf-8").partition("## Python")[2]
    (row,) = re.findall(rf"^\| `{name}\b.*", section, re.MULTILINE)
    thing = getattr(freecell_cam, name)
    members = {*dir(thing), *getattr(thing, "__dataclass_fields__", ())} - set(dir(int))
    assert {member for member in members if not member.startswith("_")} <= set(re.findall(r"\w+", row))


def test_the_shipped_files_keep_to_their_sizes(root):
    assert 0 < sum(path.stat().st_size for path in (root / "models" / "weights").iterdir()) <= 5_000_000
    assert (root / "samples" / "rendered-game.mp4").stat().st_size <= 5_000_000
