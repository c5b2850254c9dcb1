"""What the player is told in each state, and that it can be drawn at any size."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Coach, Position
from freecell_cam.app import awake
from freecell_cam.app.drawing.overlay import draw_view
from freecell_cam.app.session.presenter import present
from freecell_cam.app.session.session import Session
from freecell_cam.app.window import sound
from freecell_cam.engine.safe_moves import safe_moves
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.plane import Plane
from simulation.illegal_moves import IllegalMove
from simulation.simulator import Noise, new_script, observations

SHAPE = (1080, 1920, 3)
PLANE = Plane(np.array([[1 / 120, 0, -8], [0, 1 / 120, -3], [0, 0, 1]]))


def begun(position=None):
    script = new_script(0)
    script.begin(position or Position.deal(1))
    return script


def views(script, session=None, since=0):
    session = session or Session(Referee(), Coach())
    shown = []
    for seen in list(observations(script, Noise(0, 0, False)))[since:]:
        session.update(replace(seen, plane=PLANE))
        shown.append(present(session, SHAPE))
    return shown, session


def make(script, move):
    with script.actor.reaching():
        script.move(move)
    script.pause()


def test_until_the_layout_is_whole_the_missing_cards_are_named():
    script = begun()
    script.table.piles[7] = script.table.piles[7][:1]
    script.actor.moments.clear()
    script.actor.show()
    script.pause(1)
    shown, session = views(script)
    assert shown[-1].banner.text == "47 of 52 cards: I can't see 3♣, 3♥, 7♦, 7♠ and 10♣."
    assert "too coarse" in present(session, (480, 640, 3)).notice


def test_an_illegal_move_shows_its_reason_and_the_way_back():
    script = begun()
    script.break_rule(IllegalMove(script.position.move("12"), 1, "wrong-rank"))
    shown, _ = views(script)
    warning = next(view for view in shown if view.banner.tone == "illegal")
    assert warning.banner.detail.startswith("Put it back in column 1")
    assert warning.arrow.to[0] == pytest.approx(script.table.starts[0, 0], abs=0.4)
    assert shown[-1].banner.text == "Taken back."


def test_a_lifted_card_lights_its_destinations():
    script = begun()
    make(script, script.position.move("1d"))
    shown, _ = views(script)
    assert {len(view.destinations) for view in shown} == {0, 4}


def test_a_thrown_win_is_flagged_and_the_hint_walks_back():
    script, coach = begun(), Coach()
    while len(script.history) < 3 or coach.outlook(script.history[-2]) != "lost":
        make(script, script.position.legal_moves()[0])
    shown, session = views(script)
    assert any(view.banner.tone == "lost" and "no win is left" in view.banner.detail for view in shown)
    assert "Lost" in shown[-1].panel.outlook
    assert present(session, SHAPE, show_outlook=False).panel.outlook == ""
    session.ask_for_hint()
    assert "Take back 2 moves" in present(session, SHAPE).banner.text
    since, back = len(script.actor.moments), session.hint.move
    with script.actor.reaching():
        script.actor.carry(back.cards, "12345678abcd".index(back.target))
    script.pause(1)
    assert "Take back 1 move" in views(script, session, since)[0][-1].banner.text


def test_a_second_press_shows_the_next_moves_and_safe_cards_are_marked():
    shown, session = views(begun(Position.deal(2)))
    assert shown[-1].safe == {move.cards[0] for move in safe_moves(Position.deal(2))}
    session.ask_for_hint()
    assert "moves to win" in present(session, SHAPE).banner.detail
    session.ask_for_hint()
    assert present(session, SHAPE).banner.detail.count("→") == 4
    assert session.referee.game.hints == 1


def test_a_column_near_the_edge_is_warned_of():
    _, session = views(begun())
    assert present(session, SHAPE).notice == ""
    assert "close to the edge" in present(session, (760, 1920, 3)).notice


@pytest.mark.parametrize("size", [(480, 270), (1280, 720), (600, 1200), (3840, 2160)])
@pytest.mark.parametrize("turn", [np.eye(3), np.diag([-1, -1, 1]), np.diag([-1, 1, 1]), np.eye(3)[[1, 0, 2]]])
def test_the_picture_is_turned_to_face_the_player(size, turn):
    view = views(begun())[0][-1]
    screen = draw_view(np.zeros(SHAPE, np.uint8), replace(view, plane=Plane(turn @ PLANE.matrix)), size)
    origin, right, near = screen.plane.to_pixels(np.array([(0, 0), (1, 0), (0, 1)]))
    assert screen.pixels.shape == (*size[::-1], 3)
    assert right[0] > origin[0]
    assert near[1] > origin[1]


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Stand-ins for the system's programs, which note how they were called."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(name):
        (tmp_path / name).write_text(f'#!/bin/sh\n{{ echo "$@"; /bin/cat; }} > {tmp_path}/{name}.log\n')
        (tmp_path / name).chmod(0o755)
        return tmp_path / f"{name}.log"

    return install


def test_sounds_and_speech_use_the_system_and_its_absence_is_no_error(programs):
    speaker = sound.Sound()
    speaker.play("legal")
    speaker.say("silence")
    played, said = programs("aplay"), programs("espeak")
    speaker.play("illegal")
    speaker.say("Q♥ can't go on 10♠")
    for process in speaker._playing.values():
        process.wait()
    assert played.read_text().strip().endswith("illegal.wav")
    assert said.read_text().strip() == "queen of hearts can't go on 10 of spades"
    speaker.close()


def test_the_screen_is_kept_awake(programs):
    log = programs("systemd-inhibit")
    with awake.screen_awake():
        pass
    assert "--what=idle" in log.read_text()
