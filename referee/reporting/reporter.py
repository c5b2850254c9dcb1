"""Putting together what the player is shown of the table, and the one problem that they most need to hear of."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import dropwhile, pairwise

import numpy as np

from ...engine.cards import Card
from ...engine.moves import COLUMNS, PLACES, Move
from ...engine.physical_board import CELL_PILES, HOME_PILES, place_of
from ...engine.position import Position
from ...engine.rules import Rules
from ...vision.observation import Observation, Tracks, coincide
from ..following.belief import USUAL_STEP, Belief
from ..following.candidates import Candidate
from ..reading.diagnosis import FEW, MANY, PLAINLY_READ
from ..reading.layout import TableLayout
from ..reading.problems import Cause, Problem
from ..reading.table import Reading
from .advice import advice, cut_side
from .dealing import guidance
from .report import Mark, MarkState, Place, Report

PATIENCE = 1.5  # seconds without a steady table before the reason is told; twice that if it is only a hand
GONE_FOR_GOOD = 3.0  # seconds after which a card that is seen nowhere is asked for; twice that if a hand may hold it


@dataclass(frozen=True)
class Situation:
    observation: Observation
    belief: Belief | None
    seen: Mapping[Card, int]  # each card's number among the observation's tracks
    rules: Rules
    leader: Candidate | None = None
    stalled: float = 0.0  # seconds for which nothing could be judged
    shaken: float = 0.0  # seconds for which the picture has been in motion all over
    gone_for: Mapping[Card, float] = field(default_factory=dict)  # seconds since each card that has gone left its place


def report_of(
    situation: Situation, reading: Reading, position: Position | None, deal: Position | None = None
) -> Report:
    """Return what to show. `reading` is the latest from nothing, and `position` the game's unless a warning stands."""
    observation, belief = situation.observation, situation.belief
    marks = tuple(_marks(observation.tracks, situation.seen))
    if not belief:
        guide = guidance(deal, observation.tracks) if deal else None
        problem = _before_the_game(situation, reading, guide.step if guide else None)
        if guide:
            return Report(False, observation.plane, marks, problem=problem, laid=guide.laid, total=guide.total)
        # Early in a deal, any lone card passes for a foundation.
        is_nearly_whole = reading.seen and len(reading.missing) <= MANY and problem != Problem(Cause.NOTHING_TO_PLAY)
        at_home = 52 - len(reading.seen) - len(reading.missing) if is_nearly_whole else 0
        return Report(False, observation.plane, marks, problem=problem, at_home=at_home)
    showing = belief.board.showing
    expected = [card for card in showing if card not in situation.seen and not belief.is_covered[card]]
    unseen = [Mark(-1, belief.where[card], card, "unseen") for card in expected]
    left = coincide(belief.where[showing], observation.tracks.cards.centres)
    in_columns = np.isin(showing, [card for pile in belief.board.piles[:12] for card in pile])
    cleared = situation.stalled > PATIENCE and in_columns.any() and not left[in_columns].any()
    cleared = cleared and not observation.disturbs(belief.where[showing][in_columns]).any()
    lifted = situation.leader.hypothesis.in_hand if situation.leader else ()
    return Report(
        True,
        observation.plane,
        marks if cleared else (*marks, *unseen),
        tuple(_places(belief.layout, situation.rules)),
        (position and _too_long(situation, position)) or _in_play(situation, belief, reading, bool(position)),
        tuple(_destinations(belief, position, lifted)) if position else (),
        bool(cleared),
    )


def reading_problems(reading: Reading, observation: Observation) -> list[Problem]:
    """Return the reading's problems, or the measured fault of the picture that would explain them.

    If only a few cards are missing, the picture is good enough, so they are named as well.
    """
    if reading.problems and (cause := advice(observation.conditions, observation.plane, observation.tracks.cards)):
        about_cards = (Cause.NO_CARDS, Cause.MISSING, Cause.UNSURE, Cause.HIDDEN_SUIT)
        if any(problem.cause in about_cards for problem in reading.problems):
            is_nearly_whole = 0 < len(reading.missing) <= FEW
            return [replace(reading.problems[-1], because=cause) if is_nearly_whole else cause]
    return reading.problems


def _marks(tracks: Tracks, seen: Mapping[Card, int]) -> Iterator[Mark]:
    cards, names = tracks.cards, {i: card for card, i in seen.items()}
    # A corner that peeks from under a named card is no card of its own.
    peeking = coincide(cards.centres, cards.centres[list(names)])
    for i, track_id in enumerate(tracks.ids.tolist()):
        state: MarkState
        if i in names:
            state = "sure" if cards.probabilities[i, names[i]] * cards.confidence[i] > PLAINLY_READ else "doubtful"
        elif cards.confidence[i] == 0:
            state = "stray"
        elif cards.confidence[i] > PLAINLY_READ and not peeking[i]:
            state = "unread"
        else:
            continue
        yield Mark(track_id, cards.centres[i], names.get(i), state)


def _places(layout: TableLayout, rules: Rules) -> Iterator[Place]:
    """Yield the places. No more free cells are proposed than the rules allow."""
    surplus = sorted(CELL_PILES, key=lambda number: not layout.known[number])[rules.cells :]
    for number, (centre, known) in enumerate(zip(layout.places, layout.known, strict=True)):
        if known or number not in surplus:
            yield Place(place_of(number), HOME_PILES.index(number) if number in HOME_PILES else None, centre, known)


def _before_the_game(situation: Situation, reading: Reading, step: Problem | None) -> Problem | None:
    observation = situation.observation
    if situation.shaken > PATIENCE:
        return Problem(Cause.SHAKING)
    if step and (step.cause != Cause.NOT_THE_DEAL or not reading.problems):
        return step
    return next(iter(reading_problems(reading, observation)), None)


def _in_play(situation: Situation, belief: Belief, reading: Reading, is_legal: bool) -> Problem | None:
    observation, leader = situation.observation, situation.leader
    hypothesis = leader.hypothesis if leader else None
    size, plane = observation.conditions.size, observation.plane
    if situation.shaken > PATIENCE:
        return Problem(Cause.SHAKING)
    if hypothesis and hypothesis.cut_off and size and plane:
        side = cut_side(size, plane, belief.where[list(hypothesis.cut_off)])
        problem = advice(observation.conditions, plane, observation.tracks.cards) or Problem(Cause.CUT_OFF, side=side)
        if problem.side != "near":  # A column that runs out of the picture is followed all the same.
            return problem
    # During a warning, the place that a card has left is not where it belongs.
    if is_legal and hypothesis and not hypothesis.disbelieved and (gone := _gone(situation, belief)):
        return gone
    if situation.stalled <= PATIENCE:
        next_cards = belief.where[[pile[-1] for pile in belief.board.piles[:8] if pile]] + (0, 2 * USUAL_STEP)
        return Problem(Cause.NO_ROOM) if size and plane and cut_side(size, plane, next_cards) == "near" else None
    if observation.conditions.brightness == 0:
        return Problem(Cause.DARK)
    if not (leader and hypothesis):  # the table is being read anew
        return next(iter(reading_problems(reading, observation)), None)
    if hypothesis.in_hand or (observation.hand and (leader.is_unfinished or hypothesis.hidden)):
        if situation.stalled < 2 * PATIENCE:
            return None
        if hypothesis.in_hand:
            return Problem(Cause.IN_HAND, hypothesis.in_hand[:1])
        if not (hypothesis.missing or hypothesis.gone):
            is_changed = hypothesis.board.key != belief.board.key or hypothesis.disbelieved
            return Problem(Cause.HAND_IN_THE_WAY) if is_changed else None
    if len(hypothesis.disbelieved) == 1 and not hypothesis.moved:
        return Problem(Cause.OUT_OF_PLACE, hypothesis.disbelieved)
    unseen = hypothesis.missing or hypothesis.gone or hypothesis.hidden or tuple(hypothesis.buried)
    if hypothesis.disbelieved or not unseen:
        return Problem(Cause.NO_GAME)
    at = tuple(hypothesis.belief.where[unseen[0]].tolist())
    side = cut_side(size, plane, hypothesis.belief.where[list(unseen)]) if size and plane else ""
    cause = advice(observation.conditions, plane, observation.tracks.cards)
    cause = cause or (Problem(Cause.CUT_OFF, side=side) if side else None)
    if cause and len(unseen) > FEW:
        return cause
    return Problem(Cause.OUT_OF_SIGHT, unseen, at, because=cause)


def _gone(situation: Situation, belief: Belief) -> Problem | None:
    """Return the problem of one card that has left its place and is seen nowhere, though other moves may go on."""
    patience = GONE_FOR_GOOD * (2 if situation.observation.hand else 1)
    lost = [card for card, seconds in situation.gone_for.items() if seconds >= patience]
    if len(lost) != 1:
        return None
    card = lost[0]
    support = belief.board.supports[card]
    if isinstance(support, Card):
        place = f"on the {support.name}"
    else:
        column = f"in column {place_of(belief.board.pile_of[card])}"
        place = {"cell": "in its free cell", "home": "on its foundation", "column": column}[support]
    went_at = round(situation.observation.time - situation.gone_for[card])  # It tells this loss from a later one.
    return Problem(Cause.GONE, (card,), tuple(belief.where[card].tolist()), place, went_at)


def _too_long(situation: Situation, position: Position) -> Problem | None:
    """Return the problem of a run in the hand that no column can take, since there is too little room to move it."""
    lifted = {*situation.leader.hypothesis.in_hand, *situation.gone_for} if situation.leader else set()
    for source in COLUMNS if situation.observation.hand else ():
        run = tuple(dropwhile(lambda card: card not in lifted, position.pile(source)))
        if len(run) < 2 or not all(card.goes_on(under) for under, card in pairwise(run)):
            continue
        fouls = [position.check(Move(run, source, target)) for target in COLUMNS if target != source]
        to_a_gap = len(run) <= position.run_limit()
        if all(fouls) and (not to_a_gap or any(foul and foul.rule == "run-too-long" for foul in fouls)):
            place = "to an empty column" if to_a_gap else "at once"
            return Problem(Cause.TOO_LONG, run, place=place, number=position.run_limit(to_a_gap))
    return None


def _destinations(belief: Belief, position: Position, lifted: tuple[Card, ...]) -> Iterator[np.ndarray]:
    """Yield the places to which the cards in the hand may go."""
    first = min(lifted, key=lambda card: belief.where[card, 1], default=None)
    if first is not None and (source := position.place_of(first)) != PLACES[-1]:
        pile = position.pile(source)
        for move in (Move(pile[pile.index(first) :], source, target) for target in PLACES if target != source):
            if not position.check(move):
                yield belief.way_of(move)[1]
