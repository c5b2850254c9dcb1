from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card, Move, Position, Rules
from freecell_cam.engine.state import key_of
from freecell_cam.models.scenes.marking import mark
from freecell_cam.models.scenes.misdeeds import Misdeed, misdeeds
from freecell_cam.referee.referee import Referee
from freecell_cam.referee.simulator import Noise, new_script, observations, simulate

CLEAN = Noise(dropped=0, misread=0, stubborn=False)
RULES = "wrong-colour wrong-rank not-a-run run-too-long buried-card cell-occupied one-card-only"
RULES += " foundation-order foundation-suit from-foundation"


def started(position, seed=0):
    script = new_script(seed)
    script.history = [position]
    script.table.lay_out(position)
    script.actor.show()
    script.truth.append({"event": "position", "landed": 0, "board": str(position)})
    script.pause(2)
    return script


def follow(script, noise=CLEAN, referee=None, alter=lambda seen: seen):
    referee = referee or Referee()
    events = [event for seen in observations(script, noise) for event in referee.update(alter(seen))]
    return events, referee


def assert_follows(script, noise=CLEAN):
    events, referee = follow(script, noise)
    marks = mark(script.truth, [event.fields() for event in events])
    assert (marks.missed, marks.extra) == ([], [])
    return events, referee


def carry(script, cards, pile, pause=2.0):
    with script.actor.reaching():
        script.actor.carry([Card.parse(word) for word in cards.split()], pile)
    script.pause(pause)


def kinds(events):
    return [event.foul.rule if event.foul else event.kind for event in events]


@pytest.fixture
def mid_game(board):
    return board("9D 8S 7H 6S 5H/9H/4D 3C 7C 2S/8D/6C 7D/3H", "KC KD", home=(1, 2, 2, 0))


@pytest.mark.parametrize("seed", range(6))
def test_whole_noisy_games_are_followed_to_the_win(seed):
    _, marks, referee = simulate(seed)
    assert (marks.missed, marks.extra) == ([], [])
    assert referee.game.position.won


@pytest.mark.parametrize("rule", RULES.split())
def test_every_rule_is_caught_and_putting_back_is_an_undo(board, rule):
    position = board("QD 8S 7H 6S 5H/9H/4D 8C 7C 2S/3S/6C 7D/9D", "KC KD", home=(1, 2, 2, 0))
    script = started(position)
    script.break_rule(next(misdeed for misdeed in misdeeds(position) if misdeed.rule == rule))
    events, referee = assert_follows(script, Noise(stubborn=False))
    assert kinds(events) == ["position", rule, "undo"]
    assert referee.warning is None


def test_a_card_put_on_a_bare_foundation_is_out_of_order(board):
    position = board("9D", "KC KD", home=(0, 0, 0, 0))
    script = started(position)
    outermost = 12 + int(abs(script.table.starts[12:, 0]).argmax())
    script.break_rule(Misdeed(position.move("1h"), outermost, "foundation-order"))
    assert_follows(script)


def test_the_warning_stays_until_the_player_plays_on(mid_game):
    script = started(mid_game)
    carry(script, "5H", 1, pause=20)
    events, referee = follow(script)
    assert kinds(events) == ["position", "wrong-rank"]
    assert referee.warning
    assert referee.game.position == events[0].position
    carry(script, "7D", 10)
    events, referee = follow(script)
    assert kinds(events) == ["position", "wrong-rank", "position"]
    assert referee.game.played_on


def test_two_cards_in_a_cell_stay_in_warning_whatever_else_moves(mid_game):
    script = started(mid_game)
    carry(script, "7D", 8)
    carry(script, "3H", 14, pause=4)
    events, referee = follow(script)
    assert kinds(events) == ["position", "cell-occupied"]
    assert referee.overrule(20) == []
    assert referee.warning


def test_the_player_may_overrule(mid_game):
    script = started(mid_game)
    carry(script, "5H", 1)
    _, referee = follow(script)
    assert kinds(referee.overrule(9)) == ["position"]
    assert referee.game.position.columns[1][-1] == Card.parse("5H")
    assert (referee.warning, referee.game.illegal_moves) == (None, 0)


def test_a_card_hovered_and_taken_back_is_no_move(mid_game):
    script, card = started(mid_game), Card.parse("5H")
    base = script.table.piles[1][-1]
    with script.actor.reaching():
        script.actor.lift([card])
        script.actor.go((base.x, base.y + 0.7))
        script.actor.wait(6)
        script.actor.lay([card], 0)
    script.pause(2)
    assert kinds(follow(script)[0]) == ["position"]


def test_tidying_gives_no_event_and_later_moves_use_the_new_places(board):
    script = started(board("9D/8S 2D//7H 5C/6D", "KC"))
    carry(script, "8S 2D", 2)
    carry(script, "KC", 11)
    carry(script, "KC", 1)
    events, _ = follow(script)
    assert kinds(events) == ["position", "move"]
    assert events[1].move == Move((Card.parse("KC"),), "d", "2")


def test_moves_hidden_behind_one_hand_are_worked_out(board):
    """The 5♥ is parked to free the 9♠, and then put on the 6♣: it is seen only where it ends."""
    script = started(board("4D 9S 5H/TH/2S 6C 3H", "KC", home=(0, 0, 2, 0)))
    with script.actor.reaching():
        script.actor.go((-3, -3))
        script.actor.wait(4)
        for word, pile in (("3H", 14), ("9S", 1), ("5H", 2)):
            script.table.take([Card.parse(word)])
            script.table.put(pile, [Card.parse(word)])
        script.actor.show()
    script.pause(2)
    events, _ = follow(script)
    assert [str(event.move) for event in events[1:]] == ["3h", "13", "12"]
    assert not any(event.foul for event in events)


def test_a_card_misread_at_the_start_is_corrected_without_a_false_move(mid_game):
    one, other = Card.parse("7H"), Card.parse("7D")
    script = started(mid_game)
    script.move(mid_game.move("5c"))
    script.actor.go((0, 10.5))
    script.pause(3)

    def mixed_up_at_first(seen):
        chances = seen.sightings.chances.copy()
        if seen.time < 2.6:
            chances[:, [one, other]] = chances[:, [other, one]]
        return replace(seen, sightings=replace(seen.sightings, chances=chances))

    events, referee = follow(script, alter=mixed_up_at_first)
    assert key_of(events[0].position) != key_of(mid_game)
    assert not any(event.foul for event in events)
    assert [event.move.cards for event in events if event.move] == [(other,)]
    assert key_of(referee.game.history[0]) == key_of(mid_game)


def test_the_player_may_correct_a_card_and_the_correction_holds(mid_game):
    script, referee, events = started(mid_game), Referee(), []
    script.pause(4)
    for seen in observations(script, CLEAN):
        events += referee.update(seen)
        if seen.time == 2:
            events += referee.correct(Card.parse("7H"), Card.parse("7D"), 2)
    assert kinds(events) == ["position", "position"]
    assert referee.game.position.place_of(Card.parse("7D")) == "1"


def test_a_card_that_cannot_be_seen_is_named(mid_game):
    script = started(mid_game)
    script.table.take([Card.parse("9H")])
    script.actor.show()
    script.pause(3)
    events, referee = follow(script)
    assert kinds(events) == ["position"]
    assert "9♥" in referee.problems[0].text


def test_house_rules_are_obeyed(mid_game):
    script = started(mid_game)
    carry(script, "8S 7H 6S 5H", 1)
    assert kinds(follow(script)[0])[1:] == ["run-too-long"]
    assert kinds(follow(script, referee=Referee(Rules(relaxed=True)))[0])[1:] == ["move"]


def test_game_over_is_announced(board):
    won = started(board("KS", home=(13, 13, 13, 12)))
    carry(won, "KS", 15)
    assert kinds(follow(won)[0]) == ["position", "move", "won"]
    stuck = started(board("AC 9C KS/AD 9D/AH 9H/AS 9S/2C 5C/2D 5D/2H 5H", "KC KD KH"))
    carry(stuck, "KS", 11)
    assert kinds(follow(stuck)[0]) == ["position", "move", "stuck"]


def test_dealing_is_guided_and_only_the_wanted_deal_starts_the_game():
    deal = Position.deal(617)
    columns = [list(column) for column in deal.columns]
    columns[2][3], columns[5][1] = columns[5][1], columns[2][3]
    script = started(Position(tuple(map(tuple, columns))))
    events, referee = follow(script, referee=Referee(deal=deal))
    assert events == []
    wanted, found = deal.columns[2][3].name, deal.columns[5][1].name
    assert referee.problems[0].text == f"Column 3: the {wanted} goes here. The {found} belongs in column 6."
    assert np.allclose(referee.problems[0].at, referee.seen[deal.columns[5][1]] - (0, 0.5), atol=0.1)
    assert kinds(follow(started(deal), referee=Referee(deal=deal))[0]) == ["position"]


def test_a_run_seen_only_after_a_later_move_has_used_its_room_is_not_illegal(board):
    script = started(board("2D 8S 7H/9H/4D/5D/6D/7D/3S 2C", "KC KD KH"))
    run, parked = [Card.parse("8S"), Card.parse("7H")], [Card.parse("2C")]
    with script.actor.reaching():
        script.actor.go((script.table.starts[:2, 0].mean(), -0.7))
        for cards, pile in ((run, 1), (parked, 11)):
            script.table.take(cards)
            script.table.put(pile, cards)
        script.actor.show()
        script.actor.wait(1.5)
    script.pause(2)

    def first_columns_hidden(seen):
        if not len(seen.busy):
            return seen
        return replace(seen, sightings=seen.sightings[~np.isin(seen.sightings.chances.argmax(1), run)])

    events, _ = follow(script, alter=first_columns_hidden)
    assert [(event.move.cards[0], event.foul) for event in events[1:]] == [(parked[0], None), (run[0], None)]
