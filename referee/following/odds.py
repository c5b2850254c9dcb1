"""The numbers that a candidate's score is the sum of. Each is the natural logarithm of a probability."""

# What people do.
LEGAL = -1.5  # They make one or more legal moves.
TAKE_BACK = -2.5  # They return to an earlier position. A legal way back is told as a move.
DETOUR = -3.0  # They make a move that leaves no trace, such as parking a card and fetching it back.
SPLIT = -4.5  # They lay the end of a column apart from it. Each card width between the two costs 1 more, up to a point.
ILLEGAL = -7.0  # They break a rule.
ANYTHING = -11.0  # They do more than can be worked out, or deal a new game.

# What the reader gets wrong.
MIX_UP = -4.0  # Two cards have had each other's names.
FALSE_GLIMPSE = -1.0  # A track of a kind that is often another card's is not the card that it reads as.
UNTOUCHED = -4.0  # Neither is a track that says a card has moved, though nothing has passed that could move it.
FALSE_CORNER = -5.0  # Neither is a track with an index at one end.
FALSE_CARD = -9.0  # Neither is a track with an index at each end.
MISSING = -2.5  # A card in plain view is not seen.
VANISHED = -9.0  # It is not seen, and what it lay on shows instead.

# What cannot be seen.
UNSEEN_MOVE = -4.0  # A card has moved unseen, though its old place is not seen empty, or no seen card lies on it.
UNFINISHED = -6.5  # The picture is not the whole story, given that fingers are near or a card has gone out of sight.
