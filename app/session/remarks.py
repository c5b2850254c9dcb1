"""What is worth saying unasked: how the game stands, the next step, what cannot be seen, and an offer of help."""

from collections.abc import Iterator
from dataclasses import replace

from ...engine.phrases import name_move
from ...engine.state import is_fresh_deal
from ...referee.reading.problems import Cause, Problem
from ...referee.record.game import Game
from .announcements import name_step
from .circumstances import Circumstances
from .remedies import no_hint
from .speech import Priority, Remark

# All in seconds.
LONG_THINK = 45.0
SLOW_ANSWER = 1.5  # after which the player is told that the hint is on its way
STILL_PROBLEM = 2.5  # for which a problem must stand on a still table, so that no passing hand causes a complaint
STILL_DEAL = 5.0  # likewise while cards are missing from a deal, as the player may only have paused
SHOWN_CARD = 0.4  # for which a card must be in view before its place is told
MOST_NAMED = 3  # cards in one sentence
PLACING = (Cause.BELONGS, Cause.NEXT_CARD, Cause.TO_A_CELL)  # their headlines say all


def remarks(now: Circumstances) -> Iterator[Remark]:
    """Yield all that is true now and worth saying, the most urgent first."""
    if now.game and not now.warning:
        yield from _guidance(now, now.game)
        yield from _fate(now, now.game)
    guide = None if now.is_paused or now.outage else now.camera_guide
    if guide and (remark := guide.remark(is_table_read=bool(now.game))):
        yield remark
    if (not guide or guide.is_satisfied) and (remark := complaint(now)):  # one piece of advice at a time
        yield remark
    if now.game and not now.warning and not now.game.won and now.idle_seconds > LONG_THINK and now.is_steady:
        text = f"If you would like a hint, {'wave your hand over the cards' if now.settings.waves else 'just ask'}."
        yield Remark(("offer", now.game.name), text, shown=True)


def complaint(now: Circumstances, asked: bool = False) -> Remark | None:
    """Return what keeps the table from being read, with its remedy. Unless `asked`, the table must be still."""
    problem = now.report.problem
    if now.is_gathering or now.is_paused or now.outage:
        return None
    if now.game and now.report.cleared:
        text = "I no longer see the cards. Put them back to go on, or deal again."
        return Remark(("cleared", now.table_changes), text, patience=STILL_PROBLEM)
    if not problem:
        return None
    if problem.cause in (*PLACING, Cause.TO_HOME):
        text = problem.headline if problem.cause in PLACING else problem.text
        key = (problem.cause, problem.cards, now.table_changes)
        return Remark(key, text, Priority.NEWS, SHOWN_CARD)
    # A player who holds a card knows it, and one whose hands are busy is not yet done.
    is_busy = now.observation.moving and problem.cause not in (Cause.SHAKING, Cause.GATHER)
    is_known = problem.cause == Cause.IN_HAND or (problem.cause == Cause.NO_CARDS and not now.is_first_deal)
    return None if (is_busy or is_known) and not asked else _problem(problem, now)


def _problem(problem: Problem, now: Circumstances) -> Remark:
    if problem.cause == Cause.NO_ROOM and now.game:  # it holds nothing up, so once in a game is enough
        return Remark((problem.cause, now.game.name), problem.text, patience=STILL_PROBLEM, shown=True)
    if problem.cause == Cause.NO_CARDS and not now.game:
        return Remark(problem.cause, "I see no cards yet. Deal eight columns, face up.", patience=STILL_PROBLEM)
    if problem.cause == Cause.MISSING and len(problem.cards) > MOST_NAMED:
        text = f"I count {problem.number} of 52 cards. {problem.remedy}"
        return Remark((problem.cause, now.table_changes), text, patience=STILL_DEAL)
    if problem.cause == Cause.OUT_OF_SIGHT:
        problem = replace(problem, cards=problem.cards[:MOST_NAMED])
    patience = SHOWN_CARD if problem.cause == Cause.GATHER else STILL_PROBLEM
    return Remark((problem.cause, problem.cards, now.table_changes), problem.text, patience=patience)


def _guidance(now: Circumstances, game: Game) -> Iterator[Remark]:
    """Yield the next step while the coach leads, and the answer to a request for which there is no hint."""
    coaching, table = now.coaching, now.table_changes
    if shown := coaching.demonstration:
        step = name_move(shown.positions[shown.made], shown.steps[shown.made])
        yield Remark(("shown", table, shown.made), f"Step {shown.made + 1}: {step}.", Priority.NEWS)
    elif coaching.hint and coaching.leading and not coaching.askings:
        yield Remark(("step", table, coaching.step_requests), name_step(coaching.hint, now), Priority.NEWS)
    elif coaching.run_ending:
        text = "The whole run has moved." if coaching.run_ending == "done" else "That was another move, so I will stop."
        yield Remark(("run", table), text, Priority.NEWS)
    elif coaching.askings and not coaching.hint and not now.report.problem:
        if coaching.thinking:
            yield Remark(("thinking", table), "One moment.", Priority.NEWS, SLOW_ANSWER)
        elif coaching.is_lost or coaching.outlook == "unknown":
            yield Remark(("no hint", table, coaching.askings), " ".join(no_hint(coaching.is_lost)), Priority.NEWS)


def _fate(now: Circumstances, game: Game) -> Iterator[Remark]:
    coaching, shows_outlook = now.coaching, now.settings.outlook
    is_new_deal = len(game.history) == 1 and is_fresh_deal(game.position)
    loss = (game.name, coaching.losses)
    if game.won:
        text = "All can go straight home. Play it out, or scoop up the cards."
        yield Remark(("decided", game.name), text, Priority.NEWS, lasting=True)
    elif coaching.regained_win and (shows_outlook or coaching.asked):
        yield Remark(("regained", loss), "The game can be won again.", Priority.NEWS, lasting=True)
    elif coaching.is_lost and not (coaching.leading or coaching.askings):
        way_back = f" For the way back, {now.asking}." if coaching.way_back else ""
        if game.position.stuck:
            yield Remark(("stuck", now.table_changes), f"No legal move is left.{way_back}", Priority.NEWS, lasting=True)
        elif shows_outlook:
            yield Remark(("lost", loss), _loss(now, is_new_deal) + way_back, Priority.NEWS, lasting=True)
    elif is_new_deal and shows_outlook and coaching.outlook == "winnable" and not coaching.asked:
        rating = coaching.difficulty(game.position)
        if rating:
            yield Remark(("rating", game.name), f"This deal can be won. It looks {rating.level}.")


def _loss(now: Circumstances, is_new_deal: bool) -> str:
    if is_new_deal:
        return "This deal can't be won. Shuffle and deal again."
    way_back = now.coaching.way_back
    return "That move lost the game." if way_back and len(way_back.moves) == 1 else "No win is left."
