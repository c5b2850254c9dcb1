"""Play at a table where something is amiss. Nothing untrue is told, and the player hears what to do."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card, Position
from freecell_cam.models.scenes.canvas import JOKER, Placed
from freecell_cam.referee.reading.problems import Cause
from freecell_cam.referee.record.game import Game
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.plane import Plane
from simulation.illegal_moves import illegal_moves
from simulation.simulator import CLEAN, observations

from .test_hidden_cards import shift, take_out_of_sight


def told(game):
    """Return the words of all the problems that are reported during the game, in their order."""
    referee, problems = Referee(), []
    for seen in observations(game.script, CLEAN):
        referee.update(seen)
        problems.append(referee.report().problem)
    return list(dict.fromkeys(problem.text for problem in problems if problem))


def start_again(game):
    """Let the game begin with the table as it now lies."""
    game.actor.moments.clear()
    game.actor.show()
    game.script.pause(2.5)


def with_stand_in(game, word, looks_like):
    """Show that card as a joker, or with None as a blank, wherever it goes."""

    def shown(cards):
        return tuple(replace(each, card=looks_like) if each.card == Card.parse(word) else each for each in cards)

    game.actor.moments[:] = [
        replace(moment, resting=shown(moment.resting), carried=shown(moment.carried)) for moment in game.actor.moments
    ]


def test_a_card_that_falls_off_the_table_is_asked_for_while_play_goes_on(sit, mid_game):
    game = sit(mid_game)
    take_out_of_sight(game, "2S")
    for word, pile in (("7D", 10), ("3H", 14), ("9H", 11)):
        game.carry(word, pile, pause=2.5)
    assert (game.follow(), game.moves) == (["position", *["move"] * 3], ["5c", "6h", "2d"])
    assert "The 2♠ has left the table. It belongs on the 7♣. If you have played it, let its corner show." in told(game)


@pytest.mark.parametrize("way", [-1, 1])
def test_a_foundations_top_card_may_be_laid_beside_it_to_look_underneath(sit, board, way):
    game = sit(board("9D 8S", home=(4, 0, 0, 0)))
    shift(game, "4C", 1.25 * way, -0.1)
    game.script.pause(3)
    shift(game, "4C", -1.25 * way, 0.1)
    assert game.follow() == ["position"]


def test_the_next_card_may_go_home_while_the_top_one_lies_beside_it(sit, board):
    game = sit(board("9D 5C", home=(4, 0, 0, 0)))
    shift(game, "4C", -1.25, -0.1)
    game.carry("5C", 12, pause=4)
    assert (game.follow(), game.moves) == (["position", "move"], ["1h"])


def test_a_dropped_card_is_still_missed_when_another_is_put_back_in_its_spot(sit):
    game = sit(Position.deal(1))
    bring_back = take_out_of_sight(game, "6S")
    take_out_of_sight(game, "6D")
    bring_back(0)
    game.script.pause(4)
    assert (game.follow(), game.referee.has_moved_on) == (["position"], True)
    assert game.referee.report().problem.headline == "The 6♦ has left the table."


def test_a_foundations_top_card_in_a_free_cell_that_has_been_used_is_a_foul(sit, board):
    game = sit(board("9D 8S/9H", "8C", home=(4, 0, 0, 0)))
    game.carry("8C", 1)
    game.carry("4C", 8)
    assert game.follow() == ["position", "move", "from-foundation"]


def test_a_fouled_card_that_is_put_back_wrongly_gets_a_second_warning(sit, mid_game):
    game = sit(mid_game)
    for pile in (1, 2, 0):
        game.carry("5H", pile)
    assert game.follow() == ["position", "wrong-rank", "wrong-rank", "undo"]
    assert (game.referee.game.played_on, game.referee.game.illegal_moves) == (False, 2)
    assert game.referee.game.history == [game.events[0].position]


def test_a_fouled_run_may_go_back_one_card_at_a_time(sit, mid_game):
    game = sit(mid_game)
    game.carry("6S 5H", 1)
    for word, pile in (("5H", 10), ("6S", 0), ("5H", 0)):
        game.carry(word, pile)
    game.follow()
    assert (game.referee.game.played_on, game.referee.warning) == (False, None)
    assert game.referee.game.position.columns == mid_game.columns


def test_a_stray_that_turns_up_while_its_double_is_lifted_is_not_taken_for_it(sit, mid_game):
    game = sit(mid_game)
    bring_back = take_out_of_sight(game, "5H")
    game.table.strays.append(Placed(int(Card.parse("5H")), 8.5, 3))
    game.actor.show()
    game.script.pause(1.5)
    bring_back(0)
    game.script.pause(4)
    game.carry("5H", 10)
    assert (game.follow(), game.moves) == (["position", "move"], ["1c"])


def test_a_stray_that_was_taken_for_its_double_gives_way_once_that_comes_back(sit, mid_game):
    game = sit(mid_game)
    bring_back = take_out_of_sight(game, "7D")
    with game.actor.reaching():
        game.actor.go((8.5, 3))
        game.table.strays.append(Placed(int(Card.parse("7D")), 8.5, 3))
        game.actor.show()
    game.script.pause(3)
    bring_back(4)
    game.script.pause(9)
    assert game.follow() == ["position", "move", "undo"]


def test_a_card_under_a_cup_is_not_taken_to_have_made_an_illegal_move_legal(sit, board):
    game = sit(board("4D 9H/2C 8S/3C 7D", "KC"))
    under_the_cup = game.table.piles[1][-1]
    with game.actor.reaching():
        game.actor.go((under_the_cup.x, under_the_cup.y))
        game.table.strays.append(Placed(None, under_the_cup.x, under_the_cup.y))
        game.actor.show()
    game.script.pause(3)
    game.carry("7D", 0, pause=4)
    assert "move" not in game.follow()


@pytest.mark.parametrize(("cells", "is_too_long"), [("KC KD KH", True), ("KC KD", False)])
def test_a_run_that_is_too_long_is_told_of_while_it_is_in_the_hand(sit, board, cells, is_too_long):
    game = sit(board("2D 8S 7H 6S/2C 9D", cells))
    run = [Card.parse(word) for word in ("8S", "7H", "6S")]
    with game.actor.reaching():
        game.actor.lift(run)
        game.actor.go((0.5, 6))
        game.actor.wait(2)
        game.actor.lay(run, 0)
    game.script.pause(1)
    warning = "That run is too long to go anywhere. You can move only 2 cards at once."
    assert (game.follow(), warning in told(game)) == (["position"], is_too_long)


def follow_the_arrow(game, cards):
    """Lay the cards so that the first is where the arrow ends, under any that lie nearer to the player."""
    game.follow()
    x, y = game.referee.way_back()[1]
    lane = abs(game.table.starts[:, 0] - x) + np.where(
        np.arange(16) < 8, 9 * (y < -1), abs(game.table.starts[:, 1] - y)
    )
    with game.actor.reaching():
        game.actor.lift(cards)
        game.actor.go((x, y))
        pile = game.table.piles[lane.argmin()]
        laid = [Placed(int(card), x, y + depth * game.table.step) for depth, card in enumerate(cards)]
        pile[:] = sorted([*pile, *laid], key=lambda placed: placed.y) if lane.argmin() < 8 else [*pile, *laid]
        game.actor.now = replace(game.actor.now, carried=())
        game.actor.show()
    game.script.pause(2)


RULES = ["wrong-colour", "wrong-rank", "not-a-run", "run-too-long", "buried-card", "cell-occupied", "one-card-only"]


@pytest.mark.parametrize("rule", [*RULES, "foundation-order", "foundation-suit", "from-foundation"])
def test_following_the_arrow_takes_back_every_kind_of_foul(sit, board, rule):
    position = board("9D 8S 7H 6S 5H/9H/TD 3C 7C 2S/8D/7D 6C/3S 4H/KS 6H", "KC KD KH", home=(2, 5, 3, 0))
    foul = next(foul for foul in illegal_moves(position) if foul.rule == rule)
    game = sit(position)
    game.script.commit(foul, 2.5)
    follow_the_arrow(game, foul.move.cards)
    assert game.follow() == ["position", rule, "undo"]


def test_the_arrow_of_a_swap_leads_to_the_other_cards_place(sit):
    game = sit(Position.deal(1))
    places = {placed.card: (placed.x, placed.y) for pile in game.table.piles for placed in pile}
    with game.actor.reaching():
        game.actor.swap([1, 4], 2)
    game.script.pause(3)
    assert game.follow() == ["position", "buried-card"]
    assert game.referee.way_back()[1] == pytest.approx(places[game.events[1].move.cards[0]], abs=0.15)


@pytest.mark.parametrize(("looks_like", "name"), [(JOKER, "joker"), (None, "unread card")])
def test_the_one_card_with_no_name_is_followed_as_the_one_that_is_missing(sit, board, looks_like, name):
    game = sit(board("9D 5C 4D 8H/2C 5S/2S 9C/3S 9S", "8D"))
    for word, pile in (("8D", 3), ("8H", 2), ("4D", 8), ("4D", 1)):
        game.carry(word, pile, pause=3)
    with_stand_in(game, "4D", looks_like)
    first = {}
    game.follow(at={2.0: lambda referee: first.update(note=referee.report().stand_in)})
    assert first["note"].headline == f"I take the {name} in column 1 for the 4♦."
    assert game.moves == ["a4", "13", "1a", "a2"]
    assert not any(event.foul for event in game.events)


def test_a_joker_is_blamed_as_the_card_that_it_stands_in_for(sit, board):
    game = sit(board("9D 5C 4D/2C 5H"))
    game.carry("4D", 1)
    with_stand_in(game, "4D", JOKER)
    assert game.follow() == ["position", "wrong-colour"]


def test_a_joker_that_lies_aside_is_not_taken_for_a_card_that_has_gone(sit, mid_game):
    game = sit(mid_game)
    game.table.strays.append(Placed(JOKER, *game.table.starts[11]))
    start_again(game)
    take_out_of_sight(game, "5H")
    game.script.pause(8)
    assert game.follow() == ["position"]


def test_a_joker_may_be_laid_in_the_place_of_a_card_that_has_been_lost(sit, mid_game):
    game = sit(mid_game)
    bring_back = take_out_of_sight(game, "5H")
    game.script.pause(3)
    before = list(game.actor.moments)
    bring_back(0)
    game.carry("5H", 10)
    with_stand_in(game, "5H", JOKER)
    game.actor.moments[: len(before)] = before
    assert (game.follow(), game.moves) == (["position", "move"], ["1c"])
    assert game.referee.report().stand_in.headline == "I take the joker for the 5♥."


def test_a_joker_that_is_left_in_a_deal_is_pointed_out(sit):
    game = sit(Position.deal(1))
    last = game.table.piles[4][-1]
    game.table.piles[4].append(replace(last, card=JOKER, y=last.y + game.table.step))
    start_again(game)
    assert (game.follow(), game.referee.report().problem.cause) == ([], Cause.JOKER)


def test_only_one_joker_can_stand_in(sit):
    game = sit(Position.deal(1))
    for word in ("4C", "TS"):
        with_stand_in(game, word, JOKER)
    assert (game.follow(), game.referee.report().problem.cause) == ([], Cause.JOKERS)


@pytest.mark.parametrize("words", ["KC KD KH", "KC KD KH KS", "KC KD KH KS 7H", "KC KD KH KS QH"])
def test_a_game_never_starts_won(sit, words):
    game = sit(Position.deal(1))
    game.table.piles = [[] for _ in range(16)]
    for pile, word in enumerate(words.split()):
        game.table.put(pile, [Card.parse(word)])
    start_again(game)
    assert game.follow() == game.follow(referee=Referee(game=Game(Position.deal(1)))) == []


def test_a_new_deal_that_shares_some_first_cards_with_a_saved_game_is_not_counted_backwards(sit):
    deal = Position.deal(1)
    heads = [column[0] for column in deal.columns][::-1]
    saved = Position(tuple((head, *column[1:]) for head, column in zip(heads, deal.columns, strict=True)))
    game = sit(deal)
    game.follow(referee=Referee(game=Game(saved)))
    assert game.events[0].position == deal


def test_the_columns_get_a_position_when_the_empty_one_turns_out_to_be_at_the_other_edge(sit, board):
    position = board("/9D 8S/2C 5H")
    events = []
    for columns, pile in ((position.columns, 0), (position.columns[::-1], 7)):
        game = sit(replace(position, columns=columns))
        game.carry("8S", pile)
        kinds = game.follow()
        assert game.events[-2].position.columns == columns
        events.append(kinds)
    assert sorted(events) == [["position", "move"], ["position", "position", "move"]]


@pytest.mark.parametrize("is_upside_down", [False, True])
def test_columns_that_are_spread_away_from_the_player_are_counted_from_their_left(sit, is_upside_down):
    deal = Position.deal(1)
    laid = replace(deal, columns=deal.columns[::-1])
    game, referee = sit(laid), Referee()
    game.carry("6S", 8)
    plane = Plane(np.diag([-1, -1, 1]) if is_upside_down else np.eye(3))
    events = [
        event for seen in observations(game.script, CLEAN) for event in referee.update(replace(seen, plane=plane))
    ]
    assert (events[0].position, events[1].move.source) == ((deal, "1") if is_upside_down else (laid, "8"))
