"""What a key or a button can ask for, and why some of it can do nothing just now."""

from typing import Literal, get_args

from ...engine.state import is_fresh_deal
from ..sources.live_source import LiveSource
from .session import Deal, Session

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
    "winning-moves",
    "mute",
    "speak",
    "waves",
    "next-camera",
    "snapshot",
]
VIDEO_ENDED = "The video has ended, so there is no table to read. Play it again, or choose a camera."


def offered(session: Session) -> tuple[Action, ...]:
    return tuple(action for action in get_args(Action) if not refusal_of(session, action))


def refusal_of(session: Session, action: Action) -> str:
    """Return why the action can do nothing now, or an empty string if it can."""
    game, latest = session.game if session.phase == "playing" else None, session.latest
    match action:
        case "hint" | "nudge" | "card-by-card" | "give-up" | "overrule" if not game:
            return session.why_no_game
        case "read-anew" | "undo-correction" | "deal-again" | "pause" if session.ended:
            return VIDEO_ENDED
        case "card-by-card" if not (game and latest and session.coaching.can_teach_run(game, latest)):
            return "That shows how a run goes card by card, once you have moved one or a hint names one."
        case "overrule" if not session.referee.warning:
            return "There is no warning to overrule."
        case "give-up" if game and game.won:
            return "This game is as good as won. Play it out, or scoop up the cards."
        case "deal-again" if not same_deal(session):
            return "I did not see this game dealt, so I can't guide its cards back."
        case "undo-correction" if not session.corrections:
            return "There is no correction to undo."
        case "next-camera" if not (isinstance(session.source, LiveSource) and session.source.camera):
            return "There is no other camera to switch to."
        case "snapshot" if not (session.frame and session.illustrate):
            return "There is no picture to save yet."
    return ""


def same_deal(session: Session) -> Deal | None:
    """Return the deal that is being laid out, or else that of the last game if it was followed from its start."""
    game = session.game
    return session.deal or (Deal(first, game.deal) if game and is_fresh_deal(first := game.first_position) else None)


def switched_on(session: Session) -> tuple[Action, ...]:
    settings = session.settings
    switches: dict[Action, object] = {
        "pause": session.paused,
        "outlook": settings.outlook,
        "winning-moves": session.winning_moves.on,
        "mute": settings.muted,
        "speak": settings.speak and not settings.muted,
        "waves": settings.waves,
    }
    return tuple(action for action, is_on in switches.items() if is_on)
