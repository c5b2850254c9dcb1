"""Sounds and speech on the computer itself, through the system's own programs. With none, it is silent."""

import math
import re
import shutil
import subprocess
import sys
import tempfile
import wave
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from .environment import child_environment
from .messages.cues import TUNES
from .view.view import Cue, Speech

RATE = 22050
PLAYERS = ("afplay", "pw-play", "paplay", "aplay")
# Each takes its words on standard input, where they can never be taken for a command.
SPEECH_PROGRAMS = ("say", "espeak-ng", "espeak", "spd-say", "powershell")
WORDS_A_MINUTE = 175  # the usual speed of `say` and of eSpeak
LISTING_SECONDS = 2.0  # for which a program may take to list its voices
# The option that lists a program's voices, the line of an English one, and the option that then takes its `key`.
_ESPEAK_VOICES = ("--voices=en", r"^ *\d+ +(?P<key>en\S*) +\S+ +(?P<name>\S+) +(?!mb/)\S", "-v")
VOICE_LISTS = {
    "say": ("--voice=?", r"^(?P<key>(?P<name>.+?)) +en[_-]\S+ +#", "-v"),
    "espeak-ng": _ESPEAK_VOICES,
    "espeak": _ESPEAK_VOICES,
    "spd-say": ("-L", r"^ *(?P<key>(?P<name>.+?)) +en\b\S* +\S+$", "-y"),
}
# The wanted voice is only compared with the installed ones. Failing that, an English one is better than the system's.
POWERSHELL_SCRIPT = (
    "Add-Type -AssemblyName System.Speech;"
    "$speaker = New-Object System.Speech.Synthesis.SpeechSynthesizer;"
    "$english = @($speaker.Voice) + @($speaker.GetInstalledVoices().Where({$_.Enabled}).VoiceInfo) |"
    " Where-Object {$_.Culture.Name -like 'en*'};"
    "$wanted = $english | Where-Object {([string]$env:FREECELL_CAM_VOICE).StartsWith($_.Name.Replace(' Desktop', ''))};"
    "@($wanted) + @($english) | Where-Object Name | Select-Object -First 1 |"
    " ForEach-Object {$speaker.SelectVoice($_.Name)};"
    "$speaker.Rate = [int]$env:FREECELL_CAM_RATE;"
    "$speaker.Speak([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())"
)


class Loudspeaker:
    def __init__(self, heard: Cue) -> None:
        """`heard` is the last cue that needs no playing."""
        self._folder = tempfile.TemporaryDirectory(prefix="freecell-cam-", ignore_cleanup_errors=True)
        self._playing: dict[str, subprocess.Popen[bytes]] = {}
        self._cue, self._speech_number = heard, 0
        self._waiting: Speech | None = None  # it follows the words that are being spoken

    def sound(self, cue: Cue, speech: Speech | None) -> None:
        """Play and speak whatever is new. Call it often, since words that wait are begun here."""
        if cue.number > self._cue.number:
            self._cue = cue
            if cue.sound:
                self._play(cue.sound)
        if speech and speech.number != self._speech_number:
            self._speech_number, self._waiting = speech.number, speech if speech.text else None
            if speech.interrupts:
                self._stop("voice")
        voice = self._playing.get("voice")
        if self._waiting and not (voice and voice.poll() is None):
            self._say(self._waiting)
            self._waiting = None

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
                self._run("tune", [player, str(path)], "", {})

    def _say(self, speech: Speech) -> None:
        with suppress(OSError):
            if program := find_voice():
                arguments, variables = _how_to_speak(program, speech.voice, speech.speed)
                self._run("voice", [program, *arguments], speech.text, variables)

    def _run(self, channel: str, command: list[str], words: str, variables: dict[str, str]) -> None:
        self._stop(channel)
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=child_environment() | variables,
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


def find_voice() -> str:
    """Return the program that speaks on this computer, or nothing if there is none."""
    return next(filter(shutil.which, SPEECH_PROGRAMS), "")


def _how_to_speak(program: str, voice: str, speed: float) -> tuple[list[str], dict[str, str]]:
    """Return the program's arguments and environment variables. A voice that it lacks gives way to its usual one."""
    rate = math.log(speed, 3)  # the scale of Windows and of Speech Dispatcher ends at about three times the usual speed
    if program == "powershell":
        name = "".join(filter(str.isprintable, voice))
        variables = {"FREECELL_CAM_VOICE": name, "FREECELL_CAM_RATE": str(round(10 * rate))}
        return ["-NoProfile", "-Command", POWERSHELL_SCRIPT], variables
    if program == "spd-say":
        arguments = ["-e", "-w", "-l", "en", "-r", str(round(100 * rate))]
    elif speed != 1:  # or else the speed in the system's settings holds
        arguments = ["-r" if program == "say" else "-s", str(round(WORDS_A_MINUTE * speed))]
    else:
        arguments = []
    # The name is a browser's, which may add to the system's own. Only what the program has listed is passed to it.
    listed = _english_voices(program) if voice else {}
    if name := max((name for name in listed if f"{voice} ".startswith(f"{name} ")), key=len, default=""):
        arguments += [VOICE_LISTS[program][2], listed[name]]
    return arguments, {}


@cache
def _english_voices(program: str) -> dict[str, str]:
    """Return what the program calls each of its English voices, by the name that a browser would show."""
    option, line, _ = VOICE_LISTS[program]
    try:
        listing = subprocess.run([program, option], capture_output=True, timeout=LISTING_SECONDS).stdout
    except subprocess.TimeoutExpired:
        return {}
    voices = re.finditer(line, listing.decode(errors="replace"), re.MULTILINE)
    return {voice["name"].replace("_", " "): voice["key"] for voice in voices}


def _write_tune(path: Path, notes: list[tuple[int, float, float]]) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for pitch, seconds, loudness in notes:
            t = np.arange(int(RATE * seconds)) / RATE
            swell = np.minimum(t / 0.005, 1) * (1 - t / seconds) ** 2
            file.writeframes((np.sin(2 * np.pi * pitch * t) * swell * loudness * 32767).astype("<i2").tobytes())
