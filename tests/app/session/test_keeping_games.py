"""A game is saved once, whatever the disk, the clock and other programs do, and what was asked for is remembered."""

import pytest

from freecell_cam import Coach, Position, Rules, solve
from freecell_cam.app.session import saving
from freecell_cam.app.session.commands import FirstGame, LayOut, NewGame
from freecell_cam.app.session.presenter import present
from freecell_cam.app.session.session import Session
from freecell_cam.app.store.games import Archive
from freecell_cam.referee.record.events import Ended, Moved
from freecell_cam.referee.record.game import Game

DEAL = Position.deal(1)


@pytest.fixture
def sit_down(sitting):
    return lambda position=DEAL: sitting(position, Session(Coach(), archive=Archive()))


@pytest.fixture
def played(sit_down):
    """A player who has made one move of deal 1."""
    player = sit_down()
    player.make("1a")
    player.watch(shown=False)
    return player


def listed():
    return [(game.standing, game.moves) for game in Archive().summaries()]


@pytest.mark.parametrize("is_retried_at_the_end", [False, True])
def test_a_game_that_ends_on_a_full_disk_is_saved_once_there_is_room(played, monkeypatch, is_retried_at_the_end):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(saving, "RETRY_INTERVAL", float("inf") if is_retried_at_the_end else 0)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        played.make("2b")
        played.watch(shown=False)
        assert "can't be saved" in played.send("give-up").notice
        played.scoop_up()
    assert listed() == [("unfinished", 1)]
    played.session.finish() if is_retried_at_the_end else played.session.poll()
    assert (listed(), present(played.session).notice) == ([("given-up", 2)], "")


def test_a_deleted_game_does_not_come_back_when_the_camera_sees_its_cards(played, sit_down):
    later = sit_down(played.script.position)
    Archive().delete(played.game.name)
    later.script.pause(3)
    assert later.watch()[-1].phase == "playing"
    later.session.finish()
    assert (listed(), later.game.move_count) == ([], 0)


def test_a_game_that_another_program_deletes_stays_deleted_and_is_restored_whole(played):
    Archive().delete(played.game.name)
    played.make("2b")
    played.watch(shown=False)
    assert listed() == []
    Archive().restore()
    assert listed() == [("unfinished", 2)]


def test_a_game_is_resumed_and_counts_once_after_the_clock_is_set_back(sit_down):
    Archive().save(Game(DEAL, [Moved(DEAL.move("1a")), Ended()], name="29990101-000000-000000"))
    position = Position.deal(2)
    for word in ("1a", "2b"):
        player = sit_down(position)
        player.make(word)
        player.watch(shown=False)
        position = player.script.position
    assert listed() == [("given-up", 1), ("unfinished", 2)]


def test_a_game_with_a_waved_hint_and_a_foul_reads_back_whole(played):
    played.wave()
    played.carry(played.script.position.pile("2")[-1:], "1")
    played.watch(shown=False)
    saved = Archive().unfinished(None)
    assert (saved.events, saved.hints, saved.illegal_moves) == (played.game.events, 1, 1)


def test_a_retry_has_the_deals_number_only_from_the_deal(sit_down):
    later = DEAL.after(DEAL.move("1a"))
    for position, title, number in ((later, "Lay out these cards", None), (DEAL, "Lay out deal 1", 1)):
        player = sit_down(position)
        assert player.send(LayOut(str(position), Rules(), 1)).panel.title == title
        player.watch(shown=False)
        assert player.game.deal == number


@pytest.mark.parametrize("moves_left", [0, 3], ids=["won", "decided"])
def test_a_retry_from_where_nothing_is_left_to_play_for_is_refused(played, moves_left):
    position, moves = DEAL, solve(DEAL).moves
    for move in moves[: len(moves) - moves_left]:
        position = position.after(move)
    view = played.send(LayOut(str(position), Rules()))
    assert ("nothing to try" in view.notice, view.phase, listed()) == (True, "playing", [("unfinished", 1)])


def test_a_pause_does_not_outlive_its_game(played):
    assert played.set(paused=True).switches.paused
    assert not played.send("give-up").switches.paused
    assert played.scoop_up().banner.text == "You gave this game up."
    assert "No game" in played.set(paused=True).notice


def test_a_half_laid_deal_and_a_first_games_lessons_outlast_quitting(played, sit_down):
    played.send(FirstGame("easy"))
    played.session.finish()
    view = present(sit_down().session)
    assert (view.panel.title, view.switches.level) == ("Lay out deal 25904", "coach")
    assert view.waiting.startswith("Your first game is waiting.")


def test_a_deal_that_was_asked_for_at_an_earlier_sitting_gives_way_to_a_shuffled_one(played, sit_down):
    played.send(NewGame(617))
    later = sit_down(Position.deal(2))
    assert (later.watch()[-1].phase, later.game.deal) == ("playing", None)
    assert present(sit_down().session).waiting == ""
