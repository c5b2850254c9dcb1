"""What a player who only listens is told, and what they are spared."""

from dataclasses import replace

import cv2
import pytest

from freecell_cam import Card, Coach, Position
from freecell_cam.app.coaching.card_by_card import CardByCard
from freecell_cam.app.messages.first_game import EASY_DEAL
from freecell_cam.app.messages.voice import spoken
from freecell_cam.app.session.commands import FirstGame, NewGame
from freecell_cam.app.session.presenter import present
from freecell_cam.app.session.session import Session
from freecell_cam.app.state import camera_guide
from freecell_cam.app.store.settings import Settings
from freecell_cam.app.store.wishes import Deal
from freecell_cam.app.view.view import Banner
from freecell_cam.engine.difficulty import difficulty
from freecell_cam.engine.runs import card_by_card
from freecell_cam.referee.reporting.framing import CameraAdvice, CameraMove

RUN = "KS 9H 8S 7H / KC TS / QS 7S / KD JD / QH JS / KH 7C / QC 7D"
FOUL = "The six of spades can't go on the nine of clubs: only a red eight can. Put it back on the six of diamonds."


def cards(text):
    return [Card.parse(word) for word in text.split()]


def told_a_run(listener):
    """Return a player of deal 1 who has just been given the hint of a run of two cards, and that run."""
    position, coach = Position.deal(1), Coach()
    while (
        len((move := coach.hint(position).move).cards) != 2 or not position.free_cells or not position.pile(move.target)
    ):
        position = position.after(move)
    player = listener(position, coach)
    player.send("hint")
    player.listen()
    return player, move


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Move the Q♠ onto the K♥.", "Move the queen of spades onto the king of hearts."),
        (
            "10♦ can't go on K♣: only a red Q can.",
            "The ten of diamonds can't go on the king of clubs: only a red queen can.",
        ),
        ("I see two of the A♣. 2♦ is fine.", "I see two of the ace of clubs. The two of diamonds is fine."),
        ("With 0 free cells you can move 2.", "With no free cells you can move 2."),
    ],
)
def test_words_are_spelt_out_for_the_voice(written, said):
    assert spoken(written) == said


def test_the_table_is_announced_and_a_legal_move_gets_no_words(listener):
    player = listener(level="coach")
    assert player.opening[0] == "I have read the table."
    assert player.opening[1].startswith("This deal can be won. I rate it")
    player.make("1a")
    assert (player.listen(20), player.session.cue.sound) == ([], "legal")


def test_a_foul_interrupts_is_repeated_only_on_a_wave_and_its_end_is_told(listener):
    player = listener()
    player.send("hint")
    player.send("hint")  # a long answer
    player.carry(cards("6S"), "2")
    speech = next(view.speech for view in player.watch() if view.banner.tone == "illegal")
    assert (speech.text, speech.interrupts) == (FOUL, True)
    assert player.listen(60)[2:] == [FOUL]
    player.wave()
    assert (player.listen(), player.game.hints) == ([FOUL], 1)
    player.carry(cards("6S"), "1")
    assert player.listen() == ["That is right again."]


@pytest.mark.parametrize(
    ("moved", "place", "remedy"),
    [
        ("8S", "2", "Put it back under the seven of hearts."),
        ("8S 7H", "b", "Put the eight of spades and the seven of hearts back on the nine of hearts."),
        ("9D", "1", "Put it back in the free cell it came from."),
        ("6S", "b", "Put it back on its foundation."),
    ],
)
def test_the_remedy_names_the_place_by_its_cards(listener, board, moved, place, remedy):
    player = listener(board(RUN, "9D", home=(6, 6, 6, 6)), level="referee")
    player.carry(cards(moved), place)
    assert player.listen(2)[0].endswith(remedy)


def test_a_remedy_leaves_no_doubt_which_cell_or_column_is_meant(listener, board):
    position = board("KS 9H 8S 7H / KC TS / QS 7S / KD JD / QH JS / KH / QC 7D", "9D 7C", home=(6, 6, 6, 6))
    player = listener(position, level="referee")
    player.carry(cards("9D"), "b")
    assert player.listen(2) == [
        "The nine of diamonds can't share a free cell with the seven of clubs. "
        "Put it back in the free cell it came from."
    ]
    player = listener(position, level="referee")
    player.carry(cards("KH"), "2")
    assert player.listen(2)[0].endswith("Put it back in the column it came from, which is now empty.")


def test_a_hint_that_comes_with_a_foul_gives_the_reason_and_the_remedy_once(listener, board):
    player = listener(board(RUN, "9D 8D 9C", home=(6, 6, 6, 6)), level="referee")
    player.session.listeners.append(lambda event: event.foul and player.help.ask("hint"))
    player.carry(cards("9H 8S 7H"), "2")
    (said,) = player.listen(2)
    assert (said.count("That run has 3 cards"), said.count(" back "), "and it can go" in said) == (1, 1, True)


def test_a_hint_is_cut_short_once_the_move_is_made(listener):
    player = listener()
    player.send("hint")
    assert " column " in player.send("hint").speech.text
    assert not player.help.advice.homeward
    player.make(player.help.hint.move)
    speech = next(view.speech for view in player.watch() if view.banner.tone == "legal")
    assert (speech.text, speech.interrupts) == ("", True)


def test_waving_can_be_switched_off(listener):
    player = listener(waves=False)
    player.wave()
    assert player.listen() == []
    player.set(waves=True)
    player.wave()
    assert player.listen()[0].startswith("Move the ")


def test_each_step_of_a_run_follows_the_cards_with_an_arrow_and_a_sentence(listener):
    player, run = told_a_run(listener)
    player.send("card-by-card")
    assert player.listen()[0].startswith("Card by card, that is 3 steps. Move the ")
    cell = max(cell for cell in "abcd" if not player.script.position.pile(cell))
    player.make(f"{run.cards[1]}:{cell}")  # any free cell will do
    view = player.watch()[-1]
    assert (view.banner.detail[:11], bool(view.scene.arrow.to), len(player.listen())) == ("Step 2 of 3", True, 1)
    player.make(f"{run.cards[0]}:{run.target}")
    assert player.listen() == [spoken(f"Move the {run.cards[1].name} onto the {run.cards[0].name}.")]
    player.make(f"{cell}{run.target}")
    assert player.listen() == ["The whole run has moved."]
    assert [event.kind for event in player.events].count("hint") == 1


def test_a_player_who_begins_a_run_card_by_card_unasked_is_not_told_to_undo_it(listener):
    player, run = told_a_run(listener)
    player.make(card_by_card(player.script.position, run)[0])
    assert player.listen() == []
    player.wave()
    assert player.events[-2].move.cards == run.cards[:1]


def test_a_free_cell_may_stand_in_for_an_empty_column(board):
    position = board("KS 9H 8S 7H / KC TS / / KD JD / QH JS / KH 7C / QC 7D", "9D 8D", home=(6, 6, 6, 6))
    steps = CardByCard.of(position, position.move("9H:2"))
    assert steps.steps[0].target == "c"
    astray = position.after(position.move("7H:3"))
    replanned = steps.followed_to(astray)
    assert (replanned.number, replanned.next_step(astray).cards, len(replanned.steps)) == (2, tuple(cards("8S")), 4)
    assert steps.followed_to(position.after(position.move("7C:3"))) is None


def test_no_hint_is_given_until_the_table_is_whole_again(listener):
    player = listener()
    held = player.script.table.take(cards("6S"))
    player.script.actor.show()
    player.listen(6)
    player.wave()
    assert "six of spades" in player.listen(3)[0]
    assert "hint" not in [event.kind for event in player.events]
    player.script.table.put(0, [Card(placed.card) for placed in held])
    player.script.actor.show()
    assert player.listen(2)[0].startswith("Move the ")


def test_a_first_game_goes_on_after_its_first_row(listener):
    player = listener()
    player.scoop_up()
    player.send(NewGame())
    player.send(FirstGame("shuffled"))
    assert player.listen(8)[-1].startswith("Your first game.")
    for column, dealt in enumerate(Position.deal(2).columns):
        player.script.table.put(column, dealt[:1])
    player.script.actor.show()
    assert [text[:16] for text in player.listen(20)] == ["Lay the next row"]


def test_the_way_back_goes_on_from_step_to_step(listener):
    player, coach = listener(), Coach()
    script = player.script
    while len(script.history) < 3 or coach.outlook(script.history[-2]) != "lost":
        player.make(script.position.legal_moves()[0])
    assert player.listen()[0] == "That move lost the game. For the way back, wave."
    player.wave()
    assert player.listen()[0].startswith("No win is left. Take back 2 moves. Move the ")
    for ending in (" back ", "The game can be won again."):
        back = player.help.hint.move
        player.carry(back.cards, back.target)
        (said,) = player.listen()
        assert (said[:11], ending in said) == ("Taken back.", True)


def test_help_is_offered_once_and_the_clock_stops_when_the_player_has_gone(listener):
    player = listener(level="coach")
    assert player.listen(200) == ["If you would like a hint, wave your hand over the cards."]
    assert player.game.seconds == pytest.approx(120, abs=2)
    assert present(player.session).panel.clock.endswith("(stopped)")
    player.make("1a")
    assert (player.listen(50), player.game.seconds > 170) == ([], True)
    assert "hint" not in [event.kind for event in player.events]


def test_a_stopped_camera_is_told_once_and_so_is_its_return(listener):
    player = listener()
    player.session.state.feed.outage = Banner("unsure", "The phone is locked.", "The game is kept.")
    for _ in range(3):
        player.session.poll()
    player.session.state.feed.outage = None
    assert player.listen(10) == ["The phone is locked. The game is kept.", "The camera is back."]


def test_what_cannot_be_seen_is_told_once_and_so_is_its_end(listener):
    player = listener()
    actor, shown = player.script.actor, player.script.actor.now
    actor.now = replace(shown, dark=True)
    (said,) = player.listen(30)
    assert said.count(".") == 2  # the cause and the remedy
    actor.now = shown
    assert player.listen(5) == ["Now I can see the cards."]


def test_hints_and_reasons_show_while_paused(listener):
    player = listener()
    assert player.set(paused=True).banner.text == "Paused"
    view = player.send("hint")
    assert (view.banner.tone, view.notice[:7], view.speech.text[:8]) == ("hint", "Paused.", "Move the")


def test_seven_columns_are_not_taken_without_a_word(listener):
    deck = sum(Position.deal(1).columns, ())
    player = listener(Position((*(deck[column::7] for column in range(7)), ())), level="referee")
    assert "needs eight columns" in player.opening[0]
    assert (present(player.session).banner.text, present(player.session).phase) == (
        "This is not a FreeCell deal.",
        "playing",
    )


def test_a_numbered_deal_waits_for_the_old_cards_and_then_each_card_is_named(listener):
    player = listener()
    assert player.send(NewGame(617)).panel.diagram.columns[0].cards[0] == "7D"
    assert player.listen(5) == ["Gather the cards first. Then I will tell you where each one goes."]
    player.scoop_up()
    assert player.listen() == ["Column 1: the seven of diamonds."]
    player.script.table.put(0, cards("7D"))
    player.script.actor.show()
    assert player.listen(2) == ["Column 2: the ace of diamonds."]
    for _ in range(2):
        player.script.table.put(9, cards("KH"))
        player.script.actor.show()
        assert player.listen(2) == ["The king of hearts goes in column 8, as card 2."]
        player.script.table.take(cards("KH"))
        player.script.actor.show()
        assert player.listen(2) == ["Column 2: the ace of diamonds."]
    player.wave()
    assert player.listen() == ["Column 2: the ace of diamonds."]
    assert player.send("deal-again").panel.title == "Lay out deal 617"


def test_a_timed_hint_repeats_the_instruction_while_a_deal_is_laid_out(sitting):
    player = sitting(
        session=Session(Coach(), deal=Deal(Position.deal(617)), hint_times=[12], settings=Settings(speak=True))
    )
    (instruction,) = player.listen(5)
    assert (instruction[:23], player.listen(10)) == ("Gather the cards first.", [instruction])


def test_a_timed_hint_that_comes_before_the_table_is_read_is_still_given(sitting):
    player = sitting(session=Session(Coach(), hint_times=[0]))
    player.listen()
    assert [event.kind for event in player.events].count("hint") == 1


def test_praise_of_the_camera_cannot_pass_for_praise_of_the_cards_being_laid_out(sitting, monkeypatch):
    player = sitting(session=Session(Coach(), deal=Deal(Position.deal(617)), settings=Settings(speak=True)))

    def heard_with(step):
        monkeypatch.setattr(camera_guide, "framing", lambda observation: CameraAdvice(step))
        return [text for text in player.listen(10) if not text.startswith("Gather")]

    assert heard_with(CameraMove.GOOD) == heard_with(CameraMove.GOOD_SO_FAR) == []
    assert heard_with(CameraMove.HIGHER) == ["Put the camera higher."]
    assert heard_with(CameraMove.GOOD_SO_FAR) == ["The camera is well placed now."]


@pytest.mark.parametrize(("step", "times"), [(CameraMove.HIGHER, 2), (CameraMove.TOO_COARSE, 1)])
def test_after_the_camera_is_moved_a_step_is_said_again_but_a_coarse_picture_is_not(listener, monkeypatch, step, times):
    monkeypatch.setattr(camera_guide, "framing", lambda observation: CameraAdvice(step))
    player = listener()
    said = player.opening + player.listen(5)
    player.session.state.camera_guide.camera_moves += 1
    assert (said + player.listen(20)).count(step.value.format("")) == times


def test_a_first_game_begins_with_the_aim_and_the_free_cells(listener):
    player = listener()
    player.send(FirstGame("shuffled"))
    first, *later = player.listen(40)
    assert (first[:7], "4 free cells" in first, "I rate it" in " ".join(later)) == ("The aim", True, False)


def test_a_first_game_does_not_explain_a_rule_that_the_player_has_used(listener, board):
    position = board("KS 9H 8S 7H / KC TS / 7S QS / KD JD / QH JS / KH / QC 7D", "9D 7C", home=(6, 6, 6, 6))
    player = listener(position, level="referee")
    player.send(FirstGame("shuffled"))
    player.make("6c")
    player.make("a6")
    player.make("6d")
    said = " ".join(player.listen(60))
    assert ("other colour" in said, "An empty column takes" in said) == (True, False)


def test_a_first_game_explains_each_rule_once_when_it_first_matters(listener):
    player = listener()
    player.send(FirstGame("shuffled"))
    opening = " ".join(player.listen(40))
    assert all(words in opening for words in ("The aim", "other colour", "4 free cells", "wave"))
    assert "are full" not in opening
    for move in ("6a", "6b", "1c", "1d"):
        player.make(move)
    later = " ".join(player.listen(20))
    assert ("The ace of clubs is free" in later, "are full" in later, "The aim" in later) == (True, True, False)


def test_a_first_game_offers_an_easy_deal(sitting):
    player = sitting()
    assert player.send(FirstGame("easy")).speech.text.startswith("First choose a camera")
    player.script.pause(5)
    view = next(view for view in player.watch() if view.speech and view.speech.text.startswith("Your"))
    assert (view.panel.title, view.speech.text[:16]) == (f"Lay out deal {EASY_DEAL}", "Your first game,")
    assert (difficulty(Position.deal(EASY_DEAL)).level, difficulty(Position.deal(EASY_DEAL)).cells) == ("easy", 0)


def test_speech_is_on_by_default_only_for_one_who_has_never_chosen(sitting):
    def on_a_page():
        return Settings.load(speaks_by_default=True)

    on_a_page().change(level="referee")
    assert (Settings.load().speak, on_a_page().speak) == (False, True)
    on_a_page().change(speak=False)
    assert on_a_page().speak is False


def test_sentences_are_events_only_with_the_flag(run, samples, tmp_path):
    table = cv2.imread(str(samples / "rendered-deal.jpg"))
    writer = cv2.VideoWriter(str(tmp_path / "t.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 5, table.shape[1::-1])
    for _ in range(10):
        writer.write(table)
    writer.release()
    play = ("play", tmp_path / "t.mp4", "--no-window", "--events", "-")
    position, _, say, *_ = run(*play, "--speak").records
    assert say == {"event": "say", "time": position["time"], "text": "I have read the table."}
    assert [event["event"] for event in run(*play).records] == ["position", "outlook", "end"]
