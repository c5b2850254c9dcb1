"""Misread cards, put right by later evidence or by the player."""

import pytest

from freecell_cam import Card, Position
from freecell_cam.engine.state import key_of
from freecell_cam.referee.referee import Referee


def naming(game, word, truly):
    def correct(referee):
        return referee.correct(game.click(word).track_id, truly and Card.parse(truly), 2)

    return correct


def test_two_cards_named_on_poor_evidence_are_put_right_without_a_false_move(sit, mid_game):
    game = sit(mid_game)
    game.carry("7D", 10, pause=3)
    swapped = {"7H": {"7D": 0.75, "7H": 0.25}, "7D": {"7H": 0.75, "7D": 0.25}}
    kinds = game.follow(misread=lambda time: swapped if time < 2.3 else {})
    assert key_of(game.events[0].position) != key_of(mid_game)
    assert sorted(kinds) == ["move", "position", "position"]
    assert [event.move.cards for event in game.events if event.move] == [(Card.parse("7D"),)]
    assert key_of(game.referee.game.history[0]) == key_of(mid_game)


def test_a_correction_follows_the_card_and_outlasts_reading_anew(sit, board):
    position = board("2D 9C/TH/7C 4S")
    game = sit(position)
    game.script.pause(2)
    game.carry("9C", 1)
    game.script.pause(2)
    game.carry("9C", 8)
    actions = {1.5: naming(game, "9C", "9C"), 8: Referee.start_over}
    assert game.follow(misread=lambda _: {"9C": {"7C": 0.99}}, at=actions) == ["position", "move", "position", "move"]
    assert game.events[0].time > 1.5
    assert game.events[0].position == position
    assert [event.move.cards for event in game.events if event.move] == [(Card.parse("9C"),)] * 2


def test_after_a_foundations_top_card_is_corrected_the_next_one_is_seen(sit, board):
    game = sit(board("9D 5H/6H", home=(0, 0, 4, 0)))
    game.script.pause(2)
    game.carry("5H", 14)
    game.carry("6H", 14)
    game.follow(misread=lambda _: {"4H": {"4D": 0.99}}, at={1.5: naming(game, "4H", "4H")})
    assert game.moves == ["1h", "2h"]


def test_a_correction_in_play_renames_both_cards_and_they_keep_their_names(sit, mid_game):
    game = sit(mid_game)
    game.script.pause(2)
    game.carry("7D", 10)
    assert game.follow(at={2: naming(game, "7H", "7D")}) == ["position", "position", "move"]
    assert game.referee.game.position.place_of(Card.parse("7D")) == "1"
    assert game.events[2].move.cards == (Card.parse("7H"),)


def test_a_mistyped_correction_is_undone_and_leaves_the_game_as_it_was(sit, mid_game):
    game = sit(mid_game)
    game.carry("3H", 14)
    game.script.pause(4)
    game.follow()
    history = game.referee.game.history
    game.follow(at={6: naming(game, "7H", "QS"), 7: lambda referee: referee.undo_correction(7)})
    assert key_of(game.events[2].position) != key_of(history[-1])
    assert game.referee.game.history == history
    assert len(game.events) == 4


def test_a_correction_that_would_spoil_a_foundation_is_refused(sit, mid_game):
    game = sit(mid_game)
    game.follow()
    with pytest.raises(ValueError, match="foundation"):
        naming(game, "7H", "AC")(game.referee)
    assert game.referee.game.history == [game.events[0].position]


def test_the_player_may_say_that_something_is_not_a_card(sit):
    game = sit(Position.deal(1))
    game.script.pause(2)
    game.follow(at={2: naming(game, "6S", None)})
    report = game.referee.report()
    assert [(mark.state, mark.card) for mark in report.marks if mark.state != "sure"] == [
        ("stray", None),
        ("unseen", Card.parse("6S")),
    ]


def test_a_correction_does_not_outlive_its_game(sit):
    game = sit(Position.deal(1))
    game.script.pause(2)
    game.table.lay_out(Position.deal(2))
    game.actor.show()
    game.script.pause(3)
    game.follow(at={2: naming(game, "7S", "9S"), 3: naming(game, "9S", "7S")})
    assert (game.referee.game.history, game.referee.warning) == ([Position.deal(2)], None)
    assert game.referee.undo_correction(9) == []
