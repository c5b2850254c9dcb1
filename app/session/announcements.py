"""The words that answer an event at once: a table that is read, a foul, a take-back, a hint and the win."""

from ...engine.cards import counted
from ...engine.coach import Hint, reason_of
from ...engine.how_to_play import ODD_DEAL, is_odd_deal
from ...engine.phrases import locate_move
from ...engine.position import Position
from ...referee.record.events import Event
from ...referee.record.game import Game
from .circumstances import Circumstances
from .remedies import remedy_for


def announce(event: Event, game: Game, now: Circumstances, was_in_warning: bool) -> str:
    """Return what is said of an event. Of a legal move that is nothing."""
    match event.kind:
        case "position":
            return _reading(event, game, now)
        case "move" if event.foul:
            # What would have made a long run legal is left for the player to ask.
            return f"{event.foul.reason.partition('. ')[0].removesuffix('.')}. {remedy_for(game.position, event)}"
        case "undo":
            return "That is right again." if was_in_warning else "Taken back."
        case "hint" if now.coaching.hint:
            return _hint(now.coaching.hint, game.position, now) + (" The game is paused." if now.is_paused else "")
        case "nudge":
            return event.sentence()
        case "won":
            minutes = round(game.seconds / 60)
            time = f" and {counted(minutes, 'minute')}" if minutes else ""
            return f"You have won, in {counted(game.move_count, 'move')}{time}!"
    return ""


def name_step(hint: Hint, now: Circumstances) -> str:
    """Return the sentence that says which cards to move, with the number of steps if it is the first of a run's."""
    run = now.coaching.run
    if run and now.coaching.leading == "run" and run.number == 1:
        return f"Card by card, that is {len(run.steps)} steps. {hint.headline}."
    return hint.detail if hint.take_back else f"{hint.headline}."


def _reading(event: Event, game: Game, now: Circumstances) -> str:
    if now.is_resumed:
        return "I have read the table, and your game goes on."
    if is_odd_deal(game.history):
        return f"I have read the table. {' '.join(ODD_DEAL)}"
    return event.sentence()


def _hint(hint: Hint, position: Position, now: Circumstances) -> str:
    """The first asking gives the move, and the second where its cards lie and why it is made."""
    coaching = now.coaching
    if now.warning:
        return hint.text
    step = name_step(hint, now)
    if coaching.askings % 2:
        return f"{hint.headline}. {step}" if hint.take_back else step
    if coaching.leading:
        return f"{step} {locate_move(position, hint.move)}"
    offer = f" For the steps card by card, {now.asking} again." if coaching.run else ""
    return f"{step} {locate_move(position, hint.move)} {reason_of(position, hint)}{offer}"
