import pickle

import numpy as np
import pytest

from freecell_cam import Card, Coach, Move, Position, Rules, solve

DEAL = Position.deal(1)
SIX = Card.parse("6S")


@pytest.mark.parametrize(
    "call",
    [
        *("Card.of(0, 0)", "Card.of(1, 4)", "Card.of(14, 0)", "Card.of(1.0, 0)", "Card.of('A', 'S')", "Card(52)"),
        *("Card.parse(None)", "SIX.goes_on('7H')"),
        *("Move((), '1', 'a')", "Move(SIX, '1', 'a')", "Move(['6S'], '1', 'a')", "Move([SIX], 1, 'a')"),
        *("Rules(cells=2.0)", "Rules(relaxed='no')"),
        *("Position.deal('1')", "Position.deal(1.5)", "Position.deal(2**33)", "Position.deal(1, 4)"),
        *("Position.parse(None)", "Position(None)", "Position(DEAL.columns, foundations=(0, 0, 0, -13))"),
        *("DEAL.place_of('6S')", "DEAL.pile('9')", "DEAL.pile(1)", "DEAL.move(12)", "DEAL.move('')"),
        *("DEAL.after('1a')", "DEAL.check(None)", "DEAL.check(Move([SIX], '2', 'a'))"),
        *("solve('deal')", "solve(DEAL, -1)", "solve(DEAL, float('nan'))", "solve(DEAL, '1')"),
        *("Coach().hint(None)", "Coach().outlook(str(DEAL))", "Coach().hint(DEAL, DEAL)", "Coach().hint(DEAL, [1])"),
    ],
)
def test_bad_input_raises_value_error(call):
    with pytest.raises(ValueError, match=r"\w \w"):
        eval(call, {"Coach": Coach, "Rules": Rules, "solve": solve} | globals())


def test_a_card_is_formatted_as_its_text():
    assert (f"{SIX:>4}", f"{SIX}", f"{SIX:02d}") == ("  6S", "6S", "23")


def test_lists_and_numpy_numbers_will_do():
    move = Move([SIX], "1", "a")
    assert DEAL.check(move) is None
    assert {move} == {DEAL.move("1a")}
    assert {Position([list(column) for column in DEAL.columns], [None] * 4)} == {Position.deal(np.int64(1))}
    assert Card.of(np.int64(6), np.uint8(3)) is SIX
    assert pickle.loads(pickle.dumps(DEAL.after(move))) == DEAL.after(move)


@pytest.mark.parametrize(
    ("number", "column"), [(3_000_000_000, "8D TS JS TD JH JD JC"), (6_000_000_000, "2D 2C QS 8D KD 8C 4C")]
)
def test_freecell_pro_deals(run, number, column):
    assert run("deal", number).out.splitlines()[2] == f": {column}"
