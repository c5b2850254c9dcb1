import random

import pytest

from freecell_cam import Position, Rules, solve
from freecell_cam.engine import search
from freecell_cam.engine.cards import DECK
from freecell_cam.engine.solver import solutions
from freecell_cam.engine.state import key_of
from freecell_cam.engine.workspace import Workspace

HOUSE_RULES = [Rules(), Rules(cells=2), Rules(cells=1, relaxed=True), Rules(cells=2, from_foundation=True)]


def replay(position, moves):
    for move in moves:
        position = position.after(move)
    return position


def plainly_winnable(start):
    """Every legal move, and no pruning."""
    seen, stack = {key_of(start)}, [start]
    while stack:
        position = stack.pop()
        if position.won:
            return True
        for move in position.legal_moves():
            if key_of(after := position.after(move)) not in seen:
                seen.add(key_of(after))
                stack.append(after)
        stack.sort(key=lambda position: sum(position.foundations))
    return False


def small_position(seed, rules):
    """Cards from the eights up, with no empty column: many such positions are lost."""
    chance = random.Random(seed)
    home = tuple(chance.randint(5, 7) for _ in range(4))
    cards = [card for card in DECK if card.rank > home[card.suit]]
    cards.sort(key=lambda card: card.rank + chance.gauss(0, 3))
    held = [cards.pop() for _ in range(rules.cells)]
    return Position(tuple(tuple(cards[i::8]) for i in range(8)), (*held, *[None] * (4 - len(held))), home, rules)


@pytest.mark.parametrize(
    "rules", [Rules(cells=0), Rules(cells=1), Rules(cells=0, relaxed=True), Rules(cells=0, from_foundation=True)]
)
def test_verdicts_agree_with_a_plain_exhaustive_search(rules):
    verdicts = []
    for seed in range(40):
        position = small_position(seed, rules)
        solution = solve(position)
        verdicts.append(solution.verdict)
        if solution.verdict == "winnable":
            assert replay(position, solution.moves).won
        else:
            assert solution.verdict == "lost"
            assert not plainly_winnable(position)
    assert {"winnable", "lost"} == set(verdicts)


@pytest.mark.parametrize("rules", HOUSE_RULES)
def test_solutions_replay_by_the_readable_rules(rules):
    solved = [(position, solve(position)) for position in (Position.deal(number, rules) for number in range(1, 13))]
    assert sum(solution.verdict == "winnable" for _, solution in solved) >= 3
    for position, solution in solved:
        assert replay(position, solution.moves).won == (solution.verdict == "winnable")


def test_the_one_lost_microsoft_deal_is_proved_so():
    assert solve(Position.deal(11982), seconds=60).verdict == "lost"


def test_more_search_shortens_the_solution():
    first = best = 0
    for number in range(1, 11):
        found = list(solutions(Position.deal(number), (30, 200), lambda: False))
        assert replay(Position.deal(number), found[-1].moves).won
        first, best = first + len(found[0].moves), best + len(found[-1].moves)
    assert best <= 820 < first


def test_out_of_time_or_memory_is_never_called_lost():
    assert solve(Position.deal(11982), seconds=0).verdict == "unknown"
    assert Workspace(most_states=5000).first(Position.deal(11982), lambda: False) == search.FULL


def test_a_won_game_needs_no_move(board):
    assert solve(board("", home=(13,) * 4)).moves == ()


@pytest.mark.parametrize("rules", [Rules(cells=1), Rules(cells=1, relaxed=True)])
def test_a_beam_prunes_no_win_that_is_within_its_bound(rules):
    space, wins = Workspace(), 0
    for position in (small_position(seed, rules) for seed in range(20)):
        if space.beam(position, lambda: False, 300, 60) == search.WON:
            wins, detours = wins + 1, sum(step.onto != "home" for step in space.steps())
            assert space.beam(position, lambda: False, 300, detours + 1) == search.WON
    assert wins >= 5
