"""Sound and speech, against stand-ins for the system's programs."""

import shutil
import subprocess
import sys
import time

import pytest

from freecell_cam.app.loudspeaker import POWERSHELL_SCRIPT, Loudspeaker
from freecell_cam.app.view.view import Cue, Speech

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are for Linux")
# Each program's option for listing its voices, and a part of its answer.
LISTINGS = {
    "say": (
        "--voice=?",
        "Anna                de_DE    # Hallo! Ich heiße Anna.\n"
        "Daniel              en_GB    # Hello! My name is Daniel.\n"
        "Daniel (Enhanced)   en_GB    # Hello! My name is Daniel.\n",
    ),
    "espeak-ng": (
        "--voices=en",
        "Pty Language       Age/Gender VoiceName          File                 Other Languages\n"
        " 2  en-us           --/M      English_(America)  gmw/en-US            (en 3)\n"
        " 5  en-us           --/F      us-mbrola-1        mb/mb-us1            (en 8)\n",
    ),
    "spd-say": (
        "-L",
        "                     NAME                 LANGUAGE                  VARIANT\n"
        "        English (America)                    en-US                     none\n"
        "   English (America)+Alex                    en-US                     Alex\n",
    ),
}
ODD_NAME = "'); $(touch x) `touch x`\n\0--help"
# It stands in for System.Speech on a German Windows.
GERMAN_WINDOWS = """
class Speaker {
    $Rate
    $Voice = @{Name = 'Microsoft Hedda Desktop'; Culture = @{Name = 'de-DE'}}
    [object[]] GetInstalledVoices() {
        $english = 'David', 'Zira' | ForEach-Object {@{Name = "Microsoft $_ Desktop"; Culture = @{Name = 'en-US'}}}
        return @($this.Voice) + $english | ForEach-Object {@{Enabled = $true; VoiceInfo = $_}}
    }
    SelectVoice($name) { $this.Voice = @{Name = $name} }
    Speak($words) { [Console]::WriteLine("$($this.Voice.Name), $($this.Rate): $words") }
}
function Add-Type {}
function New-Object { [Speaker]::new() }
"""


@pytest.fixture
def programs(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name, script='echo "$@"; /bin/cat'):
        (tmp_path / name).write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{{ {script}; }} 3>&1 >{tmp_path}/{name}.log\n")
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


def say(voice, speed):
    speaker = Loudspeaker(Cue())
    speaker.sound(Cue(), Speech(1, "A hint.", True, voice, speed))
    return speaker


@pytest.mark.parametrize(
    ("program", "voice", "speed", "arguments"),
    [
        ("say", "", 1, ""),
        ("say", "Daniel (Enhanced)", 0.8, "-r|140|-v|Daniel (Enhanced)"),
        ("say", "Daniel (English (United Kingdom))", 1, "-v|Daniel"),
        ("say", "Anna", 1, ""),
        ("say", f"Daniel {ODD_NAME}", 1, "-v|Daniel"),
        ("espeak-ng", "English (America) espeak-ng", 2, "-s|350|-v|en-us"),
        ("espeak-ng", "Alex", 1, ""),  # an iPhone's voice, with whose name eSpeak says nothing
        ("espeak-ng", "us-mbrola-1", 1, ""),  # it is listed even if it is not installed
        ("espeak-ng", ODD_NAME, 1, ""),
        ("spd-say", "English (America)+Alex", 0.5, "-e|-w|-l|en|-r|-63|-y|English (America)+Alex"),
        ("spd-say", ODD_NAME, 1, "-e|-w|-l|en|-r|0"),
    ],
)
def test_a_program_gets_the_speed_and_no_voice_but_one_that_it_lists(programs, program, voice, speed, arguments):
    option, listing = LISTINGS[program]
    lists = f'if [ "$1" = "{option}" ]; then echo "{listing}" >&3; exit; fi'
    said = programs(program, f'{lists}; IFS="|"; echo "$*: $(cat)"')
    speaker = say(voice, speed)
    assert written(said) == f"{arguments}: A hint."
    speaker.close()


def test_powershell_gets_the_voice_in_a_variable_and_never_in_its_script(programs):
    said = programs("powershell", 'echo "$* $FREECELL_CAM_RATE $FREECELL_CAM_VOICE"')
    speaker = say(ODD_NAME, 2)
    assert written(said) == f"-NoProfile -Command {POWERSHELL_SCRIPT} 6 '); $(touch x) `touch x`--help"
    speaker.close()


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
@pytest.mark.parametrize(
    ("wanted", "chosen"), [("Microsoft Zira - English (United States)", "Zira"), ("", "David"), ("$(exit 1)*", "David")]
)
def test_windows_speaks_with_the_wanted_voice_or_else_an_english_one(monkeypatch, wanted, chosen):
    monkeypatch.setenv("FREECELL_CAM_VOICE", wanted)
    monkeypatch.setenv("FREECELL_CAM_RATE", "-2")
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    command = ["pwsh", "-NoProfile", "-Command", GERMAN_WINDOWS + POWERSHELL_SCRIPT]
    said = subprocess.check_output(command, input="Press “Hint”.", encoding="utf-8")
    assert said == f"Microsoft {chosen} Desktop, -2: Press “Hint”.\n"
