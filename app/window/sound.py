"""Sounds and speech, through the system's own programs. Where there are none, there is silence."""

import shutil
import subprocess
import sys
import tempfile
import wave
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..session.cues import TUNES
from ..session.view import Cue

RATE = 22050
PLAYERS = ("afplay", "pw-play", "paplay", "aplay")
_WINDOWS_VOICE = (
    "Add-Type -AssemblyName System.Speech;"
    "(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())"
)
# Each takes its words on standard input, where they can never be taken for a command.
VOICES = (
    ("say",),
    ("espeak-ng",),
    ("espeak",),
    ("spd-say", "-e", "-w"),
    ("powershell", "-Command", _WINDOWS_VOICE),
)


class Sound:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="freecell-cam-", ignore_cleanup_errors=True)
        self._playing: dict[str, subprocess.Popen[bytes]] = {}

    def give(self, cue: Cue) -> None:
        if cue.sound:
            self.play(cue.sound)
        if cue.speech:
            self.say(cue.speech)

    def play(self, name: str) -> None:
        path = Path(self._folder.name, f"{name}.wav")
        with suppress(OSError, RuntimeError):
            if not path.exists():
                _write_tune(path, TUNES[name])
            if sys.platform == "win32":
                import winsound

                winsound.PlaySound(str(path), winsound.SND_FILENAME | winsound.SND_ASYNC)
            elif player := next(filter(shutil.which, PLAYERS), None):
                self._run("tune", (player, str(path)), "")

    def say(self, words: str) -> None:
        with suppress(OSError):
            if voice := next((voice for voice in VOICES if shutil.which(voice[0])), None):
                self._run("voice", voice, words)

    def close(self) -> None:
        for channel in list(self._playing):
            self._stop(channel)
        self._folder.cleanup()

    def _run(self, channel: str, command: tuple[str, ...], words: str) -> None:
        self._stop(channel)
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._playing[channel] = process
        assert process.stdin
        with process.stdin:
            process.stdin.write(words.encode())

    def _stop(self, channel: str) -> None:
        if process := self._playing.pop(channel, None):
            process.kill()
            process.wait()


def _write_tune(path: Path, notes: list[tuple[int, float, float]]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for pitch, seconds, loudness in notes:
            t = np.arange(int(RATE * seconds)) / RATE
            swell = np.minimum(t / 0.005, 1) * (1 - t / seconds) ** 2
            file.writeframes((np.sin(2 * np.pi * pitch * t) * swell * loudness * 32767).astype("<i2").tobytes())
