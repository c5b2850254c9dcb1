from random import Random

import pytest

from freecell_cam import Coach, Position, Rules, solve
from freecell_cam.engine.difficulty import LEVELS, deal_of_level, difficulty
from freecell_cam.engine.plans import Step, replay
from freecell_cam.engine.safe_moves import is_decided
from freecell_cam.engine.solver import solutions
from freecell_cam.engine.stages import goal_by_goal, stages
from freecell_cam.engine.state import key_of


def moves_of(position, text):
    moves = []
    for word in text.split():
        moves.append(position.move(word))
        position = position.after(moves[-1])
    return moves


@pytest.mark.parametrize("number", range(1, 9))
def test_a_goal_stays_until_it_is_reached_and_following_the_goals_wins(number):
    coach, position = Coach(), Position.deal(number)
    while not position.won:
        stage = stages(position, coach.hint(position).moves)[0]
        for made, move in enumerate(stage.moves, 1):
            if made < stage.moves_to_goal and move.target != "h":  # the goal stays, and comes nearer
                again = stages(position, coach.hint(position).moves)[0]
                assert (again.goal, again.moves_to_goal) == (stage.goal, stage.moves_to_goal - made + 1)
            position = position.after(move)
            if made == stage.moves_to_goal and stage.goal == "empty":
                assert not position.pile(move.source)
            elif made == stage.moves_to_goal:
                assert position.place_of(stage.card) == "h" if stage.card else is_decided(position)


def test_one_goal_is_finished_before_the_next(board):
    position = board("AD 6S 9S/AC 7H 8D")
    steps, now = [], position
    for move in moves_of(position, "1a 2b 1c 2d 1h 2h"):
        steps.append(Step.of(now, move))
        now = now.after(move)
    moves, end = replay(position, goal_by_goal(position, steps))
    assert [move.source for move in moves] == list("111222")
    assert key_of(end) == key_of(now)


def test_a_plan_is_not_left_to_save_a_move(monkeypatch):
    monkeypatch.setattr("freecell_cam.engine.coach.QUICK_WIDTHS", ())
    coach, position = Coach(), Position.deal(5)
    while (first := coach.hint(position)).move.target == "h":
        position = position.after(first.move)
    position = position.after(first.move)
    shorter = list(solutions(position, (200,), lambda: False))[-1].moves
    saved = len(first.moves) - 1 - len(shorter)
    assert saved > 0
    coach._book.learn(position, shorter)
    monkeypatch.setattr("freecell_cam.engine.coach.WORTH_SWITCHING", saved + 1)
    assert coach.hint(position).moves == first.moves[1:]
    monkeypatch.setattr("freecell_cam.engine.coach.WORTH_SWITCHING", saved)
    assert len(coach.hint(position).moves) <= len(shorter)


def test_a_plan_holds_when_its_moves_are_made_in_another_order():
    coach, position = Coach(), Position.deal(1)
    first = coach.hint(position)
    early = next(move for move in first.moves[1:] if move.source != first.move.source and move.target in "abcd")
    later = coach.hint(position.after(position.move(early.source + "d")))
    assert sorted(move.cards for move in (early, *later.moves)) == sorted(move.cards for move in first.moves)


def test_a_game_is_decided_when_all_can_go_straight_home():
    assert is_decided(Position.parse("Foundations: H-J C-K D-K S-J\n: KS QS\n: QH\nFreecells: KH"))
    assert not is_decided(Position.parse("Foundations: H-J C-K D-K S-J\n: QS KS\n: QH\nFreecells: KH"))


def test_a_deal_is_harder_the_more_free_cells_it_needs():
    # Deal 164 is known to need no free cell.
    assert (difficulty(Position.deal(164)).level, difficulty(Position.deal(164)).cells) == ("easy", 0)
    assert difficulty(Position.deal(1)).cells == 3
    assert solve(Position.deal(1, Rules(cells=2))).verdict == "lost"
    assert difficulty(Position.deal(1941)).level == "very hard"


@pytest.mark.parametrize("level", LEVELS)
def test_a_deal_can_be_drawn_by_its_level(level):
    assert difficulty(Position.deal(deal_of_level(level, chance=Random(1)))).level == level


def test_under_a_harsh_house_rule_the_deal_that_is_drawn_can_still_be_won():
    rules = Rules(cells=0)
    assert solve(Position.deal(deal_of_level("easy", rules, Random(1)), rules)).verdict == "winnable"
