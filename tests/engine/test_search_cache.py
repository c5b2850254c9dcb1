"""When the search is compiled again. A function of one line stands in for it."""

import importlib.util
import os
import shutil
import sys
import threading
from types import SimpleNamespace

import numba
import platformdirs
import pytest

from freecell_cam.engine import search, solver, workspace
from freecell_cam.engine.search_cache import would_compile

SOURCE = """
from freecell_cam.engine.search_cache import compiled_once

@compiled_once
def advance(number):
    return number + {step}
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install the function into an emptied folder, as uv does, and return it as a new run would find it."""
    monkeypatch.setattr(platformdirs, "user_cache_dir", lambda *_, **__: str(tmp_path / "cache"))
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")

    def install(step=1):
        shutil.rmtree(tmp_path / "package", ignore_errors=True)
        (tmp_path / "package").mkdir()
        (path := tmp_path / "package" / "tiny.py").write_text(SOURCE.format(step=step))
        spec = importlib.util.spec_from_file_location("tiny", path)
        monkeypatch.setitem(sys.modules, "tiny", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.advance

    return install


def test_the_cache_outlasts_a_reinstall_but_not_another_source_or_numba(install, monkeypatch):
    first = install()
    assert would_compile(lambda: first(1))
    assert (first.signatures, first(1), numba.config.CACHE_DIR) == ([], 2, "")
    assert not would_compile(lambda: install()(1))
    assert would_compile(lambda: install(step=2)(1))
    monkeypatch.setattr(numba, "__version__", "99.0")
    assert would_compile(lambda: install()(1))


def test_another_thread_may_compile_meanwhile(install):
    advance, results = install(), []
    other = threading.Thread(target=lambda: results.append(advance(1)))
    assert not would_compile(lambda: (other.start(), other.join()))
    assert results == [2]


def test_the_packages_folder_serves_if_the_users_cannot_be_written(install, tmp_path):
    (tmp_path / "cache").touch()
    assert install()(1) == 2
    assert list((tmp_path / "package").rglob("*.nbi"))


@pytest.mark.parametrize(("pattern", "length"), [("*.nbi", 0), ("*.nbc", 100)])
def test_an_incomplete_file_in_the_cache_is_replaced(install, tmp_path, monkeypatch, pattern, length):
    install()(1)
    (path,) = (tmp_path / "cache").rglob(pattern)
    os.truncate(path, length)
    monkeypatch.setattr(search, "advance", advance := install())
    monkeypatch.setattr(workspace, "Workspace", lambda: SimpleNamespace(result=advance(1)))
    found = []
    fresh = threading.Thread(target=lambda: found.extend((solver.needs_compiling(), solver.workspace().result)))
    fresh.start()
    fresh.join()
    assert found == [True, 2]
    assert not would_compile(lambda: install()(1))
