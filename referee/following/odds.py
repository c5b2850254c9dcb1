"""The numbers that a candidate's score is the sum of. Each is the natural logarithm of a probability."""

# What people do.
LEGAL = -1.5  # They make one or more legal moves.
TAKE_BACK = -2.5  # They return to an earlier position. A legal way back is told as a move.
DETOUR = -3.0  # They make a move that leaves no trace, such as parking a card and fetching it back.
SPLIT = -4.5  # They lay the end of a column apart from it. Each card width between the two costs 1 more, up to a point.
ILLEGAL = -7.0  # They break a rule.
ANYTHING = -11.0  # They do more than can be worked out, or deal a new game.

# What the camera does not show.
MIX_UP = -4.0  # Two cards have had each other's names.
MISSING = -2.5  # Something has come to hide a card that was in plain view.
IN_A_HAND = -3.0  # A card that has gone is in a hand that is in view.
UNSEEN_MOVE = -4.0  # A card has moved unseen, though its old place is not seen empty, or no seen card lies on it.
UNFINISHED = -6.5  # There is more to a change than is seen, given that some card is not accounted for.
