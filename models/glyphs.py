"""The glyphs and inks that the classifier names, and how decks use them. Training and reading share it."""

NUMBERS = ("2", "3", "4", "5", "6", "7", "8", "9", "10")
# Ace, jack, queen and king, with the share of decks that is expected to have them.
# Cyrillic Т, В and К look like the Latin letters, and are named as those.
LETTERINGS = {
    "A J Q K": 0.6,  # English
    "A B D K": 0.08,  # German
    "1 V D R": 0.08,  # French
    "A V D R": 0.02,
    "A B V H": 0.05,  # Dutch
    "1 B V H": 0.005,
    "T B Д K": 0.05,  # Russian
    "A B Д K": 0.005,
    "A W D K": 0.04,  # Polish
    "E Kn D K": 0.03,  # Swedish
    "A Kn D K": 0.005,
    "1 Kn D K": 0.01,  # Danish
    "1 B D K": 0.015,
    "E B D K": 0.005,
    "1 J Q K": 0.005,
}
LETTERS = ("A", "J", "Q", "K", "B", "D", "V", "R", "H", "W", "Д", "T", "E", "1", "Kn")
KNOWN = NUMBERS + LETTERS
STRANGE = len(KNOWN)  # the class of any other glyph that stands where a rank does
JOKER = STRANGE + 1  # the class of whatever a joker has in its corner
NOT_AN_INDEX = JOKER + 1

PLAIN, RED, ORANGE, BLUE, GREEN = INKS = range(5)  # plain is black or grey, or the light ink of a black card
# The inks of clubs, diamonds, hearts and spades, with the share of decks that is expected to have them.
SCHEMES = {
    (PLAIN, RED, RED, PLAIN): 0.8,
    (GREEN, BLUE, RED, PLAIN): 0.07,  # poker
    (PLAIN, ORANGE, RED, PLAIN): 0.04,  # bridge, with grey clubs
    (GREEN, ORANGE, RED, PLAIN): 0.02,
    (BLUE, ORANGE, RED, PLAIN): 0.015,
    (GREEN, ORANGE, RED, BLUE): 0.015,
    (BLUE, GREEN, RED, PLAIN): 0.01,
    (PLAIN, ORANGE, RED, GREEN): 0.02,  # German tournaments
    (PLAIN, PLAIN, PLAIN, PLAIN): 0.01,  # some black decks
}


def by_rank(lettering: str) -> list[str]:
    """Return the glyphs from ace to king."""
    ace, *courts = lettering.split()
    return [ace, *NUMBERS, *courts]
