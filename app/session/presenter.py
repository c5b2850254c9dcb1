"""Session → view: what to tell the player now."""

from dataclasses import dataclass

from ...engine.moves import Move, backwards, place_name
from ...referee.events import Event, clock
from ...referee.game import Game
from ...referee.report import Report
from .actions import offered, switched_on
from .diagram import diagram_of, in_short, run_limit_of
from .scene import arrow_along, point, scene_of
from .session import Session
from .view import Arrow, Banner, Line, Panel, Tone, View

OUTLOOKS = {
    "winnable": Line("legal", "Winnable"),
    "lost": Line("lost", "Lost"),
    "unknown": Line("unsure", "Too hard to tell"),
    "thinking": Line("plain", "Thinking…"),
}
NEXT_MOVES = 4  # shown on a second press
LISTED_EVENTS = 40


@dataclass(frozen=True)
class _Message:
    banner: Banner
    move: Move | None = None  # to mark on the cards
    done: bool = False  # the move has been made


def present(session: Session) -> View:
    report, game = session.referee.report(), session.referee.game
    if game and report.following:
        message = _in_play(session, game, report)
        position = None if session.referee.warning else game.position
        scene = scene_of(report, position, _arrow(session, message, report))
        panel = _panel(session, game, report, message)
    else:
        message, scene, deal = _setting_up(report), scene_of(report), session.referee.deal
        panel = Panel("Lay out this deal", diagram_of(deal)) if deal else Panel("Looking for the table")
    paused = Banner("plain", "Paused", "Nothing is judged until you go on.") if session.paused else None
    return View(
        session.outage or paused or message.banner,
        scene,
        panel,
        following=report.following,
        counted=sum(mark.state in ("sure", "doubtful") for mark in report.marks),
        notice=session.notice,
        cue=session.cue,
        offered=offered(session),
        switched_on=switched_on(session),
    )


def _setting_up(report: Report) -> _Message:
    return _problem(report) or _Message(Banner("plain", "Looking for cards…", "Deal eight columns, face up."))


def _problem(report: Report) -> _Message | None:
    return _Message(Banner("unsure", report.problem.headline, report.problem.remedy)) if report.problem else None


def _in_play(session: Session, game: Game, report: Report) -> _Message:
    """The first of these that has something to say."""
    return _warning(session) or _hint(session) or _problem(report) or _ending(session, game) or _latest(session)


def _warning(session: Session) -> _Message | None:
    warning = session.referee.warning
    if not (warning and warning.move and warning.foul):
        return None
    them = "it" if len(warning.move.cards) == 1 else "them"
    detail = f"Put {them} back in {place_name(warning.move.source)}, or overrule me."
    return _Message(Banner("illegal", warning.foul.reason, detail), backwards(warning.move))


def _hint(session: Session) -> _Message | None:
    hint = session.coaching.hint
    if not hint:
        return None
    later = hint.moves[1 : 1 + NEXT_MOVES] if session.coaching.presses > 1 else ()
    detail = f"Then {', '.join(map(in_short, later))}" if later else hint.detail
    return _Message(Banner("lost" if hint.take_back else "hint", hint.headline, detail), hint.move)


def _ending(session: Session, game: Game) -> _Message | None:
    coaching = session.coaching
    if game.position.won:
        detail = f"{len(game.history) - 1} moves in {clock(game.seconds)}. Deal again to play on."
        return _Message(Banner("won", "You have won!", detail))
    if coaching.presses and coaching.thinking:
        return _Message(Banner("plain", "Thinking…"))
    if coaching.presses:
        lost = coaching.outlook == "lost"
        return _Message(Banner("lost", "No win is left." if lost else "I can't find a win from here."))
    if session.latest and session.latest.kind == "stuck":
        return _Message(Banner("lost", "No legal move is left.", "A hint shows how far to go back."))
    return None


def _latest(session: Session) -> _Message:
    latest = session.latest
    if not (latest and latest.move):
        return _Message(Banner("plain", latest.sentence() if latest else "", "Your move."))
    if session.coaching.threw_win and session.settings.outlook:
        detail = "That was legal, but no win is left. A hint shows the way back."
        return _Message(Banner("lost", latest.sentence(), detail), latest.move, done=True)
    return _Message(Banner("legal", latest.sentence()), latest.move, done=True)


def _arrow(session: Session, message: _Message, report: Report) -> Arrow | None:
    move, tone = message.move, message.banner.tone
    if move and not message.done:
        return arrow_along(session.referee.way_of(move), tone)
    centres = {mark.card: point(mark.centre) for mark in report.marks if mark.state != "stray"}
    framed = tuple(centres[card] for card in move.cards if card in centres) if move else ()
    return Arrow(tone, framed) if framed else None


def _panel(session: Session, game: Game, report: Report, message: _Message) -> Panel:
    warning = session.referee.warning
    # The diagram holds the last legal position, so it shows an illegal move as it was tried.
    move = warning.move if warning else message.move
    return Panel(
        f"Move {len(game.history) - 1}{' ✗' if game.played_on else ''}",
        diagram_of(game.position, report.places, move, message.banner.tone),
        clock(game.seconds),
        run_limit_of(game.position),
        OUTLOOKS[session.coaching.outlook] if session.settings.outlook else None,
        tuple(filter(None, map(_listed, game.log[-LISTED_EVENTS:]))),
    )


def _listed(event: Event) -> Line | None:
    if event.kind == "move" and event.move:
        tone: Tone = "illegal" if event.foul else "legal"
        return Line(tone, in_short(event.move))
    return Line("plain", "taken back") if event.kind == "undo" else None
