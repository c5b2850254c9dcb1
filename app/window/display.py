"""Shows a session's views in the window, and passes the player's keys and clicks on as commands."""

import numpy as np

from ...engine.how_to_play import how_to_play
from ..drawing.crop import Crop
from ..drawing.how_to_play import draw_how_to_play
from ..drawing.overlay import draw_view
from ..session.commands import obey
from ..session.presenter import present
from ..session.session import Session
from .controls import Controls
from .window import Window


class Display:
    def __init__(self, session: Session) -> None:
        self._session, self._window, self._crop = session, Window(), Crop()
        self._controls = Controls(lambda command: obey(session, command), self._window.toggle_full_screen)

    @property
    def done(self) -> bool:
        return self._controls.quit or self._window.closed

    def serve(self) -> None:
        session, window, controls = self._session, self._window, self._controls
        view = present(session)
        pixels = session.state.feed.frame.pixels if session.state.feed.frame else None
        screen = draw_view(pixels, controls.dress(view), window.size, controls.key_list, self._crop)
        if controls.shows_rules:
            draw_how_to_play(screen.pixels, how_to_play(session.state.rules))
        key = window.show(screen.pixels)
        while window.clicks:
            click = np.array(window.clicks.pop(0), float)
            if screen.plane and view.scene:
                controls.click(view.scene, screen.plane.from_pixels(click))
        if key:
            controls.press(key)

    def close(self) -> None:
        self._window.close()
