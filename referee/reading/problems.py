"""What keeps a table from being read or judged, and what the player can do about it. All of it is worded here."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from ...engine.cards import Card, counted, names


class Cause(Enum):
    """Each value is a headline and a remedy. Both are shown and spoken, so they are whole sentences."""

    # The picture.
    DARK = "The picture is dark.", "Add more light."
    BRIGHT = "The picture is too bright for the print to show.", "Dim the light, or turn the lamp away."
    BLURRED = "The picture is blurred.", "Steady the camera, wipe its lens, or move it back until it can focus."
    COARSE = "The picture is only {number} pixels high.", "Use a camera of 720p or more."
    LOW_CAMERA = "The camera is too low.", "Raise it to about {number} cm above the table, or more."
    SMALL_CARDS = "The cards are too small in the picture.", "Move the camera closer."
    CUT_OFF = "The table is cut off on your {side} side.", "Move the camera until every card is in the picture."
    GLARE = "Glare washes some cards out.", "Tilt the camera or the lamp away from it."
    SHAKING = "The camera is shaking.", "Steady it, or rest it on something firm."
    NO_ROOM = "A column is close to the edge of the picture.", "Push its cards together, or move the camera back."
    # The cards.
    NO_CARDS = "I can't see any cards.", "Show the whole table, with the cards face up."
    MISSING = "I have read {number} of 52 cards{which}.", "Let the corner of every card show."
    COVERED = "{column}I can't read the card on the {cards}.", "Spread the cards there a little."
    DOUBLE = "{column}I see two of the {cards}.", "If one is misread, correct it; if not, take it away."
    HIDDEN_SUIT = "{column}I can't tell the {first} from the {last}.", "Slide the next card down to show the suit."
    NO_ORDER = "{column}I can't tell how the {cards} lie.", "Straighten the column, and let each corner show."
    UNSURE = "{column}I'm not sure of the {cards}.", "Let its corner show, or correct it."
    GAP = (
        "The {cards} may be a spare, and the real one in a gap in the columns.",
        "Let its corner show, or close the gap.",
    )
    JOKER = "A joker lies in the columns.", "Take it out."
    JOKERS = (
        "I can't tell which joker is the {first}.",
        "Only one can stand in. Use cards of another deck for the rest.",
    )
    # These hold nothing up. They tell what a card with no name is taken for.
    STAND_IN = "I take the joker{in_column} for the {cards}.", "Play it as that card."
    UNREAD = "I take the unread card{in_column} for the {cards}.", "It is the only one that is missing."
    # The layout.
    TWO_IN_A_CELL = "The {cards} lie in one free cell.", "A cell holds only one card."
    TOO_MANY_CELLS = (
        "The {cards} would need a free cell each, and this game has {number}.",
        "Put back the one that you moved last.",
    )
    TOO_MANY_COLUMNS = "I see more than eight columns.", "Push the {cards} up onto its column."
    UNCLEAR_PLACE = (
        "I can't tell whether the {cards} is in a column, in a free cell or at home.",
        "Line it up with the columns, or move it clear of them.",
    )
    NOTHING_UNDER = (
        "I can't see the {first}, unless it is under the {last}.",
        "Slide the {last} a little, so that I can see what is under it, or uncover the {first}.",
    )
    LEFT_OVER = (
        "The {first} may be a spare, such as the box, with the {last} on its foundation.",
        "Take it away if it is a spare. If it is not, play the {last} onto it.",
    )
    NOTHING_TO_PLAY = "I see no columns.", "Deal eight columns, face up."
    # In play.
    IN_HAND = "The {cards} is in your hand.", "It counts once you let go."
    HAND_IN_THE_WAY = "Your hand is in the way.", "Take it off the cards, and I will judge the move."
    OUT_OF_SIGHT = "I can't see the {cards}.", "Let the corner of every card show."
    GONE = "The {cards} has left the table.", "It belongs {place}. If you have played it, let its corner show."
    TOO_LONG = "That run is too long to go anywhere.", "You can move only {counted} {place}."
    OUT_OF_PLACE = "I see the {cards} where no move could take it.", "Put it back, or take it away if it is a spare."
    NO_GAME = "The cards lie as in no game of FreeCell.", "Put back what you moved last."
    # Laying out a given position.
    GATHER = "Gather the cards first.", "Then I will tell you where each one goes."
    BELONGS = "The {cards} goes in column {place}, as card {number}.", "Show me any card to be told its place."
    NEXT_CARD = (
        "Column {place}: the {cards}.",
        "{number} of {total} cards lie right. Show me any card to be told its place.",
    )
    MISDEALT = "In column {place}, take away the {last}.", "The {first} goes there."
    ONE_TOO_MANY = "In column {place}, take away the {cards}.", "That column is whole without it."
    TO_A_CELL = "The {cards} goes in a free cell.", "Lay it clear of the columns."
    TO_HOME = "The {cards} goes home.", "Stack its suit under it, from the ace up."
    COLUMN_ORDER = (
        "Move the column that starts with the {first} to the left of the {last}.",
        "The columns are out of order.",
    )
    NOT_THE_DEAL = "That is not the deal yet.", "Square up the columns, and let the corner of every card show."


# The causes whose `Problem.at` is a card's index. That of the others is a card's centre.
AT_AN_INDEX = (Cause.COVERED, Cause.DOUBLE, Cause.HIDDEN_SUIT, Cause.NO_ORDER, Cause.UNSURE, Cause.GLARE)
MOST_NAMED = 6  # missing cards; a longer list helps nobody, least of all by ear


@dataclass(frozen=True)
class Problem:
    cause: Cause
    cards: tuple[Card, ...] = ()
    at: tuple[float, float] | None = None  # on the table
    place: str = ""  # a column's number, or words such as "on the 5♥"
    number: int = 0
    side: str = ""
    because: Problem | None = None  # a fault of the picture that would explain it, whose remedy is then the one to try
    total: int = 52  # of the cards that `number` counts

    @property
    def headline(self) -> str:
        return self._worded(self.cause.value[0])

    @property
    def remedy(self) -> str:
        return self.because.text if self.because else self._worded(self.cause.value[1])

    @property
    def text(self) -> str:
        return f"{self.headline} {self.remedy}"

    def _worded(self, template: str) -> str:
        words = vars(self) | {"cards": names(self.cards), "column": f"Column {self.place}: " if self.place else ""}
        words["which"] = f", and can't see the {words['cards']}" if 0 < len(self.cards) <= MOST_NAMED else ""
        words["counted"], words["in_column"] = counted(self.number, "card"), self.place and f" in column {self.place}"
        return template.format(**words, first=names(self.cards[:1]), last=names(self.cards[-1:]))
