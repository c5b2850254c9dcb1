"""What every screen is sent."""

from dataclasses import dataclass
from typing import Literal

from ...engine.rules import Rules
from ..view.view import View
from .speakers import Sounding


@dataclass(frozen=True)
class Feed:
    """Where the pictures come from."""

    kind: Literal["none", "browser", "phone", "source", "demo"] = "none"
    screen: str = ""  # the name of the page that films, for a browser or a phone
    lost: bool = False  # that page has stopped sending
    ended: bool = False  # the video is over


@dataclass(frozen=True)
class ListedDevice:
    id: str
    name: str
    paired: str  # the day, in ISO 8601
    can_join: bool  # the address that it knows is being listened on


@dataclass(frozen=True)
class Network:
    is_open: bool = False  # phones can reach the server
    trouble: str = ""  # why they cannot, though they are welcome
    devices: tuple[ListedDevice, ...] = ()


@dataclass(frozen=True)
class PageState:
    view: View
    feed: Feed
    source: str  # the name of the camera, video or stream that the command named, if any
    rules: Rules
    would_give_up: bool  # a new game would end the camera's game, in which moves have been made
    network: Network
    sound: Sounding
    file_notices: list[str]  # about stored files that were set aside or cannot be read
    solver_notice: str  # says that a hint would have to wait, while the solver is being compiled
    run: str  # differs after a restart
    quitting: bool
