"""The short answers to commands."""

from ..preferences import Level
from ..state.phases import Gathering
from ..state.state import State

NO_CAMERA = "First choose a camera, and put it where it sees the table."
NO_OTHER_CAMERA = "There is no other camera to switch to."
NO_PICTURE = "There is no picture to save yet."
VIDEO_ENDED = "The video has ended, so there is no table to read. Play it again, or choose a camera."
WINDOW_CLOSES = "The video has ended. This window closes in a moment."
NO_RUN = "That shows how a run goes card by card, once you have moved one or a hint names one."
NO_WARNING = "There is no warning to overrule."
NO_POSITION = "No game of FreeCell can look like this. Put the cards back, or read the table anew."
AS_GOOD_AS_WON = "This game is as good as won. Play it out, or scoop up the cards."
NOTHING_TO_TRY = "From there all can go straight home, so there is nothing to try. Choose an earlier move."
DEAL_UNSEEN = "I did not see this game dealt, so I can't guide its cards back."
NO_CORRECTION = "There is no correction to undo."
CORRECTION_UNDONE = "The correction is undone."
DECK_FORGOTTEN = "I have forgotten what I had learned of this deck."
RULES_WAIT = "This game keeps its rules. The new ones apply from the next deal."
UNSAVED = "The game can't be saved just now. Make room on the disk: I will keep trying."
VOICE_SAMPLE = "This is how I sound."
LEVELS: dict[Level, str] = {
    "referee": "Referee: I will speak only of the rules.",
    "warn": "Warn me: I will also say when the win is gone.",
    "coach": "Coach: I will also rate the deal and offer help.",
}
# The words for a switch that is turned off, and for one that is turned on.
SWITCHED = {
    "speak": ("Speech is off.", "Speech is on."),
    "sounds": ("Sounds are off.", "Sounds are on."),
    "waves": ("Waving for a hint is off.", "Waving for a hint is on."),
    "paused": ("Going on.", "Paused."),
}


def why_no_game(state: State) -> str:
    if state.wish.deal:
        return "The game begins once its cards are laid out."
    if isinstance(state.phase, Gathering):
        return "This game is over. Gather the cards, and deal again."
    return "No game is on the table yet. Deal, and let all 52 cards show."


def waiting(state: State) -> str:
    """Return the words for a game that has been asked for, while there is no camera to see it."""
    deal = state.wish.deal
    if state.feed.frame or state.feed.observations or state.feed.source or not (deal or state.wish.first_game):
        return ""
    what = (
        "Your first game"
        if state.wish.first_game
        else f"Deal {deal.number}"
        if deal and deal.number
        else "Your position"
    )
    return f"{what} is waiting. {NO_CAMERA}"


def corrected(card_name: str | None) -> str:
    return f"Corrected: that is {f'the {card_name}' if card_name else 'not a card'}."
