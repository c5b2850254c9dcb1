"""Which seconds count as playing time."""

from ...vision.observation import Observation

# Both in seconds.
LONGEST_TICK = 2.0  # a longer gap between frames is an outage, and no playing time
ABSENCE = 120.0  # with no sign of the player, after which they are taken to have gone


class GameClock:
    def __init__(self, time: float) -> None:
        self._time = self._player_seen_at = time

    @property
    def player_has_gone(self) -> bool:
        return self._time - self._player_seen_at > ABSENCE

    def note_player(self) -> None:
        self._player_seen_at = self._time

    def tick(self, observation: Observation) -> float:
        """Return the playing time since the last observation. Only motion shows a player: a still hand may be a mug."""
        elapsed, self._time = observation.time - self._time, observation.time
        had_gone = self.player_has_gone
        if observation.moving:
            self.note_player()
        return elapsed if 0 < elapsed < LONGEST_TICK and not had_gone else 0.0
