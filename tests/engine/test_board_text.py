import re
from itertools import accumulate, zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from freecell_cam import Position, solve
from freecell_cam.engine.board_text import parse_written

DEAL = Position.deal(617)
TEXT = str(DEAL)
BARE = "\n".join(line[2:] for line in TEXT.splitlines()[2:])
MIDDLE_TEXT = """Foundations: H-0 C-2 D-0 S-2
Freecells: KS - TD -
: 7D 4S JD TH 9C
: AD 7S QC 5H QS TS 9D 8C
: 5C QD 3H 9S 8D 7C 6H
:
: 5S 6D 6S 8S KD
: 3S 8H 9H 7H 4C 6C 5D
: 2D 3C 3D 4D 4H JH
: AH KH TC JS 2H KC QH JC"""
MIDDLE = Position.parse(MIDDLE_TEXT)
TOP = MIDDLE_TEXT[: MIDDLE_TEXT.index("\n:") + 1]


def rows(position, between=" ", nothing="", card=str):
    grid = zip_longest(*position.columns)
    return "\n".join(between.join(card(one) if one else nothing for one in row) for row in grid)


def columns(position, label, nothing=""):
    return "\n".join(
        label.format(number=index + 1, index=index, letter="ABCDEFGH"[index]) + (" ".join(map(str, pile)) or nothing)
        for index, pile in enumerate(position.columns)
    )


def tens(card):
    return str(card).replace("T", "10")


def fc_solve_display(position):
    cells = "".join(f"{tens(card or ''):>3} " for card in position.cells)
    home = tens(str(position).splitlines()[0].removeprefix("Foundations: "))
    grid = rows(position, "", "    ", lambda card: f"{tens(card):>3} ")
    return f"-=-=-=-=-\n\n{cells}        {home}\n--- --- --- --- \n\n\n{' -- ' * 8}\n{grid}\n\n\n==========\n"


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        BARE.replace("T", "10").lower(),
        BARE.replace("A", "1"),
        BARE.translate(str.maketrans("CDHS", "♣♦♥♠")),
        BARE.translate(str.maketrans({"C": "♣\ufe0f", "H": "♥\ufe0f"})),
        BARE.translate(str.maketrans({"C": " ♣", "D": " ♦", "H": " ♥", "S": " ♠"})),
        re.sub(r"(\w)(\w)", r"\2\1", BARE).replace("T", "10"),
        BARE.replace(" ", ", ").replace("S", " of spades").replace("K", "King"),
        *(BARE.replace(" ", between) for between in (", ", ";", "", "-", "\xa0", " | ", "\t\t", " > ")),
        BARE.replace(" ", "\t").replace("\n", "\n\n"),
        "[\n" + re.sub(r"(.+)", r"  [\1],", re.sub(r"(\w\w)", r'"\1",', BARE)) + "\n]",
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        "My game, Sunday\n# a comment\n" + TEXT + "  # another",
        "FreeCell\nFreeCell: game 617, as dealt\n25.12.2026\n\nColumns:\n" + BARE + "\n\nSent from my phone",
        "Ad hoc\n" + BARE,
        "42\n\n" + BARE,
        BARE.replace("\n", " / "),
        str([line.split() for line in BARE.splitlines()]),
        "Stuck after moving the 7H\n" + BARE,
        "-=-=-=-=-=-=-\n\nFoundations: H-0 C-0 D-0 S-0 \nFreecells:                \n" + TEXT.split("\n", 2)[2],
        "Home: none\nCells: (empty)\n" + BARE,
        "column,card 1,card 2,card 3,card 4,card 5,card 6,card 7\n" + columns(DEAL, "{number} ").replace(" ", ","),
        columns(DEAL, "- "),
        columns(DEAL, "• "),
        rows(DEAL),
        re.sub("(?m)^", ": ", rows(DEAL)),
        pytest.param(TEXT + "\n" * 999_000, id="blank lines"),
        rows(DEAL, card=tens).replace("\n", "\n\n"),
        rows(DEAL, ";"),
        rows(DEAL, " ", "-"),
        "Game #617\n\n" + rows(DEAL, card=lambda card: f"{tens(card):>3}"),
        "1 2 3 4 5 6 7 8\n" + rows(DEAL),
        "\n".join(f"Row {number}: {row}" for number, row in enumerate(rows(DEAL).splitlines(), 1)),
        "\n".join(f"{number}. {row}" for number, row in enumerate(rows(DEAL).splitlines(), 1)),
        fc_solve_display(DEAL),
    ],
)
def test_every_spelling_of_a_deal_gives_the_same_board(text):
    assert Position.parse(text) == DEAL


@pytest.mark.parametrize(
    "text",
    [
        *(
            TOP + columns(MIDDLE, label, nothing)
            for label in ("{number}. ", "{number}) ", "Column {number}: ", "col{number} ", "C{number}: ", "{index}: ")
            for nothing in ("", "-")
        ),
        TOP + columns(MIDDLE, "{letter}: "),
        columns(MIDDLE, "cascade: ") + "\n" + TOP.lower(),
        re.sub("(?m)^", "> > ", MIDDLE_TEXT),
        re.sub("(?m)^", "> ", fc_solve_display(MIDDLE)),
        f"[code]{MIDDLE_TEXT}[/code]",
        TOP + columns(MIDDLE, "Column #{number} – ", "empty"),
        TOP + columns(MIDDLE, "Column {number}:\n"),
        TOP + "\n".join(columns(MIDDLE, "{number}: ").replace("4: \n", "").splitlines()[::-1]),
        *(TOP + columns(MIDDLE, "", nothing) for nothing in ("-", "—", "--", "(empty)", "[]")),
        MIDDLE_TEXT.replace("-", "–"),
        *(
            top + columns(MIDDLE, ": ")
            for top in (
                "Home: 2C 2S\nCells: KS - 10D\n",
                "home: AC 2C, 1S 2S\nfree cells: ks,,td\n",
                "Cells: KS _ TD _   Home: 2♣ 2♠ - -\n",
                "Foundations: clubs 2, spades 2, hearts 0\nFC: KS x TD x\n",
                "Foundations,2C,2S,,\nFreecells,KS,,TD,,,,\n",
                "Foundations: C2 S2 H0 D0\nFreecells:  KS     10D    \n",
            )
        ),
        "Home:\n2C 2S\nCells:\nKS - TD\n\nColumns:\n" + columns(MIDDLE, "", "-"),
        columns(MIDDLE, "", "-") + "\n\n" + TOP,
        TOP + rows(MIDDLE, ","),
        TOP + rows(MIDDLE, "\t"),
        TOP + re.sub("(?m)^", ";", rows(MIDDLE, ";")),
        TOP + re.sub("(?m),+$", "", rows(MIDDLE, ",", card=lambda card: f'"{card}"')),
        TOP + rows(MIDDLE, " ", "-"),
        TOP + rows(MIDDLE, "  ", "  "),
        TOP + rows(MIDDLE, "", "    ", lambda card: f"{tens(card):<4}"),
        TOP + "|1|2|3|4|5|6|7|8|\n" + "|---" * 8 + "|\n" + re.sub("(.+)", r"| \1 |", rows(MIDDLE, " | ")),
        fc_solve_display(MIDDLE),
    ],
)
def test_every_spelling_of_a_game_in_the_middle_gives_the_same_board(text):
    assert Position.parse(text) == MIDDLE


@pytest.mark.parametrize("number", range(214, 30000, 743))
def test_no_position_of_a_game_is_misread_in_rows_or_in_columns(number):
    deal = Position.deal(number)
    for position in list(accumulate(solve(deal).moves, Position.after, initial=deal))[number % 8 :: 8]:
        top = "".join(str(position).splitlines(keepends=True)[:2])
        assert Position(*parse_written(str(position))) == Position.parse(str(position)) == position
        assert Position.parse(top + columns(position, "", "-")) == position
        assert Position.parse(fc_solve_display(position)) == position
        assert Position.parse(top + rows(position, " ", "-")) == position
        assert Position.parse(top + rows(position, ",")) == position


def test_an_endgame_may_leave_out_its_empty_columns():
    for spacing in ("\n", "\n\n"):
        position = Position.parse(spacing.join(["Foundations: H-T C-K D-Q S-J", "KS QH", "KH QS JH", "KD"]))
        assert list(map(len, position.columns)) == [2, 3, 1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BARE.replace("AD", "7D"), "Line 2: 7♦ is already on line 1. Should one of them be A♦"),
        (BARE.replace("AD ", ""), "lacks A♦"),
        (BARE.replace("AD", "1X"), "Line 2: '1X' is not a card"),
        (BARE.replace(" JD\n", "\nJD\n"), "Line 9: this is a ninth column.*Write 'Freecells:' before"),
        (TEXT.replace("H-0", "H-X"), "Line 1: 'H-X' is not a foundation"),
        (TEXT.replace("- - - -", "- - - - -"), "Line 2: there are 5 free cells"),
        ("", "no board here"),
        pytest.param("AS " * 1000, "far more text", id="long line"),
        (BARE.replace("\n", " "), "52 cards stand in 1 line"),
        (BARE.replace("\n", " ", 1), "52 cards stand in 7 lines"),
        (TOP + columns(MIDDLE, ""), "Line 6: this line has no cards, and may be an empty column"),
        (TOP + columns(MIDDLE, "", "-").replace("\n", " ", 1), "Line 3: this looks like two columns"),
        (TOP + re.sub(" +", " ", rows(MIDDLE)), "look like rows"),
        ("These two are set aside: KS TD\n" + MIDDLE_TEXT.replace("KS - TD -", ""), "Line 1: 'These' is not a card"),
        (TOP + columns(MIDDLE, "{number}: ").replace("5:", "3:"), "Line 7: I can't place column 3"),
        (TEXT + "\n\n" + TEXT, "Line 14: a second board"),
        (re.sub("(?m)^", "Column 1: ", rows(DEAL)), "52 cards stand in 7 lines"),
        pytest.param("[code" * 200_000, "far more text", id="open tags"),
        pytest.param("\n" * 999_000 + TEXT, "over 20,000 lines", id="many lines"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        Position.parse(text)


@given(st.lists(st.tuples(st.integers(0, 300), st.text("\n\t ,;|:-#.()1AS0", max_size=4)), max_size=4), st.booleans())
def test_a_slip_of_the_fingers_raises_nothing_but_value_error(slips, in_rows):
    text = TOP + rows(MIDDLE, ",") if in_rows else MIDDLE_TEXT
    for place, slip in slips:
        text = text[:place] + slip + text[place + 1 :]
    try:
        assert sum(map(len, Position.parse(text).columns)) >= 44
    except ValueError as error:
        assert "\n" not in str(error)
