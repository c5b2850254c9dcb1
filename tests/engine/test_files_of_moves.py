"""Files of moves as other programs and people leave them."""

import re
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from freecell_cam import Position, solve
from freecell_cam.engine import notation

DEAL = Position.deal(12345)
MOVES = solve(DEAL).moves
HISTORY = tuple(accumulate(MOVES, Position.after, initial=DEAL))
WORDS = [notation.word_for(position, move) for position, move in zip(HISTORY, MOVES, strict=False)]
TITLE = "Deal 12345\n"


def in_lines(words, between=" ", each=10):
    return "\n".join(between.join(words[start : start + each]) for start in range(0, len(words), each)) + "\n"


def numbered(form):
    return [form.format(number, word) for number, word in enumerate(WORDS, 1)]


def fc_solve_sentence(move):
    def place(name):
        if name == "h":
            return "the foundations"
        return f"stack {int(name) - 1}" if name.isdecimal() else f"freecell {'abcd'.index(name)}"

    cards = f"{len(move.cards)} cards" if str(move).isdecimal() else "a card"
    return f"Move {cards} from {place(move.source)} to {place(move.target)}"


def fc_solve(sentence):
    steps = [f"{sentence(move)}\n\n{board}" for move, board in zip(MOVES, HISTORY[1:], strict=True)]
    ending = "This game is solveable.\nTotal number of states checked is 78.\nThis scan generated 84 states.\n"
    return "-=-=-=-=-\n\n" + "\n\n\n=========\n\n".join([str(DEAL), *steps, ending])


BODY = in_lines(WORDS)
OPENING = in_lines(WORDS[:20])


@pytest.mark.parametrize(
    "title",
    [
        *("Game #12,345", "Game No. 12345", "game no 12.345", "Deal number 12 345", "Game Nr. 12'345", "Deal № 12345"),
        *("#12345", "# Deal 12345", "Game # 12345", "Deal: 12345", "Deal,12345,,", "**Game 12345**", "deal_12345"),
        "#12345 Attempt: 12 NumFcs:4 (WD) 53 moves",
        "Solution to game 12345, found on 25.12.2026 at 14:35",
        "Reply #3 on 12 May\nRe: FreeCell game #12345",
        "From: A Player <a1@example.org>\nDate: Tue, 23 Apr 2002 22:53:21\nSubject: game 12345\n",
        "Game 12345\nA hard one, as the aces are buried.\n# 5a 5b is a trap\n-----",
        "Game 12345\nPlayed 12/05/24 😀\nMoves: 53\nScore: 45, in 3 min 25 s",
        *("#12345 by JW", "Deal 12345 (2 of 3)", "1941\nMS game 12345, v2"),
        "Game 7 of the evening\n" + str(DEAL),
        "42\n" + "\n".join(" ".join(map(str, column)).lower() for column in DEAL.columns),
    ],
)
@pytest.mark.parametrize("words", [WORDS, WORDS[:20]], ids=["won", "unfinished"])
def test_a_title_in_any_form_names_the_deal(title, words):
    replay = notation.read(f"{title}\n{in_lines(words)}")
    assert (replay.history, replay.refusal) == (HISTORY[: len(words) + 1], "")


@pytest.mark.parametrize(
    "text",
    [
        "#12345 " + " ".join(WORDS),
        "Game 12345: " + BODY,
        "#12345 (53)\n" + BODY,
        "Deal 12345," + ",".join(WORDS),
        "Game #12345 by Ada: " + BODY,
        TITLE + "Solution: " + BODY,
        TITLE + BODY.upper().replace("H", "F"),
        *(TITLE + in_lines(WORDS, between) for between in ("", ", ", ";", "\t", "-", " | ", ". ", "/", " > ")),
        *(TITLE + in_lines(numbered(form), each=1) for form in ("{}. {}", "{}) {}", "{}: {}", "Move {}: {}")),
        *(TITLE + "move,places\n" + in_lines(numbered(form), each=1) for form in ("{},{}", "{}\t{}.")),
        *(TITLE + in_lines(numbered(form)) for form in ("{}. {}", "{}.{}", "({}) {}")),
        TITLE + in_lines(" ".join(numbered("{}. {}")).split(), each=7),
        TITLE + BODY.replace("\n", ". \n"),
        TITLE + "".join(f"{n * 10 + 1}-{n * 10 + 10}: {line}\n" for n, line in enumerate(BODY.splitlines())),
        TITLE + in_lines([word if "v" in word else f"{word[0]}->{word[1]}" for word in WORDS]),
        TITLE + BODY.replace("\n", "! (a good move) // so far\n"),
        TITLE + BODY.replace("\n", "\nNow the 5D is free, as in game 617.\n", 1),
        re.sub("(?m)^", "> > ", f"{DEAL}\n{BODY}") + "\nThanks!\n-- \nChad",
        f"[code]{DEAL}\n{BODY}[/code]",
        f"```\n{TITLE}{BODY}```",
        TITLE + BODY + WORDS[-1],
        TITLE + BODY + "1h 2h 3h\n#12346 is for tomorrow",
        fc_solve(fc_solve_sentence),
        fc_solve(lambda move: f"Move: {move} "),
        fc_solve(lambda move: ""),
        TITLE + "\n\n=====\n\n".join(map(fc_solve_sentence, MOVES)),
    ],
    ids=lambda text: repr(text[:40]),
)
def test_every_spelling_of_a_solution_gives_the_same_game(text):
    replay = notation.read(text)
    assert (replay.history, replay.moves, replay.refusal) == (HISTORY, MOVES, "")


def test_a_number_after_a_colon_may_be_the_first_move():
    deal = Position.deal(617)
    assert notation.read("My game: 83 53", deal=617).history[1] == deal.after(deal.move("83"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TITLE + BODY + "\n#617\n83 53", f"Line {len(BODY.splitlines()) + 3}: a second game"),
        (TITLE + OPENING + "And now game 617:\n83 53", "Line 4: a second game"),
        (f"{DEAL}\n{OPENING}{Position.deal(617)}\n83 53", "Line 13: a second game"),
        (f"{DEAL}\n{OPENING}{DEAL}\n{OPENING}", "Line 13: a second game"),
        (TITLE + BODY + "83 53 6a", "the moves go on after the game is won"),
        (TITLE + OPENING + "and after thinking for a while 5a 5b", "Line 4: 'and' is not a move"),
        (TITLE + OPENING + "5a5b5x", "Line 4: '5a5b5x' is not a move"),
        (TITLE + OPENING + "5a 5 b", "Line 4: '5' is not a move"),
        (TITLE + OPENING + "35(3)", "Line 4: '3' is not a move"),
        (TITLE + OPENING + "and finally 53", "Line 4: I can't tell whether this line is a remark"),
        (TITLE + "Move the jack of spades to a free cell", "Line 2: I can't tell whether"),
        (f"{DEAL}\nColumn 3 to column 5\n{OPENING}", "Line 11: I can't tell whether"),
        (TITLE + "5f 5h", "Line 2: '5f' has f where other moves have h"),
        ("Start with 5a 5b, they say\n" + TITLE + OPENING, "Line 1: 'Start' is not a move"),
        ("Game 1, or deal 2\n1a", "can't tell if this is deal 1 or 2"),
        (str(DEAL).replace("QC ", "") + "\n2h 3h\n" + BODY, "The board lacks Q♣"),
        (OPENING + str(DEAL), "These moves have no board"),
        ("# 12345\n" + BODY, "These moves have no board"),
    ],
    ids=lambda text: repr(text[-30:]),
)
def test_what_is_not_understood_is_refused_with_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        notation.read(text)


def test_a_board_that_is_not_the_named_deal_is_refused():
    assert notation.read(f"{DEAL}\n{BODY}", deal=12345).history == HISTORY
    with pytest.raises(ValueError, match="Line 1: this board is not deal 617"):
        notation.read(f"{DEAL}\n{BODY}", deal=617)


def test_an_illegal_move_is_no_spare_move_while_cards_are_out():
    ending = "Foundations: H-K C-K D-K S-J\n: KS\n: QS\n"
    assert notation.read(ending + "2a 1a").refusal.startswith("Move 2, 1a on line 4, is illegal")


@given(st.lists(st.tuples(st.integers(0, 260), st.text("\n ,:-#.()>15ahvx", max_size=4)), max_size=4))
def test_a_slip_of_the_fingers_raises_nothing_but_value_error(slips):
    text = f"{DEAL}\n{OPENING}"
    for place, slip in slips:
        text = text[:place] + slip + text[place + 1 :]
    try:
        replay = notation.read(text)
        assert len(replay.history) == len(replay.moves) + 1
    except ValueError as error:
        assert "\n" not in str(error)
