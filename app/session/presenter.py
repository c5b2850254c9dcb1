"""What a session shows at one moment."""

from collections.abc import Iterator
from dataclasses import replace

from ...engine.state import key_of
from ...referee.announcements import clock
from ...referee.record.events import Fouled, PlayedOn, PutBack, TookBack
from ...referee.record.game import Game
from ...referee.reporting.report import Report
from ..messages import replies
from ..messages.endings import record_of, summed_up
from ..messages.message import Marks, Message
from ..messages.ranking import PAUSED, messages_of
from ..state.phases import Gathering, Playing
from ..state.state import State
from ..study.replay import LinkedLine, summary_of
from ..view.diagram import diagram_of, in_short, run_limit_of
from ..view.scene import arrow_along, point, scene_of
from ..view.view import Arrow, Banner, Line, Panel, Tone, View
from .actions import offered
from .session import Session

OUTLOOKS = {
    "winnable": Line("legal", "Winnable"),
    "lost": Line("lost", "Lost"),
    "unknown": Line("unsure", "Too hard to tell"),
    "thinking": Line("plain", "Thinking…"),
}
LISTED_ENTRIES = 40


def present(session: Session) -> View:
    state, narrator, messages = session.state, session.narrator, messages_of(session.state)
    # The messages go by a report that may be a moment old. What is drawn on the picture must keep up with the cards.
    report = state.table.referee.report() if state.table.has_looked else Report()
    (banner, marks), *_ = ((each.written, each.marks) for each in messages if each.written and each.slot == "banner")
    if state.playing and report.following:
        view = _playing(state, state.playing, report, banner, marks)
    else:
        view = _without_table(state, report, banner)
    unsaved = replies.UNSAVED if session.saver and session.saver.archive.has_unsaved_games else ""
    is_counting = not (isinstance(state.phase, Gathering) or state.is_paused)
    return replace(
        view,
        counted=state.table.report.counted if is_counting else 0,
        total=state.table.report.total if is_counting else 0,
        notice=narrator.reply or unsaved or narrator.shown_as("notice", messages) or _outranked(banner, messages),
        lesson=narrator.shown_as("lesson", messages),
        waiting=replies.waiting(state),
        cue=session.cue,
        speech=narrator.speech,
        offered=offered(session),
        switches=state.switches,
    )


def _outranked(banner: Banner, messages: list[Message]) -> str:
    """Return the words of a pause or a problem that a warning or a hint keeps from the banner."""
    banners = (message.written for message in messages if message.written and message.slot == "banner")
    hidden = next((each for each in banners if each is PAUSED or each.tone == "unsure"), None)
    if not hidden or banner.tone not in ("illegal", "hint", "lost"):
        return ""
    return f"{hidden.text.removesuffix('.')}. {hidden.detail}"


def _without_table(state: State, report: Report, banner: Banner) -> View:
    deal, last, is_gathering = state.wish.deal, summed_up(state), isinstance(state.phase, Gathering)
    scene = scene_of(Report(plane=report.plane) if last or is_gathering else report)
    if (playing := state.playing) and (playing.is_paused or not state.table.is_lost):  # It is being read anew.
        return View(banner, scene, Panel(_title(playing.game), diagram_of(playing.game.position)))
    if deal:
        title = f"Lay out deal {deal.number}" if deal.number else "Lay out these cards"
        return View(banner, scene, Panel(title, diagram_of(deal.position)))
    if not last:
        return View(banner, scene, Panel("A new game" if is_gathering else "Looking for the table"))
    game, summary = last.game, summary_of(last.game, last.review.result())
    if record := record_of(last):
        summary = replace(summary, lines=(LinkedLine("won", record), *summary.lines))
    panel = Panel(
        _title(game), diagram_of(game.position, report.places), clock(game.seconds), moves=_moves(state, game)
    )
    return View(banner, scene, panel, summary, phase="over")


def _playing(state: State, playing: Playing, report: Report, banner: Banner, marks: Marks) -> View:
    game, warning = playing.game, state.warning
    if report.cleared:
        scene = scene_of(Report(plane=report.plane))
    else:
        scene = scene_of(
            report, None if warning else game.position, _arrow(state, marks, banner.tone, report), marks.places
        )
    # The diagram holds the last legal position, so it shows an illegal move as it was tried.
    move = warning.move if warning else marks.move
    diagram = diagram_of(
        marks.imagined or game.position, report.places, move, banner.tone, () if move else marks.places
    )
    panel = Panel(
        _title(game),
        diagram if marks.imagined else playing.winning_moves.marked(diagram),
        clock(game.seconds) + (" (stopped)" if playing.clock.player_has_gone else ""),
        run_limit_of(game.position),
        OUTLOOKS[playing.fate.outlook] if state.gives("warn") else None,
        _moves(state, game),
        marks.plan,
    )
    return View(banner, scene, panel, phase="playing")


def _arrow(state: State, marks: Marks, tone: Tone, report: Report) -> Arrow | None:
    if not marks.move or marks.imagined:
        return None
    if state.warning and tone == "illegal":
        return arrow_along(state.table.referee.way_back(), tone)
    if not marks.is_done:
        return arrow_along(state.table.referee.way_of(marks.move), tone)
    centres = {mark.card: point(mark.centre) for mark in report.marks if mark.state != "stray"}
    framed = tuple(centres[card] for card in marks.move.cards if card in centres)
    return Arrow(tone, framed) if framed else None


def _title(game: Game) -> str:
    return f"Move {game.move_count}{' ✗' if game.played_on else ''}"


def _moves(state: State, game: Game) -> tuple[Line, ...]:
    losing = state.playing.fate.losing if state.playing and state.gives("warn") else set()

    def lines() -> Iterator[Line]:
        for entry in game.entries[-LISTED_ENTRIES:]:
            if isinstance(entry.event, PutBack | TookBack):
                yield Line("plain", "taken back")
            elif entry.move and isinstance(entry.event, Fouled | PlayedOn):
                yield Line("illegal", in_short(entry.move))
            elif entry.move and losing and key_of(entry.after) in losing:
                yield Line("lost", f"{in_short(entry.move)}: lost the win")
            elif entry.move:
                yield Line("legal", in_short(entry.move))

    return tuple(lines())
