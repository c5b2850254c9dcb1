from itertools import accumulate

import pytest

from freecell_cam import Card, Coach, Position
from freecell_cam.engine.analysis import analyse
from freecell_cam.engine.principles import broken_principles
from freecell_cam.engine.review import review_game, review_turns
from freecell_cam.engine.runs import single_moves
from freecell_cam.referee.record.events import Fouled, Moved, Renamed, TookBack
from freecell_cam.referee.record.game import Game


def played(start, moves):
    return list(accumulate(moves, Position.after, initial=start))


@pytest.mark.parametrize("number", [1, 2, 617])
def test_a_game_that_followed_every_hint_is_not_blamed_whether_runs_went_whole_or_card_by_card(number):
    deal = Position.deal(number)
    moves = Coach().hint(deal).moves
    steps = list(single_moves(deal, moves))
    whole, singly = review_game(played(deal, moves)), review_game(played(deal, steps))
    assert (whole.costliest, whole.losing, singly.costliest, singly.losing) == ((), (), (), ())
    assert singly.card_by_card == len(steps) > len(moves)
    assert singly.text.startswith(f"You played {len(moves)} moves ({len(steps)} card by card). The shortest")


def test_a_move_that_cost_several_is_named_with_what_was_better():
    start, coach = Position.deal(3), Coach()
    waste = start.move("JC:a")
    review = review_game(played(start, [waste, *coach.hint(start.after(waste)).moves]))
    (worst,) = review.costliest
    assert (worst.turn.number, worst.move, worst.better) == (1, waste, Coach().hint(start).move)
    assert worst.cost >= 3
    assert review.shortest + worst.cost <= review.played


def test_a_decided_game_has_no_moves_to_go():
    deal = Position.deal(617)
    history = played(deal, Coach().hint(deal).moves)
    text = review_game(history[:-5]).text
    assert f"which makes {len(history) - 1} once the rest go straight home" in text
    assert "to go" not in text


def test_a_moment_with_only_one_winning_move_is_told_as_found_or_missed():
    history = [Position.deal(1)]
    for word in ("7a", "8d", "6c", "18", "5b"):
        history.append(history[-1].after(history[-1].move(word)))
    moves = analyse(history[-1]).moves
    for one, result in ((moves[0], "You found it"), (moves[-1], "You missed it")):
        only = review_game([*history, history[-1].after(one.move)]).only_moves[-1]
        assert (only.turn.number, only.move, only.result) == (len(history), moves[0].move, result)


@pytest.mark.parametrize(
    ("columns", "cells", "home", "move", "sentence"),
    [
        ("9S KD", "", (1, 0, 0, 0), "1a", "You put a king in a free cell with no empty column to take it."),
        ("9S 4D", "8C 8S", (0, 0, 0, 0), "1c", "You left only one free cell before any ace was home."),
        ("9S 4D/9H", "8C 7C 7S", (0, 0, 0, 0), "1d", "You filled the last free cell."),
        ("9S 4D/", "", (0, 0, 0, 0), "12", "You filled the last empty column."),
        ("9S 4D/AC 5S", "", (0, 0, 0, 0), "12", "You put more on top of the A♣, which was wanted at home."),
        ("5H", "", (0, 0, 4, 0), "1h", "You sent the 5♥ home while the 4♣ could still have used it to lie on."),
        ("9S 4D/5S", "", (0, 0, 0, 0), "12", ""),
    ],
)
def test_each_broken_principle_is_put_in_a_sentence(board, columns, cells, home, move, sentence):
    position = board(columns, cells, home)
    assert " ".join(broken_principles(position, position.move(move))) == sentence


def recorded(words):
    """Deal 1, where filling the cells from column 1 loses. `u` takes a move back."""
    game = Game(Position.deal(1))
    for word in words.split():
        game.apply(TookBack(1) if word == "u" else Moved(game.position.move(word)))
    return game


def test_a_move_that_lost_the_win_is_named_though_it_was_taken_back():
    game = recorded("1a 1b 1c 1d u u u u 6a")
    (lost,) = review_turns(game.first_position, game.turns, game.taken_back).losing
    assert lost.taken_back
    assert lost.move == game.entries[lost.turn.number - 1].move
    assert [Coach().outlook(position) for position in (lost.turn.before, lost.turn.after)] == ["winnable", "lost"]
    assert Coach().outlook(lost.turn.before.after(lost.better)) == "winnable"
    assert "which you took back. You filled the last free cell with no way to empty it." in lost.text


@pytest.mark.parametrize("names", ["6D 6H", "AC 6S"], ids=["the fouled card", "an ace that was home for a while"])
def test_renaming_reaches_the_whole_record_and_can_be_undone_exactly(names):
    game, pair = recorded("6a 6b 6h 6h u u 1c"), tuple(map(Card.parse, names.split()))
    game.apply(Fouled(game.position.move("12"), "wrong-rank"))
    before = (list(game.history), list(game.entries), game.warning)
    game.apply(Renamed(pair))
    assert game.warning.foul.reason.startswith("6♥") or game.entries[-3].move.cards == pair[:1]
    assert len(game.history) == len(before[0])
    game.apply(Renamed(pair))
    assert (game.history, game.entries[:-2], game.warning) == before
