"""A player at a simulated table, with a referee watching."""

from dataclasses import replace

import pytest

from freecell_cam import Card
from freecell_cam.referee.announcements import fields_of
from freecell_cam.referee.referee import Referee
from simulation.marking import mark
from simulation.simulator import CLEAN, new_script, observations


class Sitting:
    def __init__(self, position, seed=0, layout="top"):
        self.script = script = new_script(seed, layout)
        self.actor, self.table = script.actor, script.table
        script.history = [position]
        script.table.lay_out(position)
        script.actor.show()
        script.truth.append({"event": "position", "landed": 0, "board": str(position)})
        script.pause(2)

    def carry(self, cards, pile, pause=2.0):
        with self.actor.reaching():
            self.actor.carry([Card.parse(word) for word in cards.split()], pile)
        self.script.pause(pause)

    def follow(self, noise=CLEAN, referee=None, misread=None, at=None):
        """`misread` gives a card the readings that it is to get, by time; `at` holds what to do at given times."""

        def alter(cards, time):
            probabilities = cards.probabilities.copy()
            for word, readings in misread(time).items():
                row = cards.probabilities[:, Card.parse(word)] > 0.99
                probabilities[row] = 1e-6
                for name, probability in readings.items():
                    probabilities[row, Card.parse(name)] = probability
            return replace(cards, probabilities=probabilities)

        self.referee, self.events = referee or Referee(), []
        for seen in observations(self.script, noise, *([alter] if misread else [])):
            self.events += self.referee.update(seen)
            if at and seen.time in at:
                self.events += at[seen.time](self.referee) or []
        return [event.foul.rule if event.foul else event.kind for event in self.events]

    def follows_the_script(self, noise=CLEAN):
        self.follow(noise)
        marks = mark(self.script.truth, [fields_of(event) for event in self.events])
        return (marks.missed, marks.extra) == ([], [])

    @property
    def moves(self):
        return [str(event.move) for event in self.events if event.move]

    def click(self, word):
        """The mark of the card that truly is this one, as the player finds it by its corner."""
        placed = next(placed for placed in self.actor.moments[0].resting if placed.card == Card.parse(word))
        return self.mark_at((placed.x, placed.y - 0.6))

    def mark_at(self, point):
        there = [mark for mark in self.referee.report().marks if (abs(mark.centre - point) < (0.5, 0.725)).all()]
        return max(there, key=lambda mark: mark.centre[1], default=None)


@pytest.fixture
def sit():
    return Sitting


@pytest.fixture
def mid_game(board):
    return board("9D 8S 7H 6S 5H/9H/4D 3C 7C 2S/8D/6C 7D/3H", "KC KD", home=(1, 2, 2, 0))
