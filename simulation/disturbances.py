"""All that players and their rooms do besides making the next move. Each does nothing if it has no chance."""

from collections.abc import Sequence
from dataclasses import replace

from freecell_cam.engine.cards import Card
from freecell_cam.engine.moves import CELLS, COLUMNS, HOME, Move, backwards
from freecell_cam.engine.plans import Step
from freecell_cam.engine.position import Position

from .acting import GRIP
from .illegal_moves import IllegalMove, illegal_moves
from .script import Script
from .tables import pile_number

LONGEST_COLUMN = 13
PAST_TELLING = 7  # cards in new places, the foundations aside: too many for the moves to be worked out


def foul(script: Script, rule: str | None = None) -> None:
    if illegal_move := _some_illegal_move(script, [rule] if rule else ()):
        script.break_rule(illegal_move)


def play_on(script: Script) -> None:
    illegal_move = _some_illegal_move(script, ("wrong-rank", "wrong-colour"))
    if not illegal_move or illegal_move.move.source not in COLUMNS:
        return
    move, columns = illegal_move.move, list(script.position.columns)
    columns[int(move.source) - 1] = columns[int(move.source) - 1][:-1]
    columns[illegal_move.pile] += move.cards
    fouled = replace(script.position, columns=tuple(columns))
    # Not an ace: until a free cell has been used, nobody can tell whether it is parked or home.
    following = next(
        (
            step
            for step in fouled.legal_moves()
            if step.target in CELLS and step.cards != move.cards and step.cards[0].rank > 1
        ),
        None,
    )
    if following and script.adopt(fouled.after(following)):
        script.commit(illegal_move, 1.8)
        with script.actor.reaching():
            script.actor.carry(following.cards, pile_number(following.target, following.cards[0]))
            script.expect("position", board=script.position)
        script.pause(2.2)


def shuffle(script: Script) -> None:
    """Two buried cards change places, which no moves explain."""
    long = [number for number, column in enumerate(script.position.columns) if len(column) > 4]
    if len(long) < 2:
        return
    one, other = script.rng.choice(long, 2, replace=False)
    columns = [list(column) for column in script.position.columns]
    columns[one][1], columns[other][1] = columns[other][1], columns[one][1]
    if script.adopt(replace(script.position, columns=tuple(map(tuple, columns)))):
        with script.actor.reaching():
            script.actor.go(script.table.starts[one])
            script.actor.go(script.table.starts[other])
            for number in (one, other):
                script.table.piles[number] = []
                script.table.put(number, columns[number])
            script.actor.show()
            script.actor.wait(0.3)
            script.expect("position", board=script.position)
        script.pause(2.2)


def play_in_the_dark(script: Script) -> None:
    """The camera sees nothing while many moves are made."""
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


def hover(script: Script) -> None:
    sources = [number for number in range(8) if script.table.piles[number]]
    if len(sources) < 2:
        return
    source, over = script.rng.choice(sources, 2, replace=False)
    card, end = script.position.columns[source][-1], script.table.piles[over][-1]
    with script.actor.reaching():
        script.actor.lift([card])
        script.actor.go((end.x, end.y + script.table.step + GRIP))
        script.actor.wait(script.rng.uniform(0.8, 2.5))
        script.actor.lay([card], source)
    script.pause()


def rest(script: Script) -> None:
    with script.actor.reaching():
        script.actor.go((script.rng.uniform(-4, 4), script.rng.uniform(-1.5, 1.5)))
        script.actor.wait(script.rng.choice([1.5, 7, 60], p=[0.7, 0.28, 0.02]))
    script.pause()


def tidy(script: Script) -> None:
    columns, cells = list(script.position.columns), list(script.position.cells)
    slides = [
        (n, n + way) for n in range(8) for way in (-1, 1) if 0 <= n + way < 8 and columns[n] and not columns[n + way]
    ]
    shifts = [(8 + n, 8 + m) for n in range(4) for m in range(4) if cells[n] and not cells[m]]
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


def bump(script: Script) -> None:
    script.actor.now = replace(script.actor.now, bumps=script.actor.now.bumps + 1)
    script.pause(1.0)


def lamp(script: Script) -> None:
    script.actor.now = replace(script.actor.now, lamp=script.actor.now.lamp + 1)
    script.pause(1.0)


def hunt(script: Script) -> None:
    for blur in (0.3, 0.7, 1, 0.6, 0.9, 0.3, 0):
        script.actor.now = replace(script.actor.now, blur=blur)
        script.actor.wait(0.2)


def black_out(script: Script) -> None:
    for dark in (True, False):
        script.actor.now = replace(script.actor.now, dark=dark)
        script.actor.wait(1.0 if dark else 0.3)


def lean(script: Script) -> None:
    """The other hand comes to lie beside the columns while the game goes on, or leaves again."""
    place = script.table.starts[0, 0] - 2.1, script.rng.uniform(0, 3)
    script.actor.now = replace(script.actor.now, idle_hand=None if script.actor.now.idle_hand else place)
    script.pause()


def _under(card: Card, position: Position) -> Card | str:
    place = position.place_of(card)
    depth = position.pile(place).index(card)
    if place in COLUMNS:
        return position.pile(place)[depth - 1] if depth else "column"
    return HOME if place == HOME else "cell"


def _some_illegal_move(script: Script, rules: Sequence[str]) -> IllegalMove | None:
    """Of a rule that has been broken least. Where a take-back would look the same, it is no illegal move."""
    recent = {card for move in script.fresh_moves[-1:] for card in move.cards}
    options = [
        illegal_move
        for illegal_move in illegal_moves(script.position)
        if (not rules or illegal_move.rule in rules)
        and len(script.table.piles[illegal_move.pile]) + len(illegal_move.move.cards)
        <= max(LONGEST_COLUMN, script.longest)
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
