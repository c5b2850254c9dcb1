"""Deleting, restoring and dealing again the games in the archive."""

import os
import sys

import pytest

from freecell_cam import Position, Rules
from freecell_cam.app.store.games import Archive
from freecell_cam.referee.record.events import Helped, Moved
from freecell_cam.referee.record.game import Game


def saved(number, **fields):
    game = Game(Position.deal(number), [Moved(Position.deal(number).move("1a"))], **fields)
    Archive().save(game)
    return game


def test_a_deleted_game_leaves_the_statistics_until_it_is_restored(run):
    games = [saved(1, deal=1), saved(2), saved(3)]
    assert "restore" in run("games", "delete", 1).err
    assert (run("stats", "--json").records[0]["games"], len(run("games").out.splitlines())) == (2, 2)
    assert run("games", "restore").out.rstrip().endswith("deal 1")
    assert [game.history for game in Archive().newest_first()] == [game.history for game in games[::-1]]


def test_a_past_games_deal_is_printed_whether_it_was_shuffled_or_numbered(run):
    saved(5, deal=5), saved(6)
    assert run("games", "deal", 1).out == f"# Deal 5\n{Position.deal(5)}\n"
    assert Position.parse(run("games", "deal").out) == Position.deal(6)


@pytest.mark.parametrize(
    ("words", "cause"),
    [("delete", "which game"), ("delete 2", "no game 2"), ("deal x", "no game x"), ("restore", "none to restore")],
)
def test_a_wrong_request_gets_one_line_and_deletes_nothing(run, words, cause):
    saved(1)
    result = run("games", *words.split())
    assert (result.status, len(result.err.splitlines()), len(Archive().summaries())) == (2, 1, 1)
    assert cause in result.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_game_whose_files_name_is_not_utf_8_is_listed_and_opens(data):
    game = saved(1)
    (data / "games" / f"{game.name}.json").rename(data / "games" / os.fsdecode(b"k\xf8kken 100%.json"))
    (summary,) = Archive().summaries()
    assert summary.name.isascii()
    Archive().save(again := Archive().load(summary.name))
    assert (again.history, len(Archive().summaries())) == (game.history, 1)


def test_a_name_cannot_lead_out_of_the_folder(data):
    game = saved(1)
    (data / "games" / f"{game.name}.json").rename(data / "outside.json")
    assert [Archive().load(name) for name in ("../outside", "..%2Foutside", "a%00")] == [None] * 3


def test_a_hint_is_saved_before_the_first_move():
    game = Game(Position.deal(1), [Helped("nudge")])
    Archive().save(game)
    assert (Archive().unfinished(game.position.rules).hints, Archive().summaries()) == (1, [])


def test_a_game_is_resumed_under_its_own_rules_unless_others_are_asked_for():
    game = saved(1)
    assert (Archive().unfinished(None).name, Archive().unfinished(Rules(cells=2))) == (game.name, None)
