import random
import time

from freecell_cam import Coach, Position
from freecell_cam.app.coaching.background_coach import BackgroundCoach
from freecell_cam.engine.advice import Advice
from freecell_cam.engine.plans import Step
from freecell_cam.engine.state import key_of


def test_hints_alone_win_200_deals_with_random_detours():
    chance, take_backs = random.Random(0), 0
    for number in range(1, 201):
        coach, history = Coach(), [Position.deal(number)]
        detours = {chance.randrange(30) + step for step in (0, 1, 2)}
        left = None
        for turn in range(300):
            position = history[-1]
            if position.won:
                break
            if turn in detours and position.legal_moves():
                history.append(position.after(chance.choice(position.legal_moves())))
                left = None
                continue
            hint = coach.hint(position, history[:-1])
            if hint.take_back:
                take_backs += 1
                while key_of(history[-1]) == key_of(position) or coach.outlook(history[-1]) == "lost":
                    history.pop()
            else:
                assert left is None or len(hint.moves) < left
                left = len(hint.moves)
                history.append(position.after(hint.move))
        assert history[-1].won
    assert take_backs


def test_the_way_back_ends_at_the_last_winnable_position():
    coach, history = Coach(), [Position.deal(1)]
    while coach.outlook(history[-1]) != "lost" or coach.outlook(history[-2]) != "lost":
        history.append(history[-1].after(history[-1].legal_moves()[0]))
    hint = coach.hint(history[-1], history[:-1])
    assert hint.take_back
    assert hint.text.startswith(f"No win is left. Take back 2 moves: move the {hint.move.cards[0].name} back onto the ")
    assert history[-2].place_of(hint.move.cards[0]) == hint.move.target
    assert coach.outlook(history[-3]) == "winnable"
    assert coach.hint(history[-1]) is None


def test_a_plan_holds_whichever_free_cell_the_player_takes():
    coach, position = Coach(), Position.deal(1)
    while Step.of(position, (hint := coach.hint(position)).move).onto != "cell":
        position = position.after(hint.move)
    assert len(coach.hint(position.after(position.move(hint.move.source + "d"))).moves) == len(hint.moves) - 1


def test_background_hints_never_circle_while_the_plan_is_being_shortened():
    coach, position, left = BackgroundCoach(), Position.deal(617), 999
    while not position.won:
        for _ in range(6000):
            if hint := coach.hint(position):
                break
            time.sleep(0.02)
        assert len(hint.moves) < left
        position, left = position.after(hint.move), len(hint.moves)
    coach.close()


def test_a_hint_names_its_move_by_the_cards_and_has_a_reason_to_say_alone():
    position = Position.parse("Foundations: H-J C-K D-K S-Q\n: QH KS\n: KH")
    hint = Coach().hint(position)
    assert hint.headline == "Move the K♠ home"
    assert hint.detail == f"{Advice((), position, hint.moves).reason} 3 moves to win."
