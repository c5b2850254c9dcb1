"""The command that tells how to play."""

import textwrap
from argparse import Namespace
from itertools import zip_longest

from ...engine.cards import Card
from ...engine.how_to_play import ARROW, how_to_play
from ..errors import DONE
from .arguments import rules_of

WIDTH = 78


def rules(options: Namespace) -> int:
    for topic in how_to_play(rules_of(options)):
        print(topic.title, textwrap.fill(topic.text, WIDTH), "", sep="\n")
        piles = [[_drawn(card) for card in pile] or ["[ ]"] for pile in topic.picture]
        for row in zip_longest(*piles, fillvalue=""):
            print("   ", *(f"{card:>3}" for card in row), sep="  ")
        print()
    return DONE


def _drawn(card: str) -> str:
    return card if card == ARROW else Card.parse(card).name
