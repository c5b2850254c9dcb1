"""A game in standard notation: a board, then its moves as pairs of places."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from .cards import Card
from .moves import CELLS, COLUMNS, HOME, Move
from .position import Position
from .review import move_between
from .rules import STANDARD, Rules
from .safe_moves import safe_moves
from .state import key_of
from .typed.words import plain

WORDS_A_LINE = 10
MOST_READINGS = 60  # of a list of moves that are followed side by side
_MOVE = re.compile(r"[1-8a-dh]{2}(?:v[1-9a-d])?|(?:10|[2-9ATJQK])[CDHS]:[1-8a-dh]", re.IGNORECASE)
_NUMBERING = re.compile(r"\b\d+[.)](?=\s)")
_SOLVE_LINE = re.compile(r"\s*\d+\. (\w\w)  (\S+) .*from .* to ")
_DEAL = re.compile(r"(?:\b(?:deal|game)\b[\s:#]*|#)(\d{1,12})\b", re.IGNORECASE)
_RULES = re.compile(r"# House rules:(?: --cells (\d))?( --relaxed)?( --from-foundation)?")


@dataclass(frozen=True)
class Replay:
    history: tuple[Position, ...]
    moves: tuple[Move | None, ...]  # between those positions; None where the text gave a new board
    refusal: str = ""  # names the first illegal move, at which the replay stopped


def write(history: Sequence[Position]) -> str:
    """Where the table was read anew, another board follows."""
    lines, words, now = [str(history[0]), *_house_rules(history[0].rules)], [], history[0]
    for position in (*history[1:], None):
        if position and (move := move_between(now, position)):
            words.append(word_for(now, move))
            now = now.after(move)
        elif not position or key_of(position) != key_of(now):
            lines += [" ".join(words[start : start + WORDS_A_LINE]) for start in range(0, len(words), WORDS_A_LINE)]
            if position:
                lines, words, now = [*lines, "", str(position)], [], position
    return "\n".join(lines)


def word_for(position: Position, move: Move) -> str:
    """What `Position.move` reads back as this move."""
    if move.source == HOME and position.move(str(move)) != move:
        return f"{move.cards[0]}:{move.target}"
    to_empty_column = move.target in COLUMNS and not position.pile(move.target)
    if to_empty_column and (len(move.cards) > 1 or position.move(str(move)) != move):
        return f"{move}v{len(move.cards):x}"
    return str(move)


def read(text: str, rules: Rules = STANDARD, deal: int | None = None) -> Replay:
    """The game starts from a board in the text, or from `deal`, or from the deal that the text's title names."""
    if rules == STANDARD and (house := _RULES.search(text)):
        rules = Rules(cells=int(house[1] or 4), relaxed=bool(house[2]), from_foundation=bool(house[3]))
    lines = [plain(line) for line in text.splitlines()]
    history: list[Position] = []
    moves: list[Move | None] = []
    start = 0
    while start < len(lines):
        position, start = _board(lines, start, rules, None if history else deal)
        end = next((n for n in range(start, len(lines)) if lines[n].startswith("Foundations:")), len(lines))
        played = _play(position, [(number + 1, word) for number in range(start, end) for word in _words(lines, number)])
        moves += [None, *played.moves] if history else played.moves
        history += played.history
        if played.refusal:
            return Replay(tuple(history), tuple(moves), played.refusal)
        start = end
    if not history:
        raise ValueError("There is no game here: write a board or 'Deal 617', and then moves such as '5a 2h'.")
    return Replay(tuple(history), tuple(moves))


def _house_rules(rules: Rules) -> list[str]:
    flags = {
        f"--cells {rules.cells}": rules.cells != 4,
        "--relaxed": rules.relaxed,
        "--from-foundation": rules.from_foundation,
    }
    return [] if rules == STANDARD else [" ".join(["# House rules:", *filter(flags.get, flags)])]


def _board(lines: list[str], start: int, rules: Rules, deal: int | None) -> tuple[Position, int]:
    """The board that begins at that line, and the line after it. `2h` and `ac` are cards as well as moves."""
    ends = [number for number in range(start, len(lines)) if _is_of_moves(lines[number])]
    ends = [*ends[:9], len(lines)]  # eight columns, at the most, may look like moves
    if deal is not None:
        return Position.deal(deal, rules), ends[0]
    next_board = [n for n in range(start, len(lines)) if lines[n].startswith("Foundations:")][1:2]
    faults = []
    for end in sorted(ends + next_board):
        try:
            return Position.parse("\n" * start + "\n".join(lines[start:end]), rules), end
        except ValueError as fault:
            faults.append(fault)
    if "no board here" not in str(faults[0]):
        raise faults[0]
    if named := _DEAL.search("\n".join(lines[start : ends[0]])):
        return Position.deal(int(named[1]), rules), ends[0]
    raise ValueError("These moves have no board. Write one above them, or give their deal with --deal N.")


def _split(line: str) -> list[str]:
    if told := _SOLVE_LINE.match(line):  # as `solve` prints it
        return [f"{Card.parse(told[2])}:{told[1][1]}"]
    return re.findall(r"[^\s,;.]+", _NUMBERING.sub(" ", line.partition("#")[0]))


def _is_of_moves(line: str) -> bool:
    words = _split(line)
    return bool(words) and 2 * sum(bool(_MOVE.fullmatch(word)) for word in words) > len(words)


def _words(lines: list[str], number: int) -> list[str]:
    words = _split(lines[number])
    if not _is_of_moves(lines[number]) and any(len(word) > 4 for word in words):
        return []  # a remark, or a ruler
    for word in words:
        if not _MOVE.fullmatch(word):
            raise ValueError(f"Line {number + 1}: {word!r} is not a move: write two places, such as 35, 2h or a4.")
    return words


def _nothing(position: Position) -> list[Move]:
    return []


def _as_microsoft_does(position: Position) -> list[Move]:
    """Aces, twos, and a card that no card still out could lie on."""
    tops = ((card, place) for place in (*COLUMNS, *CELLS) for card in position.pile(place)[-1:])
    return [
        Move((card,), place, HOME)
        for card, place in tops
        if position.foundations[card.suit] + 1 == card.rank
        and card.rank <= max(2, 1 + min(position.foundations[suit] for suit in ((0, 3) if card.red else (1, 2))))
    ]


@dataclass(frozen=True)
class _Reading:
    """One way to take the text. It does not say which cards go home unwritten, or how many go to an empty column."""

    automatic: Callable[[Position], list[Move]]
    history: tuple[Position, ...]
    moves: tuple[Move, ...] = ()

    def after(self, move: Move) -> "_Reading":
        return replace(self, history=(*self.history, self.history[-1].after(move)), moves=(*self.moves, move))

    def settled(self) -> "_Reading":
        reading = self
        while homeward := self.automatic(reading.history[-1]):
            reading = reading.after(homeward[0])
        return reading

    def followed_by(self, word: str, shortest_first: bool) -> Iterator["_Reading"]:
        position = self.history[-1]
        try:
            move = position.move(word)
        except ValueError:
            return
        open_ended = len(word) == 2 and move.target in COLUMNS and not position.pile(move.target)
        starts = range(len(move.cards) if open_ended else 1)
        for start in reversed(starts) if shortest_first else starts:
            if not position.check(part := replace(move, cards=move.cards[start:])):
                yield self.after(part).settled()


def _play(position: Position, words: list[tuple[int, str]]) -> Replay:
    """Every reading is followed for as long as it is legal, the likeliest first."""
    counts_its_runs = any("v" in word.lower() for _, word in words)
    readings = [_Reading(automatic, (position,)).settled() for automatic in (_nothing, _as_microsoft_does, safe_moves)]
    readings += [_Reading(automatic, (position,)) for automatic in (_as_microsoft_does, safe_moves)]  # from move 1 on
    for made, (line, word) in enumerate(words, 1):
        distinct: dict[object, _Reading] = {}
        for reading in readings:
            for longer in reading.followed_by(word, counts_its_runs):
                distinct.setdefault((longer.automatic, longer.history[-1]), longer)
        if not distinct:
            refusal = f"Move {made}, {word} on line {line}, is illegal: {_why_not(readings[0].history[-1], word)}"
            return Replay(readings[0].history, readings[0].moves, refusal)
        readings = list(islice(distinct.values(), MOST_READINGS))
    best = next((reading for reading in readings if reading.history[-1].won), readings[0])
    return Replay(best.history, best.moves)


def _why_not(position: Position, word: str) -> str:
    try:
        foul = position.check(position.move(word))
    except ValueError as error:
        return str(error)
    assert foul
    return foul.reason
