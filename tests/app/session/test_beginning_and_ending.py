import pytest

from freecell_cam import Coach, Position, Rules
from freecell_cam.app.session.commands import NewGame, SetRules
from freecell_cam.app.session.session import Session
from freecell_cam.app.store.games import Archive
from freecell_cam.app.store.settings import Settings
from freecell_cam.app.study.replay import replay_of, review_of
from freecell_cam.engine.rules import STANDARD
from simulation.illegal_moves import IllegalMove


def saving():
    return Session(Coach(), archive=Archive())


def test_a_decided_game_is_won_when_its_cards_are_scooped_up(sitting, board):
    player = sitting(board("KS JH QH", home=(3, 3, 3, 3)), saving())
    player.make("QH:a")
    assert player.watch()[-1].banner.text == "All can go straight home."
    view = player.scoop_up()
    assert (view.banner.text, view.scene.labels, view.scene.arrow) == ("You have won!", (), None)
    assert (view.cue.sound, view.summary.figures[0].value) == ("won", "1")
    assert [line.text[:17] for line in view.summary.lines] == ["That is your firs", "You played 1 move"]
    player.script.pause(5)
    assert player.watch()[-1].panel.clock == view.panel.clock
    player.session.finish()
    assert [event.kind for event in player.events[-2:]] == ["won", "end"]
    assert player.events[-1].position == player.script.position
    assert ([game.won for game in Archive().summaries()], Archive().unfinished(STANDARD)) == ([True], None)


def test_an_undecided_game_waits_for_its_cards_with_its_clock_stopped(sitting):
    player = sitting(session=saving())
    player.make("1a")
    player.watch()
    view = player.scoop_up()
    assert (view.banner.text, view.scene.labels) == ("I no longer see the cards.", ())
    player.script.pause(5)
    assert player.watch()[-1].panel.clock == view.panel.clock
    assert Archive().unfinished(STANDARD)


def test_after_giving_up_the_gathered_cards_are_not_judged(sitting):
    player = sitting(session=saving())
    player.make("1a")
    player.watch()
    assert player.send("give-up").summary.title == "Given up"
    heard = len(player.events)
    player.script.break_rule(IllegalMove(player.script.position.move("12"), 1, "wrong-rank"))
    assert ({view.phase for view in player.watch()}, len(player.events)) == ({"over"}, heard)
    assert [(game.standing, game.illegal_moves) for game in Archive().summaries()] == [("given-up", 0)]


def test_a_numbered_deal_is_guided_and_keeps_its_number(sitting):
    player = sitting(Position.deal(617), saving())
    assert "no deal 0" in player.send(NewGame(0)).notice
    view = player.send(NewGame(617))
    assert (view.panel.title, view.panel.diagram.columns[0].cards[0]) == ("Lay out deal 617", "7D")
    player.make("1a")
    player.watch()
    assert [game.deal for game in Archive().summaries()] == [617]


def test_starting_again_guides_the_cards_back(sitting):
    player = sitting(session=saving())
    player.make("1a")
    player.watch()
    player.send("deal-again")
    player.script.pause(3)
    view = player.watch()[-1]
    assert (view.phase, view.panel.diagram.columns[0].cards[-1]) == ("dealing", "6S")
    player.carry(player.script.position.pile("a"), "1")
    player.script.pause(3)
    assert (player.watch()[-1].phase, player.game.history) == ("playing", [Position.deal(1)])


def test_a_game_joined_in_the_middle_cannot_be_started_again(sitting):
    player = sitting(moves_made=5)
    assert "deal-again" not in player.watch()[-1].offered
    assert "did not see this game dealt" in player.send("deal-again").notice


def test_a_resumed_game_says_so(sitting):
    player = sitting(session=saving())
    player.make("1a")
    assert "Your game is resumed." not in {view.banner.text for view in player.watch()}
    assert sitting(player.script.position, saving()).watch()[-1].banner.text == "Your game is resumed."


def test_a_warning_that_comes_again_on_resuming_is_listed_once(sitting):
    player = sitting(session=saving())
    player.carry(player.script.position.columns[0][-1:], "2")
    player.watch()
    later = sitting(session=saving())
    later.script.actor.moments[:] = player.script.actor.moments[-1:] * 24
    assert later.watch()[-1].banner.tone == "illegal"
    assert later.game.illegal_moves == len(later.game.entries) == 1


def test_house_rules_apply_at_once_and_are_remembered(sitting):
    player = sitting()
    player.watch()
    player.send(SetRules(Rules(cells=2)))
    player.script.pause(3)
    panel = player.watch()[-1].panel
    assert (len(panel.diagram.cells), panel.run_limit, Settings.load().rules.cells) == (2, ("Run limit: 3 cards",), 2)


@pytest.mark.parametrize("reviewed", [False, True])
def test_a_replay_marks_illegal_moves_and_the_one_that_lost_the_win(sitting, reviewed):
    player, coach = sitting(), Coach()
    player.script.break_rule(IllegalMove(player.script.position.move("12"), 1, "wrong-rank"))
    while coach.outlook(player.script.position) != "lost":
        player.make(player.script.position.legal_moves()[0])
    player.watch()
    game = player.game
    slides = list(replay_of(game, review_of(game) if reviewed else None))
    assert [slide.title for slide in slides[:3]] == ["The start", "6♠ → column 2: illegal", "taken back"]
    assert (len(slides), slides[-1].banner.tone) == (len(game.history) + 2, "lost" if reviewed else "legal")


def test_after_a_win_that_was_played_out_the_next_deal_is_counted(sitting, board):
    player = sitting(board("KS KC / / / / / / / KH KD", home=(12, 12, 12, 12)))
    for move in ("1h", "1h", "8h", "8h"):
        player.make(move)
    player.script.pause(3)
    assert player.watch()[-1].summary.figures[0].value == "4"
    assert player.scoop_up().banner.text == "You have won!"
    player.script.table.put(0, Position.deal(1).columns[0])
    player.script.table.put(1, Position.deal(1).columns[1])
    player.script.actor.show()
    player.script.pause(2)
    view = player.watch()[-1]
    assert (view.summary, view.counted, [event.kind for event in player.events].count("won")) == (None, 14, 1)
