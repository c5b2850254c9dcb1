import numpy as np
import pytest

from freecell_cam import Card
from freecell_cam.app.session.watching import Eye
from freecell_cam.app.sources.frames import Frame
from freecell_cam.app.store.decks import CROP, load_decks
from freecell_cam.vision.observation import Need
from freecell_cam.vision.reader.memory import DeckLook, Template


class QuickWatcher:
    """Stands in for the watcher, and learns a plain crop of each card that it is taught."""

    def __init__(self, memory):
        self.memory = memory

    def teach(self, track_id, card):
        self.while_teaching()
        crops = np.full((1, *CROP), card, np.uint8)
        self.memory.templates += (Template(card.rank - 1, crops, crops, DeckLook(crops)),)

    def while_teaching(self):
        pass

    def observe(self, pixels, time, need):
        pass

    def read_again(self):
        pass


@pytest.fixture(autouse=True)
def quick_watcher(monkeypatch):
    monkeypatch.setattr("freecell_cam.app.session.watching.Watcher", QuickWatcher)


def next_frame(eye):
    eye.observe(Frame(np.zeros((8, 8, 3), np.uint8), 0), Need())


def teach(eye, card):
    eye.learn(0, Card.parse(card))
    next_frame(eye)


def saved_ranks():
    return [template.rank + 1 for template in load_decks().templates]


def test_two_programs_keep_what_the_other_has_learned():
    one, other = Eye(remembers=True), Eye(remembers=True)
    teach(one, "2H")
    teach(other, "3H")
    teach(one, "4H")
    assert saved_ranks() == [2, 3, 4]
    other.unlearn()
    next_frame(other)
    assert saved_ranks() == [2, 4]


def test_a_deck_that_one_program_forgot_is_not_brought_back_by_another():
    teach(one := Eye(remembers=True), "2H")
    other = Eye(remembers=True)
    one.forget_deck()
    teach(other, "3H")
    assert saved_ranks() == [3]


def test_forgetting_drops_a_correction_that_was_waiting_but_not_a_later_one():
    eye = Eye(remembers=True)
    eye.learn(0, Card.parse("2H"))
    eye.forget_deck()
    teach(eye, "3H")
    assert (saved_ranks(), len(eye.memory)) == ([3], 1)


def test_forgetting_drops_a_correction_that_is_being_learned(monkeypatch):
    eye = Eye(remembers=True)
    monkeypatch.setattr(QuickWatcher, "while_teaching", lambda watcher: eye.forget_deck())
    teach(eye, "2H")
    assert (saved_ranks(), len(eye.memory)) == ([], 0)
