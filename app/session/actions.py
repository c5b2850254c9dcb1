"""What a key or a button can ask for, and why some of it can do nothing just now."""

from typing import Literal, get_args

from ...engine.state import is_fresh_deal
from ..messages import replies
from ..sources.live_source import LiveSource
from ..state.state import State
from ..store.wishes import Deal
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
    "next-camera",
    "snapshot",
]


def offered(session: Session) -> tuple[str, ...]:
    """Return the actions that would do something now, and "pause" if the game can be paused."""
    return tuple(action for action in (*get_args(Action), "pause") if not refusal_of(session, action))


def refusal_of(session: Session, action: str) -> str:
    """Return why the action can do nothing now, or an empty string if it can."""
    state, playing, feed = session.state, session.state.playing, session.state.feed
    match action:
        case "hint" | "nudge" | "card-by-card" | "give-up" | "overrule" | "pause" if not playing:
            return replies.why_no_game(state)
        case "read-anew" | "undo-correction" | "pause" if feed.has_ended:
            return replies.VIDEO_ENDED
        case "card-by-card" if playing and not playing.help.can_teach_run:
            return replies.NO_RUN
        case "overrule" if not state.warning:
            return replies.NO_WARNING
        case "give-up" if playing and playing.game.is_decided:
            return replies.AS_GOOD_AS_WON
        case "deal-again" if not same_deal(state):
            return replies.DEAL_UNSEEN
        case "undo-correction" if not state.table.corrections:
            return replies.NO_CORRECTION
        case "next-camera" if not (isinstance(feed.source, LiveSource) and feed.source.camera):
            return replies.NO_OTHER_CAMERA
        case "snapshot" if not (feed.frame and session.illustrate):
            return replies.NO_PICTURE
    return ""


def same_deal(state: State) -> Deal | None:
    """Return the deal that is being laid out, or else that of the last game if it was followed from its start."""
    game = state.game
    return state.wish.deal or (
        Deal(game.first_position, game.deal) if game and is_fresh_deal(game.first_position) else None
    )
