"""Games on tables that are laid out in the player's own way."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card, Position, Rules
from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.referee.reading.columns import collide, number_columns
from freecell_cam.referee.reading.layout import PlacedPile, Role, TableLayout, likeliest
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.observation import Need
from simulation import disturbances
from simulation.layouts import LAYOUTS
from simulation.simulator import CLEAN, observations


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_place_is_learned_as_it_is_used(sit, layout):
    game = sit(Position.deal(3), seed=2, layout=layout)
    game.script.adopt(Position.deal(3))
    for _ in range(14):
        game.script.play(1)
    game.script.pause(1)
    assert game.follows_the_script()
    places = game.referee.report().places
    assert [place.name for place in places] == [*"12345678abcdhhhh"]
    known = np.array([place.centre for place in places if place.known])
    assert len(known) > 10
    assert np.linalg.norm(known[:, None] - game.table.starts, axis=2).min(1).max() < 0.5
    centres = np.array([place.centre for place in places])
    assert not any(collide(centres[[i]], np.delete(centres, i, 0))[0] for i in range(16))


@pytest.mark.parametrize("seed", range(4))
def test_places_may_be_moved_in_mid_game(sit, mid_game, seed):
    game = sit(mid_game, seed)
    before = game.table.starts.copy()
    disturbances.move_places(game.script)
    assert abs(game.table.starts - before).max() > 2
    game.carry("3H", 14)
    game.carry("7D", 10)
    assert game.follow() == ["position", "move", "move"]
    assert game.moves[0] == "6h"
    assert game.events[2].move.target in "abcd"


@pytest.mark.parametrize(("cards", "target"), [("8S 7H", "1"), ("7H", "1")])
def test_an_empty_edge_column_beside_the_free_cells_is_a_column(sit, board, cards, target):
    game = sit(board("/2D 8S 7H", "KC KD"), layout="sides")
    game.carry(cards, 0)
    assert game.follow() == ["position", "move"]
    assert game.events[1].move.target == target


def test_a_whole_column_in_a_free_cell_is_no_tidying_though_fingers_delay_the_blame(sit, board):
    game, referee = sit(board("7C 6H/2C 9D/3D 4S", "8C KD KH KS"), layout="sides"), Referee()
    game.carry("8C", 1)
    game.carry("7C 6H", 8, pause=5)

    def fingered(cards, time):
        is_held = (cards.probabilities[:, Card.parse("6H")] > 0.99) & (time < game.actor.time - 2)
        return replace(cards, corner_counts=np.where(is_held[:, None], (1, 0), cards.corner_counts))

    events = [event for seen in observations(game.script, CLEAN, fingered) for event in referee.update(seen)]
    assert [event.foul and event.foul.rule for event in events] == [None, None, "one-card-only"]


def test_a_foul_is_called_though_the_end_of_its_card_lies_under_the_next_free_cell(sit, board):
    game, referee = sit(board("2D 8S 7H 6S/2C 9D/3D 4S", "8C KD KH KS"), layout="sides"), Referee()
    game.carry("8C", 1)
    game.carry("8S 7H 6S", 8, pause=3)

    def overlapped(cards, time):
        is_overlapped = (cards.probabilities[:, Card.parse("6S")] > 0.99) & (time > game.actor.time - 4)
        return replace(cards, corner_counts=np.where(is_overlapped[:, None], (1, 0), cards.corner_counts))

    events = [event for seen in observations(game.script, CLEAN, overlapped) for event in referee.update(seen)]
    assert [event.foul and event.foul.rule for event in events] == [None, None, "one-card-only"]


def test_a_place_in_doubt_is_read_so_that_the_next_move_is_legal(sit, board):
    """The 8♠ is put so far out that it passes for a free cell, until it is built on."""
    game = sit(board("/2D 8S/4C 7H/9S 2C/9C 3C/9H 3D/9D 3H"))
    game.table.starts[0] -= (0.75, 0.4)
    game.carry("8S", 0)
    game.carry("7H", 0)
    assert set(game.follow()) == {"position", "move"}
    assert game.referee.game.position.columns[0] == (Card.parse("8S"), Card.parse("7H"))


def test_free_cells_are_lettered_left_to_right_and_then_far_to_near(sit, board):
    game = sit(board("9D", "KC KD KH KS"), layout="sides")
    game.follow()
    cells = [place.centre for place in game.referee.report().places if place.name in "abcd"]
    xs, ys = np.diff(cells, axis=0).T
    assert ((xs > 0.5) | ((abs(xs) < 0.5) & (ys > 1))).all()


def test_a_stray_is_outlined_and_ignored_even_while_its_double_is_in_the_hand(sit, mid_game):
    game = sit(mid_game)
    game.table.strays.append(Placed(int(Card.parse("5H")), 7.5, 3, 0.6))
    game.actor.moments.clear()
    game.actor.show()
    game.script.pause(2)
    game.carry("5H", 10)
    assert game.follow() == ["position", "move"]
    assert [mark.centre[0] > 7 for mark in game.referee.report().marks if mark.state == "stray"] == [True]


def test_a_stray_that_comes_in_mid_game_is_ignored_too(sit, mid_game):
    game = sit(mid_game)
    game.table.strays.append(Placed(int(Card.parse("9H")), 7.5, 3, 0.6))
    game.actor.show()
    game.script.pause(2)
    with game.actor.reaching():
        game.actor.go(game.table.starts[1] - (0.3, 1.5))
        game.actor.wait(3)
    game.script.pause(4)
    assert game.follow() == ["position"]
    assert sum(mark.state == "stray" for mark in game.referee.report().marks) == 1


def test_a_stray_is_not_taken_for_its_double_that_is_held_out_of_sight_for_a_while(sit, board):
    game = sit(board("9D 8S//4D", "KC KD"))
    game.table.strays.append(Placed(int(Card.parse("KC")), 7.5, 3, 0.1))
    game.actor.show()
    game.script.pause(8)
    with game.actor.reaching():
        game.actor.go((7.5, 2))
        game.actor.go(game.table.starts[8])
        game.table.take([Card.parse("KC")])
        game.actor.show()
    game.script.pause(1.5)
    with game.actor.reaching():
        game.actor.go(game.table.starts[1])
        game.table.put(1, [Card.parse("KC")])
        game.actor.show()
    game.script.pause(2)
    assert (game.follow(), game.moves) == (["position", "move"], ["a2"])
    assert [mark.centre[0] > 7 for mark in game.referee.report().marks if mark.state == "stray"] == [True]


def test_a_card_that_turns_up_twice_is_looked_at_again_for_a_while(sit, mid_game):
    game, needs = sit(mid_game), {}
    game.table.strays.append(Placed(int(Card.parse("9H")), 7.5, 3, 0.6))
    game.actor.show()
    game.script.pause(5)
    game.follow(at={time: lambda referee, time=time: needs.update({time: referee.need}) for time in (1.5, 3.0, 6.5)})
    double = game.table.piles[1][-1]
    assert (needs[1.5], needs[6.5], needs[3.0].search) == (Need(), Need(), False)
    assert np.diff(needs[3.0].places, axis=0)[0] == pytest.approx((double.x - 7.5, double.y - 3), abs=0.1)


def test_a_card_whose_old_place_is_read_late_is_no_stray(sit, mid_game):
    game, card = sit(mid_game), Card.parse("9H")
    game.table.put(10, [card])
    game.actor.show()
    game.script.pause(2)
    game.table.piles[1].clear()
    game.actor.show()
    game.script.pause(3)
    assert (game.follow(), game.moves) == (["position", "move"], ["2c"])


@pytest.mark.parametrize(
    ("xs", "others", "numbers"),
    [
        ([0, 1.2, 3.6, 4.8, 6, 7.2, 8.4], [], [0, 1, 3, 4, 5, 6, 7]),
        ([2.4, 3.6, 4.8, 6, 7.2, 8.4], [(0, -2), (8.4, -2)], [2, 3, 4, 5, 6, 7]),
        ([0, 1.2, 2.4], [(0, -2), (8.4, -2)], [0, 1, 2]),
        ([0, 1.2, 2.4, 3.6, 4.8, 6, 7.2], [(8.6, 0)], [1, 2, 3, 4, 5, 6, 7]),
    ],
)
def test_an_empty_column_is_a_gap(xs, others, numbers):
    heads = np.column_stack([xs, np.zeros(len(xs))])
    assert number_columns(heads, np.array(others).reshape(-1, 2)) == numbers


@pytest.mark.parametrize("offset", [(0.3, 0), (-0.4, 0.3), (0, -0.7), (0, 2)])
def test_a_card_laid_carelessly_in_an_empty_column_is_in_that_column(sit, board, offset):
    game = sit(board("2D 8S/4C 7H//9S 2C", "KC"))
    game.table.starts[2] += offset
    game.carry("8S", 2)
    game.carry("7H", 2)
    assert (game.follow(), game.moves) == (["position", "move", "move"], ["13", "23"])


@pytest.mark.parametrize("step", [1.35, 1.55])
def test_a_card_laid_just_past_a_columns_end_is_on_it(sit, board, step):
    game = sit(board("2D 8S/4C 7H/3D 9H", "KC KD KH KS"))
    game.table.step, usual = step, game.table.step
    game.carry("8S", 2)
    game.table.step = usual
    game.carry("7H", 2)
    assert (game.follow(), game.moves) == (["position", "move", "move"], ["13", "23"])


def test_a_card_set_aside_while_the_free_cells_are_full_is_no_foul(sit, board):
    game = sit(board("2D 8S/3D 9H", "KC KD KH KS"))
    game.table.starts[15] = (-7.5, 3)
    game.carry("8S", 15, pause=3)
    game.carry("8S", 1)
    assert (game.follow(), game.moves) == (["position", "move"], ["12"])


def test_an_ace_that_was_only_called_home_may_go_back_to_a_column(sit, board):
    game = sit(board("9D AS/3C 2H", "KC"))
    game.carry("AS", 9)
    game.carry("9D", 10)
    game.carry("AS", 1)
    assert game.follow() == ["position", "move", "move", "position"]
    assert (game.referee.game.position.columns[1][-1], game.referee.game.played_on) == (Card.parse("AS"), False)


@pytest.mark.parametrize(("column", "may_be_a_cell"), [(0, True), (5, False)])
def test_only_at_the_ends_of_the_row_may_a_free_cell_lie_where_a_column_did(column, may_be_a_cell):
    heads = np.column_stack([np.arange(8) * 1.25, np.zeros(8)])
    layout, at = TableLayout(heads, range(8), cells=heads[[column]] - (0, 1.8)), heads[column] + (0.1, 0)
    piles = [PlacedPile(role, (Card.parse("KD"),), at) for role in (Role.COLUMN, Role.CELL)]
    ways = likeliest([[(pile, layout.odds(*pile, heads[:0])) for pile in piles]])
    assert any(way[0].role == Role.CELL for way, _ in ways) == may_be_a_cell


def test_a_new_foundation_is_not_taken_for_a_moved_free_cell_while_its_ace_is_unseen(sit, board):
    game = sit(board("9D AH/8S 3H", "2H", home=(1, 1, 0, 1)))
    with game.actor.reaching():
        game.actor.go(game.table.starts[0] + (0, -0.6))
        for word, wait in (("AH", 0), ("2H", 1), ("3H", 0)):
            game.table.put(14, [placed.card for placed in game.table.take([Card.parse(word)])])
            game.actor.show()
            game.actor.wait(wait)
    game.script.pause(2)
    assert game.follow() == ["position", "move", "move", "move"]
    assert game.referee.game.position.foundations == (1, 1, 3, 1)


@pytest.mark.parametrize(("cells", "letters"), [(0, ""), (2, "ab"), (4, "abcd")])
def test_only_as_many_free_cells_are_proposed_as_the_rules_allow(sit, cells, letters):
    game = sit(Position.deal(1))
    game.follow(referee=Referee(Rules(cells=cells)))
    assert "".join(place.name for place in game.referee.report().places if place.name in "abcd") == letters


def test_an_ace_goes_home_though_the_card_that_lay_on_it_is_no_longer_seen(sit, board):
    game = sit(board("9S AH 6D/8S 7D", home=(0, 5, 0, 0)))
    with game.actor.reaching():
        for x in (-4, -3, 1, 4):
            game.actor.go((x, -3))
        for word, pile in (("6D", 13), ("7D", 13), ("AH", 14)):
            game.table.put(pile, [placed.card for placed in game.table.take([Card.parse(word)])])
        game.actor.show()
    game.script.pause(2)
    game.follow()
    assert sorted(game.moves) == ["1h", "1h", "2h"]


def test_a_two_on_an_ace_that_was_taken_for_a_free_cells_card_makes_it_a_foundation(sit, board):
    game = sit(board("9D AS/8D 2S/5C KD", "KC", home=(1, 1, 2, 0)))
    for cards, pile in (("KD", 9), ("KD", 10), ("AS", 9), ("2S", 9)):
        game.carry(cards, pile)
    assert "cell-occupied" not in game.follow()
    assert game.referee.game.position.foundations[3] == 2


def test_the_room_between_two_files_of_foundations_is_no_empty_column():
    heads = np.array([(x, 0) for x in (-8.5, -6.9, -3.8, 2.4, 5.5, 7)])
    assert number_columns(heads, np.array([(-1.75, -0.4), (0.35, -0.4)])) == [0, 1, 3, 4, 6, 7]
