"""A browser that films, and what the other screens are told when its pictures stop."""

from time import monotonic

from ..view.view import Banner
from .pacing import Pacer

# In seconds.
SILENCE = 4.0  # without a frame before the camera counts as lost; a still table sends one a second or more
IN_FLIGHT = 1.0  # for which a frame may still arrive from a page that has said that it is hidden


class RemoteCamera:
    def __init__(self, screen: str, is_phone: bool, device: str) -> None:
        """`device` is the id under which the phone is paired, if it is."""
        self.screen, self.is_phone, self.device = screen, is_phone, device
        self.pacer = Pacer()
        self._heard = monotonic()
        self._hidden_at: float | None = None

    def note_frame(self) -> None:
        if self._hidden_at is not None and monotonic() - self._hidden_at > IN_FLIGHT:
            self._hidden_at = None
        self.keep_alive()

    def keep_alive(self) -> None:
        """Time that the server takes over a frame is no silence."""
        self._heard = monotonic()

    def note_hidden(self) -> None:
        self._hidden_at = monotonic()

    def outage(self, connected: bool) -> Banner | None:
        """Return why no frames come, if none do. `connected` says whether the page still listens to the server."""
        who = "The phone" if self.is_phone else "The camera's page"
        if self._hidden_at is not None:
            cause = "is locked or shows something else." if self.is_phone else "is hidden or closed."
            return Banner("unsure", f"{who} {cause}", "Bring the page back up. The game is kept.")
        if monotonic() - self._heard < SILENCE:
            return None
        if connected:
            return Banner("unsure", f"{who} has stopped sending pictures.", "Check its network. The game is kept.")
        return Banner("unsure", f"{who} has lost its connection.", "Open the page on it again. The game is kept.")
