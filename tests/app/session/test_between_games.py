"""Gathering, dealing again and changing one's mind, as slowly and as untidily as a person does."""

import pytest

from freecell_cam import Coach, Position, Rules
from freecell_cam.app.session.commands import FirstGame, NewGame, SetRules
from freecell_cam.app.session.presenter import present
from freecell_cam.app.session.session import Session
from freecell_cam.app.store.games import Archive


def gather_pile_by_pile(player):
    said, piles = [], player.script.table.piles
    for number in [number for number, pile in enumerate(piles) if pile]:
        with player.script.actor.reaching():
            piles[number] = []
            player.script.actor.show()
        said += player.listen(1)
    return said + player.listen(10)


def deal_all_but_one(player):
    player.script.table.piles = [[] for _ in player.script.table.piles]
    for number, column in enumerate(Position.deal(2).columns):
        player.script.table.put(number, column[:-1] if number == 3 else column)
    player.script.actor.show()


def next_evening(player):
    player.session.finish()
    player.session = Session(Coach(), None, player.session.state.settings, Archive())
    player.session.listeners.append(player.events.append)


def after_a_move(listener):
    player = listener(archive=Archive())
    player.make("1a")
    player.listen()
    return player


def test_a_first_game_is_guided_once_the_old_cards_have_gone_pile_by_pile(listener):
    player = after_a_move(listener)
    assert player.send(FirstGame("shuffled")).total == 0
    assert any(words.startswith("Your first game.") for words in gather_pile_by_pile(player))


def test_a_decided_game_that_is_scooped_up_pile_by_pile_is_won_with_no_complaint(listener, board):
    player = listener(board("KS QH JC / KH QS JD / KC QD JS / KD QC JH", home=(10, 10, 10, 10)), level="referee")
    player.make("1h")
    player.listen()
    assert gather_pile_by_pile(player) == ["You have won, in 1 move!"]


def test_a_deal_that_lacks_a_card_is_told_of_though_the_table_was_never_seen_bare(listener):
    player = after_a_move(listener)
    player.send("give-up")
    player.listen()
    player.session.change_camera(None)
    deal_all_but_one(player)
    assert "can't see the jack of hearts" in player.listen(10)[0]


def test_an_answer_is_not_said_again_unasked(listener):
    player = listener()
    player.send("give-up")
    player.scoop_up()
    player.listen()
    deal_all_but_one(player)
    player.listen(1.5)
    player.send("hint")
    assert ["can't see the jack of hearts" in words for words in player.listen(20)] == [True]


@pytest.mark.parametrize("detour", [lambda player: player.send(NewGame(5)), next_evening])
def test_the_old_cards_do_not_pass_for_a_shuffled_deal(listener, detour):
    player = after_a_move(listener)
    detour(player)
    player.send(NewGame())
    assert player.listen(5)[-1] == "Gather the cards, shuffle and deal."
    player.send("read-anew")
    assert player.listen(3) == ["I have read the table."]


def test_a_wave_does_not_change_which_card_is_to_be_put_back(listener):
    player = listener()
    for move in ("1a", "4b", "8c"):
        player.make(move)
    player.listen()
    player.send("deal-again")
    told = player.listen(3)
    player.wave()
    assert player.listen(3) == told


def test_a_new_camera_looks_for_the_game_and_asks_for_no_deal(listener):
    player = after_a_move(listener)
    player.session.change_camera(None)
    view = present(player.session)
    assert (view.banner.text, view.panel.title) == ("Looking for your game…", "Move 1")


def test_a_saved_game_goes_on_though_the_rules_are_changed_before_a_camera_is_chosen(listener):
    player = after_a_move(listener)
    next_evening(player)
    assert "keeps its rules" in player.send(SetRules(Rules(cells=2))).notice
    player.listen(3)
    assert (player.game.move_count, player.game.position.rules) == (1, Rules())


def test_new_rules_keep_the_number_of_a_deal_and_leave_no_stray_game(listener):
    player = listener(archive=Archive())
    player.send(NewGame(1))
    player.listen(3)
    player.send(SetRules(Rules(cells=3)))
    player.listen(3)
    player.make("1a")
    player.carry(player.script.position.pile("a"), "1")
    player.listen()
    assert "keeps its rules" in player.send(SetRules(Rules())).notice
    assert (player.game.deal, player.game.position.rules.cells, len(Archive().summaries())) == (1, 3, 1)


def test_no_way_back_is_promised_in_a_game_that_was_lost_from_its_start(listener):
    player = listener()
    player.send(SetRules(Rules(cells=2)))
    player.listen(3)
    player.make("1a")
    assert player.watch()[-1].banner.detail.endswith("was legal. You can play on, or deal anew.")


def test_an_answer_during_a_pause_says_that_the_game_is_paused(listener):
    player = listener()
    player.carry(player.script.position.columns[0][-1:], "2")
    player.listen()
    player.set(paused=True)
    player.send("hint")
    assert player.listen()[-1].endswith("The game is paused.")
