from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from freecell_cam import Card, Move, Position, Rules
from freecell_cam.engine.cards import DECK
from freecell_cam.engine.runs import card_by_card

RUN = tuple(map(Card.parse, ["KS", "QH", "JS", "TH", "9S", "8H", "7S", "6H", "5S", "4H", "3S", "2H", "AS"]))


def table(length, cells, held, gaps, to_empty, order=range(8), relaxed=False):
    """A run of that length that could go on its base, or to an empty column, and the move that takes it there."""
    run, base = (RUN[-length:], ()) if to_empty else (RUN[-length:], RUN[-length - 1 : -length])
    rest = [card for card in DECK if card not in run + base]
    parked, under, rest = rest[:held], rest[held], rest[held + 1 :]
    filled = 6 - gaps
    piles = [(under, *run), base, *(tuple(rest[i::filled]) for i in range(filled)), *[()] * gaps]
    order = list(order)
    columns = tuple(piles[number] for number in order)
    position = Position(columns, (*[None] * (4 - held), *parked), rules=Rules(cells=cells, relaxed=relaxed))
    return position, Move(run, str(order.index(0) + 1), str(order.index(1) + 1))


@given(st.permutations(range(8)), st.integers(0, 4), st.data())
def test_a_run_has_steps_just_when_it_is_legal_and_they_do_what_it_does(order, cells, data):
    held = data.draw(st.integers(0, cells))
    for length, gaps, to_empty in product(range(1, 13), range(5), (False, True)):
        start, move = table(length, cells, held, gaps, to_empty, order)
        steps, position = card_by_card(start, move), start
        assert bool(steps) == (start.check(move) is None)
        for step in steps:
            assert len(step.cards) == 1
            position = position.after(step)
        assert not steps or position == start.after(move)


def test_the_steps_are_few():
    assert [str(step) for step in card_by_card(*table(3, 4, 2, 1, False))] == ["1a", "1b", "12", "b2", "a2"]
    assert len(card_by_card(*table(6, 4, 0, 1, False))) == 11


def test_a_run_that_only_the_relaxed_rule_allows_has_no_steps():
    assert card_by_card(*table(6, 4, 0, 0, False, relaxed=True)) == ()


@pytest.mark.parametrize(
    ("length", "held", "gaps", "remedy"),
    [
        (4, 2, 0, "Free one more cell and it can go."),
        (6, 0, 0, "Empty one more column and it can go."),
        (3, 4, 0, "Free two more cells and it can go."),
        (6, 3, 0, "Free one more cell and empty one more column, and it can go."),
        (5, 3, 1, "Free one more cell and it can go."),
    ],
)
def test_a_run_that_is_too_long_is_told_what_would_allow_it(length, held, gaps, remedy):
    position, move = table(length, 4, held, gaps, False)
    assert position.check(move).reason.endswith(remedy)


def test_solve_can_give_one_card_at_a_time(run):
    whole, single = (run("solve", "--deal", 617, "--json", *flag).records[0]["moves"] for flag in ([], ["--single"]))
    assert len(single) > len(whole)
    position = Position.deal(617)
    for move in single:
        (card,) = move["cards"]
        position = position.after(Move((Card.parse(card),), move["from"], move["to"]))
    assert position.won
