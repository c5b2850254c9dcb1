"""The count of cards that is shown while the deal is laid out."""

import pytest

from freecell_cam import Position


@pytest.mark.parametrize("deal", range(1, 7))
def test_a_first_row_counts_as_eight_cards_whichever_could_be_foundations(sit, deal):
    game = sit(Position.deal(deal))
    game.table.piles = [pile[:1] for pile in game.table.piles]
    game.actor.moments.clear()
    game.actor.show()
    game.script.pause(0.2)
    assert (game.follow(), game.referee.report().counted) == ([], 8)
