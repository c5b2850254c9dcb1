"""What is said around a hint is checked against the rules, along games that stray from the hints now and then."""

import random

import pytest

from benchmarks.claims import names_the_move, nudge_holds, reason_holds
from freecell_cam import Card, Coach, Position, Rules
from freecell_cam.engine.nudges import Stage
from freecell_cam.engine.reasons import Claim, Reason, reason_for
from freecell_cam.engine.stages import stages


def plan_of(position, words):
    moves = []
    for word in words.split():
        moves.append(position.move(word))
        position = position.after(moves[-1])
    return moves


@pytest.mark.parametrize("rules", [Rules(), Rules(cells=3), Rules(relaxed=True), Rules(from_foundation=True)])
def test_every_reason_and_nudge_is_true_and_no_nudge_names_the_move(rules):
    chance = random.Random(str(rules))
    coach, position = Coach(), Position.deal(chance.randrange(1, 1000), rules)
    while hint := coach.hint(position):
        stage = stages(position, hint.moves)[0]
        assert reason_holds(reason_for(position, hint.moves), position, hint.moves), hint.text
        assert nudge_holds(stage, position), stage.text
        assert not names_the_move(stage, position, hint.move), stage.text
        stray = position.after(chance.choice(position.legal_moves()))
        is_straying = chance.random() < 0.1 and coach.outlook(stray) == "winnable"
        position = stray if is_straying else position.after(hint.move)
    assert position.won


def test_the_checks_refuse_what_is_false(board):
    position = board("AD 6S 9S")
    plan, ace = plan_of(position, "1a 1b 1h"), Card.parse("AD")
    assert not reason_holds(Reason(Claim.FREES, ace), position, plan)
    assert not reason_holds(Reason(Claim.DIGS, ace, count=3), position, plan)
    assert not nudge_holds(Stage("dig", tuple(plan), 2, ace), position)
    assert names_the_move(Stage("dig", tuple(plan), 3, Card.parse("9S")), position, plan[0])


@pytest.mark.parametrize(
    ("columns", "cells", "plan", "clause"),
    [
        ("AD 6S/7H", "", "12 1h", "that frees the A♦ to go home"),
        ("AD 4S 6S 9S", "", "1a 1b 1c 1h", "that helps to uncover the A♦, which has three cards on it"),
        ("KD AS/2C QC", "", "1h 21", "no other card needs it"),
        ("KD 4S/9H QC", "", "1a 21", "that uncovers the K♦, to take the Q♣"),
        ("4S/9H KC", "", "1a 21", "that empties a column for the K♣"),
        ("9S/4H 5C", "8D 2C 2S 3C", "a1 2a", "that clears a free cell for the 5♣"),
        ("9S/4H 7C", "8D", "a1 21", "that gives the 7♣ a place to go"),
    ],
)
def test_a_reason_names_what_the_move_is_for(board, columns, cells, plan, clause):
    position = board(columns, cells)
    assert reason_for(position, plan_of(position, plan)).clause == clause


def test_a_nudge_says_what_to_prepare_and_then_points_at_no_column():
    coach, position = Coach(), Position.deal(617)
    assert stages(position, coach.hint(position).moves)[0].text == "Dig for the A♥: it can be home in 6 moves."
    for _ in range(6):
        position = position.after(coach.hint(position).move)
    stage = stages(position, coach.hint(position).moves)[0]
    assert (stage.text, stage.place) == ("Prepare to dig for the A♣: first make a place for the 9♥.", None)
