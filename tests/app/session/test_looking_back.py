"""The replay, the review and the figures of a game all tell the same story."""

import shutil
import threading
import time
from concurrent.futures import CancelledError
from pathlib import Path

import pytest

from freecell_cam import Card, Coach, Position, Rules
from freecell_cam.app.coaching.background_coach import BackgroundCoach
from freecell_cam.app.coaching.winning_moves import WinningMoves
from freecell_cam.app.coaching.worker import Worker
from freecell_cam.app.store.games import Archive
from freecell_cam.app.store.statistics import Summary
from freecell_cam.app.study.replay import replay_of, review_of, summary_of
from freecell_cam.app.view.diagram import diagram_of
from freecell_cam.engine.analysis import only_winning_move
from freecell_cam.referee.record.events import Helped, Moved
from freecell_cam.referee.record.game import Game
from freecell_cam.referee.record.inference import go_to

CORRECTED = Path(__file__).parents[1] / "store" / "corrected-in-first-release.json"
SIX = (Card.parse("6S"),)


def titles(game):
    return [slide.title for slide in replay_of(game, None)[1:]]


@pytest.fixture
def warned(sitting):
    """Deal 1, with the 6♠ put on the 9♣."""
    player = sitting()
    player.carry(SIX, "2")
    player.watch()
    return player


def test_a_card_corrected_in_the_first_release_has_its_right_name_from_the_start(data):
    (data / "games").mkdir(parents=True)
    shutil.copy(CORRECTED, data / "games")
    (game,) = Archive().newest_first()
    review = review_of(game)
    slides = replay_of(game, review)
    assert [slide.diagram.columns[2].cards[0] for slide in slides] == ["6S"] * 5
    assert [slide.title.partition(" ")[0] for slide in slides[1:]] == ["1.", "2.", "corrected", "3."]
    assert (review.played, game.move_count, Archive().summaries()[0].moves) == (3, 3, 3)


def test_two_cards_that_were_read_anew_in_each_others_places_are_a_correction():
    deal = Position.deal(1)
    misread = Position.parse(str(deal).replace("JD", "??").replace("2D", "JD").replace("??", "2D"))
    game = Game(misread, [Moved(deal.move("1a"))])
    go_to(game, deal.after(deal.move("1a")))
    assert (game.first_position, game.move_count, titles(game)[-1]) == (deal, 1, "corrected")


def test_an_overruled_move_is_a_move_and_is_not_illegal(warned):
    warned.send("overrule")
    game = warned.game
    assert (titles(game), game.illegal_moves) == (["1. 6♠ → column 2: overruled"], 0)


def test_a_move_that_is_played_on_after_a_foul_has_its_own_step(warned):
    warned.carry((Card.parse("2H"),), "a")
    warned.watch()
    game = warned.game
    assert (titles(game), game.move_count) == (["1. 6♠ → column 2: illegal", "2. 2♥ → cell a"], 2)


def test_a_foul_that_is_put_right_with_the_same_card_is_one_legal_move(warned):
    warned.carry(SIX, "a")
    listed = [line.text for line in warned.watch()[-1].panel.moves]
    assert titles(warned.game) == ["6♠ → column 2: illegal", "1. 6♠ → cell a"]
    assert listed == ["6♠ → column 2", "6♠ → cell a"]


def test_a_game_and_its_download_count_the_same_moves(warned, run, tmp_path):
    warned.carry((Card.parse("2H"),), "a")
    warned.watch()
    (tmp_path / "game.txt").write_text(warned.game.notation(), encoding="utf-8")
    assert review_of(warned.game).text.startswith("You played 2 moves")
    assert run("review", tmp_path / "game.txt").out.splitlines()[1] == review_of(warned.game).text


def test_the_reviews_lines_lead_to_the_slides_that_they_speak_of(sitting):
    player = sitting()
    for word in ("1a", "1b", "1c", "1d"):
        player.make(word)
    player.watch()
    game = player.game
    review = review_of(game)
    line = summary_of(game, review).lines[1]
    assert line.text.startswith("The win was lost at move 4")
    assert replay_of(game, review)[line.slide].title == "4. 4♣ → cell d: lost the win"


def test_the_list_and_the_replay_agree_on_how_a_game_stands():
    game = Game(Position.deal(1, Rules(cells=0)))
    assert summary_of(game, None).title == Summary.of(game).outcome().partition(":")[0] == "No legal move left"


def test_help_counts_once_for_a_position_and_not_during_a_warning(warned):
    warned.send("hint")
    assert warned.game.hints == 0
    assert Game(Position.deal(1), [Helped("hint"), Helped("nudge"), Helped("hint")]).hints == 1


def test_the_switch_marks_each_move_and_counts_as_a_hint():
    game = Game(Position.deal(1))
    marks, plain = WinningMoves(Coach(), game), diagram_of(game.position)
    marks.consult(is_on=False)
    assert (game.hints, marks.marked(plain)) == (0, plain)
    marks.consult(is_on=True)
    marks.consult(is_on=True)
    assert (game.hints, titles(game)) == (1, ["winning moves"])
    assert [choice.verdict for choice in marks.marked(plain).choices] == ["winnable"] * 8
    game.apply(Moved(game.position.move("1a")))
    assert marks.marked(plain) is plain


@pytest.mark.parametrize(
    ("helped", "result"),
    [(None, "You found it"), ("winning-moves", "I had shown you"), ("variation", "I had shown you")],
)
def test_the_review_does_not_credit_the_player_with_a_move_that_was_shown(helped, result):
    tight = Position.deal(1)
    for word in ("7a", "8d", "6c", "18", "5b"):
        tight = tight.after(tight.move(word))
    game = Game(tight, [*([Helped(helped)] if helped else []), Moved(only_winning_move(tight))])
    assert review_of(game).only_moves[0].result.startswith(result)


def test_a_mark_gives_no_longer_a_win_than_the_hint_does():
    game, coach = Game(Position.deal(617)), Coach()
    marks, hint = WinningMoves(coach, game), coach.hint(game.position)
    marks.consult(is_on=True)
    best = marks.marked(diagram_of(game.position)).choices[0]
    assert int(best.text.split()[-2]) <= len(hint.moves)


def outlook_when_known(coach, position):
    for _ in range(6000):
        if (outlook := coach.outlook(position)) != "thinking":
            break
        time.sleep(0.02)
    return outlook


def test_a_hint_does_not_wait_for_another_search():
    coach, release = BackgroundCoach(), threading.Event()
    waiting = coach.submit(release.wait)
    assert (outlook_when_known(coach, Position.deal(1)), waiting.done()) == ("winnable", False)
    release.set()
    coach.close()


def test_a_search_that_fails_leaves_nobody_waiting(monkeypatch, capsys):
    def out_of_memory(*_):
        raise MemoryError

    coach = BackgroundCoach()
    with monkeypatch.context() as patch:
        patch.setattr("freecell_cam.engine.coach.solutions", out_of_memory)
        assert outlook_when_known(coach, Position.deal(1)) == "unknown"
    assert outlook_when_known(coach, Position.deal(2)) == "winnable"
    assert "MemoryError" in capsys.readouterr().err
    coach.close()


def test_a_review_that_has_begun_can_be_abandoned():
    worker, begun, abandoned = Worker("test"), threading.Event(), threading.Event()
    deal = Position.deal(1)

    def review(checkpoint):
        begun.set()
        abandoned.wait()
        return review_of(Game(deal, [Moved(deal.move("1a"))]), checkpoint)

    task = worker.start(review)
    begun.wait()
    task.abandon()
    abandoned.set()
    with pytest.raises(CancelledError):
        task.future.result()
    assert worker.start(lambda _: "next").future.result() == "next"
    worker.close()
