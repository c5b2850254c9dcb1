"""Looking back on a game: its length against the shortest known win, and the moves that could have been better."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from .analysis import EFFORT, only_winning_move
from .cards import counted
from .coach import QUICK_WIDTHS, Coach, known_length
from .moves import Move
from .phrases import name_move
from .position import Position
from .principles import broken_principles
from .safe_moves import is_decided, safe_moves
from .solver import BEAM_WIDTHS, Checkpoint, carry_on, effort_limit, solutions
from .state import key_of
from .turns import Turn, move_between, turns_of, with_whole_runs

COSTLIEST = 3  # the most moves that are blamed for their cost
SEVERAL = 3  # moves; a smaller cost is within the search's own error, and no person would see it
GREAT = 8  # moves; such a cost is checked with the widest beam, since narrow ones go far astray in a tight position
WIDE, WIDEST = BEAM_WIDTHS[2:]


@dataclass(frozen=True)
class Mistake:
    turn: Turn
    move: Move | None  # None where the table changed by no legal move
    better: Move
    cost: int | None  # the moves that it added to the coach's win; None if it lost the win
    taken_back: bool = False

    @property
    def text(self) -> str:
        what = f"{self.turn.number}" + (f", {name_move(self.turn.before, self.move)}" if self.move else "")
        if self.cost is not None:
            return f"Move {what}, cost {counted(self.cost, 'move')}. {self.remedy}"
        return f"The win was lost at move {what}{', which you took back' if self.taken_back else ''}. {self.remedy}"

    @property
    def remedy(self) -> str:
        """Return the principles that a losing move broke, and then the better move."""
        better = name_move(self.turn.before, self.better)
        if self.cost is not None:
            return f"It was better to move {better}."
        principles = broken_principles(self.turn.before, self.move) if self.move else ()
        return " ".join([*principles, f"Moving {better} would have kept the win."])


@dataclass(frozen=True)
class OnlyMove:
    """A moment at which one move kept the win, and every other move lost it."""

    turn: Turn
    move: Move

    @property
    def was_found(self) -> bool:
        return key_of(self.turn.before.after(self.move)) == key_of(self.turn.after)

    @property
    def is_players_own(self) -> bool:
        return self.was_found and not (self.turn.was_hinted or self.turn.was_shown)

    @property
    def result(self) -> str:
        if not self.was_found:
            return "You missed it"
        if self.turn.was_hinted:
            return "A hint gave it to you"
        return "You found it" if self.is_players_own else "I had shown you which moves win"

    @property
    def text(self) -> str:
        move = name_move(self.turn.before, self.move)
        return f"At move {self.turn.number}, only one move kept the win: {move}. {self.result}."


@dataclass(frozen=True)
class Review:
    played: int  # the moves that were not taken back, with a run that went card by card as one
    card_by_card: int  # the same, with each step of such a run
    left: int | None  # the moves still needed after the last one; None if no win is known from there
    is_decided: bool  # all that was left could go straight home
    shortest: int | None  # known from the first position; None if no win is
    costliest: tuple[Mistake, ...]  # the worst first
    losing: tuple[Mistake, ...]  # in the order of play
    only_moves: tuple[OnlyMove, ...]  # in the order of play

    @property
    def text(self) -> str:
        played = f"You played {counted(self.played, 'move')}"
        if self.card_by_card > self.played:
            played += f" ({self.card_by_card} card by card)"
        if self.left and self.is_decided:
            played += f", which makes {self.played + self.left} once the rest go straight home"
        elif self.left:
            played += f", with {self.left} to go"
        if self.shortest is None:
            return f"{played}. I know of no win from the first position."
        return f"{played}. The shortest win that I know has {self.shortest}."


def review_game(history: Sequence[Position], after_fouls: Collection[Position] = ()) -> Review:
    """Review a game that is known by its positions. Illegal moves led to those in `after_fouls`."""
    return review_turns(history[0], turns_of(history, after_fouls))


def review_turns(
    start: Position, turns: Sequence[Turn], taken_back: Iterable[Turn] = (), checkpoint: Checkpoint = carry_on
) -> Review:
    """Review a game. This may search from most of its positions, and it always gives the same answer."""
    whole, reviewer = with_whole_runs(turns), _Reviewer(checkpoint)
    advice = [reviewer.advice(turn) for turn in whole]
    end = turns[-1].after if turns else start
    reviewer.outlook(end)
    reviewer.shorten(start, WIDE)
    costliest = tuple(reviewer.costliest(whole, advice))
    tried = sorted([*((turn, True) for turn in taken_back), *((turn, False) for turn in whole)], key=_number)
    losing = [
        Mistake(turn, move_between(turn.before, turn.after), plan[0], None, is_taken_back)
        for turn, is_taken_back in tried
        if reviewer.loses(turn) and (plan := reviewer.advice(turn))
    ]
    only_moves = [
        OnlyMove(turn, move)
        for turn in _without_repeats(turn for turn, _ in tried)
        if reviewer.outlook(turn.before) == "winnable" and move_between(turn.before, turn.after)
        if not is_decided(turn.before) and (move := only_winning_move(turn.before, checkpoint))
    ]
    made = turns[-1].number if turns else 0
    return Review(
        played=made - (len(turns) - len(whole)),
        card_by_card=made,
        left=reviewer.distance(end),
        is_decided=is_decided(end),
        shortest=reviewer.distance(start),
        costliest=costliest,
        losing=tuple(losing),
        only_moves=tuple(only_moves),
    )


def _number(tried: tuple[Turn, bool]) -> int:
    return tried[0].number


def _without_repeats(turns: Iterable[Turn]) -> Iterable[Turn]:
    first: dict[Hashable, Turn] = {}
    for turn in turns:
        first.setdefault((key_of(turn.before), key_of(turn.after)), turn)
    return first.values()


class _Reviewer(Coach):
    """A coach that goes through the game as it would have at the table, so that it never blames its own hints."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self._checkpoint = checkpoint
        self._advice: dict[Position, tuple[Move, ...]] = {}
        self._widths: dict[Hashable, int] = {}  # of the widest beam that has searched from each position

    def advice(self, turn: Turn) -> tuple[Move, ...]:
        """Return the way to the win that a hint would have shown before the turn, or nothing if there was none."""
        self._checkpoint()
        if self.outlook(turn.before) == "lost" and move_between(turn.before, turn.after):
            self._hopeless[key_of(turn.after)] = "lost"
        if turn.before not in self._advice:
            plan = self._book.plan(turn.before)
            self._advice[turn.before] = self._way_to_tell(turn.before, plan) if plan else ()
        return self._advice[turn.before]

    def distance(self, position: Position) -> int | None:
        return known_length(self, position)

    def loses(self, turn: Turn) -> bool:
        return self.outlook(turn.before) == "winnable" and self.outlook(turn.after) == "lost"

    def shorten(self, position: Position, width: int) -> None:
        self._widths[key_of(position)] = width
        if self.distance(position):
            *_, best = solutions(position, (width,), effort_limit(width, self._checkpoint))
            if best.verdict == "winnable":
                self._book.learn(position, best.moves)

    def costliest(self, turns: Sequence[Turn], advice: Sequence[Sequence[Move]]) -> Iterator[Mistake]:
        """Yield the moves after which the shortest known win is several moves longer than the hint's was."""
        moves = [move_between(turn.before, turn.after) for turn in turns]
        suspects = [
            (turn, move, plan)
            for turn, move, plan in zip(turns, moves, advice, strict=True)
            if move and plan and not turn.was_hinted and move not in safe_moves(turn.before)
        ]

        def cost(suspect: tuple[Turn, Move, Sequence[Move]]) -> int:
            turn, _, plan = suspect
            left = self.distance(turn.after)
            return 0 if left is None else 1 + left - len(plan)

        self._learn_from_player(turns, moves)
        blamed = 0
        while suspects and blamed < COSTLIEST and cost(worst := max(suspects, key=cost)) >= SEVERAL:
            turn, move, plan = worst
            # A move may only look costly because the quick search missed the best way on from it.
            searched = self._widths.get(key_of(turn.after), 0)
            if searched < (WIDEST if cost(worst) >= GREAT else WIDE):
                self.shorten(turn.after, WIDEST if searched else WIDE)
                self._learn_from_player(turns, moves)
                continue
            suspects.remove(worst)
            if not _is_a_first_hint(turn):
                blamed += 1
                yield Mistake(turn, move, plan[0], cost(worst))

    def _learn_from_player(self, turns: Sequence[Turn], moves: Sequence[Move | None]) -> None:
        """What the player did is a known way to the win too."""
        for turn, move in zip(turns[::-1], moves[::-1], strict=True):
            if move and self.distance(turn.after) is not None:
                self._book.learn(turn.before, [move])

    def _consider(self, history: Sequence[Position]) -> None:
        self._think(history, QUICK_WIDTHS, effort_limit(EFFORT, self._checkpoint))
        if self._known(history[-1]) == "thinking":
            self._hopeless[key_of(history[-1])] = "unknown"


def _is_a_first_hint(turn: Turn) -> bool:
    """Return whether a coach with no plan yet, as in the `hint` command, gives that very move."""
    hint = Coach().hint(turn.before)
    return bool(hint and key_of(turn.before.after(hint.move)) == key_of(turn.after))
