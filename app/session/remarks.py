"""What is worth saying unasked: how the game stands, the next step, what cannot be seen, and an offer of help."""

from collections.abc import Iterator
from dataclasses import replace

from ...engine.cards import DECK, counted
from ...engine.phrases import name_move
from ...referee.reading.diagnosis import FEW
from ...referee.reading.problems import Cause, Problem
from ...referee.record.game import Game
from .announcements import name_step
from .circumstances import Circumstances
from .remedies import MOVED_ON, is_untouched_deal, no_hint
from .speech import Priority, Remark

# All in seconds.
LONG_THINK = 45.0
SLOW_ANSWER = 1.5  # after which the player is told that the hint is on its way
STILL_PROBLEM = 2.5  # for which a problem must stand on a still table, so that no passing hand causes a complaint
STILL_DEAL = 5.0  # likewise while cards are missing from a deal, as the player may only have paused
SHOWN_CARD = 0.4  # for which a card must be in view before its place is told
MOST_NAMED = 3  # cards in one sentence
PLACING = (Cause.BELONGS, Cause.NEXT_CARD, Cause.TO_A_CELL, Cause.TO_HOME)


def remarks(now: Circumstances, is_taught: bool) -> Iterator[Remark]:
    """Yield all that is true now and worth saying, the most urgent first."""
    if now.game and (stand_in := now.report.stand_in):
        yield Remark((stand_in.cards, now.game.name), stand_in.headline, Priority.NEWS, lasting=True, shown=True)
    if now.game and not now.warning:
        yield from _guidance(now, now.game)
        yield from _fate(now, now.game, is_taught)
    guide = None if now.is_paused or now.outage else now.camera_guide
    if guide and (remark := guide.remark(is_table_read=bool(now.game), is_laying_out=now.is_laying_out)):
        yield remark
    # One piece of advice at a time. A beginner who is being told how to deal is not also told that cards are missing.
    problem = now.report.problem
    names_a_card = problem and 0 < len(problem.cards) <= FEW
    is_advised = (guide and not guide.is_satisfied and not names_a_card) or (is_taught and _is_half_dealt(now))
    if problem and problem.cause == Cause.TOO_LONG and not now.is_paused:
        yield Remark((problem.cause, problem.cards, now.table_changes), problem.text, Priority.NEWS, SHOWN_CARD)
    elif not is_advised and (remark := complaint(now)):
        yield remark
    if now.game and now.idle_seconds > LONG_THINK and now.is_steady and _can_help(now, now.game):
        text = f"If you would like a hint, {'wave your hand over the cards' if now.settings.waves else 'just ask'}."
        yield Remark(("offer", now.game.name), text, shown=True)


def complaint(now: Circumstances, asked: bool = False) -> Remark | None:
    """Return what keeps the table from being read, with its remedy. Unless `asked`, the table must be still."""
    problem, is_moving = now.report.problem, bool(now.observation.moving)
    if now.is_gathering or now.is_paused or now.outage:
        return None
    if now.game and now.report.cleared:
        text = "I no longer see the cards. Put them back to go on, or deal again."
        return Remark(("cleared", now.table_changes), text, patience=STILL_PROBLEM)
    if not problem:
        return None
    if problem.cause == Cause.GONE:  # It has been gone for long enough, and other moves do not bring it back.
        return Remark((problem.cause, problem.cards, problem.number), problem.text, Priority.NEWS, lasting=True)
    if problem.cause in PLACING:
        # A hand may hide a card that has been laid, which then seems to be the next.
        may_be_hidden = problem.cause == Cause.NEXT_CARD and now.observation.hand
        text = problem.text if problem.cause == Cause.TO_HOME else problem.headline
        patience = STILL_PROBLEM if may_be_hidden else SHOWN_CARD
        return Remark((problem.cause, problem.cards), text, Priority.NEWS, patience, recurring=True)
    # A player who holds a card knows it, and one whose hands are busy is not yet done.
    is_busy = is_moving and problem.cause not in (Cause.SHAKING, Cause.GATHER)
    is_known = problem.cause == Cause.IN_HAND or (problem.cause == Cause.NO_CARDS and not now.is_first_deal)
    return None if (is_busy or is_known) and not asked else _problem(problem, now)


def _problem(problem: Problem, now: Circumstances) -> Remark:
    if problem.cause == Cause.NO_ROOM and now.game:  # it holds nothing up, so once in a game is enough
        return Remark((problem.cause, now.game.name), problem.text, patience=STILL_PROBLEM, shown=True)
    if problem.cause == Cause.NO_CARDS and not now.game:
        return Remark(problem.cause, "I see no cards yet. Deal eight columns, face up.", patience=STILL_PROBLEM)
    if problem.cause == Cause.MISSING and len(problem.cards) > MOST_NAMED:
        text = f"I see only {counted(now.cards_in_view, 'card')}. {problem.remedy}"
        return Remark((problem.cause, now.table_changes), text, patience=STILL_DEAL)
    if problem.cause == Cause.OUT_OF_SIGHT:
        problem = replace(problem, cards=problem.cards[:MOST_NAMED])
    patience = SHOWN_CARD if problem.cause == Cause.GATHER else STILL_PROBLEM
    is_misdeal = problem.cause in (Cause.MISDEALT, Cause.ONE_TOO_MANY)
    key = (problem.cause, problem.cards, now.table_changes)
    return Remark(key, problem.text, patience=patience, recurring=is_misdeal)


def _is_half_dealt(now: Circumstances) -> bool:
    problem, is_early = now.report.problem, now.cards_in_view < len(DECK) - MOST_NAMED
    return bool(
        not now.game and is_early and problem and problem.cause in (Cause.NO_CARDS, Cause.MISSING, Cause.DOUBLE)
    )


def _can_help(now: Circumstances, game: Game) -> bool:
    return not (now.warning or game.won) and bool(now.coaching.outlook == "winnable" or now.coaching.way_back)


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
    elif coaching.askings and not coaching.hint:
        asking = ("no hint", table, coaching.askings)
        if now.outage:
            yield Remark(asking, f"{now.outage.text} {now.outage.detail}", Priority.NEWS)
        elif now.has_moved_on:
            cause = complaint(now, asked=True)
            yield Remark(asking, cause.text if cause else " ".join(MOVED_ON), Priority.NEWS, SLOW_ANSWER)
        elif coaching.thinking:
            yield Remark(("thinking", table), "One moment.", Priority.NEWS, SLOW_ANSWER)
        elif coaching.is_lost or coaching.outlook == "unknown":
            yield Remark(asking, " ".join(no_hint(game, coaching.is_lost)), Priority.NEWS)


def _fate(now: Circumstances, game: Game, is_taught: bool) -> Iterator[Remark]:
    """Yield how the game stands. A beginner's deal is not rated, since the rules must be heard first."""
    coaching, shows_outlook = now.coaching, now.settings.outlook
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
            yield Remark(("lost", loss), _loss(now, game) + way_back, Priority.NEWS, lasting=True)
    elif is_untouched_deal(game) and shows_outlook and coaching.outlook == "winnable" and not coaching.asked:
        rating = coaching.difficulty(game.position)
        if rating and not is_taught:
            yield Remark(("rating", game.position), f"This deal can be won. I rate it {rating.level}.")


def _loss(now: Circumstances, game: Game) -> str:
    if is_untouched_deal(game):
        return " ".join(no_hint(game, is_lost=True))
    way_back = now.coaching.way_back
    return "That move lost the game." if way_back and len(way_back.moves) == 1 else "No win is left."
