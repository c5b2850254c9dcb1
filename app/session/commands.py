"""All that a player can ask of a session. A command reads from JSON such as `{"do": "press", "action": "hint"}`."""

from dataclasses import asdict, replace
from typing import Any

from msgspec import Struct

from ...engine.cards import Card
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.rules import Rules
from ...referee.reporting.dealing import MOST_MISPLACED
from ..errors import UserError
from ..sources.live_source import LiveSource
from ..store.snapshots import save_snapshot
from .actions import VIDEO_ENDED, Action, refusal_of, same_deal, switched_on
from .first_game import EASY_DEAL, Dealing
from .presenter import present
from .session import Deal, Session

NO_CAMERA = "First choose a camera, and put it where it sees the table."


class _Command(Struct, frozen=True, forbid_unknown_fields=True, tag_field="do"):
    pass


class Press(_Command, frozen=True, tag="press"):
    action: Action


class Correct(_Command, frozen=True, tag="correct"):
    track_id: int
    card: str | None  # None says that it is not a card


class NewGame(_Command, frozen=True, tag="new-game"):
    deal: int | None = None  # None for a shuffled deal


class FirstGame(_Command, frozen=True, tag="first-game"):
    """A new game in which the rules are explained aloud."""

    dealing: Dealing


class LayOut(_Command, frozen=True, tag="lay-out"):
    """A new game from any position, under rules of its own."""

    board: str
    rules: Rules
    deal: int | None = None


class SetRules(_Command, frozen=True, tag="set-rules"):
    rules: Rules


Command = Press | Correct | NewGame | FirstGame | LayOut | SetRules


def obey(session: Session, command: Command) -> None:
    """Carry a command out. One that cannot be done gives a notice that says why."""
    session.notify("")  # the answer to the last command may no longer be true
    try:
        match command:
            case Press(action):
                _press(session, action)
            case SetRules(rules):
                _set_rules(session, rules)
            case _ if session.ended:
                raise ValueError(VIDEO_ENDED)
            case Correct(track_id, name):
                card = None if name is None else Card.parse(name)
                session.correct(track_id, card)
                session.notify(f"Corrected: that is {f'the {card.name}' if card else 'not a card'}.")
            case NewGame(number):
                _new_game(session, None if number is None else Deal(Position.deal(number, session.rules), number))
            case FirstGame(dealing):
                _first_game(session, dealing)
            case LayOut(board, rules, number):
                _new_game(session, Deal(Position.parse(board, rules), number))
    except (ValueError, UserError) as refusal:
        session.notify(str(refusal))
    session.consult()


def _press(session: Session, action: Action) -> None:
    if action in ("hint", "nudge"):  # it is answered aloud even when it is refused
        session.ask(action)
    if refusal := refusal_of(session, action):
        raise ValueError(refusal)
    match action:
        case "hint" | "nudge" if session.referee.warning:
            session.notify("First put the cards back, or overrule me.")
        case "card-by-card" if session.game and session.latest:
            session.narrator.make_way()
            session.coaching.teach_run(session.game, session.latest)
        case "give-up":
            session.end_game()
            session.narrator.answer("You gave this game up. Gather the cards, shuffle and deal.")
        case "deal-again" if deal := same_deal(session):
            _new_game(session, Deal(replace(deal.position, rules=session.rules), deal.number))
        case "overrule":
            session.take(session.referee.overrule(session.time))
            if session.referee.warning:
                session.notify("No game of FreeCell can look like this. Put the cards back, or read the table anew.")
        case "read-anew":
            session.read_anew()
        case "undo-correction":
            session.undo_correction()
            session.notify("The correction is undone.")
        case "forget-deck":
            session.eye.forget_deck()
            if not session.ended:
                session.read_anew()
            session.notify("I have forgotten what I had learned of this deck.")
        case "pause":
            session.toggle_pause()
        case "winning-moves":
            session.winning_moves.toggle()
        case "outlook" | "mute" | "speak" | "waves":
            _switch(session, action, action not in switched_on(session))
        case "next-camera":
            _next_camera(session)
        case "snapshot":
            _snapshot(session)


def _switch(session: Session, action: Action, is_on: bool) -> None:
    state = "on" if is_on else "off"
    match action:
        case "outlook":
            _remember(session, "", outlook=is_on)
        case "mute":
            _remember(session, f"Sound is {'off' if is_on else 'on'}.", muted=is_on)
        case "waves":
            _remember(session, f"Waving for a hint is {state}.", waves=is_on)
        case "speak":  # one switch is enough to make it speak
            _remember(session, f"Speech is {state}.", speak=is_on, muted=session.settings.muted and not is_on)
            session.narrator.answer(f"Speech is {state}.")


def _remember(session: Session, notice: str, **settings: Any) -> None:
    if text := f"{notice} {session.settings.change(**settings)}".strip():
        session.notify(text)


def _new_game(session: Session, deal: Deal | None, first_game: Dealing | None = None) -> None:
    """The old cards must go first, or they would be taken up as the new game. A few are simply guided back."""
    game = session.game if session.phase != "dealing" else None
    is_near = game and deal and _count_differences(game.position, deal.position) <= MOST_MISPLACED
    session.new_game(deal, must_gather=not is_near)
    session.narrator.begin_anew(first_game)
    if session.phase == "gathering":
        next_step = " first" if deal or first_game else ", shuffle and deal"
        session.narrator.answer(f"Gather the cards{next_step}.")
    elif not session.frame:
        session.narrator.answer(NO_CAMERA)
    if not session.frame:
        session.notify(NO_CAMERA)


def _count_differences(one: Position, other: Position) -> int:
    these, those = PhysicalBoard.of(one).supports, PhysicalBoard.of(other).supports
    return sum(these[card] != those[card] for card in these)


def _first_game(session: Session, dealing: Dealing) -> None:
    """A shuffled deal that already lies there untouched is taken as it is."""
    _remember(session, "", speak=True, muted=False)
    if dealing == "shuffled" and session.phase == "playing" and session.game and not session.game.move_count:
        session.narrator.begin_anew(dealing)
        return
    easy = Deal(Position.deal(EASY_DEAL, session.rules), EASY_DEAL)
    _new_game(session, easy if dealing == "easy" else None, dealing)


def _set_rules(session: Session, rules: Rules) -> None:
    """Only what the player has changed is saved, and not what the command line has set for this run."""
    changed = {name: value for name, value in asdict(rules).items() if value != getattr(session.rules, name)}
    if not changed:
        return
    session.set_rules(rules)
    notice = "This game keeps its rules. The new ones apply from the next deal." if session.phase == "playing" else ""
    _remember(session, notice, rules=replace(session.settings.rules, **changed))


def _next_camera(session: Session) -> None:
    camera = session.source.next_camera() if isinstance(session.source, LiveSource) else None
    if not camera:
        raise ValueError("There is no other camera to switch to.")
    session.change_camera()
    _remember(session, f"Camera: {camera.name}", camera=camera.name)


def _snapshot(session: Session) -> None:
    assert session.frame and session.illustrate
    pixels = session.frame.pixels
    try:
        folder = save_snapshot(
            pixels, session.illustrate(pixels, present(session)), session.referee, session.observations
        )
    except (UserError, OSError) as error:
        raise ValueError(f"The snapshot was not saved. {error}") from None
    session.notify(f"Snapshot saved in {folder}")
