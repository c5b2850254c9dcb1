"""Observations → events. It decides when the table has come to rest, and when to say so."""

from dataclasses import replace

import numpy as np

from ..engine.cards import Card, names
from ..engine.position import Position
from ..engine.rules import STANDARD, Rules
from ..vision.observation import Need, Observation
from ..vision.plane import Plane
from ..vision.problems import Problem
from ..vision.table import SETTLED, Reading, read_table
from .belief import Belief
from .dealing import dealing_faults
from .events import Event
from .explain import Story, legal_story, story_ending_in_one_move
from .game import Game
from .locate import UNMOVED, Guess, guesses, name_spots
from .spots import Spots
from .tabletop import Tabletop
from .top_row import Unclear

# Seconds for which a table must stay the same before it is believed. Slow is better than wrong.
LEGAL_WAIT = 0.12
FOUL_WAIT = 0.5
FOUL_WAIT_HALF_SEEN = 1.1  # some card elsewhere on the table is not in view
ANEW_WAIT = 1.0  # nothing explains the table
FIRST_WAIT = 0.3
SEARCH_INTERVAL = 0.25  # between attempts to read the table from nothing
SECONDS_PER_MOVE = 0.9  # a hand that was over the table for less cannot have made another
SAME_GAME = 32  # cards that must still lie on what they lay on; with fewer, it is a new game
# After this long, a first reading need only be this sure (log odds), since play will correct a slip.
IMPATIENT_AFTER, IMPATIENT = 2.0, 2.0


class Referee:
    def __init__(self, rules: Rules = STANDARD, game: Game | None = None, deal: Position | None = None) -> None:
        """`game` is resumed if the table fits it. With `deal`, no other layout starts the game."""
        self.rules, self.game, self.deal = rules, game, deal
        self.belief: Belief | None = None
        self.warning: Event | None = None  # the illegal move whose cards have not gone back
        self.problems: list[Problem] = []  # why nothing can be said just now
        self.seen: dict[Card, np.ndarray] = {}
        self.need = Need.FRESH_START
        self.turned = False  # the plane of the observations has the player on its far side
        self._spots = Spots()
        self._plane: Plane | None = None
        self._last: Observation | None = None
        self._held: dict[str, tuple[object, float]] = {}
        self._stories: dict[object, Story | None] = {}
        self._hand_seconds = 0.0
        self._searched_at = self._settled_at = -np.inf
        self._idle = False

    def update(self, observation: Observation) -> list[Event]:
        last, self._last = self._last, observation
        if last and len(observation.busy):
            self._hand_seconds += observation.time - last.time
        if self._idle and last and last.sightings is observation.sightings and not len(observation.busy):
            self._settled_at = observation.time
            self._spots.seen_at[:] = observation.time
            return []
        if observation.plane is not self._plane:
            self._plane, self._spots = observation.plane, Spots()
        view = observation.turned() if self.turned else observation
        self._spots.update(view)
        self._idle = False
        if len(view.busy) or not (last and last.sightings is observation.sightings):
            self._held.pop("quiet", None)
        events = self._follow(view) if self.belief else []
        if not events and (not self.belief or view.time - self._settled_at > ANEW_WAIT):
            events = self._search(view)
        if events and self.game and not self.warning:
            position = self.game.position
            if position.won or position.stuck:
                events.append(Event("won" if position.won else "stuck", view.time))
        return events

    def start_over(self) -> None:
        """Forget where things lie and read the table anew. The game goes on if the table still fits it."""
        self.belief, self.need, self._idle, self._spots = None, Need.FRESH_START, False, Spots()

    def overrule(self, time: float) -> list[Event]:
        """The player says that the table is right as it lies."""
        if not (self.warning and self.belief and self.game and self.belief.table.position(self.rules)):
            return []
        self.game.illegal_moves -= 1
        self.warning = None
        return self._take_up(self.belief.table, time, "The warning was overruled.")

    def correct(self, seen_as: Card, truly: Card, time: float) -> list[Event]:
        """The player says that one card was taken for another."""
        if seen_as in self.seen:
            self._spots.pins[truly] = self.seen[seen_as]
            self._idle = False
        if not (self.belief and self.game) or self.warning or seen_as == truly:
            return []
        swap = {seen_as: truly, truly: seen_as}
        if not self.belief.table.renamed(swap).position(self.rules):
            return []
        return [self._rename(swap, time)]

    def _follow(self, view: Observation) -> list[Event]:
        assert self.belief and self.game
        spots = self._spots.sightings
        belief = self.belief = self.belief.following(spots)
        named = name_spots(spots, belief)
        self.seen = {card: spots.centres[i] for card, i in named.items()}
        self.problems, self.need = [], Need.SECOND_LOOK
        for guess in guesses(spots, named, belief, view):
            if isinstance(guess, Unclear):
                self.problems = [Problem(str(guess))]
                continue
            table, old = guess.table, belief.table
            moved = [card for card in guess.seen if table.supports[card] != old.supports[card]]
            shifted = [card for card in guess.seen if table.pile_of[card] != old.pile_of[card]]
            in_hand = view.covers(np.array([guess.seen[card] for card in {*moved, *shifted}]).reshape(-1, 2)).any()
            held = self._held_for(f"guess {guess.doubtful}", None if in_hand else table, view.time)
            if in_hand:
                self.need = Need.NOTHING
                return []
            if table.essence == old.essence:
                self._confirm(guess, view, held)
                return []
            if held >= LEGAL_WAIT and (events := self._judge(guess, view, held)):
                self.belief = (self.belief or belief).updated(table, guess.seen)
                self._settle(view.time)
                return events
            if held < LEGAL_WAIT:
                return []
        return []

    def _confirm(self, guess: Guess, view: Observation, held: float) -> None:
        """Nothing has happened, or only tidying."""
        assert self.belief and self.game
        showing = guess.table.showing
        hidden = view.covers(self.belief.where)
        lost = [card for card in showing if card not in guess.seen and not hidden[card]]
        if held >= LEGAL_WAIT and len(lost) * 2 <= len(showing):
            if guess.table != self.belief.table and not self.warning:
                self.game.history[-1] = guess.table.position(self.rules) or self.game.position
            at_rest = {card: centre for card, centre in guess.seen.items() if not hidden[card]}
            self.belief = self.belief.updated(guess.table, at_rest)
        strangers = len(self._spots.sightings) - len(guess.seen) > 8
        if lost or strangers:
            if self._held_for("lost", True, view.time) > ANEW_WAIT and lost:
                self.problems = [Problem(f"I can't see {names(lost)}.")]
            return
        self._held_for("lost", None, view.time)
        self.need, self._settled_at = Need.NOTHING, view.time
        if not len(view.busy):
            self._hand_seconds = 0.0
            self._idle = self._held_for("quiet", True, view.time) > 1

    def _judge(self, guess: Guess, view: Observation, held: float) -> list[Event]:
        """The events that explain a changed table, once it is safe to name them."""
        assert self.belief and self.game
        table, time = guess.table, view.time
        if events := self._explain_kindly(table, time):
            return events
        if guess.doubtful:
            return []
        if not self.warning and (swap := self._mistaken_pair(guess)):
            start = self.belief.table.renamed(swap).position(self.rules)
            if start and held >= FOUL_WAIT and legal_story(start, table):
                return [self._rename(swap, time), *self._explain_kindly(table, time)]
        unseen = [card for card in table.showing if card not in guess.seen]
        covered = view.covers(
            np.array([guess.seen.get(card, self.belief.where[card]) for card in table.showing]).reshape(-1, 2)
        ).any()
        story = None if self.warning else self._story("foul", table)
        if story and not story.foul:
            return self._play(story, table, time)
        if story and story.foul:
            first = story.moves[-1].cards[0]
            base = table.supports[first]
            if story.foul.rule in ("wrong-rank", "wrong-colour"):
                # No card elsewhere matters, unless it could have been slipped in between.
                excused = base in unseen or any(first.goes_on(card) for card in unseen)
            else:
                excused = covered or len(unseen) > 2 or base in unseen
            if not excused and held >= (FOUL_WAIT_HALF_SEEN if unseen or covered else FOUL_WAIT):
                return self._play(story, table, time)
        elif not unseen and not covered and held >= (FOUL_WAIT if self.warning else ANEW_WAIT):
            if table.position(self.rules):
                return self._take_up(table, time, self._why_anew())
            self.problems = [Problem("The cards don't lie as in any game of FreeCell. Check the top row.")]
        if unseen and held > FOUL_WAIT_HALF_SEEN:
            self.problems = [Problem(f"Something moved, but I can't see {names(unseen)}.")]
        return []

    def _explain_kindly(self, table: Tabletop, time: float) -> list[Event]:
        """Legal moves or a take-back, if either fits."""
        assert self.game
        if not self.warning and (story := self._story("direct", table)):
            return self._play(story, table, time)
        position = table.position(self.rules)
        if position and (length := self.game.length_before(table)) is not None:
            self.game.go_back(length, position)
            self.warning = None
            return [Event("undo", time, position)]
        if self.warning:
            # The cards went back and the game went on, all behind one hand.
            one_lift = self.belief and self.belief.table.tidied_like(table).one_move_to(table)
            if one_lift or not (story := self._story("direct", table)):
                return []
            self.warning = None
            return [Event("undo", time, self.game.position), *self._play(story, table, time)]
        # Parking a card and fetching it back takes three moves. Without this limit, slow hands could move any run.
        for detours, moves in ((1, 3), (2, 5)):
            if self._hand_seconds >= moves * SECONDS_PER_MOVE and (story := self._story(detours, table)):
                return self._play(story, table, time)
        return []

    def _story(self, kind: str | int, table: Tabletop) -> Story | None:
        assert self.game
        key = kind, self.game.position, table
        if key not in self._stories:
            start = Tabletop.of(self.game.position).tidied_like(table).position(self.rules) or self.game.position
            self._stories[key] = (
                story_ending_in_one_move(start, table)
                if kind == "foul"
                else legal_story(start, table, kind if isinstance(kind, int) else 0)
            )
        return self._stories[key]

    def _play(self, story: Story, table: Tabletop, time: float) -> list[Event]:
        assert self.game
        game, events = self.game, []
        game.sidetracks |= {Tabletop.of(position).essence: len(game.history) for position in story.passed}
        for move in story.moves:
            if move is story.moves[-1] and story.foul:
                game.illegal_moves += 1
                self.warning = Event("move", time, None, move, story.foul)
                return [*events, self.warning]
            if not all(card in game.position.pile(move.source) for card in move.cards) or game.position.check(move):
                game.history[-1] = Tabletop.of(game.position).tidied_like(table).position(self.rules) or game.position
            game.history.append(game.position.after(move))
            events.append(Event("move", time, game.position, move))
        game.history[-1] = table.position(self.rules) or game.position
        return events

    def _mistaken_pair(self, guess: Guess) -> dict[Card, Card]:
        """A card that shows where its look-alike was believed to lie."""
        assert self.belief
        for card, centre in guess.seen.items():
            for other in self.belief.table.showing:
                alike = card != other and (card.rank == other.rank or card.suit == other.suit)
                if alike and np.hypot(*(centre - self.belief.where[other])) < UNMOVED / 2 and other in guess.seen:
                    return {card: other, other: card}
        return {}

    def _rename(self, swap: dict[Card, Card], time: float) -> Event:
        assert self.belief and self.game
        self.game.rename(swap)
        where = self.belief.where.copy()
        where[list(swap)] = where[list(swap.values())]
        self.belief = replace(self.belief, table=self.belief.table.renamed(swap), where=where)
        return Event("position", time, self.game.position, extra={"note": f"I had mixed up {names(list(swap))}."})

    def _search(self, view: Observation) -> list[Event]:
        """Read the table with no thought of what was there before."""
        if view.time - self._searched_at < SEARCH_INTERVAL:
            return []
        self._searched_at = view.time
        spots = self._spots.sightings
        waited = self._held_for("whole", len(spots) > 0 or None, view.time)
        reading = read_table(spots, self.rules, IMPATIENT if waited > IMPATIENT_AFTER else SETTLED)
        seen = {card: spots.centres[i] for card, i in reading.seen.items()}
        if not self.belief or len(self.seen) * 2 < len(self.belief.table.showing):
            self.problems, self.need = reading.problems, Need.FRESH_START
        if not self.belief:
            self.seen = seen
        if self.deal and not self.belief and (faults := dealing_faults(self.deal, seen, reading)):
            self.problems = faults
            return []
        touched = view.covers(np.array(list(seen.values())).reshape(-1, 2)).any()
        if reading.accounted < 52:
            self._held_for("whole", None, view.time)
        held = self._held_for("reading", None if touched else reading.position, view.time)
        if not reading.position or held < (FOUL_WAIT if self.belief else FIRST_WAIT) - SEARCH_INTERVAL / 2:
            return []
        return self._adopt(reading, reading.position, seen, view.time)

    def _adopt(self, reading: Reading, position: Position, seen: dict[Card, np.ndarray], time: float) -> list[Event]:
        table, events = Tabletop.of(position), []
        known = self.belief.table if self.belief else Tabletop.of(self.game.position) if self.game else None
        before = self.game.position if self.game and known and known.essence != table.essence else None
        if not self.game or not known:
            self.game = Game([position])
        elif known.essence != table.essence:
            events = self._explain_kindly(table, time) or self._take_up(table, time, self._why_anew())
        elif not self.belief or not self.warning:
            self.game.history[-1], self.warning = position, None
        if not self.belief and not any(event.kind == "position" for event in events):
            events.insert(0, Event("position", time, before or position))
        self.deal = None
        if reading.turned:
            self.turned, self._spots = not self.turned, Spots()
            seen = {card: -centre for card, centre in seen.items()}
        self.belief, self.seen = Belief.first(table, seen, reading.line), seen
        self._settle(time)
        return events

    def _why_anew(self) -> str:
        return "Playing on after an illegal move." if self.warning else "I lost the thread, and read the table anew."

    def _take_up(self, table: Tabletop, time: float, note: str) -> list[Event]:
        position = table.position(self.rules)
        assert position and self.game
        kept = sum(
            table.supports[card] == support for card, support in Tabletop.of(self.game.position).supports.items()
        )
        if kept < SAME_GAME:
            self.game, note = Game([position]), "A new game."
        else:
            self.game.played_on |= self.warning is not None
            self.game.history.append(position)
        self.warning = None
        return [Event("position", time, position, extra={"note": note})]

    def _settle(self, time: float) -> None:
        self.problems, self.need = [], Need.NOTHING
        self._settled_at, self._hand_seconds = time, 0.0
        self._stories.clear()
        self._held.clear()

    def _held_for(self, topic: str, value: object, time: float) -> float:
        """Seconds for which a topic has had this value. None holds for no time."""
        if value is None or self._held.get(topic, (None,))[0] != value:
            self._held[topic] = value, time
        return time - self._held[topic][1]
