"""All that a player can ask of a session. A command reads from JSON such as `{"do": "press", "action": "hint"}`."""

from dataclasses import asdict, replace
from typing import Any, Literal

import msgspec
from msgspec import Struct

from ...engine.cards import Card
from ...engine.position import Position
from ...engine.rules import Rules
from ...engine.safe_moves import is_decided
from ...engine.state import key_of
from ...referee.record.game import Game
from ..errors import UserError
from ..messages import replies
from ..messages.first_game import EASY_DEAL
from ..preferences import Switches
from ..sources.live_source import LiveSource
from ..state.phases import Dealing, Gathering, Playing
from ..state.state import State
from ..store.snapshots import save_snapshot
from ..store.wishes import Deal, Wish
from .actions import Action, refusal_of, same_deal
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


class FirstGame(_Command, frozen=True, tag="first-game"):
    """A new game in which the rules are explained aloud."""

    dealing: Literal["shuffled", "easy"]


class LayOut(_Command, frozen=True, tag="lay-out"):
    """A new game from any position, under rules of its own."""

    board: str
    rules: Rules
    deal: int | None = None


class SetRules(_Command, frozen=True, tag="set-rules"):
    rules: Rules


class Set(_Command, frozen=True, tag="set"):
    """Wanted values for some of the `Switches`. Sending the same twice does no harm, as a toggle would."""

    values: dict[str, Any]

    def __post_init__(self) -> None:
        if unknown := self.values.keys() - vars(Switches()).keys():
            raise ValueError(f"There is no setting called {min(unknown)!r}.")
        msgspec.convert(self.values, Switches)


Command = Press | Correct | NewGame | FirstGame | LayOut | SetRules | Set


def asks_for_a_game(command: Command) -> bool:
    return isinstance(command, NewGame | FirstGame | LayOut) or command == Press("deal-again")


def obey(session: Session, command: Command) -> None:
    """Carry a command out. One that cannot be done gives a notice that says why."""
    session.narrator.show_reply("")  # The answer to the last command may no longer be true.
    try:
        match command:
            case Press(action):
                _press(session, action)
            case Set(values):
                _set(session, values)
            case SetRules(rules):
                _set_rules(session, rules)
            case Correct(track_id, name):
                _correct(session, track_id, None if name is None else Card.parse(name))
            case NewGame(number):
                _new_game(session, Wish(None if number is None else _numbered(session, number)))
            case FirstGame(dealing):
                _first_game(session, _numbered(session, EASY_DEAL) if dealing == "easy" else None)
            case LayOut(board, rules, number):
                _lay_out(session, Position.parse(board, rules), number)
    except (ValueError, UserError) as refusal:
        session.narrator.show_reply(str(refusal))
    session.poll()


def _press(session: Session, action: Action) -> None:
    state, table, reply = session.state, session.state.table, session.narrator.show_reply
    if action in ("hint", "nudge"):  # It is answered aloud even when it is refused.
        session.ask(action)
    if refusal := refusal_of(session, action):
        raise ValueError(refusal)
    match action:
        case "card-by-card" if state.playing:
            state.playing.help.teach_run()
        case "give-up":
            session.end_game()
        case "deal-again" if deal := same_deal(state):
            deal = replace(deal, position=replace(deal.position, rules=state.rules))
            _new_game(session, replace(state.wish, deal=deal))
        case "overrule":
            session.handle_announcements(table.referee.overrule(state.time))
            reply(replies.NO_POSITION if state.warning else "")
        case "read-anew":
            _read_anew(session)
        case "undo-correction":
            session.handle_announcements(table.referee.undo_correction(state.time))
            session.eye.unlearn()
            table.corrections -= 1
            reply(replies.CORRECTION_UNDONE)
        case "forget-deck":
            session.eye.forget_deck()
            if not state.feed.has_ended:
                _read_anew(session)
            reply(replies.DECK_FORGOTTEN)
        case "next-camera":
            _next_camera(session)
        case "snapshot":
            _snapshot(session)


def _correct(session: Session, track_id: int, card: Card | None) -> None:
    state, table = session.state, session.state.table
    if state.feed.has_ended:
        raise ValueError(replies.VIDEO_ENDED)
    session.handle_announcements(table.referee.correct(track_id, card, state.time))
    session.eye.learn(track_id, card)
    table.corrections += 1
    session.narrator.show_reply(replies.corrected(card.name if card else None))


def _read_anew(session: Session) -> None:
    state = session.state
    if isinstance(state.phase, Gathering):
        session.await_deal()
    if isinstance(state.phase, Dealing):
        state.phase = Dealing(state.phase.last)
    state.table.read_anew()


def _set(session: Session, values: dict[str, Any]) -> None:
    state, say = session.state, session.narrator.queue_reply
    changed = {name: value for name, value in values.items() if value != getattr(state.switches, name)}
    words = {name: pair[changed[name]] for name, pair in replies.SWITCHED.items() if name in changed}
    if "paused" in changed:
        if not state.playing or (changed["paused"] and state.feed.has_ended):
            raise ValueError(refusal_of(session, "pause"))
        state.playing.is_paused = changed.pop("paused")
        state.playing.note_player(state.time)
        say(words.pop("paused"))
    state.shows_winning_moves = changed.pop("winning_moves", state.shows_winning_moves)
    if "level" in changed:  # A first game goes with the coach, so another level ends its lessons.
        session.wish_for(replace(state.wish, first_game=False))
        words["level"] = replies.LEVELS[changed["level"]]
    if "speak" in changed:
        say(words["speak"])
    elif changed.keys() & {"voice", "voice_speed"}:
        say(replies.VOICE_SAMPLE)
    if changed:
        _remember(session, " ".join(words.values()), **changed)


def _remember(session: Session, notice: str, **settings: Any) -> None:
    session.narrator.show_reply(f"{notice} {session.state.settings.change(**settings)}".strip())


def _set_rules(session: Session, rules: Rules) -> None:
    """They apply from the next deal, or at once if no move has been made.

    Only what the player has changed is saved, and not what the command line has set for this run.
    """
    state = session.state
    if not (changed := {name: value for name, value in asdict(rules).items() if value != getattr(state.rules, name)}):
        return
    if deal := state.wish.deal:
        session.wish_for(replace(state.wish, deal=replace(deal, position=Position.parse(str(deal.position), rules))))
    state.rules = rules
    game = None if isinstance(state.phase, Gathering) else state.table.referee.game  # It may be a saved one.
    keeps_rules = bool(game and (state.feed.has_ended or not _can_take(game, rules)))
    if game and game.deal and not keeps_rules:
        session.wish_for(replace(state.wish, deal=_numbered(session, game.deal)))
    if not (keeps_rules or state.feed.has_ended or isinstance(state.phase, Gathering)):
        session.await_deal(state.phase.old_table if isinstance(state.phase, Dealing) else None)
    _remember(session, replies.RULES_WAIT if keeps_rules else "", rules=replace(state.settings.rules, **changed))


def _can_take(game: Game, rules: Rules) -> bool:
    """Return whether a game can begin afresh under these rules: no card has moved, and its free cells fit."""
    has_moved = game.turns or game.taken_back or game.illegal_moves
    return not has_moved and sum(map(bool, game.position.cells)) <= rules.cells


def _numbered(session: Session, number: int) -> Deal:
    return Deal(Position.deal(number, session.state.rules), number)


def _lay_out(session: Session, position: Position, number: int | None) -> None:
    """A position from the middle of a numbered deal is not that deal."""
    if is_decided(position):
        raise ValueError(replies.NOTHING_TO_TRY)
    is_the_deal = number is not None and key_of(Position.deal(number)) == key_of(position)
    _new_game(session, Wish(Deal(position, number if is_the_deal else None)))


def _first_game(session: Session, deal: Deal | None) -> None:
    """A shuffled deal that already lies there untouched is taken as it is."""
    _remember(session, "", speak=True)
    if not deal and session.state.playing and not session.state.playing.game.move_count:
        session.wish_for(Wish(first_game=True))
        session.narrator.begin_anew()
    else:
        _new_game(session, Wish(deal, first_game=True))


def _new_game(session: Session, wish: Wish) -> None:
    """For a shuffled deal the old cards must go first, or they would be taken up as the new game.

    A given position is guided from however the cards lie, unless they are all stacked at home.
    """
    state = session.state
    old_table = None if wish.deal else _old_table(state)
    session.end_game()
    session.wish_for(wish)
    session.narrator.begin_anew()
    assert not isinstance(state.phase, Playing)
    state.phase = replace(state.phase, sums_up=False)
    must_gather = isinstance(state.phase, Gathering) and (not wish.deal or state.phase.abandoned.position.won)
    if not (must_gather and state.feed.observations):
        session.await_deal(old_table)
    if not (state.feed.observations or state.feed.source):
        session.narrator.queue_reply(replies.NO_CAMERA)


def _old_table(state: State) -> Position | None:
    """Return how the cards of an earlier game may still lie. That game may be a saved one that no camera has seen."""
    game = state.table.referee.game or state.game
    return game.position if game else state.phase.old_table if isinstance(state.phase, Dealing) else None


def _next_camera(session: Session) -> None:
    source = session.state.feed.source
    if not (camera := source.next_camera() if isinstance(source, LiveSource) else None):
        raise ValueError(replies.NO_OTHER_CAMERA)
    session.change_camera(source)
    _remember(session, f"Camera: {camera.name}", camera=camera.name)


def _snapshot(session: Session) -> None:
    feed = session.state.feed
    assert feed.frame and session.illustrate
    overlay = session.illustrate(feed.frame.pixels, present(session))
    try:
        folder = save_snapshot(feed.frame.pixels, overlay, session.state.table.referee, feed.observations)
    except (UserError, OSError) as error:
        raise ValueError(f"The snapshot was not saved. {error}") from None
    session.narrator.show_reply(f"Snapshot saved in {folder}")
