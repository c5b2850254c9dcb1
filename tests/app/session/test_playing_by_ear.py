"""A player who sees the table, hears only the spoken words and can only wave."""

import os
import re
from random import Random

import pytest

from freecell_cam import Card, Position, solve
from freecell_cam.engine.physical_board import CELL_PILES, COLUMN_PILES, HOME_PILES, PhysicalBoard

RANKS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
SUITS = ["clubs", "diamonds", "hearts", "spades"]
CARD = re.compile(rf"[Tt]he ({'|'.join(RANKS)}) of ({'|'.join(SUITS)})")
INSTRUCTION = re.compile(r"(?:Move|Then move|Put) (it|the [^.]*? of \w+) (?:back )?((?:onto|on|in|to an?|home)\b[^.]*)")


def cards_in(words):
    return [Card.of(RANKS.index(rank) + 1, SUITS.index(suit)) for rank, suit in CARD.findall(words)]


class PlayerByEar:
    def __init__(self, sitting):
        self._sitting, self.transcript = sitting, list(sitting.opening)

    @property
    def piles(self):
        return [tuple(Card(placed.card) for placed in pile) for pile in self._sitting.script.table.piles]

    def listen(self):
        said = self._sitting.listen()
        self.transcript += said
        return " ".join(said)

    def wave(self):
        self._sitting.wave()
        return self.listen()

    def carry(self, card, target):
        """Move a card and all that lie on it, and return what is said then."""
        (pile,) = (pile for pile in self.piles if card in pile)
        with self._sitting.script.actor.reaching():
            self._sitting.script.actor.carry(pile[pile.index(card) :], target)
        return self.listen()

    def obey(self, words):
        """Do what each instruction among these words says, and return all that is said meanwhile."""
        said = []
        for sentence in words.split(". "):
            if re.search(r"[Mm]ove [^:]* home\b", sentence) and " back " not in sentence:
                said += [self.carry(card, HOME_PILES[card.suit]) for card in self._homeward(sentence)]
            elif found := INSTRUCTION.search(sentence):
                said.append(self._move((cards_in(found[1]) or cards_in(words))[0], found[2]))
        assert said, f"no instruction in {words!r}"
        return " ".join(filter(None, said))

    def _homeward(self, sentence):
        """Yield the cards that the sentence sends home, each when its turn has come."""
        named, kept = map(cards_in, sentence.partition("but leave")[::2])
        if " up to " in sentence:
            named = [Card.of(rank, named[0].suit) for rank in range(named[0].rank, named[1].rank + 1)]
        yield from named
        while "starting with" in sentence and (free := [card for card in self._free_to_go_home() if card not in kept]):
            yield free[0]

    def _free_to_go_home(self):
        ends = (pile[-1] for pile in self.piles[:12] if pile)
        return [card for card in ends if card.rank == len(self.piles[HOME_PILES[card.suit]]) + 1]

    def _move(self, card, where):
        if bases := cards_in(where):
            (target,) = (number for number in COLUMN_PILES if self.piles[number][-1:] == (bases[0],))
        elif "home" in where or "foundation" in where:
            target = HOME_PILES[card.suit]
        else:
            target = next(
                number for number in (CELL_PILES if "cell" in where else COLUMN_PILES) if not self.piles[number]
            )
        return self.carry(card, target)

    def foul(self, luck):
        ends = [(number, pile[-1]) for number in COLUMN_PILES if (pile := self.piles[number])]
        fouls = [(card, target) for _, card in ends for target, base in ends if card != base and not card.goes_on(base)]
        return self.carry(*luck.choice(fouls))

    def blunder(self, luck, visited):
        """Fill the free cells and shift cards about, with no thought at all."""
        position = PhysicalBoard(tuple(self.piles)).position(Position.deal(1).rules)
        visited.add(PhysicalBoard.of(position).key)
        moves = [
            move
            for move in position.legal_moves()
            if move.cards[0].rank > 1 and PhysicalBoard.of(position.after(move)).key not in visited
        ] or position.legal_moves()
        if len(visited) > 4:  # Some deals are too forgiving to be lost by chance.
            moves = [move for move in moves if solve(position.after(move)).verdict == "lost"] or moves
        move = luck.choice([move for move in moves if move.target in "abcd"] or moves)
        return self.carry(move.cards[0], PhysicalBoard.of(position.after(move)).pile_of[move.cards[0]])


def play(player, luck):
    assert player.transcript[0] == "I have read the table."
    assert player.obey(player.wave()) == ""

    assert player.obey(player.foul(luck)) == "That is right again."

    visited, words = set(), ""
    while "For the way back, wave" not in words:
        assert len(visited) < 60, "the game could not be lost"
        words = player.blunder(luck, visited)
    words = player.wave()
    while "can be won again" not in words:
        words = player.obey(words)

    has_moved_a_run = False
    for _ in range(200):
        words = player.wave()
        if (
            " home" not in words
            and len(cards_in(re.split(r" onto | to an empty", words)[0])) > 1
            and not has_moved_a_run
        ):
            assert "card by card, wave again" in player.wave()
            words, has_moved_a_run = player.wave(), True
            while "The whole run has moved" not in words:
                words = player.obey(words)
        elif "Then move the run" in words and not has_moved_a_run:  # The next wave begins with that run.
            words = player.obey(words.partition(" Then ")[0])
        else:
            words = player.obey(words)
        if "You have won" in words:
            return has_moved_a_run
    pytest.fail("the hints did not lead to the win")


@pytest.mark.parametrize("deal", range(1, int(os.environ.get("DEALS_BY_EAR", 3)) + 1))
def test_a_deal_is_won_after_a_foul_a_lost_win_and_a_run_made_card_by_card(listener, deal):
    sitting = listener(Position.deal(deal))
    player = PlayerByEar(sitting)
    try:
        assert play(player, Random(deal)), "no hint named a run"
    finally:
        print("\n".join(player.transcript))
    assert all(len(pile) == 13 for pile in player.piles[12:])
    assert (sitting.game.illegal_moves, sitting.game.played_on) == (1, False)
