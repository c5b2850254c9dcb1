import json
import shutil
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from freecell_cam import Coach, Position, Rules
from freecell_cam.app.session.session import Session
from freecell_cam.app.store.game_format import fields_of
from freecell_cam.app.store.games import Archive
from freecell_cam.app.store.settings import Settings
from freecell_cam.app.store.snapshots import save_snapshot
from freecell_cam.app.store.statistics import Summary
from freecell_cam.app.store.wishes import Deal, Wish, load_wish
from freecell_cam.engine import notation
from freecell_cam.engine.state import key_of
from freecell_cam.referee.record.events import Ended, Fouled, GameEvent, Helped, Moved, PlayedOn, PutBack, ReadAnew
from freecell_cam.referee.record.game import Game
from freecell_cam.referee.referee import Referee
from simulation.simulator import CLEAN, new_script, observations

FORMAT_1 = Path(__file__).parent / "format-1"
FORMAT_2 = Path(__file__).parent / "format-2"


def sit(script):
    """A sitting that ends as a kill would end it: with no last save."""
    session = Session(Coach(), archive=Archive())
    for seen in observations(script, CLEAN):
        session.update(seen)
    return session


def game_of(moves, deal=617, moves_made=0):
    script = new_script(0)
    script.begin(Position.deal(deal), moves_made)
    for _ in range(moves):
        script.play(1)
    return script


def test_the_same_table_resumes_its_game_and_another_table_starts_one():
    first = sit(game_of(3)).state.game
    resumed = sit(game_of(2, moves_made=3)).state.game
    assert (resumed.name, len(resumed.history), resumed.history[0]) == (first.name, 6, Position.deal(617))
    sit(game_of(1, deal=2))
    assert [len(game.history) for game in Archive().newest_first()] == [2, 6]


@pytest.mark.parametrize(
    ("content", "message"),
    [("{", "damaged"), ('{"format": 1, "muted": 3}', "damaged"), ("[]", "damaged"), ('{"format": 99}', "newer")],
)
def test_a_file_that_cannot_be_used_is_set_aside(data, capsys, content, message):
    (data / "games").mkdir(parents=True)
    for path in (data / "games" / "old.json", data / "settings.json"):
        path.write_text(content)
    assert (Archive().summaries(), Settings.load()) == ([], Settings())
    assert capsys.readouterr().err.count(message) == 2
    assert [path.read_text() for path in data.rglob("*.set-aside-1")] == [content] * 2


def test_a_disk_that_refuses_warns_once_and_the_game_goes_on(data, capsys):
    data.write_text("not a folder")
    assert len(sit(game_of(3)).state.game.history) == 4
    assert capsys.readouterr().err.count("can't be saved") == 1


def test_a_save_that_fails_halfway_leaves_the_old_file(data, monkeypatch):
    game = sit(game_of(1)).state.game
    (path,) = (data / "games").iterdir()
    before = path.read_bytes()
    game.apply(Helped("nudge"))

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in Archive().save(game)
    assert [file.read_bytes() for file in (data / "games").iterdir()] == [before]


def test_files_of_format_1_open_whole(data, run):
    shutil.copytree(FORMAT_1, data)
    assert Settings.load() == Settings(level="referee", sounds=False, camera="Desk camera")
    (game,) = Archive().newest_first()
    (path,) = (data / "games").iterdir()
    stored = json.loads(path.read_text())
    assert [key_of(position) for position in game.history] == [
        key_of(Position.parse(board)) for board in stored["history"]
    ]
    logged = [(line["cards"], line["legal"]) for line in stored["log"] if line["event"] == "move"]
    assert [(list(map(str, entry.move.cards)), not entry.foul) for entry in game.entries if entry.move] == logged
    assert (game.hints, game.seconds) == (stored["hints"], pytest.approx(stored["seconds"], abs=0.1))
    assert run("stats", "--json").records[0]["illegal_moves"] == 1


def test_files_of_format_2_open_whole(data):
    """The game has an event of every kind."""
    shutil.copytree(FORMAT_2, data)
    (game,) = Archive().newest_first()
    stored = json.loads((data / "games" / f"{game.name}.json").read_text())
    assert ({"format": 2} | json.loads(json.dumps(fields_of(game))), set(map(type, game.events))) == (
        stored,
        set(get_args(GameEvent)),
    )
    assert (Settings.load().level, Settings.load().voice_speed) == ("coach", 0.8)
    assert load_wish() == Wish(Deal(Position.deal(617), 617), first_game=True)


@pytest.mark.parametrize("folder", [FORMAT_1, FORMAT_2], ids=["format 1", "format 2"])
def test_review_takes_a_saved_file_for_the_game_that_it_is(data, run, folder):
    shutil.copytree(folder, data)
    (path,) = (data / "games").iterdir()
    result = run("review", path)
    assert (result.status, result.out) == (0, run("review", 1).out)
    assert result.out.index("You played") < result.out.index("Move 1:")
    refused = run("review", data / "settings.json")
    assert (refused.status, "no saved game" in refused.err, (data / "settings.json").exists()) == (2, True, True)


def test_review_names_the_illegal_move_and_the_one_that_lost_the_win(data, run):
    shutil.copytree(FORMAT_1, data)
    text = run("review", 1).out
    assert "Illegal: 6♠ can't go on 9♣" in text
    assert "The win was lost at move" in text


def test_a_won_game_counts_and_exports_in_standard_notation(run):
    script = game_of(0)
    while not script.position.won:
        script.play(3)
    sit(script)
    figures = run("stats", "--json").records[0]
    assert (figures["games"], figures["wins"], figures["streak"]) == (1, 1, 1)
    assert figures["best_seconds"] == pytest.approx(script.actor.time, abs=3)
    exported = notation.read(run("review", "--notation").out)
    assert list(map(key_of, exported.history)) == list(map(key_of, next(Archive().newest_first()).history))


def test_a_video_can_be_reviewed(run, samples):
    assert "both are" in run("review", samples / "rendered-game.mp4").out


def play(game, *words):
    for word in words:
        game.apply(Moved(game.position.move(word)))
    return game


def saved(first, words="", *events, **fields):
    game = play(Game(first, **fields), *words.split())
    for event in events:
        game.apply(event)
    Archive().save(game)
    return game


def test_statistics_are_true(run):
    deal, decided = Position.deal(1), Position.parse("Foundations: H-K C-K D-K S-J\n: KS QS")
    foul, win = Fouled(deal.move("2h"), "foundation-order"), (ReadAnew(decided), Ended())
    saved(deal, "1a", Helped("nudge"), Moved(deal.move("2b")), Helped("nudge"), *win, seconds=300)
    saved(deal, "1a", *win, seconds=500)
    saved(deal, "1a", foul, PlayedOn(decided), Ended(), seconds=9)
    saved(Position.parse("Foundations: H-K C-K D-K S-J\n: QS KS"), "1a", seconds=5)  # joined in the middle
    saved(deal, "", foul, PutBack())  # only an illegal move
    saved(deal, "1a", Ended(), deal=1)
    assert run("stats", "--json").records == [
        {
            "games": 5,
            "wins": 4,
            "streak": 0,
            "best_streak": 4,
            "best_seconds": 300,
            "median_seconds": 400,
            "hints": 2,
            "illegal_moves": 1,
            "share_won": 0.8,
            "wins_without_hints": 3,
        }
    ]
    assert "Given up: 1 move in 0:00, 0 illegal, deal 1" in run("stats").out
    assert Archive().unfinished(Rules()) is None


def test_a_game_comes_back_as_it_was_saved_with_its_warning():
    game = play(Game(Position.deal(1), [Helped("nudge")], deal=1), "1a")
    game.apply(Fouled(game.position.move("12"), "wrong-rank", time=2.5))
    Archive().save(game)
    again = Archive().unfinished(Rules())
    assert (again.events, again.warning, Summary.of(again)) == (game.events, game.warning, Summary.of(game))


def test_two_programs_never_overwrite_each_others_moves():
    saved(Position.deal(1), "1a")
    archives = Archive(), Archive(), Archive()
    one, other, onlooker = (archive.unfinished(Rules()) for archive in archives)
    for words in (("2b", "3b"), ("2c", "3c")):
        for archive, game, word in zip(archives, (one, other), words, strict=False):
            archive.save(play(game, word))
    archives[2].save(onlooker)
    assert [game.history for game in Archive().newest_first()] == [other.history, one.history]


@pytest.mark.parametrize(
    "damage",
    [
        lambda game: game.update(seconds="NaN"),
        lambda game: game.update(seconds=float("inf")),
        lambda game: game.update(history=[]),
        lambda game: game["history"].append("Foundations: H-0"),
        lambda game: game["rules"].update(cells=9),
        lambda game: game["log"][-1].update(time=None),
        lambda game: game["log"][-1].update(cards=[]),
        lambda game: game["log"][-1].update(cards="6S"),
        lambda game: game["log"][-1].update(to=7),
        lambda game: game["log"][-1].update(event=["move"]),
    ],
)
@pytest.mark.parametrize("command", ["stats", "review"])
def test_a_save_with_a_wrong_value_is_set_aside(data, run, damage, command):
    shutil.copytree(FORMAT_1, data)
    (path,) = (data / "games").iterdir()
    game = json.loads(path.read_text())
    damage(game)
    path.write_text(json.dumps(game))
    assert "is damaged. It is kept as" in run(command).err
    assert not path.exists()


def test_what_a_killed_program_left_half_written_is_removed(data, run):
    shutil.copytree(FORMAT_1, data)
    for name in ("games/a.json.partial", "settings.json.partial", "film.partial"):
        (data / name).write_text("{")
    run("stats")
    assert [path.name for path in data.rglob("*.partial")] == ["film.partial"]


def test_a_snapshot_can_be_replayed(run):
    picture = np.zeros((8, 8, 3), np.uint8)
    folder = save_snapshot(picture, picture, Referee(), observations(game_of(2), CLEAN))
    assert "Unfinished: 2 moves" in run("review", folder).out
    (file,) = folder.glob("*.gz")
    file.write_bytes(file.read_bytes()[:500])
    assert "is damaged" in run("review", file).err
    file.unlink()
    assert "has no observations" in run("review", folder).err
