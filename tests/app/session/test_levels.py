"""As much help as the player wants: the three levels, hints that come together, and a word after the game."""

from dataclasses import replace

import pytest

from freecell_cam import Card, Coach, Position, solve
from freecell_cam.app.messages.endings import record_of
from freecell_cam.app.session.commands import FirstGame
from freecell_cam.app.session.presenter import present
from freecell_cam.app.state.phases import Finished
from freecell_cam.app.store.settings import Settings
from freecell_cam.app.store.statistics import Summary
from freecell_cam.referee.record.events import Moved
from freecell_cam.referee.record.game import Game

DEAL = Position.deal(1)
READ, LOST = "I have read the table.", "That move lost the game. For the way back, wave."


@pytest.mark.parametrize(
    ("level", "starts", "sounds"),
    [
        ("referee", [READ], set()),
        ("warn", [READ, LOST], {"legal", "lost"}),
        ("coach", [READ, "This deal can be won. I rate it", "If you would like a hint", LOST], {"legal", "lost"}),
    ],
)
def test_each_level_volunteers_what_it_promises_and_no_more(listener, level, starts, sounds):
    player = listener(level=level)
    said = player.opening + player.listen(50)
    for word in ("1a", "1b", "1c", "1d"):
        player.make(word)
    assert {view.cue.sound for view in player.watch()} - {""} <= sounds
    said += player.listen()
    assert (
        [text[: len(start)] for text, start in zip(said, starts, strict=True)],
        bool(player.session.cue.number),
    ) == (
        starts,
        bool(sounds),
    )


def test_the_referee_still_tells_of_a_foul(listener):
    player = listener(level="referee")
    player.carry([Card.parse("6S")], "2")
    assert ("Put it back" in player.listen()[0], player.session.cue.sound) == (True, "illegal")


def test_the_voice_and_the_sounds_are_switched_apart_and_every_setting_is_kept(listener):
    player = listener()
    player.set(sounds=False)
    for _ in range(2):
        switches = player.set(speak=False).switches
        assert (switches.sounds, switches.speak) == (False, False)
    chosen = {"voice": "Zoë", "voice_speed": 0.8, "text_size": "largest", "four_colours": True, "labels": True}
    speech = player.set(speak=True, level="coach", **chosen).speech
    assert (speech.voice, speech.speed) == ("Zoë", 0.8)
    assert Settings.load() == Settings(speak=True, sounds=False, level="coach", **chosen)


def test_a_first_game_goes_with_the_coach_and_shows_its_lesson_until_another_level_is_chosen(listener):
    player = listener(level="referee")
    assert player.send(FirstGame("shuffled")).switches.level == "coach"
    last = player.listen(40)[-1]
    assert present(player.session).lesson == last
    view = player.set(level="referee")
    assert (view.switches.level, view.lesson) == ("referee", "")


@pytest.fixture
def with_aces_free(listener):
    """Deal 1, once the A♣, the A♠ and the 2♣ can all go home."""
    position = DEAL
    for word in ("6a", "6b"):
        position = position.after(position.move(word))
    return listener(position)


def test_cards_that_go_home_are_named_together_and_the_hint_follows_them(with_aces_free):
    player = with_aces_free
    first = player.send("hint")
    (said,) = player.listen()
    assert (said.partition(" home.")[0].count(" of "), ". Then move " in said, "to win" in said) == (3, True, False)
    advice = player.help.advice
    assert ([event.move for event in player.events if event.kind == "hint"], len(advice.homeward)) == (
        [advice.homeward[0]],
        3,
    )
    for move in advice.homeward:
        player.make(move)
        assert player.watch()[-1].banner.tone == "hint"
    assert (player.listen(), player.game.hints) == ([], 1)
    assert first.banner.detail.startswith(f"Then m{present(player.session).banner.text[1:]}.")
    player.make(advice.decision)
    assert (player.watch()[-1].banner.tone, [turn.was_hinted for turn in player.game.turns]) == ("legal", [True] * 4)


def test_a_hint_is_heard_to_its_end_while_it_is_followed_but_not_once_it_is_left(with_aces_free):
    player = with_aces_free
    player.send("hint")
    speech = player.send("hint").speech
    player.make(player.help.hint.move)
    assert player.watch()[-1].speech == speech
    player.make("1c")
    assert next(view.speech for view in player.watch() if view.banner.tone == "legal").text == ""


def test_a_hinted_card_that_is_hidden_in_the_hand_is_not_complained_of(listener):
    player = listener()
    hinted = player.send("hint").banner
    actor = player.script.actor
    with actor.reaching():
        actor.lift(player.help.hint.move.cards)
        actor.go((0.5, 6))
        actor.now = replace(actor.now, carried=())
        actor.wait(4)
        assert {(view.banner, view.notice) for view in player.watch()} == {(hinted, "")}


def test_after_a_game_that_was_thrown_away_the_losing_move_is_named(listener):
    player = listener()
    for word in ("1a", "1b", "1c", "1d"):
        player.make(word)
    player.listen()
    player.send("give-up")
    assert [text[:27] for text in player.listen(10)] == ["You gave this game up. Gath", "The win was lost at move 4."]


@pytest.mark.parametrize(
    ("earlier", "words"),
    [
        (None, ""),
        ([{"standing": "given-up"}], "That is your first win here."),
        ([{"seconds": 640}], "That is your fastest win, by 40 seconds."),
        ([{"hints": 1}], "That is your first win without a hint."),
        ([{}, {}], "That is 3 wins in a row, your best yet."),
        ([{}, {"standing": "given-up"}], ""),
    ],
)
def test_a_record_or_a_streak_is_worth_a_word(earlier, words):
    game = Game(DEAL, map(Moved, solve(DEAL).moves), seconds=600)
    others = earlier and [replace(Summary.of(game), **fields) for fields in earlier]
    assert record_of(Finished(game, Coach(), others)) == words
