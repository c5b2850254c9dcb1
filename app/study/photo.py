"""What the Photo page shows: a question about a card, the corrected board to check, or the solution."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...engine.cards import Card, names
from ...engine.coach import Coach, Hint
from ...engine.moves import COLUMNS, HOME
from ...engine.phrases import name_move
from ...engine.position import Position
from ...referee.photo import PhotoTable
from ...referee.photo_questions import Question
from ...referee.reading.diagnosis import MANY
from ...referee.reading.problems import Cause
from ...referee.reporting.report import Report
from ..view.diagram import diagram_of, in_short, run_limit_of
from ..view.scene import arrow_along, index_of, scene_of
from ..view.view import Banner, Panel, Point, Slide, View

NO_WIN = {
    "lost": Banner("lost", "No win is left from here.", "Take some moves back, and take another photo."),
    "unknown": Banner("unsure", "I can't find a win from here.", "Nor can I prove that there is none."),
    "winnable": Banner("won", "You have won!"),
}
SUBJECTS = {
    "on": "the card on the {}",
    "behind": "the card behind the {}",
    "misread": "the card that I read as the {}",
    "ringed": "the card in the ring",
    "alone": "the card that lies by itself in the ring",
    "home": "the card in the ring",
    "cell": "the card in the ring",
}
ROLE_QUESTIONS = {"home": "Is the {} on its foundation?", "cell": "Is the {} in a free cell?"}
MOST_TOLD = 2  # corrected cards whose places are put into words; the diagram marks them all


@dataclass(frozen=True)
class PhotoQuestion:
    subject: str  # "the card on the K♣"
    at: Point  # that card's centre
    track_id: int  # negative if the reader found no card there
    cards: tuple[str, ...]  # the answers on offer
    is_open: bool  # if it is none of them, the player must name it


@dataclass(frozen=True)
class PhotoView:
    name: str  # by which the page asks for this photo again
    view: View
    can_undo: bool
    question: PhotoQuestion | None = None
    board: str = ""  # the position and its rules, under which the page remembers its step
    check: Slide | None = None  # a corrected board, for the player to agree to before the hint
    solution: tuple[Slide, ...] = ()


def present_photo(name: str, table: PhotoTable) -> PhotoView:
    """Return all that the page needs. It searches for the solution, so call it on the coach's thread."""
    report, position, coach = table.report(), table.position, Coach()
    if not position:
        return _incomplete(name, table, report)
    hint = coach.hint(position)
    solution = tuple(_slides(report, position, hint)) if hint else ()
    banner = solution[0].banner if solution else NO_WIN[coach.outlook(position)]
    if table.stand_in:
        banner = replace(banner, detail=f"{table.stand_in.headline} {banner.detail}".strip())
        solution = tuple(replace(slide, banner=banner) for slide in solution[:1]) + solution[1:]
    scene = scene_of(report, position, arrow_along(table.way_of(hint.move), "hint") if hint else None)
    diagram = diagram_of(position, report.places, hint.move if hint else None, "hint")
    panel = Panel("The board", diagram, run_limit=run_limit_of(position))
    view = View(banner, scene, panel, phase="playing", counted=52)
    check = None if table.is_as_first_read else _check(report, position, table.placed_by_player)
    return PhotoView(name, view, table.can_undo, board=f"{position}\n{position.rules}", check=check, solution=solution)


def _incomplete(name: str, table: PhotoTable, report: Report) -> PhotoView:
    problem, question, scene = table.problems[0], table.question(), scene_of(report)
    missing = table.missing if len(table.missing) <= MANY else []
    asked = _worded(question) if question else None
    if question and asked and scene:
        banner = _asking(asked.subject, question)
        scene = replace(scene, rings=(index_of(question.spot.at),))
    elif missing and scene and problem.cause in (Cause.MISSING, Cause.COVERED):
        verb, one = ("is", "it") if len(missing) == 1 else ("are", "one")
        remedy = f"Tap {one} on the photo and name it, or spread the cards and take a new photo."
        banner, scene = Banner("unsure", f"Where {verb} the {names(missing, MANY)}?", remedy), replace(scene, rings=())
    else:
        banner = Banner("unsure", problem.headline, problem.remedy)
    view = View(banner, scene, counted=report.counted)
    return PhotoView(name, view, table.can_undo, asked)


def _worded(question: Question) -> PhotoQuestion:
    spot = question.spot
    subject = SUBJECTS[spot.relation].format("" if spot.landmark is None else spot.landmark.name)
    return PhotoQuestion(subject, spot.at, spot.track_id, tuple(map(str, question.cards)), question.is_open)


def _asking(subject: str, question: Question) -> Banner:
    cards = question.cards
    if role := ROLE_QUESTIONS.get(question.spot.relation):
        return Banner("unsure", role.format(cards[0].name), "The picture does not settle it.")
    text = f"Is {subject} the {cards[0].name}?" if len(cards) == 1 else f"Which is {subject}?"
    return Banner("unsure", text, "The ring shows where to look.")


def _check(report: Report, position: Position, placed: list[Card]) -> Slide:
    told = " ".join(_place_of(position, card) for card in placed) if len(placed) <= MOST_TOLD else ""
    banner = Banner("plain", "Does this match your table?", told or "Look over the diagram before you follow a hint.")
    diagram = replace(diagram_of(position, report.places, tone="unsure"), moving=tuple(map(str, placed)))
    return Slide("The board", banner, diagram)


def _place_of(position: Position, card: Card) -> str:
    place = position.place_of(card)
    if place not in COLUMNS:
        return f"The {card.name} is {'at home' if place == HOME else 'in a free cell'}."
    pile = position.pile(place)
    if depth := pile.index(card):
        return f"The {card.name} is on the {pile[depth - 1].name}, in column {place}."
    return f"The {card.name} is the first card of column {place}."


def _slides(report: Report, position: Position, hint: Hint) -> Iterator[Slide]:
    for number, move in enumerate(hint.moves, 1):
        detail = hint.detail if number == 1 else f"Move {number} of {len(hint.moves)}."
        banner = Banner("hint", f"Move {name_move(position, move)}", detail)
        yield Slide(in_short(move), banner, diagram_of(position, report.places, move, "hint"))
        position = position.after(move)
    yield Slide("won", Banner("won", "All cards are home."), diagram_of(position, report.places))
