"""All that a player can ask of a session. A command reads from JSON such as `{"do": "press", "action": "hint"}`."""

from msgspec import Struct

from ...engine.cards import Card
from ..errors import UserError
from ..sources.live_source import LiveSource
from ..store.snapshots import save_snapshot
from .actions import Action
from .presenter import present
from .session import Session


class _Command(Struct, frozen=True, forbid_unknown_fields=True, tag_field="do"):
    pass


class Press(_Command, frozen=True, tag="press"):
    action: Action


class Correct(_Command, frozen=True, tag="correct"):
    track_id: int
    card: str | None  # None says that it is not a card


Command = Press | Correct


def obey(session: Session, command: Command) -> None:
    """A command that cannot be done gives a notice that says why."""
    try:
        match command:
            case Press(action):
                _press(session, action)
            case Correct(track_id, card):
                _correct(session, track_id, None if card is None else Card.parse(card))
    except (ValueError, UserError) as refusal:
        session.notify(str(refusal))


def _press(session: Session, action: Action) -> None:
    settings = session.settings
    match action:
        case "hint":
            session.ask_for_hint()
        case "overrule":
            session.take(session.referee.overrule(session.time))
            if session.referee.warning:
                session.notify("No game of FreeCell can look like this. Put the cards back, or read the table anew.")
        case "read-anew":
            _read_anew(session)
        case "undo-correction":
            _undo_correction(session)
        case "forget-deck":
            session.eye.forget_deck()
            _read_anew(session)
            session.notify("I have forgotten what I had learned of this deck.")
        case "pause":
            session.paused = not session.paused
        case "outlook":
            settings.outlook = not settings.outlook
            settings.save()
        case "mute":
            settings.muted = not settings.muted
            settings.save()
            session.notify(f"Sound is {'off' if settings.muted else 'on'}.")
        case "speak":
            settings.speak = session.speak = not session.speak
            settings.save()
            session.notify(f"Speech is {'on' if session.speak else 'off'}.")
        case "next-camera":
            _next_camera(session)
        case "snapshot":
            _snapshot(session)


def _correct(session: Session, track_id: int, card: Card | None) -> None:
    session.take(session.referee.correct(track_id, card, session.time))
    session.corrections += 1
    session.notify(f"Corrected: that is {f'the {card.name}' if card else 'not a card'}.")


def _undo_correction(session: Session) -> None:
    if not session.corrections:
        raise ValueError("There is no correction to undo.")
    session.take(session.referee.undo_correction(session.time))
    session.corrections -= 1
    session.notify("The correction is undone.")


def _read_anew(session: Session) -> None:
    session.referee.start_over()
    session.corrections = 0


def _next_camera(session: Session) -> None:
    camera = session.source.next_camera() if isinstance(session.source, LiveSource) else None
    if not camera:
        raise ValueError("There is no other camera to switch to.")
    session.settings.camera = camera.name
    session.settings.save()
    _read_anew(session)
    session.notify(f"Camera: {camera.name}")


def _snapshot(session: Session) -> None:
    if not (session.frame and session.illustrate):
        raise ValueError("There is no picture to save yet.")
    pixels = session.frame.pixels
    try:
        folder = save_snapshot(pixels, session.illustrate(pixels, present(session)), session.referee)
    except (UserError, OSError) as error:
        raise ValueError(f"The snapshot was not saved. {error}") from None
    session.notify(f"Snapshot saved in {folder}")
