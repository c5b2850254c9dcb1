import random
from itertools import accumulate

import pytest

from freecell_cam import Position, Rules, solve
from freecell_cam.engine import notation
from freecell_cam.engine.replay import microsoft_moves
from freecell_cam.engine.safe_moves import safe_moves

DEAL = Position.deal(617)


def wandering(rules, seed):
    """Most of a win, so that there are empty columns and long runs, and then moves at random."""
    chance, deal = random.Random(seed), Position.deal(seed + 2, rules)
    history = list(accumulate(solve(deal).moves[:-35], Position.after, initial=deal))
    while len(history) < 140 and (moves := history[-1].legal_moves()):
        history.append(history[-1].after(chance.choice(moves)))
    return history


@pytest.mark.parametrize("rules", [Rules(), Rules(cells=3, relaxed=True, from_foundation=True)])
@pytest.mark.parametrize("seed", range(4))
def test_what_is_written_reads_back_to_the_same_game(rules, seed):
    history = wandering(rules, seed)
    text = notation.write(history)
    assert list(notation.read(text).history) == history
    words = " ".join(line for line in text.splitlines()[10:] if not line.startswith("#")).split()
    assert [before.after(before.move(word)) for before, word in zip(history, words, strict=False)] == history[1:]


def test_a_table_that_was_read_anew_follows_as_another_board():
    history = wandering(Rules(), 0)
    history = [history[0], *history[5:9], *history[20:24]]
    replay = notation.read(notation.write(history))
    assert (list(replay.history), replay.moves.count(None)) == (history, 2)


def test_two_places_mean_the_longest_run_and_a_count_names_a_shorter(board):
    position = board("KD 9S 8H 7C/")
    assert [len(position.move(word).cards) for word in ("12", "12v1", "12v2", "12V3")] == [3, 1, 2, 3]
    assert notation.word_for(position, position.move("7C:2")) == "12v1"


def solution_of(deal, is_automatic=lambda position, move: False):
    """As two places each, with no counts, and without the moves that a program would make by itself."""
    words, position = [], deal
    for move in solve(deal).moves:
        if not is_automatic(position, move):
            words.append(str(move))
        position = position.after(move)
    return words


@pytest.mark.parametrize("number", [1, 617, 1941, 5000])
def test_a_solution_is_replayed_with_or_without_its_automatic_moves(number):
    deal = Position.deal(number)
    for words in (solution_of(deal), solution_of(deal, lambda position, move: move in safe_moves(position))):
        replay = notation.read(f"FreeCell game #{number}\n\n{' '.join(words)}\nThis game is solveable.")
        assert (replay.refusal, replay.history[-1].won) == ("", True)


def test_microsofts_automatic_moves_are_followed_too():
    position, words = DEAL, []
    for move in solve(DEAL).moves:
        while automatic := microsoft_moves(position):
            position = position.after(automatic[0])
        if position.place_of(move.cards[0]) != "h":
            words.append(str(move))
            position = position.after(move)
    assert len(words) > len(solution_of(DEAL, lambda position, move: move in safe_moves(position)))
    assert notation.read(" ".join(words), deal=617).history[-1].won


def test_review_replays_a_file_and_names_the_first_illegal_move(run, tmp_path):
    path = tmp_path / "moves.txt"
    path.write_text(str(Position.deal(1)).lower() + "\n1. 6a, 2. 6b\n3. 6h 4. 12 5. 13\n")
    result = run("review", path)
    assert result.status == 1
    assert "Move 4, 12 on line 12, is illegal: 6♠ can't go on 9♣" in result.out
    path.write_text("6a 6b\n6x")
    assert "Line 2: '6x' is not a move" in run("review", path, "--deal", 1).err
    assert "have no board" in run("review", path).err


def test_what_solve_prints_can_be_replayed(run):
    assert notation.read(run("solve", "--deal", 617).out).history[-1].won
