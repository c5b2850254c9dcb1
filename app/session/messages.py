"""What the banner says now, and which move or places it speaks of."""

from dataclasses import dataclass

from ...engine.cards import counted
from ...engine.how_to_play import ODD_DEAL, is_odd_deal
from ...engine.moves import Move, backwards
from ...engine.phrases import locate_move, name_move, name_run
from ...engine.position import Position
from ...referee.reading.problems import Cause
from ...referee.record.events import clock
from ...referee.record.game import Game
from ...referee.reporting.report import Report
from ..coaching.card_by_card import CardByCard
from ..view.diagram import in_short
from ..view.view import Banner, Line
from .remedies import MOVED_ON, is_untouched_deal, no_hint, remedy_for
from .session import Session

NEXT_MOVES, NEXT_STAGES = 5, 4  # listed on a second asking
WAY_BACK = "A hint shows the way back."


@dataclass(frozen=True)
class Message:
    banner: Banner
    move: Move | None = None  # to mark on the cards
    done: bool = False  # the move has been made
    places: tuple[str, ...] = ()  # to light up
    plan: tuple[Line, ...] = ()
    imagined: Position | None = None  # the diagram shows this and its move, which the table does not


def setting_up(report: Report) -> Message:
    return _problem(report) or Message(Banner("plain", "Looking for cards…", "Deal eight columns, face up."))


def between_games(session: Session, game: Game) -> Message:
    next_step = "Deal again to play on." if session.phase == "dealing" else "Gather the cards, shuffle and deal."
    if session.deal and session.phase == "gathering":
        return Message(Banner("plain", *Cause.GATHER.value))
    if not session.summing_up:
        return Message(Banner("plain", "A new game", next_step))
    if not game.won:
        return Message(Banner("plain", "You gave this game up.", next_step))
    played = f"{counted(game.move_count, 'move')} in {clock(game.seconds)}."
    return Message(Banner("won", "You have won!", f"{played} {next_step}"))


def in_play(session: Session, game: Game, report: Report) -> Message:
    """Return the first of these that has something to say."""
    if report.cleared and not (report.problem and report.problem.cause in (Cause.BRIGHT, Cause.BLURRED)):
        return Message(Banner("plain", "I no longer see the cards.", "Put them back to go on, or deal again."))
    holds_nothing_up = report.problem and report.problem.cause == Cause.NO_ROOM
    problem = None if holds_nothing_up else _problem(report)
    return (
        (problem if session.has_moved_on else None)  # a hint for a table that has moved on would mislead
        or asked_for(session, game)
        or problem
        or _no_hint(session, game)
        or _fate(session, game)
        or _opening(session, game)
        or _latest(session)
    )


def asked_for(session: Session, game: Game) -> Message | None:
    """Return a warning, or the help that the player has asked for. These show even while the game is paused."""
    return _warning(session, game) or _demonstration(session) or _nudge(session) or _hint(session, game)


def _problem(report: Report) -> Message | None:
    return Message(Banner("unsure", report.problem.headline, report.problem.remedy)) if report.problem else None


def _warning(session: Session, game: Game) -> Message | None:
    warning = session.referee.warning
    if not (warning and warning.foul):
        return None
    banner = Banner("illegal", warning.foul.reason, f"{remedy_for(game.position, warning)} Or overrule me.")
    return Message(banner, warning.move and backwards(warning.move))


def _demonstration(session: Session) -> Message | None:
    if not (shown := session.coaching.demonstration):
        return None
    position, step = shown.positions[shown.made], shown.steps[shown.made]
    detail = f"Step {shown.made + 1} of {len(shown.steps)}: so {name_run(shown.run.cards)} went, card by card."
    return Message(
        Banner("hint", f"Move {name_move(position, step)}", detail),
        step,
        places=tuple({step.target for step in shown.steps}),
        plan=_steps(shown),
        imagined=position,
    )


def _steps(run: CardByCard) -> tuple[Line, ...]:
    return tuple(
        Line("hint" if index == run.made else "plain", name_move(position, step).removeprefix("the "))
        for index, (position, step) in enumerate(zip(run.positions, run.steps, strict=False))
    )


def _nudge(session: Session) -> Message | None:
    if not (stages := session.coaching.stages):
        return None
    told = stages[:NEXT_STAGES] if session.coaching.askings > 1 else ()
    return Message(
        Banner("hint", stages[0].headline, stages[0].detail),
        places=(stages[0].place,) if stages[0].place else (),
        plan=tuple(Line("plain" if index else "hint", stage.text) for index, stage in enumerate(told)),
    )


def _hint(session: Session, game: Game) -> Message | None:
    """A second asking tells where the cards lie, and lists the next moves."""
    coaching = session.coaching
    if not (hint := coaching.hint):
        return None
    if coaching.run and coaching.leading == "run":
        return Message(Banner("hint", hint.headline, hint.detail), hint.move, plan=_steps(coaching.run))
    if hint.take_back or coaching.askings < 2:
        return Message(Banner("lost" if hint.take_back else "hint", hint.headline, hint.detail), hint.move)
    plan = (Line("plain" if index else "hint", in_short(move)) for index, move in enumerate(hint.moves[:NEXT_MOVES]))
    banner = Banner("hint", hint.headline, f"{locate_move(game.position, hint.move)} {hint.detail}")
    return Message(banner, hint.move, plan=tuple(plan))


def _no_hint(session: Session, game: Game) -> Message | None:
    coaching = session.coaching
    if not coaching.askings:
        return None
    if session.has_moved_on:
        return Message(Banner("unsure", *MOVED_ON))
    if coaching.thinking or coaching.outlook == "winnable":
        return Message(Banner("plain", "Thinking…"))
    return Message(Banner("lost", *no_hint(game, coaching.outlook == "lost")))


def _fate(session: Session, game: Game) -> Message | None:
    """A game that is as good as won, or lost, says so with every move."""
    latest = session.latest
    move = latest.move if latest else None
    if game.won:
        detail = "Play it out or scoop up the cards: it is a win either way."
        return Message(Banner("won", "All can go straight home.", detail), move, done=True)
    if latest and latest.kind == "stuck":
        return Message(Banner("lost", "No legal move is left.", WAY_BACK))
    if session.coaching.outlook != "lost" or not session.settings.outlook:
        return None
    if is_untouched_deal(game):
        return Message(Banner("lost", *no_hint(game, is_lost=True)))
    way_back = session.coaching.way_back
    text = "That move lost the game." if way_back and len(way_back.moves) == 1 else "No win is left."
    return Message(Banner("lost", text, f"{move.describe()} was legal. {WAY_BACK}" if move else WAY_BACK), move, True)


def _opening(session: Session, game: Game) -> Message | None:
    if not session.latest or session.latest.kind != "position":
        return None
    if session.resumed:
        return Message(Banner("plain", "Your game is resumed.", "Your move."))
    if is_odd_deal(game.history):
        return Message(Banner("unsure", *ODD_DEAL))
    if not (is_untouched_deal(game) and session.settings.outlook and session.coaching.outlook == "winnable"):
        return None
    hardness = session.coaching.difficulty(game.position)
    detail = f"I rate it {hardness.level}: {hardness.detail}. Your move." if hardness else "Your move."
    return Message(Banner("plain", "This deal can be won.", detail))


def _latest(session: Session) -> Message:
    latest = session.latest
    if latest and latest.move:
        return Message(Banner("legal", latest.sentence()), latest.move, done=True)
    return Message(Banner("plain", latest.sentence() if latest else "", "Your move."))
