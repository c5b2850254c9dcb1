"""Session → view."""

from dataclasses import replace

from ...engine.state import key_of
from ...referee.record.events import Event, clock
from ...referee.record.game import Game
from ...referee.reporting.report import Report
from . import messages
from .actions import offered, switched_on
from .diagram import diagram_of, in_short, run_limit_of
from .looking_back import summary_of
from .messages import Message
from .scene import arrow_along, point, scene_of
from .session import Session
from .view import Arrow, Banner, Line, Panel, View

OUTLOOKS = {
    "winnable": Line("legal", "Winnable"),
    "lost": Line("lost", "Lost"),
    "unknown": Line("unsure", "Too hard to tell"),
    "thinking": Line("plain", "Thinking…"),
}
LISTED_EVENTS = 40
DEALING_BEGUN = 9  # cards; the last game's summary gives way to a new deal after its first row


def present(session: Session) -> View:
    report, game = session.referee.report(), session.game
    counted = report.counted
    if game and session.phase == "playing" and (report.following or report.cleared):
        view = _playing(session, game, report)
    elif game and (session.phase == "gathering" or (session.summing_up and counted < DEALING_BEGUN)):
        view = _between_games(session, game, report)
    else:
        view = _dealing(session, report)
    paused = Banner("plain", "Paused", "Nothing is judged until you go on.") if session.paused else None
    return replace(
        view,
        banner=session.outage or paused or view.banner,
        counted=counted,
        notice=session.notice or view.notice,
        cue=session.cue,
        offered=offered(session),
        switched_on=switched_on(session),
    )


def _dealing(session: Session, report: Report) -> View:
    panel = Panel("Looking for the table")
    if deal := session.referee.deal:
        title = f"Lay out deal {session.deal_number}" if session.deal_number else "Lay out this deal"
        panel = Panel(title, diagram_of(deal))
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
    panel = Panel(
        _title(game),
        diagram_of(position, report.places, move, message.banner.tone, () if move else message.places),
        clock(game.seconds),
        run_limit_of(game.position),
        OUTLOOKS[session.coaching.outlook] if session.settings.outlook else None,
        _moves(session),
        message.plan,
    )
    problem = None if report.cleared else report.problem
    untold = problem.text if problem and problem.headline != message.banner.text else ""
    return View(message.banner, scene, panel, phase="playing", notice=untold)


def _arrow(session: Session, message: Message, report: Report) -> Arrow | None:
    move, tone = message.move, message.banner.tone
    if not move or message.imagined:
        return None
    if not message.done:
        return arrow_along(session.referee.way_of(move), tone)
    centres = {mark.card: point(mark.centre) for mark in report.marks if mark.state != "stray"}
    framed = tuple(centres[card] for card in move.cards if card in centres)
    return Arrow(tone, framed) if framed else None


def _title(game: Game) -> str:
    return f"Move {len(game.history) - 1}{' ✗' if game.played_on else ''}"


def _moves(session: Session) -> tuple[Line, ...]:
    losing = session.coaching.losing if session.settings.outlook else set()

    def listed(event: Event) -> Line | None:
        if event.kind != "move" or not event.move:
            return Line("plain", "taken back") if event.kind == "undo" else None
        if losing and not event.foul and event.position and key_of(event.position) in losing:
            return Line("lost", f"{in_short(event.move)}: lost the win")
        return Line("illegal" if event.foul else "legal", in_short(event.move))

    return tuple(filter(None, map(listed, session.game.log[-LISTED_EVENTS:] if session.game else ())))
