"""The compiled search. It is dense on purpose; tests hold it to the readable rules in `fouls.py`.

A state records what each card lies on, so positions that differ only in the order of columns or cells
are the same state. Safe moves to the foundations are made at once, and are not searched.
"""

# Once compiled, `int` and `np.int64` are one type.
# mypy: disable-error-code="assignment, return-value"

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import intrinsic

from .search_cache import compiled_once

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
COUNT, CURSOR, SLOTS, LEVEL, SPENT, GOAL = range(6)
CUTOFF, WITHIN = 6, 7  # of a beam's next level: the worst score that may yet be expanded, and how many are no worse
WIDTH, CELLS, RELAXED, COMEBACK, BOUND = range(8, 13)
RUNNING, WON, EXHAUSTED, FULL = range(4)
SCORES = 2048  # a state's score is clipped to this range
LEVELS = 120  # a beam gives up at this depth
MOST_CHILDREN = 160
LEAP = 15  # of the best-first weights: by how many buckets a child must beat its parent to be followed at once
TALLY = SCORES * LEVELS  # after its buckets, the queue counts the next level's nodes by score
# A beam's weights are tables, laid end to end. A card's wait is how many of its suit must go home before it.
TABLE_SIZES = (
    4 * 8,  # BLOCK: by a card's part in its run, and how much longer it waits than the first wanted card beneath it
    2 * 13,  # WAIT: by whether it heads a run, and its wait
    5 * 6,  # DIG: by a short wait, and the cards on it
    4 * 5,  # DIG_RUNS: by a short wait, and the runs on it
    13,  # BOTTOM: by the rank at the bottom of a column
    8,  # LENGTH: by a column's length
    13,  # PARKED: by the wait of a card in a cell
    5,  # FULL_CELLS: by their number
    6,  # ROOM: by the free cells and empty columns together
    4,  # SINGLES: cards not home; runs, and parked cards, that have a card to go on; the spread of the foundations
)
BLOCK, WAIT, DIG, DIG_RUNS, BOTTOM, LENGTH, PARKED, FULL_CELLS, ROOM, SINGLES = (
    sum(TABLE_SIZES[:table]) for table in range(len(TABLE_SIZES))
)

_NUMBERS = np.arange(52)
_RANK, _RED = _NUMBERS // 4, np.isin(_NUMBERS % 4, (1, 2))
_BITS = 1 << _NUMBERS.astype(np.int64)
HIGHER = np.array([_BITS[rank < _RANK].sum() for rank in _RANK])
LOWER_OF_SUIT = np.array([_BITS[card % 4 : card : 4].sum() for card in _NUMBERS])
GOES_ON = np.zeros((64, 64), np.uint8)
GOES_ON[:52, :52] = (_RANK[:, None] + 1 == _RANK) & (_RED[:, None] != _RED)
TAKES = np.array([_BITS[GOES_ON[:52, base] > 0].sum() for base in range(64)])
ZOBRIST = np.random.default_rng(0).integers(0, 2**62, (52, 64))


def _compiled(inline: str = "always") -> Callable[[Callable[..., Any]], Any]:
    def compile_it(function: Callable[..., Any]) -> Any:
        # Nothing here allocates, and without reference counting the search is much faster.
        return compiled_once(function, nogil=True, _nrt=False, inline=inline, error_model="numpy")

    return compile_it


@intrinsic
def _ones(_context: Any, value: Any) -> Any:
    return value(value), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


@_compiled()
def _at(number: int) -> np.uint64:
    """Return an unsigned index, for which numba emits no test for a negative one."""
    return np.uint64(number)


@_compiled()
def _column_score(row: np.ndarray, column: int, weights: np.ndarray) -> int:
    """Return how hard a column is to clear."""
    card = row[_at(TOPS + column)]
    if card == TABLE:
        return 0
    above = blockers = heads = depth = on_next = on_second = 0
    bottom = card
    while card != TABLE:
        below = row[card]
        blockers |= above & HIGHER[card]
        wait = np.int64(card >> 2) - np.int64(row[_at(RANKS + (card & 3))])
        on_next += depth * (wait == 0)
        on_second += depth * (wait == 1)
        heads |= (1 - np.int64(GOES_ON[card, below])) << card
        above |= 1 << np.int64(card)
        depth += 1
        bottom, card = card, below
    return (
        weights[0] * _ones(blockers)
        + weights[1] * _ones(blockers & heads)
        + weights[2] * _ones(heads)
        + weights[3] * on_next
        + weights[4] * on_second
        + weights[5] * (12 - (bottom >> 2))
        + weights[6]
    )


@_compiled()
def _rest_score(row: np.ndarray, weights: np.ndarray) -> int:
    """Return the part of the score that is in no single column."""
    held = waits = gaps = parked = wanted = loose = 0
    away = 52
    for cell in range(4):
        card = row[HELD + cell]
        held += card != TABLE
        waits += (card != TABLE) * (np.int64(card >> 2) - np.int64(row[_at(RANKS + (card & 3))]))
        parked |= 1 << np.int64(card)
        away -= row[RANKS + cell]
    for column in range(8):
        card = row[TOPS + column]
        gaps += card == TABLE
        wanted |= TAKES[card]
        loose |= (1 - np.int64(GOES_ON[card, row[card] & 63])) << card
    room = 4 - held + gaps
    return (
        weights[7] * away
        + weights[8] * held
        + weights[9] * waits
        + weights[10] * (room == 0)
        + weights[11] * (room <= 1)
        + weights[12] * (room <= 2)
        - weights[13] * _ones(wanted & loose)
        - weights[14] * _ones(wanted & parked)
    )


@_compiled()
def _wait(row: np.ndarray, card: int) -> int:
    return np.int64(card >> 2) - np.int64(row[_at(RANKS + (card & 3))])


@_compiled()
def _column_estimate(row: np.ndarray, column: int, weights: np.ndarray, stack: np.ndarray) -> tuple[int, int]:
    """Return a beam's finer score, and the runs that must move since they cover a lower card of their suit."""
    card = np.int64(row[_at(TOPS + column)])
    if card == TABLE:
        return 0, 0
    length = runs = score = 0
    while card != TABLE:
        below, wait = np.int64(row[_at(card)]), _wait(row, card)
        score += (wait < 5) * (length > 0) * weights[_at(DIG + min(wait, 4) * 6 + min(length, 6) - 1)]
        score += (wait < 4) * (runs > 0) * weights[_at(DIG_RUNS + min(wait, 3) * 5 + min(runs, 5) - 1)]
        head = 1 - np.int64(GOES_ON[_at(card), _at(below)])
        stack[_at(length)] = wait << 8 | head << 7 | card
        length, runs, card = length + 1, runs + head, below
    card, least = stack[_at(length - 1)] & 63, stack[_at(length - 1)] >> 8
    score += weights[_at(BOTTOM + (card >> 2))] + weights[_at(LENGTH + min(length, 8) - 1)]
    beneath, counted, must_move = 1 << card, 0, 0
    for depth in range(length - 2, -1, -1):
        card, head, wait = stack[_at(depth)] & 63, stack[_at(depth)] >> 7 & 1, stack[_at(depth)] >> 8
        counted &= 1 - head
        first_to_block = np.int64(beneath & LOWER_OF_SUIT[_at(card)] != 0) & (1 - counted)
        score += weights[_at(BLOCK + (2 - 2 * head + first_to_block) * 8 + max(0, min(7, wait - least + 2)))]
        score += weights[_at(WAIT + head * 13 + wait)]
        counted, must_move = counted | first_to_block, must_move + first_to_block
        beneath, least = beneath | 1 << card, min(least, wait)
    return score, must_move


@_compiled()
def _rest_estimate(row: np.ndarray, weights: np.ndarray) -> int:
    score = held = gaps = parked = wanted = heads = home = highest = 0
    lowest = 13
    for cell in range(4):
        card, rank = np.int64(row[HELD + cell]), np.int64(row[RANKS + cell])
        if card != TABLE:
            score += weights[_at(PARKED + _wait(row, card))]
            held, parked = held + 1, parked | 1 << card
        home, lowest, highest = home + rank, min(lowest, rank), max(highest, rank)
    for column in range(8):
        gaps += row[TOPS + column] == TABLE
        wanted |= TAKES[row[TOPS + column]]
    for column in range(8):
        card = np.int64(row[TOPS + column])
        if card != TABLE:
            while GOES_ON[_at(card), row[_at(card)]]:
                card = np.int64(row[_at(card)])
            heads |= np.int64(row[_at(card)] != TABLE) << card
    return (
        score
        + weights[_at(FULL_CELLS + held)]
        + weights[_at(ROOM + min(4 - held + gaps, 5))]
        + weights[SINGLES] * (52 - home)
        + weights[SINGLES + 1] * _ones(wanted & heads)
        + weights[SINGLES + 2] * _ones(wanted & parked)
        + weights[SINGLES + 3] * (highest - lowest)
    )


@_compiled("never")
def estimates(rows: np.ndarray, weights: np.ndarray, stack: np.ndarray, scores: np.ndarray) -> None:
    """Return a beam's score of each row, for tuning."""
    for node in range(len(rows)):
        scores[node] = _rest_estimate(rows[node], weights)
        for column in range(8):
            scores[node] += _column_estimate(rows[node], column, weights, stack)[0]


@_compiled("never")
def _column_value(row: np.ndarray, column: int, weights: np.ndarray, stack: np.ndarray) -> int:
    """Return what a beam's node keeps of a column: its score, and in the low three bits the runs that must move."""
    score, must_move = _column_estimate(row, column, weights, stack)
    return score << 3 | min(must_move, 7)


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


@_compiled("never")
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


@_compiled("never")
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


@_compiled()
def _has_room(words: np.ndarray, table: np.ndarray, state: np.ndarray) -> bool:
    """Return whether one node's children fit. The hash table grows as it fills, so a short search clears little."""
    if 2 * state[COUNT] > state[SLOTS] and state[SLOTS] < len(table):
        _resize(words, table, state, min(4 * state[SLOTS], len(table)))
    return state[COUNT] + MOST_CHILDREN <= len(words)


@_compiled("never")
def _begin(rows: np.ndarray, ints: np.ndarray, words: np.ndarray, queue: np.ndarray, state: np.ndarray) -> bool:
    """Queue the first node, and return whether it is won already."""
    _send_safe_home(rows[0], state[COMEBACK])
    words[0, HASH_WORD] = 0
    for card in range(52):
        words[0, HASH_WORD] ^= ZOBRIST[card, rows[0, card]]
    for bucket in range(SCORES * (min(state[BOUND], LEVELS) if state[WIDTH] else 1)):
        queue[bucket] = -1
    queue[0], ints[0, NEXT_INT], state[COUNT] = 0, -1, 1
    return words[0, 8] & 0xFFFFFFFF == ALL_HOME


@_compiled()
def _make_child(rows: np.ndarray, words: np.ndarray, state: np.ndarray, node: int, move: int) -> bool:
    """Write it after the last node. True if any card went to or from the foundations."""
    source, card, target = move >> 16, move >> 8 & 255, move & 255
    new = _at(state[COUNT])
    child = rows[new]
    for word in range(ROW_BYTES // 8):
        words[new, word] = words[_at(node), word]
    bared = child[_at(card)]
    change = _place(child, source, card, target)
    child[MOVED], child[ONTO] = card, child[_at(card)]
    # Only a card sent home, or one laid bare that could be, makes a move to the foundations safe.
    homeward = max(source, target) >= RANKS
    if homeward or (bared < TABLE and child[_at(RANKS + (bared & 3))] == bared >> 2):
        sent = _send_safe_home(child, state[COMEBACK])
        change ^= sent
        homeward |= sent != 0
    words[new, HASH_WORD] ^= change
    return homeward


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
    """Expand up to `expansions` nodes, the best first. It is complete.

    `rows`, `shorts`, `ints` and `words` are views of the same memory.
    """
    if state[COUNT] == 0:
        if _begin(rows, ints, words, queue, state):
            return WON
        _resize(words, table, state, 4096)
        for column in range(8):
            shorts[0, SCORE_SHORTS + column] = _column_score(rows[0], column, weights)
    for _ in range(expansions):
        cursor = state[CURSOR]
        while cursor < SCORES and queue[_at(cursor)] < 0:
            cursor += 1
        if cursor >= SCORES:
            return EXHAUSTED
        if not _has_room(words, table, state):
            return FULL
        node = np.int64(queue[_at(cursor)])
        queue[_at(cursor)], own_bucket = ints[_at(node), NEXT_INT], cursor
        lifted = lifted_score = -1
        for number in range(_list_moves(rows[_at(node)], state, moves)):
            move, new = moves[_at(number)], _at(state[COUNT])
            source, card, target = move >> 16, move >> 8 & 255, move & 255
            homeward, child = _make_child(rows, words, state, node, move), rows[new]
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
            ints[new, NEXT_INT], queue[_at(bucket)] = queue[_at(bucket)], new
            cursor = min(cursor, bucket)
            # A child that is far better is followed at once. The node is queued again for its other children.
            if bucket < own_bucket - weights[LEAP]:
                ints[_at(node), NEXT_INT], queue[_at(own_bucket)] = queue[_at(own_bucket)], node
                break
        state[CURSOR] = cursor
    return RUNNING


@_compiled("never")
def advance_beam(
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
    """Do as `advance` does, with only the WIDTH best nodes at each depth. Moves home add no depth."""
    width, bound, stack = state[WIDTH], min(state[BOUND], LEVELS), moves[MOST_CHILDREN:]
    if state[COUNT] == 0:
        if _begin(rows, ints, words, queue, state):
            return WON
        _resize(words, table, state, 4096)
        for column in range(8):
            shorts[0, SCORE_SHORTS + column] = _column_value(rows[0], column, weights, stack)
        state[LEVEL] = -1
    for _ in range(expansions):
        cursor = (state[LEVEL] + 1) * SCORES if state[SPENT] >= width else state[CURSOR]
        while cursor < bound * SCORES and queue[_at(cursor)] < 0:
            cursor += 1
        if cursor >= bound * SCORES:
            return EXHAUSTED
        if not _has_room(words, table, state):
            return FULL
        if cursor // SCORES != state[LEVEL]:
            state[LEVEL], state[SPENT], state[CUTOFF], state[WITHIN] = cursor // SCORES, 0, SCORES - 1, 0
            for score in range(SCORES):
                queue[TALLY + score] = 0
        state[SPENT] += 1
        node = np.int64(queue[_at(cursor)])
        queue[_at(cursor)] = ints[_at(node), NEXT_INT]
        lifted = lifted_value = -1
        for number in range(_list_moves(rows[_at(node)], state, moves)):
            move, new = moves[_at(number)], _at(state[COUNT])
            source, card, target = move >> 16, move >> 8 & 255, move & 255
            homeward, child = _make_child(rows, words, state, node, move), rows[new]
            if homeward:
                for column in range(8):
                    shorts[new, SCORE_SHORTS + column] = _column_value(child, column, weights, stack)
            else:
                if source < HELD:
                    if card != lifted:
                        lifted, lifted_value = card, _column_value(child, source - TOPS, weights, stack)
                    shorts[new, _at(SCORE_SHORTS + source - TOPS)] = lifted_value
                if target < HELD:
                    shorts[new, _at(SCORE_SHORTS + target - TOPS)] = _column_value(child, target - TOPS, weights, stack)
            child[DEPTH] += (target < RANKS) + (source >= RANKS)
            depth = np.int64(child[DEPTH])
            score = must_move = 0
            for column in range(8):
                score += shorts[new, SCORE_SHORTS + column] >> 3
                must_move += shorts[new, SCORE_SHORTS + column] & 7
            if depth + must_move >= bound:
                continue
            ints[new, PARENT_INT] = node
            if words[new, 8] & 0xFFFFFFFF == ALL_HOME:
                state[GOAL] = new
                return WON
            score = min(max((score + _rest_estimate(child, weights) >> 1) + SCORES // 4, 0), SCORES - 1)
            is_next = depth == state[LEVEL] + 1
            # A node that could not be among the best is not even stored, which saves most visits to the table.
            if (is_next and score > state[CUTOFF]) or not _is_new(words, table, state[SLOTS], np.int64(new)):
                continue
            state[COUNT] += 1
            bucket = depth * SCORES + score
            ints[new, NEXT_INT], queue[_at(bucket)] = queue[_at(bucket)], new
            cursor = min(cursor, bucket)
            if is_next:
                queue[_at(TALLY + score)] += 1
                state[WITHIN] += 1
                while state[WITHIN] - queue[_at(TALLY + state[CUTOFF])] >= width:
                    state[WITHIN] -= queue[_at(TALLY + state[CUTOFF])]
                    state[CUTOFF] -= 1
        state[CURSOR] = cursor
    return RUNNING
