"""What a key or a button can ask for, and which of it would do something now."""

from typing import Literal

from ...engine.state import is_fresh_deal
from ..sources.live_source import LiveSource
from .session import Session

Action = Literal[
    "hint",
    "nudge",
    "card-by-card",
    "give-up",
    "deal-again",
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
    game, latest, playing = session.game, session.latest, session.phase == "playing"
    possible: dict[Action, object] = {
        "hint": playing,
        "nudge": playing,
        "card-by-card": playing and game and latest and session.coaching.teachable_run(game, latest),
        "overrule": playing and session.referee.warning,
        "give-up": playing and game and not game.won,
        "deal-again": game and is_fresh_deal(game.history[0]),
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
