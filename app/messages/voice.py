"""What is being said aloud. One sentence sounds at a time, and the more urgent one wins."""

import re
from itertools import count

from ...engine.cards import SIGNS, SUIT_NAMES
from ..view.view import Speech
from .message import Priority

LETTERS_PER_SECOND = 14.0  # of a system's usual voice, with its pauses
BREATH = 0.5  # seconds of silence after a sentence, before one that can wait
RANK_WORDS = dict(
    zip(
        ("A", *map(str, range(2, 11)), "J", "Q", "K"),
        ("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king"),
        strict=True,
    )
)
_RANK = "10|[2-9AJQK]"
_numbers = count(1)  # shared by all sessions, since a page may go from one to another


class Voice:
    """Keeps track of the sentence that is sounding. The front ends make the sound."""

    def __init__(self) -> None:
        self.speech: Speech | None = None
        self._priority, self._ends_at = Priority.ADVICE, 0.0

    def expire(self, time: float) -> None:
        """Drop the sentence once it has had the time to be spoken, so that no screen begins it late."""
        if time >= self._ends_at:
            self.speech = None

    def has_room_for(self, priority: Priority) -> bool:
        return not (self.speech and self.speech.text) or priority > self._priority

    def begin(self, text: str, priority: Priority, time: float, speed: float) -> str:
        """Begin a sentence, and return it as it is spoken."""
        words = spoken(text)
        # Advice follows the last sentence even if a slow voice is still at it.
        self.speech = Speech(next(_numbers), words, interrupts=priority > Priority.ADVICE or bool(self.speech))
        self._priority, self._ends_at = priority, time + len(words) / (LETTERS_PER_SECOND * speed) + BREATH
        return words

    def cut_short(self) -> None:
        if self.speech:
            self.speech = Speech(next(_numbers), "", interrupts=True)


def spoken(text: str) -> str:
    """Return the text as a person would read it out. Voices skip suit signs."""

    def card(match: re.Match[str]) -> str:
        article, rank, sign = match.groups()
        return f"{article or 'the '}{RANK_WORDS[rank]} of {SUIT_NAMES[SIGNS.index(sign)]}"

    text = re.sub(rf"(\b(?:[Tt]he|[Aa]n?|[Yy]our) )?\b({_RANK})([{SIGNS}])", card, text)
    text = re.sub(rf"\b(red|black|an?) ({_RANK})\b", lambda match: f"{match[1]} {RANK_WORDS[match[2]]}", text)
    text = re.sub(r"\b0 (?=free|empty|other)", "no ", text).replace("…", "to").replace(" cm ", " centimetres ")
    return re.sub(r"(^|[.!?] )([a-z])", lambda match: match[1] + match[2].upper(), text)
