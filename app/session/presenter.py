"""Session → view: what to tell the player now."""

import numpy as np

from ...engine.cards import Card
from ...engine.moves import PLACES, Move, backwards, place_name
from ...engine.safe_moves import safe_moves
from ...referee.belief import Belief
from ...referee.events import Event, clock
from ...referee.game import Game
from ...referee.locate import LIFTED
from ...vision.lighting import cut_sides
from ...vision.observation import Observation
from .session import Session
from .view import Arrow, Banner, Panel, Tone, View

OUTLOOKS = {
    "winnable": "✓ Winnable",
    "lost": "⚠ Lost",
    "unknown": "? Too hard to tell",
    "thinking": "… Thinking",
}
NEXT_MOVES = 4  # shown on a second press
ROOM_TO_GROW = 0.7  # card widths: two more cards
COARSE = 700  # pixels on a frame's short side, below which 52 indices cannot be read


def present(session: Session, shape: tuple[int, ...], show_outlook: bool = True) -> View:
    referee, seen = session.referee, session.observation
    game, belief = referee.game, referee.belief
    plane = seen.plane if seen else None
    if seen and plane and referee.turned:
        plane, seen = plane.turned(), seen.turned()
    faults = tuple(np.array(problem.at) for problem in referee.problems if problem.at)
    notice = session.notice
    if not (game and belief and seen and plane):
        if not notice and min(shape[:2]) < COARSE:
            notice = (
                f"The picture is only {shape[1]} × {shape[0]}, too coarse for 52 cards. Use a camera of 720p or more."
            )
        panel = Panel(referee.deal, "Lay out this deal" if referee.deal else "Looking for the table")
        banner = _paused(session) or _trouble(session) or Banner("plain", "Looking for cards…")
        return View(
            banner,
            plane,
            referee.seen,
            faults=faults,
            notice=notice or " ".join(seen.advice if seen else ()),
            panel=panel,
        )

    ends = belief.where[[pile[-1] for pile in belief.table.piles[:8] if pile]]
    if not notice and cut_sides(shape, plane, ends, ROOM_TO_GROW):
        notice = (
            "A column is close to the edge of the picture. Push its cards closer together, or move the camera back."
        )
    banner, arrow = _message(session, game, belief, show_outlook)
    caption = f"Move {len(game.history) - 1}    {clock(game.seconds)}" + "    ✗" * game.played_on
    moves = tuple(filter(None, map(_listed, game.log[-40:])))
    return View(
        _paused(session) or banner,
        plane,
        cards=referee.seen,
        unseen={card: belief.where[card] for card in belief.table.showing if card not in referee.seen},
        safe=frozenset(move.cards[0] for move in safe_moves(game.position) if not referee.warning),
        faults=faults,
        destinations=() if referee.warning else _destinations(game, belief, referee.seen, seen),
        arrow=arrow,
        notice=notice,
        panel=Panel(game.position, caption, OUTLOOKS[session.outlook] * show_outlook, moves),
    )


def _paused(session: Session) -> Banner | None:
    return Banner("plain", "Paused", "Press P to go on.") if session.paused else None


def _trouble(session: Session) -> Banner | None:
    texts = [problem.text for problem in session.referee.problems]
    if not texts:
        return None
    first, stop, rest = texts[0].partition(". ")
    return Banner("unsure", first + stop.strip(), " ".join([rest, *texts[1:2]]).strip())


def _message(session: Session, game: Game, belief: Belief, show_outlook: bool) -> tuple[Banner, Arrow | None]:
    warning, latest, hint = session.referee.warning, session.latest, session.hint
    if warning and warning.move and warning.foul:
        move = warning.move
        them = "it" if len(move.cards) == 1 else "them"
        detail = f"Put {them} back in {place_name(move.source)}, or press Enter to overrule."
        return Banner("illegal", warning.foul.reason, detail), Arrow("illegal", *belief.way_of(backwards(move)))
    if hint:
        tone: Tone = "lost" if hint.take_back else "hint"
        text, _, detail = hint.text.rpartition(": ")
        if session.hint_presses > 1:
            detail = "Then " + ", ".join(map(_short, hint.moves[1 : 1 + NEXT_MOVES])) if hint.moves[1:] else detail
        return Banner(tone, text, detail[0].upper() + detail[1:]), Arrow(tone, *belief.way_of(hint.move))
    if trouble := _trouble(session):
        return trouble, None
    if game.position.won:
        return Banner(
            "won",
            "You have won!",
            f"{len(game.history) - 1} moves in {clock(game.seconds)}. Deal again to play on.",
        ), None
    if session.hint_presses:
        if session.thinking:
            return Banner("plain", "Thinking…"), None
        return Banner("lost", "No win is left." if session.outlook == "lost" else "I can't find a win from here."), None
    if latest and latest.kind == "stuck":
        return Banner("lost", "No legal move is left.", "Press H to see how far to go back."), None
    if latest and latest.move:
        cards = belief.where[list(latest.move.cards)]
        if session.threw_win and show_outlook:
            detail = "That was legal, but no win is left. Press H to see the way back."
            return Banner("lost", latest.sentence(), detail), Arrow("lost", cards)
        return Banner("legal", latest.sentence()), Arrow("legal", cards)
    return Banner("plain", latest.sentence() if latest else "", "Your move. Press H for a hint."), None


def _short(move: Move) -> str:
    target = "home" if move.target == "h" else place_name(move.target).removeprefix("free ")
    return f"{move.cards[0].name}{f' +{len(move.cards) - 1}' * (len(move.cards) > 1)} → {target}"


def _listed(event: Event) -> tuple[Tone, str] | None:
    if event.kind == "move" and event.move:
        return "illegal" if event.foul else "legal", _short(event.move)
    return ("plain", "taken back") if event.kind == "undo" else None


def _destinations(
    game: Game, belief: Belief, seen: dict[Card, np.ndarray], view: Observation
) -> tuple[np.ndarray, ...]:
    """Where lifted cards may go: those that have left the end of their pile while a hand is about."""
    if not len(view.busy):
        return ()
    hidden = view.covers(belief.where)

    def is_lifted(card: Card) -> bool:
        return bool(np.hypot(*(seen[card] - belief.where[card])) > LIFTED) if card in seen else not hidden[card]

    for place, pile in zip(PLACES, belief.table.piles[:12], strict=False):
        if pile and is_lifted(pile[-1]):
            depth = max((i + 1 for i, card in enumerate(pile) if not is_lifted(card)), default=0)
            moves = (Move(pile[depth:], place, target) for target in PLACES if target != place)
            return tuple(belief.way_of(move)[1] for move in moves if not game.position.check(move))
    return ()
