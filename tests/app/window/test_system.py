"""Sound and speech, against stand-ins for the system's programs."""

import sys
import time

import pytest

from freecell_cam.app.loudspeaker import Loudspeaker
from freecell_cam.app.view.view import Cue, Speech

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are for Linux")


@pytest.fixture
def programs(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name, script='echo "$@"; /bin/cat'):
        (tmp_path / name).write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{{ {script}; }} > {tmp_path}/{name}.log\n")
        (tmp_path / name).chmod(0o755)
        return tmp_path / f"{name}.log"

    return install


def written(log):
    for _ in range(200):
        if log.exists() and log.read_text():
            return log.read_text().strip()
        time.sleep(0.05)
    pytest.fail(f"{log.name} stayed empty")


def test_sounds_and_speech_use_the_system_and_its_absence_is_no_error(programs):
    speaker = Loudspeaker(Cue())
    speaker.sound(Cue(1, "legal"), Speech(1, "silence", True))
    played, said = programs("aplay"), programs("espeak", "cat")
    speaker.sound(Cue(2, "illegal"), Speech(2, "both are black", True))
    assert (written(played)[-11:], written(said)) == ("illegal.wav", "both are black")
    speaker.close()


def test_advice_waits_for_the_voice_and_a_foul_does_not(programs, tmp_path):
    programs("espeak", f'words=$(cat); echo "$words" >> {tmp_path}/said; exec sleep 5')
    speaker = Loudspeaker(Cue())
    speaker.sound(Cue(), Speech(1, "A hint.", interrupts=True))
    assert written(tmp_path / "said") == "A hint."
    (tmp_path / "said").unlink()
    speaker.sound(Cue(), Speech(2, "Some advice.", interrupts=False))
    speaker.sound(Cue(), Speech(3, "A foul.", interrupts=True))
    assert written(tmp_path / "said") == "A foul."
    speaker.close()
