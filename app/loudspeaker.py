"""Sounds and speech on the computer itself, through the system's own programs. With none, it is silent."""

import shutil
import subprocess
import sys
import tempfile
import wave
from contextlib import suppress
from pathlib import Path

import numpy as np

from .messages.cues import TUNES
from .view.view import Cue, Speech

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


class Loudspeaker:
    def __init__(self, heard: Cue) -> None:
        """`heard` is the last cue that needs no playing."""
        self._folder = tempfile.TemporaryDirectory(prefix="freecell-cam-", ignore_cleanup_errors=True)
        self._playing: dict[str, subprocess.Popen[bytes]] = {}
        self._cue, self._speech_number = heard, 0
        self._waiting = ""  # words that follow those which are being spoken

    def sound(self, cue: Cue, speech: Speech | None) -> None:
        """Play and speak whatever is new. Call it often, since words that wait are begun here."""
        if cue.number > self._cue.number:
            self._cue = cue
            if cue.sound:
                self._play(cue.sound)
        if speech and speech.number != self._speech_number:
            self._speech_number, self._waiting = speech.number, speech.text
            if speech.interrupts:
                self._stop("voice")
        voice = self._playing.get("voice")
        if self._waiting and not (voice and voice.poll() is None):
            self._say(self._waiting)
            self._waiting = ""

    def close(self) -> None:
        for channel in list(self._playing):
            self._stop(channel)
        self._folder.cleanup()

    def _play(self, name: str) -> None:
        path = Path(self._folder.name, f"{name}.wav")
        with suppress(OSError, RuntimeError):
            if not path.exists():
                _write_tune(path, TUNES[name])
            if sys.platform == "win32":
                import winsound

                winsound.PlaySound(str(path), winsound.SND_FILENAME | winsound.SND_ASYNC)
            elif player := next(filter(shutil.which, PLAYERS), None):
                self._run("tune", (player, str(path)), "")

    def _say(self, words: str) -> None:
        with suppress(OSError):
            if voice := find_voice():
                self._run("voice", voice, words)

    def _run(self, channel: str, command: tuple[str, ...], words: str) -> None:
        self._stop(channel)
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # or Windows flashes a console
        )
        self._playing[channel] = process
        assert process.stdin
        with process.stdin:
            process.stdin.write(words.encode())

    def _stop(self, channel: str) -> None:
        if process := self._playing.pop(channel, None):
            process.kill()
            process.wait()


def find_voice() -> tuple[str, ...]:
    """Return the command that speaks on this computer, which is empty if there is none."""
    return next((voice for voice in VOICES if shutil.which(voice[0])), ())


def _write_tune(path: Path, notes: list[tuple[int, float, float]]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for pitch, seconds, loudness in notes:
            t = np.arange(int(RATE * seconds)) / RATE
            swell = np.minimum(t / 0.005, 1) * (1 - t / seconds) ** 2
            file.writeframes((np.sin(2 * np.pi * pitch * t) * swell * loudness * 32767).astype("<i2").tobytes())
