from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card, Move, Position, Rules
from freecell_cam.engine.physical_board import PhysicalBoard
from freecell_cam.engine.state import key_of
from freecell_cam.referee.explain import legal_sequence
from freecell_cam.referee.referee import Referee
from simulation import disturbances
from simulation.illegal_moves import IllegalMove, illegal_moves
from simulation.marking import mark
from simulation.simulator import RATE, Noise, new_script, observations, simulate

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
    script.break_rule(next(illegal_move for illegal_move in illegal_moves(position) if illegal_move.rule == rule))
    events, referee = assert_follows(script, Noise(stubborn=False))
    assert kinds(events) == ["position", rule, "undo"]
    assert referee.warning is None


def test_a_card_put_on_a_bare_foundation_is_out_of_order(board):
    position = board("9D", "KC KD", home=(0, 0, 0, 0))
    script = started(position)
    outermost = 12 + int(abs(script.table.starts[12:, 0]).argmax())
    script.break_rule(IllegalMove(position.move("1h"), outermost, "foundation-order"))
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
        probabilities = seen.detections.probabilities.copy()
        if seen.time < 2.6:
            probabilities[:, [one, other]] = probabilities[:, [other, one]]
        return replace(seen, detections=replace(seen.detections, probabilities=probabilities))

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
        return replace(seen, detections=seen.detections[~np.isin(seen.detections.probabilities.argmax(1), run)])

    events, _ = follow(script, alter=first_columns_hidden)
    assert [(event.move.cards[0], event.foul) for event in events[1:]] == [(parked[0], None), (run[0], None)]


def reread(seen, word, **probabilities):
    """The observation, with one card's spot read otherwise."""
    rows = seen.detections.probabilities.copy()
    row = rows[:, Card.parse(word)] > 0.99
    rows[row] = 1e-4
    for name, chance in probabilities.items():
        rows[row, Card.parse(name)] = chance
    return replace(seen, detections=replace(seen.detections, probabilities=rows))


def with_glimpse(seen, beside, across, **probabilities):
    """The observation, with one more corner seen beside a card."""
    extra = reread(
        replace(seen, detections=seen.detections[seen.detections.probabilities[:, Card.parse(beside)] > 0.99]),
        beside,
        **probabilities,
    )
    glimpse = replace(
        extra.detections, centres=extra.detections.centres + (across, 0), confidence=extra.detections.confidence * 0.7
    )
    return replace(seen, detections=seen.detections + glimpse)


def test_a_misread_card_and_slips_of_its_twin_do_not_hold_up_the_first_reading():
    def misread(seen):
        if round(seen.time * RATE) % 4 == 2:
            seen = reread(seen, "QH", QD=0.9, QH=0.05)
        return reread(seen, "QD", QH=0.9, QD=0.05)

    (event,), _ = follow(started(Position.deal(1)), alter=misread)
    assert event.position == Position.deal(1)
    assert event.time < 2


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("disturbance", [disturbances.play_in_the_dark, disturbances.shuffle, disturbances.play_on])
def test_a_lost_thread_is_found_again_within_two_seconds(disturbance, seed):
    script = new_script(seed)
    script.begin(Position.deal(seed + 1))
    while script.truth[-1]["event"] != "position" or len(script.truth) == 1:
        script.play(1)
        disturbance(script)
    events, _ = assert_follows(script, Noise())
    assert events[-1].time - script.truth[-1]["clear"] <= 2


def test_a_glimpse_of_a_card_buried_in_a_foundation_does_not_hide_a_foul(board):
    script = started(board("9D 5H/9H", "KC", home=(12, 0, 0, 12)))
    carry(script, "5H", 1)
    events, _ = follow(
        script, alter=lambda seen: with_glimpse(seen, "KC", 1.1, JC=0.56, JS=0.44) if seen.time > 2 else seen
    )
    assert kinds(events) == ["position", "wrong-rank"]
    assert events[1].time < script.actor.time - 1.2  # within 0.8 s of the hand leaving


def test_a_peeking_card_with_its_suit_hidden_is_not_taken_for_its_twin(board):
    script = started(board("9D QS/9H", home=(12, 0, 0, 11)))
    carry(script, "QS", 15)
    events, _ = follow(
        script, alter=lambda seen: with_glimpse(seen, "QC", 0.1, JS=0.85, JC=0.15) if seen.time > 2 else seen
    )
    assert kinds(events) == ["position", "move"]


def test_hidden_moves_are_told_so_that_no_card_goes_twice(board):
    start = board("2C 9H/3C 4C 8C/TS")
    goal = start.after(start.move("13"))
    goal = goal.after(goal.move("23"))
    assert [str(move) for move in legal_sequence(start, PhysicalBoard.of(goal)).moves] == ["13", "23"]


def test_a_hand_that_lies_beside_the_cards_excuses_no_long_run(board):
    script = started(board("2D 8S 7H/9H/4D/5D/6D/7D/3S 2C", "KC KD KH"))
    disturbances.lean(script)
    carry(script, "2C", 11)
    carry(script, "8S 7H", 1)
    assert kinds(follow(script)[0]) == ["position", "move", "run-too-long"]


@pytest.mark.parametrize("seed", range(4))
def test_a_game_may_start_with_a_foundation_face_down(board, seed):
    position = board("9D AD/8S 2D", "KD", home=(12, 0, 13, 3))
    script = started(position, seed)
    script.table.piles[14] = []
    script.actor.moments.clear()
    script.actor.show()
    script.pause(2)
    carry(script, "AD", 13)
    events, _ = follow(script)
    assert kinds(events) == ["position", "move"]
    assert events[1].position.foundations == (12, 1, 13, 3)
