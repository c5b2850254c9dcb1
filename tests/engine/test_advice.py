from itertools import accumulate
from random import Random

import pytest

from benchmarks.claims import cards_heard, oddity
from benchmarks.coach import along_advice
from freecell_cam import Coach, Position, Rules
from freecell_cam.engine.advice import advice_for
from freecell_cam.engine.coach import Hint
from freecell_cam.engine.natural_moves import natural_plan
from freecell_cam.engine.plans import Step, replay
from freecell_cam.engine.review import review_game


def moves_of(position, text):
    moves = []
    for word in text.split():
        moves.append(position.move(word))
        position = position.after(moves[-1])
    return tuple(moves)


def told(position, text):
    return advice_for(position, Hint(moves_of(position, text), ""))


def has_room(position):
    return position.free_cells + position.empty_columns > 0


@pytest.fixture(scope="module")
def games():
    return [list(along_advice(Position.deal(number))) for number in range(1, 31)]


def test_thirty_deals_are_won_with_fewer_than_half_as_many_askings_as_moves(games):
    assert all(game[-1][1].position.won for game in games)
    assert 2 * sum(map(len, games)) < sum(len(game[0][1].homeward + game[0][1].plan) for game in games)


def test_a_listener_can_tell_which_cards_go_home(games):
    for game in games:
        for position, advice in game:
            assert cards_heard(advice.headline, position) == {move.cards[0] for move in advice.homeward}
            assert (*advice.homeward, *advice.plan)[0].cards[0].name in advice.headline
            assert len(advice.text.split()) <= 25


def test_the_first_cards_of_deal_1_take_one_asking(games):
    advice = next(advice for _, advice in games[0] if advice.homeward)
    assert advice.headline == "Move the A♣, A♠ and 2♣ home"
    assert advice.text == f"{advice.headline}. {advice.sequel}"
    assert advice.sequel.startswith(f"Then move the {advice.decision.cards[0].name} ")


@pytest.mark.parametrize(
    ("columns", "moves", "text"),
    [
        ("9D AS/8C", "1h 21", "Move the A♠ home. Then move the 8♣ onto the 9♦."),
        ("4S 3S 2S AS", "1h 1h 1h 1h", "Move the spades home, from the A♠ up to the 4♠."),
        ("3S 2S AS/2H AH/AC AD 3H 4S 9C", "1h 1h 1h 2h 2h", "Move all you can home, starting with the A♠."),
        (
            "3S 2S AS/3H 2H AH/AC AD 9C",
            "1h 1h 1h 2h 2h",
            "Move all you can home, starting with the A♠, but leave the 3♥.",
        ),
    ],
)
def test_the_words_for_cards_that_go_home(board, columns, moves, text):
    assert told(board(columns), moves).text == text


def test_the_end_of_a_game_is_one_asking():
    position = Position.parse("Foundations: H-J C-J D-K S-J\n: KS QH\n: KH QS\n: KC QC")
    advice = advice_for(position, Coach().hint(position))
    assert advice.text.startswith("Move all the cards home, starting with the Q")
    assert (advice.decision, advice.reason, advice.caution) == (None, "That wins the game.", "")


def test_the_decision_stays_in_whatever_order_the_cards_go_home():
    chance = Random(0)
    for number in range(1, 6):
        coach, position = Coach(), Position.deal(number)
        while (advice := advice_for(position, coach.hint(position))).decision:
            left = {move.cards for move in advice.homeward}
            while left:
                move = chance.choice([one for one in position.legal_moves() if one.target == "h" and one.cards in left])
                position, left = position.after(move), left - {move.cards}
                again = advice_for(position, coach.hint(position))
                assert ({one.cards for one in again.homeward}, again.decision) == (left, advice.decision)
            position = position.after(advice.decision)


def test_a_stretch_with_no_room_is_told_of_once_as_it_begins(games):
    cautions = 0
    for game in games:
        asked = [advice for _, advice in game]
        for advice, second, third in zip(asked, asked[1:], asked[2:], strict=False):
            begins = has_room(advice.position) and not has_room(second.position) and not has_room(third.position)
            assert bool(advice.caution) == begins
            if begins:
                cautions += 1
                _, *later = accumulate(advice.plan, Position.after, initial=advice.position)
                assert list(map(has_room, later)).index(True) == advice.tight_moves
    assert cautions
    assert any(advice.caution.startswith("Take care: no free cell or empty column for ") for _, advice in games[0])


def test_no_king_is_parked_beside_an_empty_column(games):
    found = {oddity(advice.position, advice.decision) for game in games for _, advice in game if advice.decision}
    assert "kings parked beside an empty column" not in found


@pytest.mark.parametrize(
    ("table", "moves", "first"),
    [
        ("H-K C-K D-K S-J\n: QS KS", "1a 1h ah", "KS column"),
        ("H-K C-K D-Q S-10\n: JS QS\n: KS KD", "1a 1h ah 2h 2h", "KD home"),
        ("H-K C-K D-10 S-10\n: JS QS\n: JD QD KS KD", "1a 1h ah 23 2h 2b 2h bh 3h", "QS KD"),
        ("H-K C-K D-K S-10\n: KS JS QS", "12 1h 2h 1h", "QS cell"),
    ],
)
def test_a_move_is_changed_for_the_one_that_a_person_would_make(table, moves, first):
    position = Position.parse(f"Foundations: {table}")
    made = moves_of(position, moves)
    plan = natural_plan(position, list(map(Step.of, accumulate(made, Position.after, initial=position), made)))
    assert f"{plan[0].card} {plan[0].onto}" == first
    assert replay(position, plan)[1].won
    assert len(plan) <= len(made)


@pytest.mark.parametrize("rules", [Rules(cells=2), Rules(from_foundation=True)])
def test_advice_wins_under_house_rules(rules):
    *_, (_, last) = along_advice(Position.deal(5, rules))
    assert last.position.won


def test_a_review_finds_no_fault_with_a_player_who_did_as_advised(games):
    moves = [move for _, advice in games[0] for move in (*advice.homeward, *advice.plan[:1])]
    review = review_game(list(accumulate(moves, Position.after, initial=Position.deal(1))))
    assert (review.played, *review.costliest, *review.losing) == (len(moves),)
