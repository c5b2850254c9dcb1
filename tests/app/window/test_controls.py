import sys
from typing import get_args
from unittest import mock

import numpy as np
import pytest

from freecell_cam.app.session.actions import Action
from freecell_cam.app.session.commands import Correct, NewGame, Press, Set
from freecell_cam.app.view.view import Banner, Label, Scene, View
from freecell_cam.app.window import window
from freecell_cam.app.window.controls import KEYS, Controls

SCENE = Scene((), labels=(Label(7, (0, 0), "9C", "sure", "9♣"), Label(8, (0, 0.3), None, "unread", "?")))


def sent_by(keys, click=None):
    sent = []
    controls = Controls(sent.append, lambda: sent.append("full screen"))
    if click:
        controls.click(SCENE, np.array(click))
    for key in keys:
        controls.press(key)
    return sent


def test_every_action_has_a_key():
    assert {key.action for key in KEYS} - {None} == set(get_args(Action))
    assert sent_by("h f") == [Press("hint"), Press("hint"), "full screen"]


def test_a_switchs_key_sends_the_opposite_of_what_is_shown():
    assert sent_by("mvpo") == [
        Set({"sounds": False}),
        Set({"speak": True}),
        Set({"paused": True}),
        Set({"level": "referee"}),
    ]


def test_a_click_names_the_topmost_card_there():
    assert sent_by("19\b0s", click=(0, -0.6)) == [Correct(7, "10s")]
    assert sent_by("x", click=(0, 0)) == [Correct(8, None)]
    assert sent_by("7\x1bh", click=(0, 0)) == sent_by("h", click=(3, 0)) == [Press("hint")]


def test_a_deal_is_chosen_by_typing_its_number():
    assert sent_by("d6x18\b7\rd\rd5\x1b") == [NewGame(617), NewGame(None)]


def test_what_cannot_be_undone_is_asked_first():
    controls = Controls(print, print)
    controls.press("l")
    assert controls.dress(View(Banner("plain", ""))).banner.text.endswith("?")
    assert (sent_by("l\r"), sent_by("lh")) == ([Press("forget-deck")], [])


@pytest.fixture
def on_a_mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    opencv = mock.Mock(error=window.cv2.error, **{"waitKeyEx.return_value": -1})
    monkeypatch.setattr(window, "cv2", opencv)
    opencv.WINDOW_NORMAL = opencv.WINDOW_FREERATIO = opencv.WINDOW_GUI_NORMAL = 0
    return opencv


def test_on_a_mac_minimising_is_not_closing(on_a_mac):
    shown, closed = window.Window(), []
    for visibility in (1, 0, 1, -1):
        on_a_mac.getWindowProperty.return_value = visibility
        shown.show(None)
        closed.append(shown.closed)
    assert closed == [False, False, False, True]


def test_on_a_mac_the_last_pictures_size_is_not_taken_for_the_windows(on_a_mac):
    on_a_mac.getWindowImageRect.return_value = (0, 0, *window.FIRST_SIZE)
    assert window.Window().size == (1920, 1080)
