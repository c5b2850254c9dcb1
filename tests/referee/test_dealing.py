"""Guiding the laying out of a given position."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Position
from freecell_cam.referee.reading.problems import Cause
from freecell_cam.referee.referee import Referee

DEAL = Position.deal(617)


def guidance_for(game, deal=DEAL):
    game.actor.moments.clear()
    game.actor.show()
    game.script.pause(2)
    assert game.follow(referee=Referee(deal=deal)) == []
    return game.referee.report().problem


def test_only_the_wanted_deal_starts_the_game_and_a_wrong_card_is_named(sit):
    columns = [list(column) for column in DEAL.columns]
    columns[2][3], columns[5][1] = columns[5][1], columns[2][3]
    game = sit(Position(tuple(map(tuple, columns))))
    problem, wanted, found = guidance_for(game), DEAL.columns[2][3], DEAL.columns[5][1]
    assert problem.text == f"In column 3, take away the {found.name}. The {wanted.name} goes there."
    assert game.mark_at(np.add(problem.at, (0, -0.6))).card == found
    assert sit(DEAL).follow(referee=Referee(deal=DEAL)) == ["position"]


def test_the_next_card_is_named_and_one_that_is_shown_is_told_its_place(sit):
    game = sit(DEAL)
    game.table.piles = [pile[:2] for pile in game.table.piles]
    assert guidance_for(game).headline == f"Column 1: the {DEAL.columns[0][2].name}."
    game.table.put(9, [DEAL.columns[4][3]])
    assert guidance_for(game).headline == f"The {DEAL.columns[4][3].name} goes in column 5, as card 4."


def test_the_first_card_of_a_column_is_told_its_place_when_it_comes_out_of_turn(sit):
    game = sit(DEAL)
    game.table.piles = [[] for _ in game.table.piles]
    game.table.put(9, [DEAL.columns[4][0]])
    assert guidance_for(game).headline == f"The {DEAL.columns[4][0].name} goes in column 5, as card 1."


def test_another_game_on_the_table_is_to_be_gathered_first(sit):
    assert guidance_for(sit(Position.deal(1))).headline == "Gather the cards first."


def test_whole_columns_in_the_wrong_order_are_named_by_their_first_cards(sit):
    first, second, *rest = DEAL.columns
    problem = guidance_for(sit(Position((second, first, *rest))))
    assert problem.headline.endswith(f"starts with the {first[0].name} to the left of the {second[0].name}.")


def test_a_position_from_the_middle_of_a_game_has_cards_for_the_cells_and_for_home(sit, mid_game):
    game = sit(mid_game)
    game.table.piles[8:] = [[] for _ in range(8)]
    assert guidance_for(game, mid_game).headline == "The K♣ goes in a free cell."
    game.table.put(8, [mid_game.cells[0]])
    game.table.put(9, [mid_game.cells[1]])
    assert guidance_for(game, mid_game).headline == "The A♣ goes home."


@pytest.mark.parametrize("deal", [1, 56, 617, 791, 1143])
def test_starting_again_names_no_card_before_its_place_is_ready(sit, deal):
    wanted = Position.deal(deal)
    game = sit(wanted)
    game.script.adopt(wanted)
    for _ in range(4):
        game.script.play(1)
    spare_places = iter((x, -3.5) for x in np.arange(-4.5, 5, 1.3))
    for _ in range(12):
        lying = [[placed.card for placed in pile] for pile in game.table.piles[:8]]
        if lying == [list(column) for column in wanted.columns]:
            return
        problem = guidance_for(game, wanted)
        assert game.referee.report().counted < game.referee.report().total == 52
        (placed,) = game.table.take(problem.cards[-1:])
        if problem.cause == Cause.BELONGS:
            column = int(problem.place) - 1
            assert lying[column] == list(wanted.columns[column][: problem.number - 1])
            game.table.put(column, problem.cards)
        else:
            assert problem.cause in (Cause.MISDEALT, Cause.ONE_TOO_MANY)
            x, y = next(spare_places)
            game.table.piles[11].append(replace(placed, x=x, y=y))
    pytest.fail("The cards never came back.")


def test_only_the_cards_that_will_show_are_counted(sit):
    ending = Position.parse("Foundations: H-Q C-Q D-Q S-Q\nFreecells: - - - -\n: KH KS\n: KD KC\n" + ":\n" * 6)
    game = sit(ending)
    game.table.piles[1:] = [[] for _ in range(15)]
    assert guidance_for(game, ending).remedy.startswith("2 of 8 cards lie right.")
    assert (game.referee.report().counted, game.referee.report().total) == (2, 8)
