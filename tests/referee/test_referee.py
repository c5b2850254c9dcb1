"""Moves, fouls and take-backs, from simulated observations."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card, Move, Position, Rules
from freecell_cam.engine.physical_board import PhysicalBoard
from freecell_cam.referee.announcements import fields_of
from freecell_cam.referee.following.answers import CardState
from freecell_cam.referee.following.sequences import legal_sequence
from freecell_cam.referee.referee import Referee, RefereeState
from freecell_cam.vision.detections import Detections
from freecell_cam.vision.observation import Mask, Sight, Tracks, coincide
from freecell_cam.vision.plane import CARD_HEIGHT
from freecell_cam.vision.video.observation_log import with_looks
from simulation import disturbances
from simulation.illegal_moves import illegal_moves
from simulation.marking import mark
from simulation.simulator import CELLS, CLEAN, GRID, Noise, new_script, observations, simulate

RULES = "wrong-colour wrong-rank not-a-run run-too-long buried-card cell-occupied one-card-only"
RULES += " foundation-order foundation-suit from-foundation"


@pytest.mark.parametrize("seed", range(3))
def test_whole_noisy_games_are_followed_to_the_win(seed):
    _, marks, referee = simulate(seed)
    assert (marks.missed, marks.extra) == ([], [])
    assert referee.game.position.won


@pytest.mark.parametrize("rule", RULES.split())
def test_every_rule_is_caught_and_putting_back_is_an_undo(sit, board, rule):
    position = board("QD 8S 7H 6S 5H/9H/4D 8C 7C 2S/3S/6C 7D/9D", "KC KD", home=(1, 2, 2, 0))
    game = sit(position)
    game.script.break_rule(next(move for move in illegal_moves(position) if move.rule == rule))
    assert game.follows_the_script(Noise(stubborn=False))
    assert [event.kind for event in game.events] == ["position", "move", "undo"]
    assert game.referee.warning is None


def test_with_all_free_cells_full_a_card_beside_the_foundations_is_out_of_order(sit, board):
    position = board("9D", "KC KD KH KS", home=(2, 0, 2, 2))
    game = sit(position)
    game.carry("9D", 13)
    assert game.follow() == ["position", "foundation-order"]


def test_a_run_in_a_free_cell_is_a_foul_though_it_reaches_the_column_below(sit, board):
    game = sit(board("9D 2C/3D 7C 6H", "KC"))
    with game.actor.reaching():
        game.actor.carry([Card.parse("7C"), Card.parse("6H")], 9)
        under = min(game.table.piles[:8], key=lambda pile: abs(pile[0].x - game.table.starts[9, 0]) if pile else 9)
        game.table.piles[9][1] = replace(game.table.piles[9][1], y=under[0].y - 1.2)
        game.actor.show()
    game.script.pause(2)
    assert game.follow() == ["position", "one-card-only"]


def test_the_warning_stays_until_the_player_plays_on(sit, mid_game):
    game = sit(mid_game)
    game.carry("5H", 1, pause=20)
    assert game.follow() == ["position", "wrong-rank"]
    assert game.referee.warning
    assert game.referee.game.position == game.events[0].position
    game.carry("7D", 10)
    assert game.follow() == ["position", "wrong-rank", "position"]
    assert game.referee.game.played_on


def test_a_foul_that_is_put_right_with_the_same_card_does_not_mark_the_game(sit, mid_game):
    game = sit(mid_game)
    game.carry("5H", 1)
    game.carry("5H", 10)
    assert game.follow() == ["position", "wrong-rank", "position"]
    assert (game.referee.warning, game.referee.game.played_on) == (None, False)


def test_a_warning_does_not_outlive_its_game(sit, mid_game):
    game = sit(mid_game)
    game.carry("5H", 1)
    game.table.lay_out(Position.deal(1))
    game.table.piles = [pile[:2] for pile in game.table.piles]
    game.actor.show()
    game.script.pause(7)
    assert game.follow() == ["position", "wrong-rank"]
    assert (game.referee.warning, game.referee.report().following) == (None, False)


def test_two_cards_in_a_cell_stay_in_warning_whatever_else_moves(sit, mid_game):
    game = sit(mid_game)
    game.carry("7D", 8)
    game.carry("3H", 14, pause=4)
    assert game.follow() == ["position", "cell-occupied"]
    assert game.referee.overrule(20) == []
    assert game.referee.warning


def test_the_player_may_overrule(sit, mid_game):
    game = sit(mid_game)
    game.carry("5H", 1)
    game.follow()
    assert [event.kind for event in game.referee.overrule(9)] == ["position"]
    assert game.referee.game.position.columns[1][-1] == Card.parse("5H")
    assert (game.referee.warning, game.referee.game.illegal_moves) == (None, 0)


@pytest.mark.parametrize(
    ("word", "pile", "rule"), [("5H", 1, "wrong-rank"), ("7D", 8, "cell-occupied"), ("5H", 14, "foundation-order")]
)
def test_a_warning_comes_again_when_the_game_is_resumed(sit, mid_game, word, pile, rule):
    game = sit(mid_game)
    game.carry(word, pile)
    game.follow()
    saved = game.referee.game
    game.actor.moments.clear()
    game.script.pause(3)
    game.carry(word, int(mid_game.place_of(Card.parse(word))) - 1)
    assert game.follow(referee=Referee(game=saved)) == ["position", rule, "undo"]
    assert (len(saved.history), saved.illegal_moves, saved.played_on) == (1, 1, False)


@pytest.mark.parametrize("play_on", [False, True])
def test_swapping_two_plainly_read_cards_is_a_foul(sit, board, play_on):
    game = sit(board("9D 7H 4S/2C TH"))
    with game.actor.reaching():
        game.actor.swap([0, 1], 1)
    game.script.pause(2)
    if play_on:
        game.carry("4S", 8)
    assert game.follow() == ["position", "buried-card", "position"][: 2 + play_on]
    assert "7♥ and 10♥ have changed places" in game.events[1].foul.reason
    assert game.referee.game.played_on == play_on


def test_a_swap_is_no_mix_up_though_one_card_is_seen_twice_for_a_moment(sit, board):
    game = sit(board("9D 7H 4S/2C TH"))
    with game.actor.reaching():
        game.actor.swap([0, 1], 1)
    game.script.pause(4)
    stale = game.actor.time - 3
    events = game.follow(misread=lambda time: {"7H": {"TH": 1}} if 2 < time < stale else {})
    assert events == ["position", "buried-card"]


def test_a_card_that_plainly_lies_elsewhere_is_not_blamed_for_leaving_its_stale_corner(sit, board):
    """In the dark, the 9♣ goes to column 1 and a 10♣ takes its place, where a corner still reads as the nine."""
    game = sit(board("TD/JH 9C/4S TC/5S 4H/2S 3D"))
    first = next(observations(game.script, CLEAN)).tracks.cards
    corner = replace(first[first.probabilities[:, Card.parse("9C")] > 0.99], corner_counts=np.array([[1, 0]]))
    with game.actor.reaching():
        game.actor.carry([Card.parse("9C")], 0)
        game.actor.carry([Card.parse("TC")], 1)
    game.script.pause(6)
    referee, until = Referee(), game.actor.time - 3
    seen = observations(game.script, CLEAN, lambda cards, time: cards + corner if 2 < time < until else cards)
    events = [event for observation in seen for event in referee.update(observation)]
    assert not any(event.foul for event in events)
    assert referee.game.position.columns[0][-1] == Card.parse("9C")


@pytest.mark.parametrize("columns", ["9D AS/3C 2S", "AS/3C 2S"])
def test_an_ace_and_its_two_may_go_to_a_new_foundation_behind_one_hand(sit, board, columns):
    game = sit(board(columns))
    with game.actor.reaching():
        game.actor.carry([Card.parse("AS")], 15)
        game.actor.carry([Card.parse("2S")], 15)
    game.script.pause(2)
    referee, hand_gone = Referee(), game.actor.time - 2
    events = [
        event
        for seen in observations(game.script, CLEAN)
        if not 1.9 < seen.time < hand_gone
        for event in referee.update(seen)
    ]
    assert [str(event.move) for event in events[1:]] == ["1h", "2h"]


def test_a_corner_that_peeks_from_a_foundation_is_no_move_on_whichever_side_it_is_put(sit, mid_game):
    game, referee, two = sit(mid_game), Referee(), Card.parse("2H")
    game.carry("3H", 14)
    x, y = game.table.starts[14]
    corner = Detections(
        np.array([(x - 0.8, y)]), np.eye(52)[[two]], np.ones(1), np.array([(1, 0)]), np.array([(x - 0.4, y - 0.58)])
    )
    events = []
    for seen in observations(game.script, CLEAN):
        if seen.time > 2 and two not in seen.tracks.cards.probabilities.argmax(1):
            seen = replace(seen, tracks=Tracks(np.append(seen.tracks.ids, 99), seen.tracks.cards + corner))
        events += referee.update(seen)
    assert [(str(event.move), event.foul) for event in events[1:]] == [("6h", None)]


def test_a_wrong_card_on_a_fanned_foundation_is_blamed_whatever_peeks_from_under_it(sit, mid_game):
    game, referee = sit(mid_game), Referee()
    game.carry("9H", 14)
    at = np.array([game.table.starts[14]]) - (0.3, 0)
    misread = Detections(at, np.eye(52)[[Card.parse("AC")]], np.ones(1), np.array([(1, 1)]), at - (0.4, 0.58))
    seen = observations(game.script, CLEAN, lambda cards, time: cards + misread if time > 2 else cards)
    _, move = (event for observation in seen for event in referee.update(observation))
    assert (str(move.move), move.foul.rule) == ("2h", "foundation-order")


def test_a_card_that_a_hand_touches_is_not_played_however_long_it_is_held(sit, mid_game):
    game, card = sit(mid_game), Card.parse("5H")
    base = game.table.piles[1][-1]
    with game.actor.reaching():
        game.actor.lift([card])
        game.actor.go((base.x, base.y + 0.7))
        game.actor.wait(12)
        game.actor.lay([card], 0)
    game.script.pause(2)
    reports = []
    assert game.follow(Noise(stubborn=False)) == ["position"]
    game.follow(at={10: lambda referee: reports.append(referee.report())})
    assert reports[0].problem.headline == "The 5♥ is in your hand."
    assert len(reports[0].destinations) == 2  # the free cells


def lasting(view, began, seconds, **changes):
    """The same view again and again, each time with a fresh look."""
    times = began + np.arange(8 * seconds) / 8
    looks = changes.pop("looks", view.looks)
    return [replace(view, time=time, looks=replace(looks, time=time), **changes) for time in times]


def test_a_card_under_a_finger_that_the_mask_lacks_is_not_blamed_until_the_hand_has_gone(sit, mid_game):
    game, referee = sit(mid_game), Referee()
    game.carry("5H", 1)
    views, card = list(observations(game.script, CLEAN)), game.table.piles[1][-1]
    looks = views[-1].looks
    fingered = replace(
        looks, sights=np.where(coincide(looks.places, np.array([(card.x, card.y)])), Sight.HAND, looks.sights)
    )
    knuckles = np.zeros(CELLS, bool)
    column, row = GRID.to_pixels(np.array([card.x, card.y + 1.2])).round().astype(int)
    knuckles[row:, column - 1 : column + 2] = True
    held = lasting(views[-1], 3, 10, looks=fingered, hand=Mask(knuckles, GRID))
    assert not held[0].disturbs(np.array([(card.x, card.y)]))
    assert [event.kind for view in views[:16] + held for event in referee.update(view)] == ["position"]
    assert referee.cards.state[Card.parse("5H")] == CardState.HELD
    assert [event.foul.rule for view in lasting(views[-1], 13, 2) for event in referee.update(view)] == ["wrong-rank"]


def foul_with_one_corner(game):
    """The views before a foul, the view after it with the card read by one corner, and a mask that reaches the card."""
    game.carry("5H", 1)
    views, card = list(observations(game.script, CLEAN)), game.table.piles[1][-1]
    tracks = views[-1].tracks
    corners = np.where(tracks.cards.probabilities[:, [card.card]] > 0.5, (1, 0), tracks.cards.corner_counts)

    def mask_from(depth):
        cells, (column, row) = np.zeros(CELLS, bool), GRID.to_pixels(np.array([card.x, card.y + depth])).astype(int)
        cells[row:, column - 2 : column + 3] = True
        return Mask(cells, GRID)

    cornered = replace(tracks, cards=replace(tracks.cards, corner_counts=corners))
    return views[:16], replace(views[-1], tracks=cornered), mask_from


@pytest.mark.parametrize(("tilt", "blames"), [(0, 1), (50, 0)])
def test_from_a_slant_a_hand_just_beyond_a_cards_unseen_end_may_hold_it(sit, mid_game, tilt, blames):
    (before, after, mask_from), referee = foul_with_one_corner(sit(mid_game)), Referee()
    held = lasting(after, 3, 5, hand=mask_from(1), conditions=replace(after.conditions, tilt=tilt))
    assert sum(bool(event.foul) for view in before + held for event in referee.update(view)) == blames


def test_a_lone_corner_counts_only_once_its_place_has_been_read_again(sit, mid_game):
    (before, after, mask_from), referee = foul_with_one_corner(sit(mid_game)), Referee()
    stale = lasting(after, 3, 1, unread=mask_from(0))
    assert [event.kind for view in before + stale for event in referee.update(view)] == ["position"]
    assert [event.foul.rule for view in lasting(after, 4, 2) for event in referee.update(view)] == ["wrong-rank"]


@pytest.mark.parametrize(("pile", "told"), [(1, []), (10, ["move"])])
def test_a_pattern_that_looks_like_fingers_where_no_hand_is_holds_up_only_blame(sit, mid_game, pile, told):
    game, referee = sit(mid_game), Referee()
    game.carry("5H", pile, pause=4)
    card, events = game.table.piles[pile][-1], []
    for view in observations(game.script, CLEAN):
        sights = np.where(coincide(view.looks.places, np.array([(card.x, card.y)])), Sight.HAND, view.looks.sights)
        events += referee.update(replace(view, looks=replace(view.looks, sights=sights)))
    assert [event.kind for event in events[1:]] == told


def test_a_foul_is_called_though_the_empty_hand_rests_two_centimetres_from_it(sit, mid_game):
    game = sit(mid_game)
    game.actor.carry([Card.parse("5H")], 1)
    card = game.table.piles[1][-1]
    game.actor.go((card.x, card.y + CARD_HEIGHT / 2 + 0.34), 0.2)
    rests_from = game.actor.time
    game.actor.wait(5)
    assert game.follow() == ["position", "wrong-rank"]
    assert game.events[1].time < rests_from + 1.5


@pytest.mark.parametrize("is_hand_found", [True, False])
def test_a_card_that_is_lifted_at_once_is_not_taken_to_lie_under_the_one_just_parked(sit, board, is_hand_found):
    game, referee = sit(board("9D JD 4C/8S")), Referee()
    with game.actor.reaching():
        game.actor.go(game.table.starts[0] + (0, -0.6))
        game.actor.go(game.table.starts[8] + (0, -0.6))
        game.table.put(8, [game.table.take([Card.parse("4C"), Card.parse("JD")])[-1].card])
        game.actor.show()
        game.actor.go((4, 3))
        game.actor.wait(4)
        views = list(observations(game.script, CLEAN))
    views = views if is_hand_found else [replace(view, hand=Mask()) for view in views]
    events = [event for view in views for event in referee.update(view)]
    assert not any(event.foul for event in events)
    assert referee.cards.state[Card.parse("JD")] == CardState.GONE
    if is_hand_found:
        assert [event.move.cards for event in events[1:]] == [(Card.parse("4C"),)]


def test_a_hand_that_lies_beside_the_cards_delays_nothing_and_excuses_no_long_run(sit, board):
    delays = []
    for leaning in (False, True):
        game = sit(board("2D 8S 7H/9H/4D/5D/6D/7D/3S 2C", "KC KD KH"))
        if leaning:
            disturbances.lean(game.script)
        game.carry("2C", 11)
        game.carry("8S 7H", 1)
        assert game.follow() == ["position", "move", "run-too-long"]
        delays.append(game.actor.time - game.events[-1].time)
    assert delays[1] == pytest.approx(delays[0], abs=0.26)


def test_tidying_gives_no_event_and_later_moves_use_the_new_places(sit, board):
    game = sit(board("9D/8S 2D//7H 5C/6D", "KC"))
    game.carry("8S 2D", 2)
    game.carry("KC", 11)
    game.carry("KC", 1)
    assert game.follow() == ["position", "move"]
    assert game.events[1].move == Move((Card.parse("KC"),), "d", "2")


def test_moves_hidden_behind_one_hand_are_worked_out(sit, board):
    """The 5♥ is parked to free the 9♠, and then put on the 6♣: it is seen only where it ends."""
    game = sit(board("4D 9S 5H/TH/2S 6C 3H", "KC", home=(0, 0, 2, 0)))
    with game.actor.reaching():
        game.actor.go((-3, -3))
        game.actor.wait(4)
        for word, pile in (("3H", 14), ("9S", 1), ("5H", 2)):
            game.table.take([Card.parse(word)])
            game.table.put(pile, [Card.parse(word)])
        game.actor.show()
    game.script.pause(2)
    assert game.follow() == ["position", "move", "move", "move"]
    assert game.moves == ["3h", "13", "12"]


def test_hidden_moves_are_told_so_that_no_card_goes_twice(board):
    start = board("2C 9H/3C 4C 8C/TS")
    goal = start.after(start.move("13"))
    goal = goal.after(goal.move("23"))
    assert [str(move) for move in legal_sequence(start, PhysicalBoard.of(goal)).moves] == ["13", "23"]


def test_a_card_that_was_seen_to_leave_first_is_told_first(sit, board):
    game = sit(board("2D 5C 4D/9S 6H", "3C"))
    with game.actor.reaching():
        game.actor.carry([Card.parse("3C")], 0)
        game.actor.wait(0.3)
        game.actor.carry([Card.parse(word) for word in ("5C", "4D", "3C")], 1)
    game.script.pause(2)
    game.follow()
    assert [len(event.move.cards) for event in game.events[1:]] == [1, 3]


def test_a_run_seen_only_after_a_later_move_has_used_its_room_is_not_illegal(sit, board):
    game = sit(board("2D 8S 7H/9H/4D/5D/6D/7D/3S 2C", "KC KD KH"))
    run, parked = [Card.parse("8S"), Card.parse("7H")], [Card.parse("2C")]
    with game.actor.reaching():
        game.actor.go((game.table.starts[:2, 0].mean() - 0.4, -1.5))
        for cards, pile in ((run, 1), (parked, 11)):
            game.table.take(cards)
            game.table.put(pile, cards)
        game.actor.show()
        game.actor.wait(1.5)
    game.script.pause(2)
    assert game.follow() == ["position", "move", "move"]
    assert [event.move.cards[0] for event in game.events[1:]] == [parked[0], run[0]]


def test_house_rules_are_obeyed(sit, mid_game):
    game = sit(mid_game)
    game.carry("8S 7H 6S 5H", 1)
    assert game.follow()[1:] == ["run-too-long"]
    assert game.follow(referee=Referee(Rules(relaxed=True)))[1:] == ["move"]


def test_game_over_is_announced(sit, board):
    won = sit(board("KS QS", home=(13, 13, 13, 11)))
    won.carry("QS", 15)
    won.carry("KS", 15)
    assert won.follow() == ["position", "move", "move", "won"]
    stuck = sit(board("AC 9C KS/AD 9D/AH 9H/AS 9S/2C 5C/2D 5D/2H 5H", "KC KD KH"))
    stuck.carry("KS", 11)
    assert stuck.follow() == ["position", "move", "stuck"]


def test_a_misread_card_and_slips_of_its_twin_do_not_hold_up_the_first_reading(sit):
    game = sit(Position.deal(1))

    def misread(time):
        return {"QD": {"QH": 0.9, "QD": 0.05}} | ({"QH": {"QD": 0.9, "QH": 0.05}} if time % 1 == 0.25 else {})

    assert game.follow(misread=misread) == ["position"]
    assert game.events[0].position == Position.deal(1)
    assert game.events[0].time < 2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("disturbance", [disturbances.play_in_the_dark, disturbances.play_on])
def test_a_lost_thread_is_found_again_within_two_seconds(disturbance, seed):
    script, referee = new_script(seed), Referee()
    script.begin(Position.deal(seed + 1))
    while script.truth[-1]["event"] != "position" or len(script.truth) == 1:
        script.play(1)
        disturbance(script)
    events = [fields_of(event) for seen in observations(script, Noise()) for event in referee.update(seen)]
    marks = mark(script.truth, events)
    assert (marks.missed, marks.extra) == ([], [])
    assert events[-1]["time"] - script.truth[-1]["clear"] <= 2


def glimpse(beside, across, confidence=0.7, **readings):
    """One more corner, faintly seen beside a card after the game has begun."""

    def alter(cards, time):
        extra = cards[(cards.probabilities[:, Card.parse(beside)] > 0.99) & (time > 2)]
        probabilities = extra.probabilities * 0 + 1e-4
        probabilities[:, [Card.parse(name) for name in readings]] = list(readings.values())
        moved = {name: getattr(extra, name) + (across, 0) for name in ("centres", "index_xy")}
        return cards + replace(extra, probabilities=probabilities, confidence=extra.confidence * confidence, **moved)

    return alter


def test_a_card_whose_place_was_a_guess_is_not_blamed_for_turning_up_elsewhere(sit, mid_game):
    game, referee = sit(mid_game), Referee()
    game.carry("3C", 10)

    def faint_at_first(cards, time):
        is_faint = (cards.probabilities[:, Card.parse("3C")] > 0.99) & (cards.centres[:, 1] > 0) & (time < 3)
        return replace(cards, confidence=np.where(is_faint, 0.4, cards.confidence))

    events = [event for seen in observations(game.script, CLEAN, faint_at_first) for event in referee.update(seen)]
    assert [event.kind for event in events] == ["position", "position"]


def test_a_glimpse_of_a_card_buried_in_a_foundation_does_not_hide_a_foul(sit, board):
    game, referee = sit(board("9D 5H/9H", "KC", home=(12, 0, 0, 12))), Referee()
    game.carry("5H", 1)
    seen = observations(game.script, CLEAN, glimpse("KC", 1.1, JC=0.56, JS=0.44))
    _, foul = (event for observation in seen for event in referee.update(observation))
    assert foul.foul.rule == "wrong-rank"
    assert foul.time < game.actor.time - 1.2  # within 0.8 s of the hand leaving


def test_a_corner_misread_as_a_card_deep_in_a_foundation_is_not_dug_out_of_it(sit, board):
    game, referee = sit(board("9D 5H/9H", "KS", home=(12, 0, 0, 12))), Referee()
    game.script.pause(3)
    seen = list(observations(game.script, CLEAN, glimpse("KS", 0.3, 1, AC=1)))
    events = [event for observation in seen[:8] for event in referee.update(observation)]
    (misread,) = seen[-1].tracks.ids[seen[-1].tracks.cards.probabilities[:, Card.parse("AC")] > 0.9]
    referee.belief.ids[Card.parse("AC")] = misread  # as when the ace was followed on its way home
    events += [event for observation in seen[8:] for event in referee.update(observation)]
    assert ([event.kind for event in events], referee.state) == (["position"], RefereeState.STEADY)


def test_a_run_is_not_blamed_while_its_last_card_seems_to_lie_in_its_old_place_too(sit, board):
    game, ten = sit(board("2D JS TD/QH")), Card.parse("TD")
    game.carry("JS TD", 1, pause=4)
    ghosts = []

    def haunted(cards, time):
        ghosts.append(cards[cards.probabilities.argmax(1) == ten])
        is_elsewhere = len(ghosts[-1]) and abs(ghosts[-1].centres - ghosts[0].centres).max() > 0.5
        return cards + ghosts[0] if is_elsewhere and time < game.actor.time - 1.5 else cards

    referee = Referee()
    events = [event for seen in observations(game.script, CLEAN, haunted) for event in referee.update(seen)]
    assert [(len(event.move.cards), event.foul) for event in events[1:]] == [(2, None)]


def test_a_peeking_card_with_its_suit_hidden_is_not_taken_for_its_twin(sit, board):
    game, referee = sit(board("9D QS/9H", home=(12, 0, 0, 11))), Referee()
    game.carry("QS", 15)
    seen = observations(game.script, CLEAN, glimpse("QC", 0.1, JS=0.85, JC=0.15))
    _, move = (event for observation in seen for event in referee.update(observation))
    assert (str(move.move), move.foul) == ("1h", None)


def test_a_king_on_the_wrong_queen_finishes_no_suit_and_can_be_taken_back(sit, board):
    game = sit(board("9H 8H/KS", home=(12, 0, 0, 12)))
    game.carry("KS", 12)
    with game.actor.reaching():
        game.actor.carry([Card.parse("KS")], 1)
        game.actor.wait(5)
    game.script.pause(2)
    assert game.follow() == ["position", "foundation-suit", "undo"]


def test_a_king_that_is_waved_over_its_queen_has_not_finished_the_suit(sit, board):
    game, king = sit(board("9D 8C/9H/8D/8H/7C/KS", home=(0, 0, 0, 12))), Card.parse("KS")
    with game.actor.reaching():
        game.actor.lift([king])
        for aside in (0.3, -0.3, 0.3, -0.3):
            game.actor.go(game.table.starts[15] + (aside, 0), 0.3)
        game.actor.lay([king], 5)
    game.script.pause(2)
    assert game.follow() == ["position"]


@pytest.mark.parametrize("seed", range(4))
def test_a_game_may_start_with_a_foundation_face_down(sit, board, seed):
    game = sit(board("9D AD/8S 2D", "KD", home=(12, 0, 13, 3)), seed)
    game.table.piles[14] = []
    game.actor.moments.clear()
    game.actor.show()
    game.script.pause(2)
    game.carry("AD", 13)
    assert game.follow() == ["position", "move"]
    assert game.events[1].position.foundations == (12, 1, 13, 3)


def test_a_move_passes_through_the_named_states(sit, mid_game):
    game, referee, states = sit(mid_game), Referee(), []
    game.carry("5H", 1)
    for seen in observations(game.script, CLEAN):
        states.append(referee.state)
        referee.update(seen)
    assert list(dict.fromkeys(states)) == [
        RefereeState.SEARCHING,
        RefereeState.STEADY,
        RefereeState.HANDLING,
        RefereeState.DECIDING,
    ]
    assert states[-1] == RefereeState.STEADY


def with_corner(cards, word, centre):
    """As if one index of that card showed there."""
    corner = cards[:1]
    reading, centres = np.eye(52)[[Card.parse(word)]], np.array([centre])
    return cards + replace(
        corner, centres=centres, probabilities=reading, corner_counts=np.array([[1, 0]]), index_xy=centres - 0.5
    )


def test_a_misread_corner_under_a_foundation_is_no_move_when_a_hand_covers_the_real_card(sit, mid_game):
    game, referee = sit(mid_game), Referee()
    top, card = game.table.piles[14][-1], game.table.piles[5][-1]
    with game.actor.reaching():
        game.actor.go((card.x, card.y - 1.2))
        game.actor.wait(2)
    game.script.pause(1)

    def misread(cards, time):
        return with_corner(cards, "3H", (top.x - 0.25, top.y)) if time > 1.5 else cards

    assert [event.kind for seen in observations(game.script, CLEAN, misread) for event in referee.update(seen)] == [
        "position"
    ]


def test_the_last_king_goes_home_though_a_buried_card_seems_to_shift(sit, board):
    game, referee = sit(board("KS QS", home=(13, 13, 13, 11))), Referee()
    game.carry("QS", 15)
    for pile in game.table.piles[12:15]:
        pile[:] = [replace(pile[-1], card=None)]
    game.actor.show()
    game.script.pause(3)
    for seen in observations(game.script, CLEAN):
        referee.update(seen)
    top, king = game.table.piles[15][-1], seen.tracks[seen.tracks.cards.probabilities[:, Card.parse("KS")] > 0.9]
    cards = replace(king.cards, centres=np.array([(top.x, top.y - 0.22)]))
    tracks = Tracks(np.array([*king.ids, 1000]), with_corner(cards, "2S", (top.x - 0.55, top.y - 0.2)))
    stirred = replace(seen, tracks=tracks, moving=Mask(np.ones(CELLS, bool), GRID))
    views = [stirred, *(replace(seen, time=seen.time + n / 8, tracks=tracks) for n in range(1, 12))]
    assert [event.kind for view in with_looks(views) for event in referee.update(view)][-1] == "won"
