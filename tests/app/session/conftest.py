from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from freecell_cam import Coach, Position, Rules
from freecell_cam.app.session.commands import Press, Set, obey
from freecell_cam.app.session.presenter import present
from freecell_cam.app.session.session import Session
from freecell_cam.app.store.settings import Settings
from freecell_cam.vision.plane import Plane
from simulation.simulator import CLEAN, new_script, observations
from simulation.waving import wave_observations

PLANE = Plane(np.array([[1 / 120, 0, -8], [0, 1 / 120, -3], [0, 0, 1]]))


class Sitting:
    """A scripted player in front of a session."""

    def __init__(self, position=None, session=None, moves_made=0, coach=None):
        self.script, self.session = new_script(0), session or Session(coach or Coach())
        self.script.begin(position or Position.deal(1), moves_made)
        self.events, self._watched, self._heard, self._delay = [], 0, 0, 0.0
        self._observations = observations(self.script, CLEAN)
        self.session.listeners.append(self.events.append)

    @property
    def game(self):
        return self.session.state.game

    @property
    def help(self):
        return self.session.state.playing.help

    def set(self, **values):
        return self.send(Set(values))

    def watch(self, shown=True):
        """Return the views of all that has been acted since the last call."""
        views, moments = [], len(self.script.actor.moments)
        for observation in islice(self._observations, moments - self._watched):
            self.session.update(replace(observation, plane=PLANE, time=observation.time + self._delay))
            views += [present(self.session)] if shown else []
        self._watched = moments
        return views

    def wave(self):
        self.watch(shown=False)
        still = self.session.state.feed.observations[-1]
        for observation in wave_observations(still):
            self.session.update(observation)
        self._delay += self.session.state.time - still.time

    def listen(self, seconds=0.5):
        """Wait for so long, and then until the voice has been quiet for a moment. Return all that is new of it."""
        self.script.pause(seconds)
        self.watch(shown=False)
        while self.session.narrator.speech:
            self.script.pause(0.5)
            self.watch(shown=False)
        said = [event.text for event in self.events[self._heard :] if event.kind == "say"]
        self._heard = len(self.events)
        return said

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


@pytest.fixture
def listener():
    """A sitting with speech on, in which the table has been read and all that is said of it has been heard."""

    def listener(position=None, coach=None, archive=None, **settings):
        rules = position.rules if position else Rules()
        player = Sitting(position, Session(coach or Coach(), rules, Settings(speak=True, **settings), archive))
        player.opening = player.listen()
        return player

    return listener
