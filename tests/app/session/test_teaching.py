"""Nudges, runs card by card, and what is said of a deal and of a lost game."""

from freecell_cam import Coach, Position
from freecell_cam.engine.stages import stages

RUN = "KS 9H 8S 7H / KC TS / QS 7S / KD JD / QH JS / KH 7C / QC 7D"


def test_a_nudge_names_the_goal_and_not_the_move(sitting):
    player = sitting()
    player.watch()
    view = player.send("nudge")
    stage = stages(Position.deal(1), Coach().hint(Position.deal(1)).moves)[0]
    assert (view.banner.text, view.banner.detail) == (stage.headline, stage.detail)
    assert (view.scene.arrow, view.panel.diagram.moving, view.panel.plan) == (None, (), ())
    assert [outline.text for outline in view.scene.outlines if outline.lit] == ([stage.place] if stage.place else [])
    assert len(player.send("nudge").panel.plan) == 4
    assert player.send("hint").scene.arrow.to
    assert player.game.hints == 1


def test_a_run_that_was_moved_is_shown_card_by_card(sitting, board):
    player = sitting(board(RUN, home=(6, 6, 6, 6)))
    assert "card-by-card" not in player.watch()[-1].offered
    assert "once you have moved one" in player.send("card-by-card").notice
    player.make("9H:2")
    assert "card-by-card" in player.watch()[-1].offered
    steps = [player.send("card-by-card") for _ in range(6)]
    assert [line.text for line in steps[0].panel.plan] == [
        "7♥ to a free cell",
        "8♠ to a free cell",
        "9♥ onto the 10♠",
        "8♠ onto the 9♥",
        "7♥ onto the 8♠",
    ]
    assert steps[2].banner.detail.startswith("Step 3 of 5")
    assert [pile.cards for pile in steps[2].panel.diagram.cells[:2]] == [("7H",), ("8S",)]
    assert {outline.text for outline in steps[2].scene.outlines if outline.lit} == {"a", "b", "2"}
    assert (steps[5].panel.plan, steps[5].panel.diagram.cells[0].cards) == ((), ())


def test_a_hinted_run_is_shown_card_by_card(sitting):
    position, coach = Position.deal(1), Coach()
    while len((move := coach.hint(position).move).cards) == 1:
        position = position.after(move)
    player = sitting(position, coach=coach)
    player.watch()
    player.send("hint")
    assert player.send("card-by-card").panel.diagram.moving == (str(move.cards[-1]),)


def test_a_fresh_deal_is_rated_only_by_the_coach(sitting):
    player = sitting()
    player.set(level="coach")
    banner = player.watch()[-1].banner
    assert (banner.text, banner.detail[:8]) == ("This deal can be won.", "I rate i")
    assert "won" not in player.set(level="warn").banner.text
    assert sitting(Position.deal(11982)).watch()[-1].banner.text == "This deal can't be won."


def test_a_lost_game_is_plain_to_see_and_the_hint_walks_back(sitting):
    player, coach = sitting(), Coach()
    script = player.script
    while len(script.history) < 3 or coach.outlook(script.history[-2]) != "lost":
        player.make(script.position.legal_moves()[0])
    views = player.watch()
    assert any(view.banner.text == "That move lost the game." and view.cue.sound == "lost" for view in views)
    assert (views[-1].banner.tone, views[-1].panel.outlook.text) == ("lost", "Lost")
    assert [line.tone for line in views[-1].panel.moves][-3:] == ["legal", "lost", "legal"]
    hidden = player.set(level="referee")
    assert (hidden.panel.outlook, {line.tone for line in hidden.panel.moves}) == (None, {"legal"})
    assert "Take back 2 moves" in player.send("hint").banner.text
    back = player.help.hint.move
    player.carry(back.cards, back.target)
    assert "Take back 1 move" in player.watch()[-1].banner.text
    lines = player.send("give-up").summary.lines
    assert sum("The win was lost" in line.text for line in lines) == 1
