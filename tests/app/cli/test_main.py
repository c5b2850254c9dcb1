import subprocess
import sys

import pytest

NO_MODULE = "ImportError('DLL load failed while importing _native: Das angegebene Modul wurde nicht gefunden.')"
NO_COMPILER = "OSError(\"Could not find/load shared object file 'llvmlite.dll' from resource location\")"


@pytest.mark.parametrize(
    ("library", "fault", "command"),
    [
        ("onnxruntime", NO_MODULE, "demo --no-window"),
        ("onnxruntime", NO_MODULE, "web --no-browser --port 0"),
        ("numba", NO_MODULE, "solve --deal 1"),
        ("llvmlite", NO_COMPILER, "hint --deal 1"),
    ],
    ids=["demo", "web", "solve", "hint"],
)
def test_a_missing_cpp_runtime_gets_one_line_with_the_remedy(tmp_path, library, fault, command):
    (tmp_path / f"{library}.py").write_text(f"raise {fault}")
    program = [sys.executable, "-m", "freecell_cam", *command.split()]
    done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    assert "Visual C++ Redistributable" in done.stderr
