"""All that players and their rooms do besides making the next move. Each does nothing if it has no chance."""

import math
from collections.abc import Sequence
from dataclasses import replace

from freecell_cam.engine.cards import Card
from freecell_cam.engine.moves import CELLS, COLUMNS, HOME, Move, backwards
from freecell_cam.engine.plans import Step
from freecell_cam.engine.position import Position

from .acting import GRIP
from .illegal_moves import IllegalMove, illegal_moves
from .layouts import FILE, ROW, lettered
from .script import Script
from .tables import CELL_PILES, HOME_PILES, pile_number

LONGEST_COLUMN = 13
PAST_TELLING = 7  # cards in new places, the foundations aside: too many for the moves to be worked out


def foul(script: Script, rule: str | None = None) -> None:
    if illegal_move := some_illegal_move(script, [rule] if rule else ()):
        script.break_rule(illegal_move)


def play_on(script: Script) -> None:
    """An illegal move is left standing, and the game goes on from there."""
    illegal_move = some_illegal_move(script, ("wrong-rank", "wrong-colour"))
    if not illegal_move or illegal_move.move.source not in COLUMNS:
        return
    move, columns = illegal_move.move, list(script.position.columns)
    columns[int(move.source) - 1] = columns[int(move.source) - 1][:-1]
    columns[illegal_move.pile] += move.cards
    fouled = replace(script.position, columns=tuple(columns))
    if following := _adopt_next_move(script, fouled, move.cards):
        script.commit(illegal_move, 1.8)
        _go_on(script, following)


def shuffle(script: Script) -> None:
    """Two buried cards change places, which is a foul. They are swapped back, or the game goes on from there."""
    long = [number for number, column in enumerate(script.position.columns) if len(column) > 4]
    if len(long) < 2 or script.table.hides_cards:
        return
    one, other = pair = script.rng.choice(long, 2, replace=False).tolist()
    columns = [list(column) for column in script.position.columns]
    if columns[one][1].rank == columns[other][1].rank:  # these might have been misread as each other
        return
    columns[one][1], columns[other][1] = columns[other][1], columns[one][1]
    swapped = replace(script.position, columns=tuple(map(tuple, columns)))
    following = _adopt_next_move(script, swapped, ()) if script.rng.random() < 0.5 else None
    with script.actor.reaching():
        script.actor.swap(pair, 1)
        script.expect("move", rule="buried-card")
    script.pause(2.2)
    if following:
        _go_on(script, following)
        return
    with script.actor.reaching():
        script.actor.swap(pair, 1)
        script.expect("undo", board=script.position)
    script.pause()


def _adopt_next_move(script: Script, fouled: Position, fouling: tuple[Card, ...]) -> Move | None:
    """Plan the rest of the game from after a foul and one more move, if such a game can be won.

    That move parks a card, but no ace, which in an unused place would be taken for a move home.
    """
    parks = (move for move in fouled.legal_moves() if move.target in CELLS and move.cards[0].rank > 1)
    following = next((move for move in parks if move.cards != fouling), None)
    return following if following and script.adopt(fouled.after(following)) else None


def _go_on(script: Script, following: Move) -> None:
    with script.actor.reaching():
        script.actor.carry(following.cards, pile_number(following.target, following.cards[0]))
        script.expect("position", board=script.position)
    script.pause(2.2)


def play_in_the_dark(script: Script) -> None:
    """The camera sees nothing while many moves are made."""
    if script.table.hides_cards:
        return
    position, moves, moved = script.position, [], set()
    for step in script.plan:
        moves.append(step.move(position))
        position = position.after(moves[-1])
        moved.add(step.card)
        if sum(_under(card, position) not in (HOME, _under(card, script.position)) for card in moved) >= PAST_TELLING:
            break
    else:
        return
    told, script.actor.now = len(script.truth), replace(script.actor.now, dark=True)
    with script.actor.reaching():
        for move in moves:
            script.move(move)
    del script.plan[: len(moves)], script.truth[told:]
    script.fresh_moves.clear()
    script.actor.now = replace(script.actor.now, dark=False)
    script.expect("position", board=position)
    script.pause(2.2)


def take_back(script: Script) -> None:
    count = min(len(script.fresh_moves), int(script.rng.integers(1, 4)))
    moves, positions = script.fresh_moves[::-1][:count], script.history[::-1][: count + 1]
    backs = [backwards(move) for move in moves]
    legal = [not position.check(back) for position, back in zip(positions, backs, strict=False)]
    if not count or (count > 1 and any(legal)) or len({card for move in moves for card in move.cards}) < count:
        return
    script.plan[:0] = [Step.of(before, move) for before, move in zip(positions[1:], moves, strict=True)][::-1]
    with script.actor.reaching():
        if legal[0]:
            script.move(backs[0])
        else:
            for back in backs:
                script.actor.carry(back.cards, pile_number(back.target, back.cards[0]))
                del script.history[-1]
                script.expect("undo", board=script.position)
                script.truth[-1]["optional"] = back is not backs[-1]  # it may or may not show before the next
    script.fresh_moves.clear()
    script.pause(1.2)


def hover(script: Script, seconds: tuple[float, float] = (0.8, 2.5)) -> None:
    """A card is held still just where it would lie on another column, and then put back."""
    sources = [number for number in range(8) if script.table.piles[number]]
    if len(sources) < 2:
        return
    source, over = script.rng.choice(sources, 2, replace=False)
    card, end = script.position.columns[source][-1], script.table.piles[over][-1]
    with script.actor.reaching():
        script.actor.lift([card])
        script.actor.go((end.x, end.y + script.table.step + GRIP))
        script.actor.wait(script.rng.uniform(*seconds))
        script.actor.lay([card], source)
    script.pause()


def rest(script: Script) -> None:
    """The hand lies on the cards for a while."""
    with script.actor.reaching():
        script.actor.go((script.rng.uniform(-4, 4), script.rng.uniform(-1.5, 1.5)))
        script.actor.wait(script.rng.choice([1.5, 7, 60], p=[0.7, 0.28, 0.02]))
    script.pause()


def tidy(script: Script) -> None:
    """A column is straightened or slid into the gap beside it, or a card changes its free cell."""
    columns, cells = list(script.position.columns), list(script.position.cells)
    slides = [
        (n, n + way) for n in range(8) for way in (-1, 1) if 0 <= n + way < 8 and columns[n] and not columns[n + way]
    ]
    slides = [slide for slide in slides if "middle" not in script.table.sides or set(slide) != {3, 4}]
    movable = [n for n, card in enumerate(cells) if card and card.rank > 1]  # an ace would seem to go home
    shifts = [(8 + n, 8 + m) for n in movable for m in range(4) if not cells[m]]
    choices = [[(n, n) for n in range(8) if columns[n]], slides, shifts][script.rng.integers(3)]
    if not choices:
        return
    source, target = choices[script.rng.integers(len(choices))]
    cards = [Card(placed.card) for placed in script.table.piles[source] if placed.card is not None]
    with script.actor.reaching():
        script.actor.carry(cards, target)
    if source < 8:
        columns[source], columns[target] = columns[target], columns[source]
    else:
        cells[source - 8], cells[target - 8] = None, cells[source - 8]
    script.history[-1] = replace(script.position, columns=tuple(columns), cells=tuple(cells))
    script.fresh_moves.clear()
    script.pause()


def move_places(script: Script) -> None:
    """The free cells or the foundations are moved to a side of the columns that has been empty."""
    table, actor, rng = script.table, script.actor, script.rng
    taken = table.sides | ({"right"} if actor.resting_place else set()) | ({"left"} if actor.now.idle_hand else set())
    sides = [side for side in ("above", "left", "right") if side not in taken]
    if not sides or any(card and card.rank == 1 for card in script.position.cells):
        return
    side, piles = str(rng.choice(sides)), CELL_PILES if rng.random() < 0.5 else HOME_PILES
    places = lettered(table.places(side, ROW if side == "above" else FILE))
    strays = [(stray.x, stray.y) for stray in table.strays]
    if any(math.dist(place, other) < 1.9 for place in places for other in (*table.starts[8:], *strays)):
        return
    table.sides.add(side)
    with actor.reaching():
        for pile, place in zip(piles, places, strict=True):
            actor.slide(pile, place)
    if piles is CELL_PILES:
        script.known_cells.clear()
    script.fresh_moves.clear()
    script.pause(1.5)


def bump(script: Script) -> None:
    """The camera is knocked."""
    script.actor.now = replace(script.actor.now, bumps=script.actor.now.bumps + 1)
    script.pause(1.0)


def lamp(script: Script) -> None:
    script.actor.now = replace(script.actor.now, lamp=script.actor.now.lamp + 1)
    script.pause(1.0)


def hunt(script: Script) -> None:
    """The autofocus hunts."""
    for blur in (0.3, 0.7, 1, 0.6, 0.9, 0.3, 0):
        script.actor.now = replace(script.actor.now, blur=blur)
        script.actor.wait(0.2)


def black_out(script: Script) -> None:
    for dark in (True, False):
        script.actor.now = replace(script.actor.now, dark=dark)
        script.actor.wait(1.0 if dark else 0.3)


def lean(script: Script) -> None:
    """The other hand comes to lie beside the cards while the game goes on, or leaves again."""
    actor = script.actor
    leaving = actor.now.idle_hand
    x, y = leaving or (script.table.beside(-1), script.rng.uniform(0, 3))
    for away in (1, 3, 6) if leaving else (6, 3, 1):
        actor.now = replace(actor.now, idle_hand=(x, y + away))
        actor.wait(0.1)
    actor.now = replace(actor.now, idle_hand=None if leaving else (x, y))
    script.pause()


def _under(card: Card, position: Position) -> Card | str:
    place = position.place_of(card)
    depth = position.pile(place).index(card)
    if place in COLUMNS:
        return position.pile(place)[depth - 1] if depth else "column"
    return HOME if place == HOME else "cell"


def some_illegal_move(script: Script, rules: Sequence[str], avoiding: int | None = None) -> IllegalMove | None:
    """Return a move that breaks the rule that has been broken least, and leaves the pile `avoiding` alone.

    Moves that would look like a take-back are left out, and so are those into a place not yet known as a free cell.
    """
    recent = {card for move in script.fresh_moves[-1:] for card in move.cards}
    options = [
        illegal_move
        for illegal_move in illegal_moves(script.position)
        if (not rules or illegal_move.rule in rules)
        and avoiding not in (illegal_move.pile, pile_number(illegal_move.move.source, illegal_move.move.cards[0]))
        and not (illegal_move.rule == "buried-card" and script.table.squares_runs)
        and len(script.table.piles[illegal_move.pile]) + len(illegal_move.move.cards)
        <= max(LONGEST_COLUMN, script.longest)
        and (illegal_move.move.target not in CELLS or illegal_move.move.target in script.known_cells)
        and not (recent & set(illegal_move.move.cards) and illegal_move.move.source != HOME)
        and not any(_once_lay_there(illegal_move.move, script.position, position) for position in script.history)
    ]
    script.rng.shuffle(options)  # type: ignore[arg-type]
    return min(options, key=lambda illegal_move: script.rules_broken.count(illegal_move.rule), default=None)


def _once_lay_there(move: Move, now: Position, position: Position) -> bool:
    pile = now.pile(move.target) + move.cards
    return (
        pile in position.columns if move.target in COLUMNS else move.source == HOME and move.cards[0] in position.cells
    )
