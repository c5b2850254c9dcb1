from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Coach, Position
from freecell_cam.app.session.commands import Press, obey
from freecell_cam.app.session.presenter import present
from freecell_cam.app.session.session import Session
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.plane import Plane
from simulation.simulator import CLEAN, new_script, observations

PLANE = Plane(np.array([[1 / 120, 0, -8], [0, 1 / 120, -3], [0, 0, 1]]))


class Sitting:
    """A scripted player in front of a session."""

    def __init__(self, position=None, session=None, moves_made=0):
        self.script, self.session = new_script(0), session or Session(Referee(), Coach())
        self.script.begin(position or Position.deal(1), moves_made)
        self.events, self._watched = [], 0
        self.session.listeners.append(self.events.append)

    def watch(self):
        """The views of all that has been acted since the last call."""
        views, seen = [], list(observations(self.script, CLEAN))
        for observation in seen[self._watched :]:
            self.session.update(replace(observation, plane=PLANE))
            views.append(present(self.session))
        self._watched = len(seen)
        return views

    def make(self, move):
        with self.script.actor.reaching():
            self.script.move(self.script.position.move(move) if isinstance(move, str) else move)
        self.script.pause()

    def carry(self, cards, place):
        with self.script.actor.reaching():
            self.script.actor.carry(cards, "12345678abcd".index(place))
        self.script.pause(1.5)

    def scoop_up(self):
        self.script.table.piles = [[] for _ in self.script.table.piles]
        self.script.actor.show()
        self.script.pause(4)
        return self.watch()[-1]

    def send(self, command):
        obey(self.session, Press(command) if isinstance(command, str) else command)
        return present(self.session)


@pytest.fixture
def sitting():
    return Sitting
