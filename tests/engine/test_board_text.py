import pytest

from freecell_cam import Position

DEAL = Position.deal(617)
TEXT = str(DEAL)
BARE = "\n".join(line[2:] for line in TEXT.splitlines()[2:])


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        BARE.replace("T", "10").lower(),
        BARE.translate(str.maketrans("CDHS", "♣♦♥♠")),
        BARE.translate(str.maketrans({"C": "♣\ufe0f", "H": "♥\ufe0f"})),
        BARE.replace(" ", ", "),
        BARE.replace(" ", ";"),
        BARE.replace(" ", "\t").replace("\n", "\n\n"),
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        "My game, Sunday\n# a comment\n" + TEXT + "  # another",
        "-=-=-=-=-=-=-\n\nFoundations: H-0 C-0 D-0 S-0 \nFreecells:                \n" + TEXT.split("\n", 2)[2],
    ],
)
def test_every_spelling_gives_the_same_board(text):
    assert Position.parse(text) == DEAL


def test_fc_solve_shows_empty_cells_as_blanks():
    text = TEXT.replace("Freecells: - - - -", "Freecells:      JD        ").replace(" JD\n", "\n")
    assert [str(card) for card in Position.parse(text).cells] == ["None", "JD", "None", "None"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BARE.replace("AD", "7D"), "Line 2: 7♦ is already on line 1. Should one of them be A♦"),
        (BARE.replace("AD ", ""), "lacks A♦"),
        (BARE.replace("AD", "1X"), "Line 2: '1X' is not a card"),
        (BARE.replace(" JD\n", "\nJD\n"), "Line 9: this is a ninth column"),
        (TEXT.replace("H-0", "H-X"), "Line 1: 'H-X' is not a foundation"),
        (TEXT.replace("- - - -", "- - - - -"), "Line 2: there are 5 free cells"),
        ("", "no board here"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        Position.parse(text)
