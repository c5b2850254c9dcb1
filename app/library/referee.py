"""`Referee`, which gives a program's frames to a session, just as `play --no-window` gives it a video's."""

import math
from numbers import Real
from time import monotonic

import numpy as np

from ...engine.cards import checked
from ...engine.coach import Coach, Hint
from ...engine.position import Position
from ...engine.rules import STANDARD, Rules
from ...referee.announcements import Event
from ..drawing.overlay import annotate
from ..session.presenter import present
from ..session.session import Session
from ..sources.frames import Frame
from .images import checked_array


class Referee:
    """Follows FreeCell through the frames of one camera or video. It saves nothing, and has no thread of its own."""

    def __init__(self, rules: Rules = STANDARD) -> None:
        checked(rules, Rules, "`rules`")
        self._session = Session(Coach(), rules)
        self._events: list[Event] = []
        self._session.listeners.append(self._events.append)
        self._began: float | None = None  # on the clock

    @property
    def position(self) -> Position | None:
        """The game's last legal position, or None until a whole table has been read."""
        game = self._session.state.game
        return game.position if game else None

    def see(self, frame: np.ndarray, time: float | None = None) -> list[Event]:
        """Look at the next frame, and return its events, which are mostly none.

        `frame` is a (height, width, 3) array of bytes in OpenCV's order of colours. `time` is in seconds, and by
        default the clock's since the first frame. Give it for a video file, which is not read at its own speed.
        """
        pixels = checked_array(frame).copy()  # It is compared with later frames, and the caller may draw on theirs.
        self._events.clear()
        self._session.see(Frame(pixels, self._checked_time(time)))
        return list(self._events)

    def hint(self) -> Hint | None:
        """Return the next move of a win, which `annotate` then marks. After a foul or a losing move, it is a take-back.

        Return None if there is no game, if no win is known, or while the cards are not where they were last seen.
        """
        state = self._session.state
        if not state.playing:
            return None
        if not (state.playing.help.hint and state.playing.help.askings):  # Asking again would ask for more detail.
            self._session.ask("hint")
        return None if state.has_moved_on else state.playing.help.hint

    def annotate(self, frame: np.ndarray) -> np.ndarray:
        """Return a new picture: the frame that was seen last, with the marks on the cards and the latest verdict."""
        pixels, seen = checked_array(frame), self._session.state.feed.frame
        if seen and seen.pixels.shape != pixels.shape:
            raise ValueError("The picture has another size than the frame that was seen. Annotate it, then resize it.")
        return annotate(pixels, present(self._session))

    def _checked_time(self, time: object) -> float:
        last = self._session.state.time
        if time is None:
            self._began = monotonic() - last if self._began is None else self._began
            return max(last, monotonic() - self._began)
        if not isinstance(time, Real) or not math.isfinite(time):
            raise ValueError(f"`time` must be a number of seconds, not {time!r}.")
        if time < last:
            raise ValueError(f"`time` must not go back, as from {last:g} to {time}. Use a new Referee for each video.")
        return float(time)
