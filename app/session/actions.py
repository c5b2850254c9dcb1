"""What a key or a button can ask for, and which of it would do something now."""

from typing import Literal

from ..sources.live_source import LiveSource
from .session import Session

Action = Literal[
    "hint",
    "overrule",
    "read-anew",
    "undo-correction",
    "forget-deck",
    "pause",
    "outlook",
    "mute",
    "speak",
    "next-camera",
    "snapshot",
]


def offered(session: Session) -> tuple[Action, ...]:
    possible: dict[Action, object] = {
        "hint": session.latest,
        "overrule": session.referee.warning,
        "read-anew": True,
        "undo-correction": session.corrections,
        "forget-deck": True,
        "next-camera": isinstance(session.source, LiveSource) and session.source.camera,
        "snapshot": session.frame and session.illustrate,
    }
    return (*(action for action, is_possible in possible.items() if is_possible), *_switches(session))


def switched_on(session: Session) -> tuple[Action, ...]:
    return tuple(action for action, is_on in _switches(session).items() if is_on)


def _switches(session: Session) -> dict[Action, bool]:
    settings = session.settings
    return {"pause": session.paused, "outlook": settings.outlook, "mute": settings.muted, "speak": session.speak}
