"""The words of the help that the player has asked for, and the offer of help."""

from collections.abc import Iterator, Sequence

from ...engine.advice import Advice
from ...engine.cards import counted
from ...engine.coach import Hint
from ...engine.phrases import locate_move, name_move, name_run
from ..coaching.card_by_card import CardByCard
from ..coaching.help import Help
from ..state.phases import Playing
from ..state.state import State
from ..view.diagram import in_short
from ..view.view import Banner, Line
from .message import Marks, Message, Priority, notice
from .troubles import MOVED_ON, obstacle
from .verdicts import asking, if_paused, why_no_hint

NEXT_MOVES, NEXT_STAGES = 5, 4  # listed on a second asking
LONG_THINK = 45.0  # seconds, after which help is offered
SLOW_ANSWER = 1.5  # seconds, after which the player is told that the hint is on its way


def given(state: State, playing: Playing) -> Iterator[Message]:
    """Yield the hint, the nudge or the step of a run. In a warning, the foul's own message is the hint."""
    help_, key = playing.help, ("help", playing.game.name, playing.help.answers)
    if playing.game.warning:
        return
    if help_.demonstration:
        yield _demonstration(help_.demonstration, state.changes)
    elif help_.stages:
        stage, listed = help_.stages[0], help_.stages[:NEXT_STAGES] if help_.askings > 1 else ()
        marks = Marks(places=(stage.place,) if stage.place else (), plan=_lines([each.text for each in listed], 0))
        banner = Banner("hint", stage.headline, stage.detail)
        yield Message(banner, stage.text + if_paused(playing), key, Priority.ANSWER, marks=marks)
    elif help_.hint:
        banner, spoken, marks = _advice(state, help_, help_.advice) if help_.advice else _step(playing, help_.hint)
        spoken += if_paused(playing)
        if help_.leading and not help_.askings:  # Nobody has asked, so it follows the news of the last step.
            yield Message(banner, spoken, (*key, state.changes), Priority.NEWS, marks=marks)
        else:
            yield Message(banner, spoken, key, Priority.ANSWER, marks=marks)
    elif help_.run_ending:
        text = "The whole run has moved." if help_.run_ending == "done" else "That was another move, so I will stop."
        yield Message(None, text, ("run", state.changes), Priority.NEWS)


def withheld(state: State, playing: Playing) -> Iterator[Message]:
    """Yield the answer to a request for which there is no hint, or none yet."""
    fate, key = playing.fate, ("no hint", state.changes, playing.help.askings)
    if not playing.help.askings or playing.help.hint or state.warning:
        return
    if state.feed.outage:
        yield Message(None, obstacle(state), key, Priority.NEWS)
    elif state.has_moved_on:
        yield Message(MOVED_ON, obstacle(state) or MOVED_ON.in_full, key, Priority.NEWS, SLOW_ANSWER)
    elif fate.is_searching or not fate.is_settled or fate.outlook == "winnable":
        yield Message(
            Banner("plain", "Thinking…"), "One moment.", ("thinking", state.changes), Priority.NEWS, SLOW_ANSWER
        )
    else:
        banner = why_no_hint(playing.game, fate.is_lost)
        yield Message(banner, banner.in_full, key, Priority.NEWS)


def offer(state: State, playing: Playing) -> Iterator[Message]:
    """Yield an offer of help to a player who has thought for long. It is made once in a game."""
    is_needless = state.warning or playing.game.is_decided or playing.help.hint
    can_help = not is_needless and (playing.fate.outlook == "winnable" or playing.fate.way_back)
    if state.gives("coach") and state.time - playing.busy_at > LONG_THINK and state.is_steady and can_help:
        how = "wave your hand over the cards" if state.settings.waves else "just ask"
        yield notice(f"If you would like a hint, {how}.", ("offer", playing.game.name))


def _advice(state: State, help_: Help, advice: Advice) -> tuple[Banner, str, Marks]:
    """The first asking gives the moves. The second adds where the cards lie, why they move, and the moves to come."""
    moves = (*advice.homeward, *advice.plan)
    if help_.askings < 2:
        detail = _joined(advice.sequel, advice.reason, advice.caution)
        return Banner("hint", advice.headline, detail), _joined(advice.text, advice.caution), Marks(moves[0])
    where = locate_move(advice.position, advice.decision) if advice.decision else ""
    more = _joined(where, advice.reason, f"{counted(len(moves), 'move')} to win.")
    steps = f"For the steps card by card, {asking(state)} again." if help_.run else ""
    spoken = advice.text if help_.askings % 2 else _joined(advice.text, more, steps)
    marks = Marks(moves[0], plan=_lines([in_short(move) for move in moves[:NEXT_MOVES]], 0))
    return Banner("hint", advice.headline, _joined(advice.sequel, more)), spoken, marks


def _step(playing: Playing, hint: Hint) -> tuple[Banner, str, Marks]:
    """Word a step of the way back, or of a run that goes card by card. A second asking adds where the card lies."""
    help_ = playing.help
    run = help_.run if help_.leading == "run" else None
    spoken = hint.detail if hint.take_back else f"{hint.headline}."
    if run and run.number == 1:
        spoken = f"Card by card, that is {len(run.steps)} steps. {spoken}"
    if hint.take_back and help_.askings % 2:
        spoken = f"{hint.headline}. {spoken}"
    elif help_.askings and not help_.askings % 2:
        spoken = f"{spoken} {locate_move(playing.game.position, hint.move)}"
    banner = Banner("lost" if hint.take_back else "hint", hint.headline, hint.detail)
    return banner, spoken, Marks(hint.move, plan=_steps(run) if run else ())


def _demonstration(shown: CardByCard, changes: int) -> Message:
    position, step, number = shown.positions[shown.made], shown.steps[shown.made], shown.made + 1
    words = name_move(position, step)
    detail = f"Step {number} of {len(shown.steps)}: so {name_run(shown.run.cards)} went, card by card."
    marks = Marks(step, places=tuple({step.target for step in shown.steps}), plan=_steps(shown), imagined=position)
    banner = Banner("hint", f"Move {words}", detail)
    return Message(banner, f"Step {number}: {words}.", ("shown", changes, number), Priority.ANSWER, marks=marks)


def _steps(run: CardByCard) -> tuple[Line, ...]:
    steps = zip(run.positions, run.steps, strict=False)
    return _lines([name_move(position, step).removeprefix("the ") for position, step in steps], run.made)


def _lines(texts: Sequence[str], present: int) -> tuple[Line, ...]:
    return tuple(Line("hint" if index == present else "plain", text) for index, text in enumerate(texts))


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
