"""What the player is told of the table: a foul, the latest move, and whether the game can still be won."""

from collections.abc import Iterator

from ...engine.how_to_play import ODD_DEAL, is_odd_deal
from ...engine.moves import backwards
from ...engine.state import is_fresh_deal
from ...referee.announcements import Event
from ...referee.record.game import Game
from ..state.phases import Playing
from ..state.state import State
from ..view.view import Banner
from .message import Marks, Message, Priority

WAY_BACK = "A hint shows the way back."
NO_WAY_BACK = "You can play on, or deal anew."


def warning(state: State) -> Iterator[Message]:
    """Yield the illegal move that stands. Asking for a hint repeats it, with all that would have made a run legal."""
    entry = state.warning
    if not (state.playing and entry and entry.move and entry.foul):
        return
    help_, reason = state.playing.help, entry.foul.reason
    first = "First put the cards back. " if help_.askings else ""
    banner = Banner("illegal", reason, f"{first}{entry.remedy} Or overrule me.")
    told = reason if help_.hint else f"{reason.partition('. ')[0].removesuffix('.')}."
    key = ("foul", state.changes, help_.answers)
    spoken = f"{told} {entry.remedy}{if_paused(state.playing)}"
    yield Message(banner, spoken, key, Priority.ANSWER, marks=Marks(backwards(entry.move)))


def fate(state: State, playing: Playing) -> Iterator[Message]:
    """Yield how the game stands. A game that is as good as won, or lost, shows that with every move."""
    game, fate, help_, warns = playing.game, playing.fate, playing.help, state.gives("warn")
    loss, latest = (game.name, fate.losses), Marks(playing.news[-1].move, is_done=True)
    way_back = f" For the way back, {asking(state)}." if fate.way_back else ""
    tells_loss = warns and fate.is_lost and not (help_.leading or help_.askings)
    if state.warning:
        return
    if game.is_decided:
        banner = Banner(
            "won", "All can go straight home.", "Play it out or scoop up the cards: it is a win either way."
        )
        spoken = f"{banner.text} Play it out, or scoop up the cards." if warns else ""
        yield Message(banner, spoken, ("decided", game.name), Priority.NEWS, is_lasting=True, marks=latest)
    elif fate.regained_win and (warns or help_.asked):
        yield Message(None, "The game can be won again.", ("regained", loss), Priority.NEWS, is_lasting=True)
    elif playing.news[-1].kind == "stuck":
        banner = Banner("lost", "No legal move is left.", _way_on(playing, "Deal anew."))
        spoken = banner.text + (way_back or f" {banner.detail}") if tells_loss else ""
        yield Message(banner, spoken, ("stuck", state.changes), Priority.NEWS, is_lasting=True)
    elif warns and fate.outlook == "lost":
        banner = _loss(playing)
        spoken = banner.in_full if game.is_untouched_deal else banner.text + way_back
        yield Message(
            banner, spoken if tells_loss else "", ("lost", loss), Priority.NEWS, is_lasting=True, marks=latest
        )


def news(state: State, playing: Playing) -> Iterator[Message]:
    """Yield what the referee announced last. A legal move is not spoken of."""
    game, latest = playing.game, playing.news[-1]
    spoken = " ".join(dict.fromkeys(filter(None, (_said_of(event, playing) for event in playing.news))))
    is_reading = latest.kind == "position"
    banner = Banner("legal", str(latest)) if latest.move else Banner("plain", str(latest), "Your move.")
    if is_reading and playing.is_resumed:
        banner = Banner("plain", "Your game is resumed.", f"It is at move {game.move_count}. Your move.")
    elif is_reading and is_odd_deal(game.history):
        banner = Banner("unsure", *ODD_DEAL)
    elif is_reading and game.is_untouched_deal and state.gives("coach") and playing.fate.outlook == "winnable":
        yield _rating(state, playing)
    yield Message(banner, spoken, ("news", state.changes), Priority.ANSWER, marks=Marks(latest.move, is_done=True))


def why_no_hint(game: Game, is_lost: bool) -> Banner:
    if is_lost and game.is_untouched_deal:
        return Banner("lost", "This deal can't be won.", "Shuffle and deal again.")
    why = "No win is left." if is_lost else "I can't find a win from here."
    may_start_again = not is_lost and game.turns and is_fresh_deal(game.first_position)
    return Banner(
        "lost", why, "You can play on, start this deal again or deal anew." if may_start_again else NO_WAY_BACK
    )


def asking(state: State) -> str:
    """Return the verb with which the player is told to ask for help."""
    return "wave" if state.settings.waves else "ask"


def if_paused(playing: Playing) -> str:
    """Return what is added to an answer during a pause, since the cards may have moved meanwhile."""
    return " The game is paused." if playing.is_paused else ""


def _said_of(event: Event, playing: Playing) -> str:
    if event.kind == "undo":
        return "That is right again." if playing.was_in_warning else "Taken back."
    if event.kind != "position":
        return ""
    if playing.is_resumed:
        return "I have read the table, and your game goes on."
    return f"I have read the table. {' '.join(ODD_DEAL)}" if is_odd_deal(playing.game.history) else str(event)


def _loss(playing: Playing) -> Banner:
    if playing.game.is_untouched_deal:
        return why_no_hint(playing.game, is_lost=True)
    way_back, move = playing.fate.way_back, playing.news[-1].move
    text = "That move lost the game." if way_back and len(way_back.moves) == 1 else "No win is left."
    way_on = _way_on(playing, NO_WAY_BACK)
    return Banner("lost", text, f"{move.describe()} was legal. {way_on}".strip() if move else way_on)


def _way_on(playing: Playing, otherwise: str) -> str:
    """Promise a way back only if there is one. A game that was lost from its start has none."""
    return WAY_BACK if playing.fate.way_back else otherwise if playing.fate.is_settled else ""


def _rating(state: State, playing: Playing) -> Message:
    """A beginner's deal is not rated aloud, since the rules must be heard first."""
    if not (rating := playing.rating()):
        return Message(Banner("plain", "This deal can be won.", "Your move."))
    banner = Banner("plain", "This deal can be won.", f"I rate it {rating.level}: {rating.detail}. Your move.")
    is_spoken = not (state.wish.first_game or playing.help.asked)
    return Message(
        banner, f"{banner.text} I rate it {rating.level}." if is_spoken else "", ("rating", playing.game.position)
    )
