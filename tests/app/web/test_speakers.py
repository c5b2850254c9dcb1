"""Which screen sounds, and what the computer does when none can."""

from unittest import mock

import pytest

from freecell_cam.app.preferences import Switches
from freecell_cam.app.view.view import Banner, Cue, Speech, View
from freecell_cam.app.web import speakers

VIEW = View(
    Banner("plain", ""), cue=Cue(3, "illegal"), speech=Speech(5, "A foul.", True), switches=Switches(speak=True)
)


@pytest.fixture
def computer(monkeypatch):
    monkeypatch.setattr(speakers, "Loudspeaker", mock.Mock())
    monkeypatch.setattr(speakers, "find_voice", lambda: ())
    return speakers.Loudspeaker.return_value


@pytest.mark.parametrize(
    ("abilities", "speaker", "cue", "speech", "notice"),
    [
        ({"laptop": "speech", "phone": "speech"}, "laptop", Cue(3), None, ""),
        ({"laptop": "none", "phone": "speech"}, "phone", Cue(3), None, ""),
        ({"laptop": "sounds", "phone": "speech"}, "phone", Cue(3), None, ""),
        ({"laptop": "speech", "tablet": "speech"}, "tablet", Cue(3), None, ""),
        ({"laptop": "sounds"}, "laptop", Cue(3), VIEW.speech, speakers.NO_VOICE),
        ({"phone": "none", "gone": "speech"}, "", VIEW.cue, VIEW.speech, speakers.NO_SCREEN),
    ],
)
def test_a_screen_that_does_not_film_sounds_and_the_computer_does_the_rest(
    computer, abilities, speaker, cue, speech, notice
):
    room = speakers.Speakers()
    for screen, ability in abilities.items():
        room.note(screen, ability)
    sounding = room.choose(VIEW, lambda screen: screen != "gone", filming="phone")
    assert (sounding.speaker, sounding.notice) == (speaker, notice)
    computer.sound.assert_called_once_with(cue, speech)
