import pytest
from hypothesis import given
from hypothesis import strategies as st

from freecell_cam import Card, Move, Position, Rules
from freecell_cam.engine.fouls import judge
from freecell_cam.engine.moves import CELLS, PLACES

FULL = "KC KD KH KS"


@pytest.mark.parametrize(
    ("columns", "cells", "move", "rule", "reason"),
    [
        ("6S/7H", "", "12", None, None),
        ("6S/7C", "", "12", "wrong-colour", "6♠ can't go on 7♣: both are black."),
        ("5S/7H", "", "12", "wrong-rank", "only a black 6 can"),
        ("5S/AH", "", "12", "wrong-rank", "nothing goes on an ace"),
        ("6S 5C/7H", "", "6S:2", "not-a-run", "5♣ on 6♠ is no run"),
        ("6S 5H/7H", "KC KD KH", "12", None, None),
        ("6S 5H/7H", FULL, "12", "run-too-long", "no free cell and no empty column you can move only 1"),
        ("6S 5H/7H/", FULL, "12", None, None),
        ("9D 6S 5H/7H/", FULL, "6S:3", "run-too-long", "no other empty column"),
        ("8S 7D 6S 5H 4S/9H/", "KC KD KH", "12", "run-too-long", "one free cell and one empty column"),
        ("6S", "KC", "1a", "cell-occupied", "share a free cell with K♣"),
        ("6S 5H", "", "6S:a", "one-card-only", "not 2"),
        ("AS", "", "1h", None, None),
        ("2S", "", "1h", "foundation-order", "A♠ comes first"),
    ],
)
def test_each_rule_has_its_name_and_sentence(board, columns, cells, move, rule, reason):
    position = board(columns, cells)
    foul = position.check(position.move(move))
    assert (foul and foul.rule) == rule
    assert reason is None or reason in foul.reason


def test_what_only_a_physical_table_allows(board):
    position = board("6S 9D/7H/AS", home=(0, 0, 1, 0))
    assert position.check(Move((Card.parse("6S"),), "1", "2")).rule == "buried-card"
    assert judge(position, position.move("3h"), foundation=2).rule == "foundation-suit"


def test_house_rules(board):
    for rules, rule in (({}, "from-foundation"), ({"from_foundation": True}, None)):
        position = board("3S", home=(0, 0, 2, 0), **rules)
        assert getattr(position.check(position.move("h1")), "rule", None) == rule
    relaxed = board("6S 5H/7H", FULL, relaxed=True)
    assert relaxed.after(relaxed.move("12")).columns[0] == ()
    one_cell = Position.parse(str(board("6S", "KC")), Rules(cells=1))
    assert one_cell.check(one_cell.move("1b")).rule == "cell-occupied"
    assert one_cell.run_limit() == 1


def test_two_places_to_an_empty_column_mean_the_longest_legal_run(board):
    assert len(board("2D 8S 7D 6S 5H/", "KC KD").move("12").cards) == 3


def test_won_and_stuck(board):
    assert board("", home=(13,) * 4).won
    assert not board("", home=(13,) * 4).stuck
    assert board("AC 9C/AD 9D/AH 9H/AS 9S/2C 5C/2D 5D/2H 5H", FULL).stuck


def test_microsoft_deals():
    assert str(Position.deal(1)).splitlines()[2] == ": JD KD 2S 4C 3S 6D 6S"
    assert str(Position.deal(617)).splitlines()[2] == ": 7D TD TH KD 4C 4S JD"


def test_a_position_holds_each_card_once():
    first, *others = Position.deal(1).columns
    with pytest.raises(ValueError, match="doubled: K♦; missing: J♦"):
        Position(((first[1], *first[1:]), *others))


@given(st.integers(1, 32000), st.randoms(use_true_random=False))
def test_the_list_of_legal_moves_is_all_that_check_allows(number, random):
    position = Position.deal(number)
    for _ in range(random.randrange(25)):
        if moves := position.legal_moves():
            position = position.after(random.choice(moves))
    lifts = [
        Move(position.pile(source)[depth:], source, target)
        for source in PLACES[:-1]
        for depth in range(len(position.pile(source)))
        for target in PLACES
        if source != target and not {source, target} <= set(CELLS)
    ]
    assert set(position.legal_moves()) == {move for move in lifts if not position.check(move)}
    assert Position.parse(str(position)) == position
