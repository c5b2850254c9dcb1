from unittest import mock

import pytest

from freecell_cam import Coach, Foul, Position
from freecell_cam.app.session.session import Session
from freecell_cam.app.sources.cameras import Camera
from freecell_cam.app.sources.live_source import LiveSource
from freecell_cam.app.store.settings import Settings
from freecell_cam.app.window.controls import Controls
from freecell_cam.referee.events import Event
from freecell_cam.referee.referee import Referee

MOVE = Position.deal(1).move("1a")
EVENTS = [Event("move", 0, None, MOVE), Event("move", 0, None, MOVE, Foul("wrong-rank", "No.")), Event("won", 0)]


@pytest.fixture
def parts():
    parts = mock.Mock(source=mock.create_autospec(LiveSource, instance=True))
    controls = Controls(Session(Referee(), Coach()), parts.source, parts.window, parts.sound, Settings(), False)
    parts.press = lambda key: controls.press(key, None, None)
    parts.announce = lambda: [controls.announce(event) for event in EVENTS]
    return parts


def test_each_verdict_has_its_sound_and_m_mutes_them(parts):
    parts.announce()
    parts.press("m")
    parts.announce()
    assert parts.sound.mock_calls == [mock.call.play(name) for name in ("legal", "illegal", "won")]


def test_v_speaks_reasons(parts):
    parts.press("v")
    parts.announce()
    assert parts.sound.say.mock_calls == [mock.call("Illegal: No."), mock.call("You have won!")]


def test_c_switches_the_camera_and_remembers_it(parts):
    parts.source.next_camera.return_value = Camera(2, "Desk camera")
    parts.press("c")
    assert Settings.load().camera == "Desk camera"


def test_f_asks_for_the_full_screen(parts):
    parts.press("f")
    assert parts.window.mock_calls == [mock.call.toggle_full_screen()]
