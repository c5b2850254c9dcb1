"""What a player who only listens hears when something is amiss."""

from dataclasses import replace

from freecell_cam import Card, Coach, Position
from freecell_cam.app.session.session import Session
from freecell_cam.app.store.settings import Settings
from freecell_cam.models.scenes.canvas import JOKER


def test_a_dropped_card_is_named_within_ten_seconds_of_busy_play_and_again_if_it_falls_again(listener):
    player = listener(level="referee")
    actor, card = player.script.actor, Card.parse("6S")
    for moves in (("2a", "3b", "4c"), ()):
        began = actor.time
        with actor.reaching():
            actor.lift([card])
        carried, actor.now = actor.now.carried, replace(actor.now, carried=())
        for move in moves:
            player.make(move)
        assert player.listen(6)[0].startswith(
            "The six of spades has left the table. It belongs on the six of diamonds."
        )
        assert next(event.time for event in reversed(player.events) if event.kind == "say") < began + 10
        with actor.reaching():
            actor.now = replace(actor.now, carried=carried)
            actor.lay([card], 0)
        assert player.listen(3) == ([] if moves else ["Now I can see the cards."])


def test_a_run_that_is_too_long_is_told_of_once_while_it_is_held(listener, board):
    player = listener(board("2D 8S 7H 6S/2C 9D", "KC KD KH"), level="referee")
    actor, run = player.script.actor, [Card.parse(word) for word in ("8S", "7H", "6S")]
    with actor.reaching():
        actor.lift(run)
        actor.go((0.5, 6))
        lifted = actor.time
        actor.wait(6)
        actor.lay(run, 0)
    assert player.listen(3) == ["That run is too long to go anywhere. You can move only 2 cards at once."]
    assert [event.time < lifted + 2 for event in player.events[-1:]] == [True]


def test_a_stand_in_is_named_once(sitting):
    player = sitting(Position.deal(1), Session(Coach(), settings=Settings(speak=True, level="referee")))
    column, actor = player.script.table.piles[0], player.script.actor
    column[3] = replace(column[3], card=JOKER)
    actor.moments.clear()
    actor.show()
    assert " ".join(player.listen(15)) == "I have read the table. I take the joker in column 1 for the four of clubs."


def test_the_arrow_for_a_buried_card_leads_into_its_column(listener):
    player = listener()
    gap = player.script.table.piles[0][2]
    player.carry([Card(gap.card)], "a")
    x, y = player.watch()[-1].scene.arrow.to
    assert abs(x - gap.x) + abs(y - gap.y) < 0.2
