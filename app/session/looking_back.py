"""A game that is over, summed up and replayed."""

from collections.abc import Iterator

from ...engine.cards import counted
from ...engine.review import Review
from ...engine.state import key_of
from ...referee.record.events import clock
from ...referee.record.game import Game
from .diagram import diagram_of, in_short
from .view import Banner, Figure, Line, Slide, Summary


def summary_of(game: Game, review: Review | None) -> Summary:
    """`review` is None while it is being worked out."""
    figures = (
        Figure("Moves", str(len(game.history) - 1)),
        Figure("Time", clock(game.seconds)),
        Figure("Hints", str(game.hints)),
        Figure("Illegal", str(game.illegal_moves)),
    )
    lines = [Line("plain", review.text if review else "Looking back over the game…")]
    if game.played_on:
        lines.append(Line("illegal", "An illegal move was left standing."))
    if review:
        lines += [Line("lost", mistake.text) for mistake in review.losing]
        lines += [Line("hint", mistake.text) for mistake in review.costliest]
    state = "Won" if game.won else "Given up" if game.given_up else "Unfinished"
    return Summary(game.name, f"{state}: deal {game.deal}" if game.deal else state, figures, tuple(lines))


def replay_of(game: Game, review: Review | None) -> Iterator[Slide]:
    """The first position, and then all that happened: illegal moves and take-backs too."""
    before = game.history[0]
    yield Slide("The start", Banner("plain", "The first position"), diagram_of(before))
    costly = (
        {(key_of(one.before), key_of(one.after)): one for one in review.costliest + review.losing} if review else {}
    )
    for event in game.timeline():
        after, move = event.position or before, event.move
        if event.kind == "move" and move:
            if event.foul:
                banner, note = Banner("illegal", f"Illegal: {move.describe()}", event.foul.reason), ": illegal"
            elif not (mistake := costly.get((key_of(before), key_of(after)))):
                banner, note = Banner("legal", move.describe()), ""
            elif mistake.cost is None:
                detail = f"That lost the win. {mistake.better.describe()} would have kept it."
                banner, note = Banner("lost", move.describe(), detail), ": lost the win"
            else:
                cost = f"cost {counted(mistake.cost, 'move')}"
                detail = f"That {cost}. Better was {mistake.better.describe()}."
                banner, note = Banner("hint", move.describe(), detail), f": {cost}"
            yield Slide(in_short(move) + note, banner, diagram_of(after, (), move, banner.tone))
        elif event.kind == "undo" or (event.kind == "position" and key_of(after) != key_of(before)):
            title = "taken back" if event.kind == "undo" else "read anew"
            yield Slide(title, Banner("plain", event.sentence()), diagram_of(after))
        before = after
