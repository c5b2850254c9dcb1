"""The compiled search. It is dense on purpose; tests hold it to the readable rules in `rules.py`.

A state records what each card lies on, so positions that differ only in the order of columns or cells
are the same state. Safe moves to the foundations are made at once, and are not searched.
"""

# Once compiled, `int` and `np.int64` are one type.
# mypy: disable-error-code="assignment"

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

# What a card can lie on, besides another card. TABLE also stands for "no card".
TABLE, CELL, HOME = 52, 53, 54
# A node is one row of bytes: 52 for what each card lies on, then these.
TOPS, HELD, RANKS, MOVED, ONTO, DEPTH = 52, 60, 64, 68, 69, 70
HASH_WORD = 9  # of the row read as 64-bit words
PARENT_INT, NEXT_INT = 20, 21  # of the row read as 32-bit integers
SCORE_SHORTS = 44  # of the row read as 16-bit integers: the score of each column
ROW_BYTES = 104
ALL_HOME = 0x0D0D0D0D  # the four RANKS bytes of a won game
# The search's own state, kept in an array so that it can be resumed.
COUNT, CURSOR, SLOTS, LEVEL, SPENT, GOAL, WIDTH, CELLS, RELAXED, COMEBACK, BOUND = range(11)
RUNNING, WON, EXHAUSTED, FULL = range(4)
SCORES = 2048  # a state's score is clipped to this range
LEVELS = 120  # a beam gives up at this depth
MOST_CHILDREN = 160

_NUMBERS = np.arange(52)
_RANK, _RED = _NUMBERS // 4, np.isin(_NUMBERS % 4, (1, 2))
_BITS = 1 << _NUMBERS.astype(np.int64)
HIGHER = np.array([_BITS[rank < _RANK].sum() for rank in _RANK])
HIGHER_OF_SUIT = np.array([_BITS[card + 4 :: 4].sum() for card in _NUMBERS])
GOES_ON = np.zeros((64, 64), np.uint8)
GOES_ON[:52, :52] = (_RANK[:, None] + 1 == _RANK) & (_RED[:, None] != _RED)
ZOBRIST = np.random.default_rng(0).integers(0, 2**62, (52, 64))


def _compiled(inline: str = "always") -> Callable[[Callable[..., Any]], Any]:
    def compile_it(function: Callable[..., Any]) -> Any:
        # Nothing here allocates, and without reference counting the search is much faster.
        options = {"nogil": True, "_nrt": False, "inline": inline, "error_model": "numpy"}
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # neither the package's folder nor the user's cache can be written
            return numba.njit(**options)(function)

    return compile_it


@intrinsic
def _ones(_context: Any, value: Any) -> Any:
    return value(value), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


@_compiled()
def _at(number: int) -> np.uint64:
    """An unsigned index, for which numba emits no test for a negative one."""
    return np.uint64(number)


@_compiled()
def _column_score(row: np.ndarray, column: int, weights: np.ndarray) -> int:
    """How hard a column is to clear."""
    card = row[_at(TOPS + column)]
    if card == TABLE:
        return 0
    above = blockers = suit_blockers = heads = depth = on_next = on_second = 0
    bottom = card
    while card != TABLE:
        below = row[card]
        blockers |= above & HIGHER[card]
        suit_blockers |= above & HIGHER_OF_SUIT[card]
        wait = np.int64(card >> 2) - np.int64(row[_at(RANKS + (card & 3))])
        on_next += depth * (wait == 0)
        on_second += depth * (wait == 1)
        heads |= (1 - np.int64(GOES_ON[card, below])) << card
        above |= 1 << np.int64(card)
        depth += 1
        bottom, card = card, below
    return (
        weights[0] * _ones(suit_blockers)
        + weights[1] * _ones(suit_blockers & heads)
        + weights[2] * _ones(blockers)
        + weights[3] * _ones(blockers & heads)
        + weights[4] * _ones(heads)
        + weights[5] * on_next
        + weights[6] * on_second
        + weights[7] * (12 - (bottom >> 2))
        + weights[8]
    )


@_compiled()
def _rest_score(row: np.ndarray, weights: np.ndarray) -> int:
    """The part of the score that is in no single column."""
    held = waits = gaps = 0
    away = 52
    for cell in range(4):
        card = row[HELD + cell]
        held += card != TABLE
        waits += (card != TABLE) * (np.int64(card >> 2) - np.int64(row[_at(RANKS + (card & 3))]))
        away -= row[RANKS + cell]
    for column in range(8):
        gaps += row[TOPS + column] == TABLE
    room = 4 - held + gaps
    return (
        weights[9] * away
        + weights[10] * held
        + weights[11] * waits
        + weights[12] * (room == 0)
        + weights[13] * (room <= 1)
        + weights[14] * (room <= 2)
    )


@_compiled()
def _place(row: np.ndarray, source: int, card: int, target: int) -> int:
    """Move `card` and what lies on it between two offsets of the row. Returns the change of the hash."""
    below = row[_at(card)]
    top = card
    if source >= RANKS:
        row[_at(source)] -= 1
    elif source >= HELD:
        row[_at(source)] = TABLE
    else:
        top = np.int64(row[_at(source)])
        row[_at(source)] = below
    if target >= RANKS:
        onto = HOME
        row[_at(target)] += 1
    else:
        onto = CELL if target >= HELD else np.int64(row[_at(target)])
        row[_at(target)] = top
    row[_at(card)] = onto
    return ZOBRIST[_at(card), below] ^ ZOBRIST[_at(card), _at(onto)]


@_compiled()
def _send_safe_home(row: np.ndarray, comeback: int) -> int:
    change, again = 0, True
    while again:
        again = False
        for source in range(TOPS, RANKS):
            card = np.int64(row[_at(source)])
            suit, rank = card & 3, card >> 2
            if card != TABLE and row[_at(RANKS + suit)] == rank:
                opposite = np.int64(min(row[_at(RANKS + (suit ^ 1))], row[_at(RANKS + (suit ^ 2))]))
                twin = np.int64(row[_at(RANKS + 3 - suit)])
                if rank <= (min(opposite, twin) if comeback else max(opposite, min(opposite + 1, twin + 2))):
                    change ^= _place(row, source, card, RANKS + suit)
                    again = True
    return change


@_compiled()
def _list_moves(row: np.ndarray, state: np.ndarray, moves: np.ndarray) -> int:
    """Fill `moves` with source, card and target, packed. Of equal empty places only the first is used."""
    count = gaps = wanted = 0
    gap = cell = -1
    free = state[CELLS]
    for place in range(HELD - 1, TOPS - 1, -1):
        top = np.int64(row[_at(place)])
        if top == TABLE:
            gap, gaps = place, gaps + 1
        elif top >= 4:
            wanted |= (1 << ((top - 4) ^ 1)) | (1 << ((top - 4) ^ 2))
    for place in range(RANKS - 1, HELD - 1, -1):
        if row[_at(place)] == TABLE:
            cell = place
        else:
            free -= 1
    limit = 26 if state[RELAXED] else (free + 1) << gaps
    for source in range(TOPS, RANKS + 4 * state[COMEBACK]):
        card = np.int64(row[_at(source)])
        if source >= RANKS:
            card = (card - 1) * 4 + source - RANKS if card else TABLE
        if card == TABLE:
            continue
        if source < RANKS and row[_at(RANKS + (card & 3))] == card >> 2:
            moves[_at(count)] = source << 16 | card << 8 | RANKS + (card & 3)
            count += 1
        if free > 0 and not HELD <= source < RANKS:
            moves[_at(count)] = source << 16 | card << 8 | cell
            count += 1
        for length in range(1, limit + 1):
            below = row[_at(card)]
            if wanted >> card & 1:
                for target in range(TOPS, HELD):
                    if GOES_ON[_at(card), row[_at(target)]]:
                        moves[_at(count)] = source << 16 | card << 8 | target
                        count += 1
            if gaps and below != TABLE and 2 * length <= limit:
                moves[_at(count)] = source << 16 | card << 8 | gap
                count += 1
            if not GOES_ON[_at(card), below]:
                break
            card = np.int64(below)
    return count


@_compiled()
def _is_new(words: np.ndarray, table: np.ndarray, slots: int, node: int) -> bool:
    """Enter a node in the hash table unless its state is there. States are compared whole: `lost` is a proof."""
    new = words[_at(node)]
    slot = new[HASH_WORD] & (slots - 1)
    tag = new[HASH_WORD] >> 32 << 32
    while table[_at(slot)]:
        if table[_at(slot)] >> 32 << 32 == tag:
            old = words[_at((table[_at(slot)] & 0xFFFFFFFF) - 1)]
            differs = (old[6] ^ new[6]) & 0xFFFFFFFF
            for word in range(6):
                differs |= old[word] ^ new[word]
            if not differs:
                return False
        slot = (slot + 1) & (slots - 1)
    table[_at(slot)] = tag | (node + 1)
    return True


@_compiled("never")
def _resize(words: np.ndarray, table: np.ndarray, state: np.ndarray, slots: int) -> None:
    state[SLOTS] = slots
    for slot in range(slots):
        table[slot] = 0
    for node in range(state[COUNT]):
        _is_new(words, table, slots, node)


@_compiled("never")
def advance(
    rows: np.ndarray,
    shorts: np.ndarray,
    ints: np.ndarray,
    words: np.ndarray,
    table: np.ndarray,
    queue: np.ndarray,
    moves: np.ndarray,
    state: np.ndarray,
    weights: np.ndarray,
    expansions: int,
) -> int:
    """Expand up to `expansions` nodes. `rows`, `shorts`, `ints` and `words` are views of the same memory.

    With a WIDTH of 0 this is a best-first search, and complete. Otherwise it is a beam: it expands that
    many of the best states at each depth, where depth counts the moves that send no card home.
    """
    width = state[WIDTH]
    buckets = SCORES * (min(state[BOUND], LEVELS) if width else 1)
    if state[COUNT] == 0:
        _send_safe_home(rows[0], state[COMEBACK])
        words[0, HASH_WORD] = 0
        for card in range(52):
            words[0, HASH_WORD] ^= ZOBRIST[card, rows[0, card]]
        if words[0, 8] & 0xFFFFFFFF == ALL_HOME:
            return WON
        for bucket in range(buckets):
            queue[bucket] = -1
        queue[0], ints[0, NEXT_INT], state[COUNT] = 0, -1, 1
        _resize(words, table, state, 4096)
    for _ in range(expansions):
        cursor = state[CURSOR]
        if width and state[SPENT] >= width:
            cursor = (state[LEVEL] + 1) * SCORES
        while cursor < buckets and queue[_at(cursor)] < 0:
            cursor += 1
        if cursor >= buckets:
            return EXHAUSTED
        if state[COUNT] + MOST_CHILDREN > len(rows):
            return FULL
        if 2 * state[COUNT] > state[SLOTS] and state[SLOTS] < len(table):
            _resize(words, table, state, min(4 * state[SLOTS], len(table)))
        if cursor // SCORES != state[LEVEL]:
            state[LEVEL], state[SPENT] = cursor // SCORES, 0
        state[SPENT] += 1
        node = _at(queue[_at(cursor)])
        queue[_at(cursor)] = ints[node, NEXT_INT]
        parent = rows[node]
        if node == 0:
            for column in range(8):
                shorts[0, SCORE_SHORTS + column] = _column_score(parent, column, weights)
        lifted = lifted_score = -1
        for number in range(_list_moves(parent, state, moves)):
            move = moves[_at(number)]
            source, card, target = move >> 16, move >> 8 & 255, move & 255
            new = _at(state[COUNT])
            child = rows[new]
            for word in range(ROW_BYTES // 8):
                words[new, word] = words[node, word]
            change = _place(child, source, card, target)
            child[MOVED], child[ONTO] = card, child[_at(card)]
            # Only a card sent home, or one laid bare that could be, makes a move to the foundations safe.
            bared = parent[_at(card)]
            homeward = max(source, target) >= RANKS
            if homeward or (bared < TABLE and child[_at(RANKS + (bared & 3))] == bared >> 2):
                sent = _send_safe_home(child, state[COMEBACK])
                change ^= sent
                homeward |= sent != 0
            words[new, HASH_WORD] = words[node, HASH_WORD] ^ change
            if not _is_new(words, table, state[SLOTS], np.int64(new)):
                continue
            state[COUNT] += 1
            ints[new, PARENT_INT] = node
            if homeward:
                if words[new, 8] & 0xFFFFFFFF == ALL_HOME:
                    state[GOAL] = new
                    return WON
                for column in range(8):
                    shorts[new, SCORE_SHORTS + column] = _column_score(child, column, weights)
            else:
                if source < HELD:
                    if card != lifted:
                        lifted, lifted_score = card, _column_score(child, source - TOPS, weights)
                    shorts[new, _at(SCORE_SHORTS + source - TOPS)] = lifted_score
                if target < HELD:
                    shorts[new, _at(SCORE_SHORTS + target - TOPS)] = _column_score(child, target - TOPS, weights)
            score = _rest_score(child, weights)
            for column in range(8):
                score += shorts[new, SCORE_SHORTS + column]
            bucket = min(max(score >> 2, 0), SCORES - 1)
            if width:
                child[DEPTH] += (target < RANKS) + (source >= RANKS)
                bucket += np.int64(child[DEPTH]) * SCORES
                if bucket >= buckets:
                    continue
            ints[new, NEXT_INT], queue[_at(bucket)] = queue[_at(bucket)], new
            cursor = min(cursor, bucket)
        state[CURSOR] = cursor
    return RUNNING
