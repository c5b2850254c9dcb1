"""Keys and clicks, and the sounds that answer events."""

from dataclasses import replace

import numpy as np

from ...engine.cards import Card
from ...referee.events import Event
from ..drawing.overlay import LABEL_AT, Screen
from ..errors import UserError
from ..session.session import Session
from ..session.view import Banner, View
from ..sources.live_source import LiveSource
from ..sources.opening import Source
from ..store.settings import Settings
from ..store.snapshots import save_snapshot
from .sound import Sound
from .window import Window

ESCAPE, ENTER, BACKSPACE = "\x1b", ("\r", "\n"), ("\b", "\x7f")


class Controls:
    def __init__(
        self, session: Session, source: Source, window: Window, sound: Sound, settings: Settings, speak: bool
    ) -> None:
        self.quit = False
        self._session, self._source, self._window, self._sound = session, source, window, sound
        self._settings, self._speak = settings, speak
        self._all_keys = False
        self._correcting: tuple[np.ndarray, Card | None] | None = None
        self._typed = ""

    def dress(self, view: View) -> View:
        """The view with what only the controls know."""
        if self._correcting:
            centre, seen_as = self._correcting
            which = f"the one read as {seen_as.name}" if seen_as else "this"
            detail = "Type its rank and suit, such as 7 H or 1 0 S. Esc cancels."
            banner = Banner("unsure", f"Which card is {which}?  {self._typed.upper()}_", detail)
            view = replace(view, banner=banner, faults=(centre + LABEL_AT,))
        return replace(view, all_keys=self._all_keys)

    def click(self, point: np.ndarray) -> None:
        """`point` is in the plane."""
        mark = self._session.referee.card_at(point)
        self._correcting, self._typed = mark and (mark.centre, mark.card), ""

    def press(self, key: str, frame: np.ndarray | None, screen: Screen) -> None:
        session, settings = self._session, self._settings
        if self._correcting:
            self._type(*self._correcting, key)
        elif key in ("q", ESCAPE):
            self.quit = True
        elif key in ("h", " "):
            session.ask_for_hint()
        elif key in ENTER:
            events = session.referee.overrule(session.time)
            session.take(events)
            if session.referee.warning:
                session.notify("No game of FreeCell can look like this. Put the cards back, or press R.")
        elif key == "r":
            session.referee.start_over()
        elif key == "p":
            session.paused = not session.paused
        elif key in ("?", "/"):
            self._all_keys = not self._all_keys
        elif key == "f":
            self._window.toggle_full_screen()
        elif key == "v":
            self._speak = not self._speak
            session.notify(f"Speech is {'on' if self._speak else 'off'}.")
        elif key == "m":
            settings.muted = not settings.muted
            session.notify(f"Sound is {'off' if settings.muted else 'on'}.")
            settings.save()
        elif key == "o":
            settings.outlook = not settings.outlook
            settings.save()
        elif key == "c":
            self._next_camera()
        elif key == "s" and frame is not None:
            self._snapshot(frame, screen)

    def announce(self, event: Event) -> None:
        if self._settings.muted:
            return
        if event.kind == "move":
            self._sound.play("illegal" if event.foul else "legal")
        elif event.kind == "won":
            self._sound.play("won")
        elif event.kind == "stuck" or (event.kind == "outlook" and self._session.threw_win and self._settings.outlook):
            self._sound.play("lost")
        if self._speak and (event.foul or event.kind in ("hint", "won", "stuck")):
            self._sound.say(event.sentence())

    def _type(self, centre: np.ndarray, seen_as: Card | None, key: str) -> None:
        self._typed = self._typed[:-1] if key in BACKSPACE else self._typed + key.strip()
        if key == ESCAPE:
            self._correcting = None
        elif key in "cdhs":
            self._correcting, session = None, self._session
            try:
                session.take(session.referee.correct(seen_as or 0, Card.parse(self._typed), session.time))
            except ValueError as error:
                session.notify(str(error))

    def _next_camera(self) -> None:
        if isinstance(self._source, LiveSource) and (camera := self._source.next_camera()):
            self._settings.camera = camera.name
            self._settings.save()
            self._session.referee.start_over()
            self._session.notify(f"Camera: {camera.name}")
        else:
            self._session.notify("There is no other camera to switch to.")

    def _snapshot(self, frame: np.ndarray, screen: Screen) -> None:
        try:
            self._session.notify(f"Snapshot saved in {save_snapshot(frame, screen.pixels, self._session.referee)}")
        except (UserError, OSError) as error:
            self._session.notify(f"The snapshot was not saved. {error}")
