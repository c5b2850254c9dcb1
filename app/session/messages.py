"""What the banner says now, and which move or places it speaks of."""

from dataclasses import dataclass
from itertools import accumulate

from ...engine.cards import counted
from ...engine.moves import Move, backwards, place_name
from ...engine.position import Position
from ...engine.state import is_fresh_deal
from ...referee.reading.problems import Cause
from ...referee.record.events import clock
from ...referee.record.game import Game
from ...referee.reporting.report import Report
from .diagram import in_short
from .session import Session
from .view import Banner, Line

NEXT_MOVES, NEXT_STAGES = 4, 4  # shown on a second press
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
    if not session.summing_up:
        return Message(Banner("plain", "A new game", next_step))
    if not game.won:
        return Message(Banner("plain", "You gave this game up.", next_step))
    played = f"{counted(len(game.history) - 1, 'move')} in {clock(game.seconds)}."
    return Message(Banner("won", "You have won!", f"{played} {next_step}"))


def in_play(session: Session, game: Game, report: Report) -> Message:
    """The first of these that has something to say."""
    if report.cleared and not (report.problem and report.problem.cause in (Cause.BRIGHT, Cause.BLURRED)):
        return Message(Banner("plain", "I no longer see the cards.", "Put them back to go on, or deal again."))
    return (
        _warning(session)
        or _lesson(session)
        or _nudge(session)
        or _hint(session)
        or (
            None if report.problem and report.problem.cause == Cause.NO_ROOM else _problem(report)
        )  # it holds nothing up
        or _no_hint(session)
        or _fate(session, game)
        or _opening(session, game)
        or _latest(session)
    )


def _problem(report: Report) -> Message | None:
    return Message(Banner("unsure", report.problem.headline, report.problem.remedy)) if report.problem else None


def _warning(session: Session) -> Message | None:
    warning = session.referee.warning
    if not (warning and warning.foul):
        return None
    if not warning.move:
        return Message(Banner("illegal", warning.foul.reason, "Put the cards back, or overrule me."))
    them = "it" if len(warning.move.cards) == 1 else "them"
    detail = f"Put {them} back in {place_name(warning.move.source)}, or overrule me."
    return Message(Banner("illegal", warning.foul.reason, detail), backwards(warning.move))


def _lesson(session: Session) -> Message | None:
    if not (lesson := session.coaching.lesson):
        return None
    steps, shown = lesson.steps, lesson.shown
    detail = f"Step {shown + 1} of {len(steps)}, to move {lesson.run.describe()} card by card."
    return Message(
        Banner("hint", steps[shown].describe(), detail),
        steps[shown],
        places=tuple({step.target for step in steps}),
        plan=tuple(Line("hint" if index == shown else "plain", in_short(step)) for index, step in enumerate(steps)),
        imagined=list(accumulate(steps[:shown], Position.after, initial=lesson.start))[-1],
    )


def _nudge(session: Session) -> Message | None:
    if not (stages := session.coaching.stages):
        return None
    told = stages[:NEXT_STAGES] if session.coaching.presses > 1 else ()
    return Message(
        Banner("hint", stages[0].headline, stages[0].detail),
        places=(stages[0].place,) if stages[0].place else (),
        plan=tuple(Line("plain" if index else "hint", stage.text) for index, stage in enumerate(told)),
    )


def _hint(session: Session) -> Message | None:
    if not (hint := session.coaching.hint):
        return None
    later = hint.moves[1 : 1 + NEXT_MOVES] if session.coaching.presses > 1 else ()
    detail = f"Then {', '.join(map(in_short, later))}" if later else hint.detail
    return Message(Banner("lost" if hint.take_back else "hint", hint.headline, detail), hint.move)


def _no_hint(session: Session) -> Message | None:
    coaching = session.coaching
    if not coaching.presses:
        return None
    if coaching.thinking:
        return Message(Banner("plain", "Thinking…"))
    text = "No win is left." if coaching.outlook == "lost" else "I can't find a win from here."
    return Message(Banner("lost", text, "You can play on, start this deal again or deal anew."))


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
    if len(game.history) == 1 and is_fresh_deal(game.position):
        return Message(Banner("lost", "This deal can't be won.", "Shuffle and deal again."))
    text = "That move lost the game." if session.coaching.threw_win else "No win is left."
    return Message(Banner("lost", text, f"{move.describe()} was legal. {WAY_BACK}" if move else WAY_BACK), move, True)


def _opening(session: Session, game: Game) -> Message | None:
    if not session.latest or session.latest.kind != "position":
        return None
    if session.resumed:
        return Message(Banner("plain", "Your game is resumed.", "Your move."))
    is_new_deal = len(game.history) == 1 and is_fresh_deal(game.position)
    if not (is_new_deal and session.settings.outlook and session.coaching.outlook == "winnable"):
        return None
    hardness = session.coaching.difficulty(game.position)
    detail = f"It looks {hardness.level}: {hardness.detail}. Your move." if hardness else "Your move."
    return Message(Banner("plain", "This deal can be won.", detail))


def _latest(session: Session) -> Message:
    latest = session.latest
    if latest and latest.move:
        return Message(Banner("legal", latest.sentence()), latest.move, done=True)
    return Message(Banner("plain", latest.sentence() if latest else "", "Your move."))
