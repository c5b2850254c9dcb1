"""A game summed up and replayed. All of it comes from the game's record and its review."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...engine.cards import counted, names
from ...engine.moves import COLUMNS, Move
from ...engine.phrases import name_move
from ...engine.position import Position
from ...engine.review import Mistake, OnlyMove, Review, review_turns
from ...engine.rules import Rules
from ...engine.safe_moves import is_decided
from ...engine.solver import Checkpoint, carry_on
from ...engine.state import key_of
from ...engine.turns import Turn
from ...referee.announcements import clock
from ...referee.record import events
from ...referee.record.entry import Entry
from ...referee.record.game import Game
from ..store.statistics import STANDINGS
from ..view.diagram import diagram_of, in_short
from ..view.view import Banner, Figure, Line, Slide, Summary, Tone

_HELP: dict[events.HelpKind, tuple[str, str]] = {
    "hint": ("hint", "You asked for a hint."),
    "nudge": ("nudge", "You asked for a nudge."),
    "winning-moves": ("winning moves", "I showed you which moves win."),
    "variation": ("moves tried", "You tried moves in this game's replay."),
}


@dataclass(frozen=True)
class LinkedLine(Line):
    slide: int | None = None  # the index of the replay's slide that it speaks of


@dataclass(frozen=True)
class ReplaySlide(Slide):
    board: str  # the position that it shows, as board text
    can_retry: bool  # a game from there would have something to play for


def slide_of(position: Position, title: str, banner: Banner, move: Move | None = None) -> ReplaySlide:
    diagram = diagram_of(position, (), move, banner.tone)
    return ReplaySlide(title, banner, diagram, str(position), not (is_decided(position) or position.stuck))


def review_of(game: Game, checkpoint: Checkpoint = carry_on) -> Review:
    return review_turns(game.first_position, game.turns, game.taken_back, checkpoint)


def summary_of(game: Game, review: Review | None) -> Summary:
    """`review` is None while it is being worked out."""
    figures = (
        Figure("Moves", str(game.move_count)),
        Figure("Time", clock(game.seconds)),
        Figure("Hints", str(game.hints)),
        Figure("Illegal", str(game.illegal_moves)),
    )
    lines = [LinkedLine("plain", review.text if review else "Looking back over the game…")]
    if game.played_on:
        lines.append(LinkedLine("illegal", "An illegal move was left standing."))
    for tone, remark in remarks_of(review) if review else ():
        lines.append(LinkedLine(tone, remark.text, _index_of(game, remark.turn)))
    state = STANDINGS[game.standing]
    return Summary(game.name, f"{state}: deal {game.deal}" if game.deal else state, figures, tuple(lines))


def remarks_of(review: Review) -> Iterator[tuple[Tone, Mistake | OnlyMove]]:
    """Yield what the review says of single moves, the gravest first."""
    yield from (("lost", mistake) for mistake in review.losing)
    yield from (("hint", mistake) for mistake in review.costliest)
    yield from (("won" if only.was_found else "lost", only) for only in review.only_moves)


def rules_in_words(rules: Rules) -> str:
    changes = {
        counted(rules.cells, "free cell"): rules.cells != 4,
        "runs of any length": rules.relaxed,
        "cards may come back from home": rules.from_foundation,
    }
    words = ", ".join(change for change, applies in changes.items() if applies)
    return f"House rules: {words}" if words else "Standard rules"


def replay_of(game: Game, review: Review | None) -> list[ReplaySlide]:
    """Return a slide for the first position, one for each entry of the record, and one for the win."""
    start, end = game.first_position, game.position
    slides = [slide_of(start, "The start", Banner("plain", "The first position"))]
    slides += [slide_of(entry.after, *told(entry), entry.move) for entry in game.entries]
    for tone, remark in remarks_of(review) if review else ():
        if (index := _index_of(game, remark.turn)) is not None:
            slides[index] = _with_remark(slides[index], tone, remark)
    if game.is_decided:
        detail = f"{counted(game.move_count, 'move')} in {clock(game.seconds)}."
        banner = Banner("won", "You won!", detail if end.won else f"{detail} All the rest could go straight home.")
        slides.append(slide_of(end, "The win", banner))
    return slides


def told(entry: Entry) -> tuple[str, Banner]:
    """Return an entry's short title, and the banner that tells it in full."""
    match entry.event:
        case _ if entry.move:
            return _move_told(entry, entry.move)
        case events.Helped(kind, moves):
            title, text = _HELP[kind]
            move = f"Move {name_move(entry.before, moves[0])}." if moves else ""
            return title, Banner("hint", text, move)
        case events.PutBack():
            return "taken back", Banner("plain", "Taken back.", "The cards of the illegal move went back.")
        case events.TookBack():
            reached = f"the table after move {entry.number}" if entry.number else "the first position"
            return "taken back", Banner("plain", "Taken back.", f"This is {reached} again.")
        case events.Renamed(cards):
            detail = "They have their right names all through this game."
            return "corrected", Banner("plain", f"I had mixed up {names(cards)}.", detail)
        case events.Restarted():
            return "read anew", Banner("plain", "A card was out of place. The game starts here.")
        case events.ReadAnew():
            return "read anew", Banner("plain", "I read the table anew.")
    raise NotImplementedError(f"{type(entry.event).__name__} has no words for a replay.")


def _move_told(entry: Entry, move: Move) -> tuple[str, Banner]:
    # The table may have been tidied just before, so the card that was covered is looked for after the move.
    pile = entry.after.pile(move.target) if move.target in COLUMNS else ()
    depth = pile.index(move.cards[0]) if move.cards[0] in pile else 0
    aimed = replace(move, target=entry.before.place_of(pile[depth - 1])) if depth else move
    words, short = name_move(entry.before, aimed), in_short(move)
    reason = entry.foul.reason if entry.foul else ""
    if isinstance(entry.event, events.Fouled):
        return f"{short}: illegal", Banner("illegal", f"Illegal: {words}", reason)
    title, headline = f"{entry.number}. {short}", f"Move {entry.number}: {words}"
    if isinstance(entry.event, events.PlayedOn):
        return f"{title}: illegal", Banner("illegal", headline, f"{reason} You played on.".strip())
    if isinstance(entry.event, events.Overruled):
        return f"{title}: overruled", Banner("legal", headline, "You overruled my warning, so the move stands.")
    return title, Banner("legal", headline)


def _with_remark(slide: ReplaySlide, tone: Tone, remark: Mistake | OnlyMove) -> ReplaySlide:
    if isinstance(remark, OnlyMove):
        note, detail = "the only move", f"It was the only move that kept the win. {remark.result}."
        if not remark.was_found:
            note, detail = "", "No other move would."
    elif remark.cost is None:
        note, detail = "lost the win", f"That lost the win. {remark.remedy}"
    else:
        note = f"cost {counted(remark.cost, 'move')}"
        detail = f"That {note}. {remark.remedy}"
    return replace(
        slide,
        title=f"{slide.title}: {note}" if note else slide.title,
        banner=Banner(tone, slide.banner.text, f"{slide.banner.detail} {detail}".strip()),
        diagram=replace(slide.diagram, tone=tone),
    )


def _index_of(game: Game, turn: Turn) -> int | None:
    """Return the index of the slide that shows the turn or, of a run that went card by card, its first step."""
    steps = [
        (key_of(entry.after) == key_of(turn.after), index)
        for index, entry in enumerate(game.entries, 1)
        if entry.number in (turn.number, 0) and key_of(entry.before) == key_of(turn.before) != key_of(entry.after)
    ]
    return max(steps)[1] if steps else None
