"""What the player is told in each state, and that it can be drawn at any size."""

from dataclasses import replace

import msgspec
import numpy as np
import pytest

from freecell_cam import Position
from freecell_cam.app.session.presenter import present
from freecell_cam.app.view.diagram import diagram_of
from freecell_cam.app.view.view import View
from freecell_cam.referee.reading.problems import Cause, Problem
from freecell_cam.referee.reporting.report import Place
from simulation.illegal_moves import IllegalMove


def test_until_the_layout_is_whole_the_cards_are_counted(sitting):
    player = sitting()
    script = player.script
    script.table.piles[7] = script.table.piles[7][:1]
    script.actor.moments.clear()
    script.actor.show()
    script.pause(4)
    view = player.watch()[-1]
    assert (view.phase, view.counted, view.banner.tone) == ("dealing", 47, "unsure")
    assert "hint" not in view.offered


def test_an_illegal_move_shows_its_reason_and_the_way_back(sitting):
    player = sitting()
    player.script.break_rule(IllegalMove(player.script.position.move("12"), 1, "wrong-rank"))
    views = player.watch()
    warning = next(view for view in views if view.banner.tone == "illegal")
    assert warning.banner.detail == "Put it back on the 6♦. Or overrule me."
    assert warning.scene.arrow.to[0] == pytest.approx(player.script.table.starts[0, 0], abs=0.4)
    assert ("overrule" in warning.offered, "overrule" in views[-1].offered) == (True, False)
    assert views[-1].banner.text == "Taken back."


def test_a_view_reads_back_from_json(sitting):
    player = sitting()
    player.make("1a")
    player.watch()
    view = player.send("hint")
    assert view.scene.arrow.to
    assert msgspec.json.decode(msgspec.json.encode(view), type=View) == view


def test_a_second_press_shows_the_next_moves_and_safe_cards_are_marked(sitting):
    player = sitting(Position.deal(2))
    safe = {label.card for label in player.watch()[-1].scene.labels if label.state == "safe"}
    assert safe == {"AS"}
    first = player.send("hint").banner
    assert (first.text, first.detail[:10], "to win" in first.detail) == ("Move the A♠ home", "Then move ", False)
    second = player.send("hint")
    assert (" column " in second.banner.detail, second.banner.detail[-13:]) == (True, "moves to win.")
    assert len(second.panel.plan) == 5
    assert player.game.hints == 1


def test_a_hint_follows_its_column_into_a_gap(sitting, board):
    position = board("KS JH QD / KC JC / QS / / KD JD / QH JS / KH / QC", home=(10, 10, 10, 10))
    player = sitting(position)
    player.watch()
    before = player.send("hint")
    move = player.help.hint.move
    # The columns between the gap and the hinted one close up.
    order = range(5, int(move.source) + 1) if int(move.source) > 4 else range(3, int(move.source) - 1, -1)
    step = -1 if int(move.source) > 4 else 1
    for column in order:
        player.carry(position.pile(str(column)), str(column + step))
    after = player.watch()[-1]
    assert [event.kind for event in player.events] == ["position", "outlook", "hint"]
    assert player.help.hint.move.source == str(int(move.source) + step)
    assert (after.scene.arrow.cards[0][0] - before.scene.arrow.cards[0][0]) * step > 0.8


def test_every_place_is_outlined_and_labelled(sitting):
    outlines = sitting().watch()[-1].scene.outlines
    assert sorted(outline.text for outline in outlines) == sorted("12345678abcd♣♦♥♠")
    assert {outline.text for outline in outlines if not outline.empty} == set("12345678")


@pytest.mark.parametrize(
    ("centres", "order"),
    [([(3, 0), (1, 0.1), (4, 0), (2, -0.1)], "♦♠♣♥"), ([(9.1, 4), (9, 6), (9.2, 0), (8.9, 2)], "♥♠♣♦")],
)
def test_the_diagram_has_the_foundations_in_the_order_of_the_table(centres, order):
    places = [Place("h", suit, np.array(centre, float), True) for suit, centre in enumerate(centres)]
    diagram = diagram_of(Position.deal(1), [*places, Place("a", None, np.array([6.0, 0]), True)])
    assert ("".join(pile.text for pile in diagram.foundations), diagram.foundations_first) == (order, centres[0][0] < 6)


def test_a_problem_shows_beside_a_hint_and_want_of_room_hides_no_verdict(sitting):
    player = sitting()
    player.make("1a")
    player.watch()
    table = player.session.state.table
    table.report = replace(table.report, problem=Problem(Cause.NO_ROOM))
    view = present(player.session)
    assert (view.banner.tone, view.notice) == ("legal", "")
    table.report = replace(table.report, problem=Problem(Cause.SHAKING))
    assert present(player.session).banner.tone == "unsure"
    view = player.send("hint")
    assert (view.banner.tone, view.notice) == ("hint", Problem(Cause.SHAKING).text)
