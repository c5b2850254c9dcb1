from typing import get_args
from unittest import mock

import cv2
import msgspec
import numpy as np
import pytest

from freecell_cam import Card, Coach, Position
from freecell_cam.app.session.actions import Action
from freecell_cam.app.session.commands import Command, Correct, LayOut, Press, Set, obey
from freecell_cam.app.session.presenter import present
from freecell_cam.app.session.session import Session
from freecell_cam.app.sources.cameras import Camera
from freecell_cam.app.sources.frames import Frame
from freecell_cam.app.sources.live_source import LiveSource
from freecell_cam.app.store.decks import load_decks
from freecell_cam.app.store.games import Archive
from freecell_cam.app.store.settings import Settings
from simulation.illegal_moves import IllegalMove


def test_commands_read_from_json_and_nothing_else_does():
    assert msgspec.json.decode(b'{"do": "press", "action": "hint"}', type=Command) == Press("hint")
    assert msgspec.json.decode(b'{"do": "correct", "track_id": 4, "card": null}', type=Command) == Correct(4, None)
    assert msgspec.json.decode(b'{"do": "set", "values": {"speak": true}}', type=Command) == Set({"speak": True})
    wrong_values = ({"loud": True}, {"speak": "yes"}, {"voice_speed": 0}, {"level": "guru"})
    for fields in ({"do": "press", "action": "explode"}, *({"do": "set", "values": values} for values in wrong_values)):
        with pytest.raises(msgspec.ValidationError):
            msgspec.json.decode(msgspec.json.encode(fields), type=Command)


def cues(player):
    player.make("1a")
    player.script.break_rule(IllegalMove(player.script.position.move("12"), 1, "wrong-rank"))
    return [cue.sound for cue in dict.fromkeys(view.cue for view in player.watch()) if cue.number]


def test_each_verdict_has_its_sound_unless_sounds_are_off(sitting):
    assert cues(sitting()) == ["legal", "illegal"]
    player = sitting()
    assert not player.set(sounds=False).switches.sounds
    assert cues(player) == []


def test_the_next_camera_is_remembered(sitting):
    player = sitting()
    assert "no other camera" in player.send("next-camera").notice
    player.session.state.feed.source = mock.Mock(LiveSource, camera=Camera(0, "Lid"))
    player.session.state.feed.source.next_camera.return_value = Camera(2, "Desk camera")
    player.send("next-camera")
    assert Settings.load().camera == "Desk camera"


def test_a_correction_can_be_undone(sitting):
    player = sitting()
    label = next(label for label in player.watch()[-1].scene.labels if label.card == "JD")
    assert "not a card" in player.send(Correct(label.track_id, "1x")).notice
    assert "undo-correction" in player.send(Correct(label.track_id, "jh")).offered
    assert player.game.position.columns[0][0] == Card.parse("JH")
    assert "undo-correction" not in player.send("undo-correction").offered
    assert player.game.history == [Position.deal(1)]


def test_the_last_half_minute_of_observations_is_kept(sitting):
    player = sitting()
    player.script.pause(40)
    player.watch()
    kept = player.session.state.feed.observations
    assert kept[-1].time - kept[0].time == pytest.approx(30, abs=0.2)


def test_a_video_with_no_table_says_so(run, tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "bare.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 10, (1280, 720))
    for _ in range(5):
        writer.write(np.full((720, 1280, 3), 90, np.uint8))
    writer.release()
    result = run("play", tmp_path / "bare.mp4", "--no-window", "--events", "-")
    assert (result.status, [event["event"] for event in result.records]) == (0, ["end"])
    assert "no whole FreeCell table was read" in result.err


def test_a_correction_teaches_the_deck_until_it_is_undone_or_forgotten(samples):
    def look(*commands):
        for command in commands:
            obey(session, command)
        session.see(Frame(photo, session.state.time + 0.5))
        return len(load_decks())

    photo, session = cv2.imread(str(samples / "rendered-deal.jpg")), Session(Coach(), archive=Archive())
    while not session.state.game:
        assert (look(), session.state.time < 10) == (0, True)
    label = present(session).scene.labels[0]
    naming = Correct(label.track_id, label.card)
    assert [look(naming), look(Press("undo-correction")), look(naming), look(Press("forget-deck"))] == [1, 0, 1, 0]


@pytest.mark.parametrize("phase", ["dealing", "playing", "given up", "ended"])
def test_an_action_that_can_do_nothing_says_why(sitting, phase):
    player = sitting()
    if phase != "dealing":
        player.watch(shown=False)
    if phase == "given up":
        player.send("give-up")
    if phase == "ended":
        player.session.finish()
    idle = set(get_args(Action)) - set(present(player.session).offered)
    assert "overrule" in idle
    for action in idle:
        player.session.narrator.show_reply("")
        assert player.send(action).notice.endswith("."), action
    assert ("read-anew" in idle) == (phase == "ended")


def test_two_programs_keep_each_others_settings():
    one, other = Settings.load(), Settings.load()
    one.change(sounds=False)
    other.change(level="referee")
    assert Settings.load() == Settings(sounds=False, level="referee")


def test_a_setting_that_cannot_be_saved_is_in_force_and_says_so(sitting, data):
    data.write_text("a file, where the folder should be")
    view = sitting().set(waves=False)
    assert (view.switches.waves, "could not be saved" in view.notice) == (False, True)


def test_a_hint_during_a_warning_says_what_comes_first_until_the_cards_are_back(sitting):
    player = sitting()
    player.carry([Card.parse("6S")], "2")
    assert player.watch()[-1].banner.tone == "illegal"
    assert player.send("hint").banner.detail.startswith("First put the cards back")
    player.carry([Card.parse("6S")], "1")
    view = player.watch()[-1]
    assert (view.banner.text, view.banner.detail, view.notice) == ("Taken back.", "Your move.", "")


def test_a_position_to_lay_out_asks_for_a_camera_if_there_is_none(sitting):
    position = Position.deal(1)
    assert "choose a camera" in sitting().send(LayOut(str(position), position.rules)).waiting
