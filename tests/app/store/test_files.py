import errno
import io
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from freecell_cam.app.store import files


def read(path):
    return files.read(path, 1, lambda fields: fields["names"])


def add(path, name):
    files.update(path, 1, lambda saved: {"names": [*(saved["names"] if saved else []), name]})


def fail(*arguments):
    raise OSError(errno.EIO, "Input/output error")


def test_writers_that_share_a_file_keep_each_others_changes(data, monkeypatch):
    monkeypatch.setattr(files, "LOCK_PATIENCE", 20)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, [data / "list.json"] * 12, range(12)))
    assert sorted(read(data / "list.json")) == list(range(12))


def test_a_good_file_that_cannot_be_read_just_now_is_left_alone(data, monkeypatch, capsys):
    path = data / "list.json"
    add(path, "kept")
    with monkeypatch.context() as disk:
        disk.setattr(Path, "read_bytes", fail)
        assert (read(path), read(path)) == (None, None)
        with pytest.raises(OSError, match="Input/output"):
            add(path, "lost")
    said = "can't be used just now (Input/output error), and is left as it is."
    assert capsys.readouterr().err == f"freecell-cam: {path} {said}\n"
    assert files.notices() == [f"The saved file list.json {said}"]
    assert (read(path), files.notices()) == (["kept"], [])


@pytest.mark.parametrize(("content", "fault"), [("{", files.DAMAGED), ('{"format": 2}', files.NEWER)])
def test_a_change_sets_an_unusable_file_aside_and_leaves_a_notice(data, content, fault):
    data.mkdir()
    (data / "list.json").write_text(content)
    add(data / "list.json", "new")
    assert (read(data / "list.json"), (data / "list.json.set-aside-1").read_text()) == (["new"], content)
    assert files.notices() == [f"The saved file list.json {fault}. It is kept as list.json.set-aside-1."]


def test_a_newer_file_that_cannot_be_set_aside_is_not_overwritten(data, monkeypatch):
    files.write(data / "list.json", 2, {})
    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(OSError):
        add(data / "list.json", "new")
    assert json.loads((data / "list.json").read_text()) == {"format": 2}


@pytest.fixture
def scanner(monkeypatch):
    """A virus scanner on Windows. Each entry in the list makes one renaming fail."""

    def replace(path, target, replace=os.replace):
        if holds:
            holds.pop()
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(path, target)

    holds = []
    monkeypatch.setattr(os, "replace", replace)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    return holds


def test_a_file_is_saved_once_a_virus_scanner_lets_go_of_it(data, scanner):
    add(data / "list.json", "old")
    scanner += [True] * 3
    add(data / "list.json", "new")
    assert (read(data / "list.json"), scanner) == (["old", "new"], [])


def test_a_file_that_is_never_let_go_stays_as_it_was(data, scanner):
    add(data / "list.json", "old")
    scanner += [True] * 100
    with pytest.raises(PermissionError):
        add(data / "list.json", "new")
    assert (read(data / "list.json"), list(data.glob("*.partial"))) == (["old"], [])


def test_a_damaged_file_that_another_program_has_just_replaced_stays(data):
    path = data / "list.json"
    files.write(path, 1, {})

    def build_while_another_program_writes(fields):
        files.write(path, 1, {"names": ["theirs"]})
        return fields["names"]

    assert files.read(path, 1, build_while_another_program_writes) == ["theirs"]
    assert files.notices() == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_notice_is_text_even_if_the_files_name_is_not(data, monkeypatch):
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    path = data / os.fsdecode(b"caf\xe9.json")
    files.write(path, 2, {})
    assert read(path) is None
    assert files.notices() == [f"The saved file caf?.json {files.NEWER}. It is kept as caf?.json.set-aside-1."]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_file_is_for_its_owner_alone(data):
    data.mkdir()
    (data / "key.pem.partial").write_text("left by a killed program")
    files.write_bytes(data / "key.pem", b"secret", private=True)
    assert (data / "key.pem").stat().st_mode & 0o777 == 0o600
