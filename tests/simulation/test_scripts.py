import numpy as np
import pytest

from freecell_cam import Card, Position
from simulation import disturbances
from simulation.marking import mark
from simulation.playthrough import play_through
from simulation.script import Script
from simulation.tables import Table

RATE = 5


def new_script(seed):
    rng = np.random.default_rng(seed)
    return Script(rng, Table(rng, 1.4, 0.3, sloppy=0.5, layout="any"), RATE)


@pytest.fixture(scope="module")
def games():
    scripts = [new_script(seed) for seed in range(7, 13)]
    for script in scripts:
        script.actor.stay_on_the_table()
        play_through(script)
    return scripts


def test_a_hand_that_stays_never_leaves_and_is_beside_the_cards_when_clear(games):
    for script in games:
        assert all(moment.hand for moment in script.actor.moments)
        for truth in script.truth:
            moment = script.actor.moments[round(truth["clear"] * RATE)]
            assert moment.hand[0] - max(placed.x for placed in moment.resting) > 1.5


def test_an_ace_is_parked_only_where_another_card_has_been(games):
    aces = 0
    for script in games:
        for truth in script.truth:
            if truth.get("to") in tuple("abcd") and truth["cards"][0][0] == "A" and not truth["rule"]:
                aces += 1
                place = script.table.starts[8 + "abcd".index(truth["to"])]
                earlier = script.actor.moments[: round(truth["landed"] * RATE) : 2]
                there = {p.card for m in earlier for p in m.resting if np.hypot(*(place - (p.x, p.y))) < 0.3}
                assert any(Card(card).rank > 1 for card in there)
    assert aces


def test_a_pondered_card_is_held_still_for_seconds_and_is_no_move():
    script = new_script(1)
    script.begin(Position.deal(1))
    disturbances.hover(script, (4, 10))
    held = np.array([(m.carried[0].x, m.carried[0].y) for m in script.actor.moments if m.carried])
    assert (np.hypot(*np.diff(held, axis=0).T) < 0.05).sum() >= 4 * RATE
    assert len(script.truth) == 1


def test_a_swap_is_a_foul_that_is_undone_or_played_on_from():
    endings = set()
    for seed in range(8):
        script = new_script(seed)
        script.begin(Position.deal(seed + 1))
        while len(script.truth) == 1:
            disturbances.shuffle(script)
        _, foul, ending = script.truth
        assert (foul["event"], foul["rule"]) == ("move", "buried-card")
        columns = [tuple(placed.card for placed in pile) for pile in script.table.piles[:8]]
        assert columns == list(Position.parse(ending["board"]).columns)
        endings.add(ending["event"])
    assert endings == {"undo", "position"}


@pytest.mark.parametrize(("rule", "wrong"), [("buried-card", 0), ("wrong-rank", 1), (None, 1)])
def test_a_swap_is_marked_by_its_rule_alone(rule, wrong):
    truth = {"event": "move", "rule": "buried-card", "landed": 1, "clear": 2}
    marks = mark([truth], [{"event": "move", "time": 2.5, "cards": ["7H"], "from": "1", "to": "2", "rule": rule}])
    assert len(marks.missed) == len(marks.extra) == wrong
