"""All that a player can ask of a session. A command reads from JSON such as `{"do": "press", "action": "hint"}`."""

from dataclasses import replace

from msgspec import Struct

from ...engine.cards import Card
from ...engine.position import Position
from ...engine.rules import Rules
from ...engine.state import is_fresh_deal
from ...referee.record.events import Event
from ...referee.record.game import Game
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


class NewGame(_Command, frozen=True, tag="new-game"):
    deal: int | None = None  # None for a shuffled deal


class SetRules(_Command, frozen=True, tag="set-rules"):
    rules: Rules


Command = Press | Correct | NewGame | SetRules


def obey(session: Session, command: Command) -> None:
    """A command that cannot be done gives a notice that says why."""
    try:
        match command:
            case Press(action):
                _press(session, action)
            case Correct(track_id, card):
                _correct(session, track_id, None if card is None else Card.parse(card))
            case NewGame(number):
                _new_game(session, None if number is None else Position.deal(number, session.rules), number)
            case SetRules(rules):
                _set_rules(session, rules)
    except (ValueError, UserError) as refusal:
        session.notify(str(refusal))


def _press(session: Session, action: Action) -> None:
    settings = session.settings
    match action:
        case "hint" | "nudge":
            _game_in_play(session)
            session.coaching.ask(action)
            session.consult()
        case "card-by-card":
            session.coaching.next_step(*_game_in_play(session))
        case "give-up":
            _game_in_play(session)
            session.end_game()
        case "deal-again":
            _deal_again(session)
        case "overrule":
            _game_in_play(session)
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


def _game_in_play(session: Session) -> tuple[Game, Event]:
    if not (session.game and session.latest and session.phase == "playing"):
        raise ValueError("No game is on the table yet. Deal, and let all 52 cards show.")
    return session.game, session.latest


def _new_game(session: Session, deal: Position | None, number: int | None) -> None:
    untouched = session.phase == "playing" and session.game and len(session.game.history) == 1
    session.end_game()
    session.summing_up = False
    # Otherwise the old cards must go first, or they would be taken up as the new game.
    if deal or untouched or session.phase == "dealing":
        session.await_deal(deal, number)


def _deal_again(session: Session) -> None:
    if not (session.game and is_fresh_deal(session.game.history[0])):
        raise ValueError("I did not see this game dealt, so I can't guide its cards back.")
    _new_game(session, replace(session.game.history[0], rules=session.rules), session.game.deal)


def _set_rules(session: Session, rules: Rules) -> None:
    """A game keeps its rules, so the table is taken up as a new one."""
    session.settings.rules = rules
    session.settings.save()
    if rules != session.rules:
        deal, session.rules = session.referee.deal, rules
        session.await_deal(replace(deal, rules=rules) if deal else None, session.deal_number)


def _correct(session: Session, track_id: int, card: Card | None) -> None:
    session.take(session.referee.correct(track_id, card, session.time))
    session.eye.learn(track_id, card)
    session.corrections += 1
    session.notify(f"Corrected: that is {f'the {card.name}' if card else 'not a card'}.")


def _undo_correction(session: Session) -> None:
    if not session.corrections:
        raise ValueError("There is no correction to undo.")
    session.take(session.referee.undo_correction(session.time))
    session.eye.unlearn()
    session.corrections -= 1
    session.notify("The correction is undone.")


def _read_anew(session: Session) -> None:
    if session.phase == "gathering":
        session.await_deal()
    session.referee.start_over()
    session.summing_up = False


def _next_camera(session: Session) -> None:
    camera = session.source.next_camera() if isinstance(session.source, LiveSource) else None
    if not camera:
        raise ValueError("There is no other camera to switch to.")
    session.settings.camera = camera.name
    session.settings.save()
    session.change_camera()
    session.notify(f"Camera: {camera.name}")


def _snapshot(session: Session) -> None:
    if not (session.frame and session.illustrate):
        raise ValueError("There is no picture to save yet.")
    pixels = session.frame.pixels
    try:
        folder = save_snapshot(
            pixels, session.illustrate(pixels, present(session)), session.referee, session.observations
        )
    except (UserError, OSError) as error:
        raise ValueError(f"The snapshot was not saved. {error}") from None
    session.notify(f"Snapshot saved in {folder}")
