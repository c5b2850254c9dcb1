"""Cards that are covered, squared up, split off or out of the picture."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from freecell_cam import Card, Position
from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.referee.announcements import fields_of
from freecell_cam.referee.referee import Referee, RefereeState
from freecell_cam.vision.observation import Tracks
from simulation.episodes import KINDS, kind_of, play_episode
from simulation.habits import HABITS
from simulation.marking import mark
from simulation.playthrough import winnable_deal
from simulation.simulator import CLEAN, Noise, new_script, observations

NEARLY_WON = (6, 6, 6, 6)


def cover(game, pile):
    top = game.table.piles[pile][-1]
    with game.actor.reaching():
        game.actor.go((top.x, top.y))
        game.table.strays.append(Placed(None, top.x, top.y))
        game.actor.show()
    game.script.pause(3)


def split(game, column, depth):
    pile = game.table.piles[column]
    with game.actor.reaching():
        game.actor.go((pile[-1].x, pile[-1].y))
        game.table.split(column, depth, -1.25)
        game.actor.show()
    game.script.pause(2)


@pytest.mark.parametrize("kind", list(KINDS)[:5])
def test_an_episode_of_each_habit_is_followed(kind):
    script, referee = new_script(1), Referee()
    play_episode(script, kind)
    marks = mark(script.truth, [fields_of(e) for seen in observations(script, Noise()) for e in referee.update(seen)])
    assert (marks.missed, marks.extra) == ([], [])


def test_a_squared_run_moves_whole_or_in_part_and_a_foul_with_it_is_called(sit, board):
    game = sit(board("7D TS/9H/8C/TC/QD", home=NEARLY_WON))
    game.table.squares_runs = True
    for cards, pile in (("9H", 0), ("8C", 0), ("9H 8C", 3), ("8C", 8), ("TC 9H", 4)):
        game.carry(cards, pile, pause=1.5)
    assert game.follow() == ["position", *["move"] * 4, "wrong-rank"]
    assert [len(event.move.cards) for event in game.events[1:]] == [1, 1, 2, 1, 2]


def test_a_card_that_is_covered_as_soon_as_it_lands_is_not_lost(sit, board):
    game = sit(board("7D TS/KD 9H/KC 8C", home=NEARLY_WON))
    game.table.squares_runs = True
    with game.actor.reaching():
        game.actor.go((-3, -1))
        for word in ("9H", "8C"):
            game.table.put(0, [placed.card for placed in game.table.take([Card.parse(word)])])
        game.actor.show()
    game.script.pause(2)
    game.follow()
    assert game.moves == ["21", "31"]


@pytest.mark.parametrize("pile", [2, 14])
def test_a_covered_pile_holds_up_no_verdict_on_other_cards(sit, mid_game, pile):
    game = sit(mid_game)
    cover(game, pile)
    game.carry("7D", 10)
    game.carry("5H", 1, pause=1)
    assert game.follow() == ["position", "move", "wrong-rank"]


def test_a_column_goes_on_where_its_end_was_laid(sit, board):
    game = sit(board("7D KC QH JS TH/9S/KD 9C", home=NEARLY_WON))
    split(game, 0, 2)
    game.carry("9S", 0)
    game.carry("9C", 0)
    assert game.follow() == ["position", "move", "wrong-rank"]
    assert game.moves == ["21", "31"]


@pytest.fixture
def split_by_a_gap(sit, board):
    """A game in which column 4 is emptied, and then the end of column 1 is laid beside it."""
    game = sit(board("7D KC QH JS TH/9S/7S KD/8H/7C/7H/8D", home=NEARLY_WON))
    game.carry("8H", 1)
    split(game, 0, 3)
    return game


def test_a_run_that_is_laid_beside_the_eight_columns_does_not_take_the_empty_ones_place(split_by_a_gap):
    game = split_by_a_gap
    game.carry("KD", 3)
    assert game.follow() == ["position", "move", "move"]
    assert game.moves == ["42", "34"]


def test_the_end_of_a_split_column_is_a_column_after_all_if_that_makes_the_next_move_legal(split_by_a_gap):
    game = split_by_a_gap
    game.carry("QH", 8)
    assert game.follow() == ["position", "move", "position", "move", "move"]
    assert game.events[2].text == "I have numbered the columns anew."


def shift(game, cards, across, along):
    """Push these cards so far from where they lie."""
    named = [Card.parse(word) for word in cards.split()]
    with game.actor.reaching():
        for pile in game.table.piles:
            for depth, placed in enumerate(pile):
                if placed.card in named:
                    game.actor.go((placed.x, placed.y - 0.5), 0.1)
                    pile[depth] = replace(placed, x=placed.x + across, y=placed.y + along)
        game.actor.show()
    game.script.pause(2)


def lay_on(game, card, under):
    """Carry a card onto another, wherever that lies."""
    number, below = next((n, pile[-1]) for n, pile in enumerate(game.table.piles) if pile[-1].card == Card.parse(under))
    with game.actor.reaching():
        game.actor.lift([Card.parse(card)])
        game.actor.go((below.x, below.y))
        game.table.piles[number].append(replace(below, card=int(Card.parse(card)), y=below.y + game.table.step))
        game.actor.now = replace(game.actor.now, carried=())
        game.actor.show()
    game.script.pause(2)


@pytest.mark.parametrize("cards", ["7D KC", "7D KC QH JS TH"])
def test_a_split_column_may_be_slid_in_part_or_whole(sit, board, cards):
    game = sit(board("7D KC QH JS TH/9S/KD 9C", home=NEARLY_WON))
    split(game, 0, 2)
    shift(game, cards, 0, 0.8)
    lay_on(game, "9S", "TH")
    assert (game.follow(), game.moves) == (["position", "move"], ["21"])


def test_the_squared_end_of_a_split_column_is_built_on(sit, board):
    game = sit(board("7D KC QH JS TH/9S/KD 9C", home=NEARLY_WON))
    split(game, 0, 2)
    shift(game, "JS", 0, -game.table.step)
    shift(game, "TH", 0, -2 * game.table.step)
    lay_on(game, "9S", "TH")
    assert (game.follow(), game.moves) == (["position", "move"], ["21"])


def test_a_last_card_that_is_pulled_clear_of_its_column_is_still_in_it(sit, board):
    game = sit(board("7D KC QH 7S TH/9S/KD 9C", home=NEARLY_WON))
    shift(game, "TH", 0, 1.6)
    lay_on(game, "9S", "TH")
    assert (game.follow(), game.moves) == (["position", "move"], ["21"])


def test_a_card_beside_its_column_is_in_no_free_cell_once_it_is_built_on(sit, board):
    game = sit(board("7D KC QH 7S TH/9S/KD 9C", home=NEARLY_WON))
    shift(game, "TH", -1.25, 0)
    lay_on(game, "9S", "TH")
    assert game.follow() == ["position", "move", "position", "move"]
    assert game.events[2].text == "I took the 10♥ to be in a free cell, but it is in a column."
    assert game.referee.game.position == game.events[0].position.after(game.events[-1].move)


def test_a_card_beside_the_eight_columns_is_in_the_empty_one_once_it_is_built_on(sit, board):
    game = sit(board("7D KC/9S/KD TH/8H", home=NEARLY_WON))
    game.carry("8H", 1)
    game.table.starts[3] = 2 * game.table.starts[0] - game.table.starts[1]
    game.carry("TH", 3)
    game.carry("9S 8H", 3)
    assert set(game.follow()) == {"position", "move"}
    assert " ".join(map(str, game.referee.game.position.columns[0])) == "TH 9S 8H"


def test_a_card_that_is_laid_down_to_think_is_not_blamed_while_the_free_cells_are_full(sit, board):
    game = sit(board("7D TH/KD 9S/8D", "7C 7H 7S KS", home=NEARLY_WON))
    shift(game, "9S", 1.3, 5)
    game.carry("9S", 0)
    assert (game.follow(), game.moves) == (["position", "move"], ["21"])


def test_a_squared_run_is_moved_and_takes_the_card_that_it_lay_on_behind_one_hand(sit, board):
    game = sit(board("7D TH KC/QH/JS/9C", home=NEARLY_WON))
    game.table.squares_runs = True
    game.carry("QH", 0)
    game.carry("JS", 0)
    with game.actor.reaching():
        for pile in (0, 1):
            game.actor.go(game.table.starts[pile] - (0, 1))
        for words in ("KC QH JS", "TH"):
            game.table.put(1, [placed.card for placed in game.table.take([Card.parse(word) for word in words.split()])])
        game.actor.show()
    game.script.pause(3)
    assert game.follow() == ["position", *["move"] * 4]
    assert [len(event.move.cards) for event in game.events[-2:]] == [3, 1]


def test_a_run_that_is_squashed_as_it_is_put_back_is_an_undo(sit, board):
    game = sit(board("KD JH 7H QH 9S 8H/KC", home=NEARLY_WON))
    game.carry("JH 7H QH 9S 8H", 2)
    game.table.squashes_from = 6
    game.carry("JH 7H QH 9S 8H", 0)
    assert game.follow() == ["position", "not-a-run", "undo"]


@pytest.mark.parametrize("habit", HABITS)
def test_the_opening_of_a_game_is_followed_with_each_habit(habit):
    script, referee = new_script(2), Referee()
    script.begin(winnable_deal(script))
    for _ in range(4):
        HABITS[habit][0](script)
        script.play(1)
        script.play(2)
    marks = mark(script.truth, [fields_of(e) for seen in observations(script, CLEAN) for e in referee.update(seen)])
    assert (marks.missed, marks.extra) == ([], [])


def test_a_card_is_followed_past_the_edge_of_the_picture_and_back(sit, board):
    game = sit(board("7D 7C 7H 7S KC KD KH KS QH JS TH/8D 9S/8C 9H", home=NEARLY_WON))
    game.table.edge = game.table.piles[0][-1].y - 0.2
    game.carry("9S", 0)
    game.carry("9H", 8)
    game.carry("9S", 9)
    game.follow()
    assert game.moves == ["21", "3a", "1b"]


def test_a_game_with_a_squared_run_is_resumed(sit, board):
    game = sit(board("7D TS/KD 9H", home=NEARLY_WON))
    game.table.squares_runs = True
    game.carry("9H", 0)
    game.follow()
    saved = game.referee.game
    game.actor.moments.clear()
    game.script.pause(2)
    game.carry("9H", 8)
    assert game.follow(referee=Referee(game=saved)) == ["position", "move"]
    assert len(saved.history) == 3


def test_the_table_has_moved_on_only_when_cards_lie_elsewhere(sit, mid_game):
    game = sit(mid_game)
    cover(game, 2)
    game.follow()
    assert not game.referee.has_moved_on
    with game.actor.reaching():
        game.actor.go((-4, -3))
        for word, pile in (("5H", 8), ("7D", 9)):
            game.table.put(pile, [placed.card for placed in game.table.take([Card.parse(word)])])
        game.actor.show()
    game.script.pause(2)
    assert game.follow() == ["position"]
    assert (game.referee.has_moved_on, game.referee.state) == (True, RefereeState.UNSURE)


def test_putting_back_a_foul_that_stood_at_the_first_reading_starts_the_game(sit):
    deal = Position.deal(1)
    fouled = Position((deal.columns[0][:-1], deal.columns[1] + deal.columns[0][-1:], *deal.columns[2:]))
    game = sit(fouled)
    game.carry("6S", 0)
    assert game.follow() == ["position", "position"]
    assert (game.referee.game.history, game.referee.game.illegal_moves) == ([deal], 0)


def episode_marks(number):
    """Follow one of the benchmark's simulated episodes. Its foundations show their edges, so nothing is asked."""
    script, referee = new_script(100_000 + number, layout="any"), Referee()
    play_episode(script, kind_of(number))
    first = script.actor.moments[0].resting
    stacks = np.reshape(
        [(b.x, b.y) for a, b in pairwise(first) if abs(a.y - b.y) < 0.2 and b.card == a.card + 4], (-1, 2)
    )
    views = (replace(seen, stacks=stacks) for seen in observations(script, Noise()))
    return mark(script.truth, [fields_of(event) for seen in views for event in referee.update(seen)])


@pytest.mark.parametrize(
    "number",
    [
        pytest.param(286, id="foundations are slid elsewhere"),
        pytest.param(78, id="a moved card reads as its twin"),
        pytest.param(180, id="a lone card is carried off and covered"),
        pytest.param(253, id="a stale index lies in an empty place"),
    ],
)
def test_a_hard_episode_is_followed(number):
    marks = episode_marks(number)
    assert (marks.missed, marks.extra) == ([], [])


def test_nobody_is_blamed_for_moving_a_card_from_a_place_that_was_only_guessed():
    assert episode_marks(195).false_illegal == 0


def followed_without_sight_of(game, pile):
    """Something stands in the camera's line of sight to that pile's end, from just after the table has been read."""
    referee, (x, y) = Referee(), game.table.starts[pile]
    events = []
    for view in observations(game.script, CLEAN):
        across, along = (view.tracks.cards.centres - (x, y)).T
        is_hidden = (abs(across) < 0.5) & (along > -0.5) & (along < (3 if pile < 8 else 0.5)) & (view.time > 1.5)
        events += referee.update(replace(view, tracks=view.tracks[~is_hidden]))
    return [(str(event.move), event.foul) for event in events[1:]]


@pytest.mark.parametrize(("cards", "pile"), [("AS", 15), ("3H", 14), ("KH", 9), ("7D", 2)])
def test_a_card_that_goes_out_of_sight_makes_no_move_and_holds_up_no_other(sit, board, cards, pile):
    game = sit(board(f"9S 4D {cards}/2D 3S/6D 8C/5D 5C/TD 6C/JD 7C/QD 9C", "KC", home=(1, 1, 2, 0)))
    game.carry(cards, pile)
    game.carry("5C", 11, pause=3)
    assert followed_without_sight_of(game, pile) == [("4d", None)]


def test_a_card_that_has_gone_is_not_guessed_at_while_nothing_else_moves(sit, mid_game):
    game = sit(mid_game)
    game.carry("5H", 10, pause=8)
    assert followed_without_sight_of(game, 10) == []


def test_a_run_is_not_called_too_long_while_a_free_cell_may_have_been_emptied_unseen(sit, board):
    game = sit(board("KC QD JS/KS/KD/KH/QC/QH/QS JC/JD JH", "TC TD TH TS", home=(9, 9, 9, 9)))
    game.carry("QD JS", 1, pause=5)
    assert followed_without_sight_of(game, 14)[0][1].rule == "run-too-long"
    assert followed_without_sight_of(game, 9) == []


def test_a_faint_phantom_does_not_bring_back_a_card_that_has_gone(sit, board):
    game, referee = sit(board("9S 4D 3S KH/2D 5C/6D 4H", "KC", home=(1, 1, 2, 0))), Referee()
    game.carry("KH", 9)
    began = game.actor.time
    game.carry("3S", 2, pause=3)
    views = list(observations(game.script, CLEAN))
    king = views[0].tracks[views[0].tracks.cards.probabilities[:, Card.parse("KH")] > 0.99]
    phantom = replace(king.cards, confidence=np.full(1, 0.1))
    events = []
    for view in views:
        tracks = view.tracks[(view.tracks.cards.probabilities[:, Card.parse("KH")] < 0.99) | (view.time < 2)]
        if view.time > began:
            tracks = Tracks(np.append(tracks.ids, 1000), tracks.cards + phantom)
        events += referee.update(replace(view, tracks=tracks))
    assert [event.kind for event in events] == ["position"]
    assert referee.has_moved_on


def take_out_of_sight(game, word):
    """Carry a card out of the picture, and return what lays it on a pile later."""
    card = Card.parse(word)
    with game.actor.reaching():
        game.actor.lift([card])
    carried, game.actor.now = game.actor.now.carried, replace(game.actor.now, carried=())
    game.script.pause(1)

    def bring_back(pile):
        with game.actor.reaching():
            game.actor.now = replace(game.actor.now, carried=carried)
            game.actor.lay([card], pile)
        game.script.pause(2)

    return bring_back


def test_a_card_may_take_the_free_cell_of_one_that_is_held_out_of_sight(sit, board):
    game = sit(board("4D 9H/2C 9S", "8D KC KD KH"))
    bring_back = take_out_of_sight(game, "8D")
    game.carry("9H", 8)
    bring_back(1)
    assert (game.follow(), game.moves) == (["position", "move", "move"], ["a2", "1a"])


def test_a_card_that_is_held_out_of_sight_is_not_taken_to_lie_in_a_bare_free_cell(sit, board):
    game = sit(board("4D 9H/2C 8S/3C 6H/5C 7S", "KC KD KH"))
    bring_back = take_out_of_sight(game, "9H")
    game.carry("6H", 3)
    game.carry("8S", 11)
    bring_back(0)
    assert (game.follow(), game.moves) == (["position", "move", "move"], ["34", "2d"])


def test_a_card_is_not_blamed_for_leaving_a_foundation_that_has_nothing_under_it(sit, board):
    game = sit(board("9D 3S/8S", "KC", home=(0, 2, 0, 0)))
    del game.table.piles[13][0]
    game.actor.show()
    game.script.pause(3)
    game.carry("2D", 0, pause=5)
    assert game.follow() == ["position"]
