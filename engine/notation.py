"""A game in standard notation: a board, then its moves as pairs of places."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from .moves import COLUMNS, HOME, Move
from .position import Position
from .replay import Replay, Replayer
from .rules import STANDARD, Rules
from .state import is_fresh_deal, key_of
from .turns import move_between
from .typed.move_lines import Doubt, Title, Unclear, WrittenMove
from .typed.solution import Entry, WrittenBoard, entries_of

WORDS_A_LINE = 10
MOST_TITLES = 8  # above the moves, among which the moves may single out their deal
_FOUL = "# An illegal move was left standing."
_RULES = re.compile(r"# House rules:(?: --cells (\d))?( --relaxed)?( --from-foundation)?")


def write(history: Sequence[Position], after_fouls: Collection[Position] = ()) -> str:
    """Return the first board and the moves. Where no legal move led on, another board follows.

    Those in `after_fouls` get a comment, by which the illegal move still counts as a move when the text is read.
    """
    lines, words, now = [str(history[0]), *_house_rules(history[0].rules)], [], history[0]
    for position in (*history[1:], None):
        if position and (move := move_between(now, position)):
            words.append(word_for(now, move))
            now = now.after(move)
        elif not position or key_of(position) != key_of(now):
            lines += [" ".join(words[start : start + WORDS_A_LINE]) for start in range(0, len(words), WORDS_A_LINE)]
            if position:
                lines, words, now = (
                    [*lines, "", *([_FOUL] if position in after_fouls else []), str(position)],
                    [],
                    position,
                )
    return "\n".join(lines)


def word_for(position: Position, move: Move) -> str:
    """Return the word that `Position.move` reads back as this move."""
    if move.source == HOME and position.move(str(move)) != move:
        return f"{move.cards[0]}:{move.target}"
    to_empty_column = move.target in COLUMNS and not position.pile(move.target)
    if to_empty_column and (len(move.cards) > 1 or position.move(str(move)) != move):
        return f"{move}v{len(move.cards):x}"
    return str(move)


def _house_rules(rules: Rules) -> list[str]:
    flags = {
        f"--cells {rules.cells}": rules.cells != 4,
        "--relaxed": rules.relaxed,
        "--from-foundation": rules.from_foundation,
    }
    return [] if rules == STANDARD else [" ".join(["# House rules:", *filter(flags.get, flags)])]


def read(text: str, rules: Rules = STANDARD, deal: int | None = None) -> Replay:
    """Replay the game from a board in the text, or from `deal`, or from the deal that the text's title names.

    Raise ValueError if a line is not understood and may matter, or if the text holds a second game.
    """
    if rules == STANDARD and (house := _RULES.search(text)):
        rules = Rules(cells=int(house[1] or 4), relaxed=bool(house[2]), from_foundation=bool(house[3]))
    entries = _with_h_for_home(list(entries_of(text)))
    heading = list(takewhile(lambda entry: not isinstance(entry, WrittenMove), entries))
    if board := next((entry for entry in heading if isinstance(entry, WrittenBoard)), None):
        start = Position(*board.parts, rules)
        if deal is not None and start != Position.deal(deal, rules):
            raise ValueError(f"Line {board.line}: this board is not deal {deal}. Remove it, or leave --deal out.")
        lines = text.splitlines()
        boards = [entry for entry in entries if isinstance(entry, WrittenBoard)]
        after_fouls = (Position(*one.parts, rules) for one in boards if lines[one.line - 2 : one.line - 1] == [_FOUL])
        return replace(_replay(start, _below(board, entries)), after_fouls=tuple(after_fouls))
    titles = [entry for entry in heading if isinstance(entry, Title)]
    if deal is not None:
        return _replay(Position.deal(deal, rules), _below(titles[-1], entries) if titles else entries)
    if titles:
        return _replay_from_title(titles, entries, rules)
    if not entries:
        raise ValueError("There is no game here: write a board or 'Deal 617', and then moves such as '5a 2h'.")
    raise ValueError("These moves have no board. Write one above them, or give their deal with --deal N.")


def _with_h_for_home(entries: list[Entry]) -> list[Entry]:
    """Some write `f` for the foundations. Beside `h` it may mean any free cell, or a sixth one."""
    words = [entry.word.lower() for entry in entries if isinstance(entry, WrittenMove)]
    has_h = any(word.endswith(HOME) for word in words)

    def respelled(entry: Entry) -> Entry:
        if not isinstance(entry, WrittenMove) or "f" not in entry.word.lower():
            return entry
        if has_h:
            text = f"{entry.word!r} has f where other moves have h. Write h for home, and a to d for the free cells."
            return Unclear(entry.line, Doubt.HOLDS_MOVES, text)
        return WrittenMove(entry.line, entry.word.replace("f", "h").replace("F", "H"))

    return list(map(respelled, entries))


def _below(start: Title | WrittenBoard, entries: list[Entry]) -> list[Entry]:
    """Return the entries after the game's start. Anything may stand above it but moves."""
    index = entries.index(start)
    for entry in entries[:index]:
        if isinstance(entry, Unclear) and entry.doubt is Doubt.HOLDS_MOVES:
            raise entry.refusal()
    return entries[index + 1 :]


def _replay_from_title(titles: list[Title], entries: list[Entry], rules: Rules) -> Replay:
    """A post may name several numbers, as in `Reply #3: game 617`. The deal is the one that the moves fit."""
    deals = list(dict.fromkeys(title.deal for title in titles))
    rest = _below(titles[0], entries)
    if len(deals) == 1:
        return _replay(Position.deal(deals[0], rules), rest)
    replays = [_replay(Position.deal(deal, rules), rest) for deal in deals[:MOST_TITLES] if deal]
    fitting = [replay for replay in replays if not replay.refusal]
    if len(fitting) != 1 or len(deals) > MOST_TITLES:
        raise ValueError(
            f"Line {titles[-1].line}: I can't tell if this is deal {deals[0]} or {deals[-1]}. Add --deal N."
        )
    return fitting[0]


def _replay(start: Position, entries: list[Entry]) -> Replay:
    """A sentence that may be a move, or a title among the moves, is taken for a remark only if the game is won."""
    _refuse_what_is_no_remark(entries)
    moves = [entry for entry in entries if isinstance(entry, WrittenMove)]
    replayer = Replayer(start, shortest_first=any("v" in move.word.lower() for move in moves))
    doubts: list[ValueError] = []
    made, played, refusal = 0, 0, ""  # the moves that were made, and the entries up to the last of them
    for index, entry in enumerate(entries):
        if isinstance(entry, Unclear):
            doubts.append(entry.refusal())
        elif isinstance(entry, Title) and 0 < made < len(moves):
            doubts.append(_second_game(entry.line))
        elif isinstance(entry, WrittenBoard) and not replayer.reach(board := Position(*entry.parts, start.rules)):
            if replayer.position.won or _is_another_deal(board, start):
                raise _second_game(entry.line)
            replayer.jump_to(board)
        elif isinstance(entry, WrittenMove):
            if not (reason := replayer.play(entry.word)):
                made, played = made + 1, index + 1
                continue
            if replayer.position.won:
                _refuse_more_than_spare_moves(entries[played:])
            else:
                refusal = f"Move {made + 1}, {entry.word} on line {entry.line}, is illegal: {reason}"
            break
    if doubts and (refusal or not replayer.may_be_won):
        raise doubts[0]
    return replayer.replay(refusal)


def _refuse_what_is_no_remark(entries: list[Entry]) -> None:
    for entry in entries:
        if isinstance(entry, Unclear) and entry.doubt is not Doubt.MENTIONS_A_MOVE:
            raise entry.refusal()


def _refuse_more_than_spare_moves(after_the_win: list[Entry]) -> None:
    """Allow one move too many, or any number of moves home, which the writer's program may not have made by itself."""
    moves = [entry for entry in after_the_win if isinstance(entry, WrittenMove)]
    for entry in after_the_win:
        if isinstance(entry, Title | WrittenBoard) and entry.line <= moves[-1].line:
            raise _second_game(entry.line)
    if len(moves) > 1 and not all(move.word.lower().endswith(HOME) for move in moves):
        raise ValueError(f"Line {moves[0].line}: the moves go on after the game is won. Give one game at a time.")


def _is_another_deal(board: Position, start: Position) -> bool:
    """Return whether the cards were dealt again. A table that was only read anew keeps most of its buried cards."""
    if not is_fresh_deal(board):
        return False
    kept = {column[:3] for column in board.columns} & {column[:3] for column in start.columns}
    return board == start or not kept


def _second_game(line: int) -> ValueError:
    return ValueError(f"Line {line}: a second game seems to begin here. Give one game at a time.")
