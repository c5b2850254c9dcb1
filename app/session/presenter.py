"""What a session shows at one moment."""

from dataclasses import replace

from ...engine.state import key_of
from ...referee.reading.problems import Cause
from ...referee.record.events import Event, clock
from ...referee.record.game import Game
from ...referee.reporting.report import Report
from ..study.replay import summary_of
from ..view.diagram import diagram_of, in_short, run_limit_of
from ..view.scene import arrow_along, point, scene_of
from ..view.view import Arrow, Banner, Line, Panel, View
from . import messages
from .actions import offered, switched_on
from .messages import Message
from .session import Session

OUTLOOKS = {
    "winnable": Line("legal", "Winnable"),
    "lost": Line("lost", "Lost"),
    "unknown": Line("unsure", "Too hard to tell"),
    "thinking": Line("plain", "Thinking…"),
}
PAUSED = Banner("plain", "Paused", "Nothing is judged until you go on.")
LISTED_EVENTS = 40
DEALING_BEGUN = 9  # cards; the last game's summary gives way to a new deal after its first row


def present(session: Session) -> View:
    report, game = session.referee.report() if session.has_looked else Report(), session.game
    counted = report.counted
    if game and session.phase == "playing" and (report.following or report.cleared):
        view = _playing(session, game, report)
    elif game and (session.phase == "gathering" or (session.summing_up and counted < DEALING_BEGUN)):
        view = _between_games(session, game, report)
    else:
        view = _dealing(session, report)
    if session.paused and game and view.phase == "playing" and messages.asked_for(session, game):
        view = replace(view, notice=f"{PAUSED.text}. {PAUSED.detail}")
    elif session.paused:
        view = replace(view, banner=PAUSED)
    return replace(
        view,
        banner=session.outage or view.banner,
        counted=counted,
        notice=session.notice or view.notice,
        cue=session.cue,
        speech=session.speech,
        offered=offered(session),
        switched_on=switched_on(session),
    )


def _dealing(session: Session, report: Report) -> View:
    panel = Panel("Looking for the table")
    if deal := session.deal:
        title = f"Lay out deal {deal.number}" if deal.number else "Lay out these cards"
        panel = Panel(title, diagram_of(deal.position))
    return View(messages.setting_up(report).banner, scene_of(report), panel)


def _between_games(session: Session, game: Game, report: Report) -> View:
    message = messages.between_games(session, game)
    panel = Panel(_title(game), diagram_of(game.position, report.places), clock(game.seconds), moves=_moves(session))
    summary = summary_of(game, session.coaching.review(game)) if session.summing_up else None
    return View(message.banner, scene_of(Report(plane=report.plane)), panel, summary, phase="over")


def _playing(session: Session, game: Game, report: Report) -> View:
    message, warning = messages.in_play(session, game, report), session.referee.warning
    if report.cleared:
        scene = scene_of(Report(plane=report.plane))
    else:
        scene = scene_of(report, None if warning else game.position, _arrow(session, message, report), message.places)
    # The diagram holds the last legal position, so it shows an illegal move as it was tried.
    move, position = warning.move if warning else message.move, message.imagined or game.position
    diagram = diagram_of(position, report.places, move, message.banner.tone, () if move else message.places)
    panel = Panel(
        _title(game),
        diagram if message.imagined else session.winning_moves.marked(diagram, game),
        clock(game.seconds) + (" (stopped)" if session.clock.player_has_gone else ""),
        run_limit_of(game.position),
        OUTLOOKS[session.coaching.outlook] if session.settings.outlook else None,
        _moves(session),
        message.plan,
    )
    # Want of room may last all game, so the narrator gives it as a notice, once.
    problem = None if report.cleared or (report.problem and report.problem.cause == Cause.NO_ROOM) else report.problem
    untold = problem.text if problem and problem.headline != message.banner.text else ""
    return View(message.banner, scene, panel, phase="playing", notice=untold)


def _arrow(session: Session, message: Message, report: Report) -> Arrow | None:
    move, tone = message.move, message.banner.tone
    if not move or message.imagined:
        return None
    if session.referee.warning and tone == "illegal":
        return arrow_along(session.referee.way_back(), tone)
    if not message.done:
        return arrow_along(session.referee.way_of(move), tone)
    centres = {mark.card: point(mark.centre) for mark in report.marks if mark.state != "stray"}
    framed = tuple(centres[card] for card in move.cards if card in centres)
    return Arrow(tone, framed) if framed else None


def _title(game: Game) -> str:
    return f"Move {game.move_count}{' ✗' if game.played_on else ''}"


def _moves(session: Session) -> tuple[Line, ...]:
    losing = session.coaching.losing if session.settings.outlook else set()

    def listed(event: Event) -> Line | None:
        if event.kind != "move" or not event.move:
            return Line("plain", "taken back") if event.kind == "undo" else None
        if losing and not event.foul and event.position and key_of(event.position) in losing:
            return Line("lost", f"{in_short(event.move)}: lost the win")
        return Line("illegal" if event.foul else "legal", in_short(event.move))

    return tuple(filter(None, map(listed, session.game.log[-LISTED_EVENTS:] if session.game else ())))
