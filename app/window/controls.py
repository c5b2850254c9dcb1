"""Keys and clicks → commands. Some commands take several keys, and the banner prompts for them meanwhile."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...vision.plane import CARD_HEIGHT
from ..preferences import Switches
from ..session.actions import Action
from ..session.commands import Command, Correct, FirstGame, NewGame, Press, Set
from ..view.scene import index_of
from ..view.view import Banner, Label, Scene, View

ESCAPE, ENTER, BACKSPACE = "\x1b", "\r\n", "\b\x7f"


@dataclass(frozen=True)
class Key:
    keys: str
    name: str
    meaning: str
    action: Action | None = None
    question: str = ""  # asked first, when the action cannot be undone
    switch: str = ""  # the one of the `Switches` that it turns on or off


NEW_GAME = Key("d", "D", "new game, shuffled or by number", question="A new game. Deal number:")
FIRST_GAME = Key("t", "T", "teach me: a first game", question="A first game, with the rules explained aloud.")
KEYS = (
    Key("h ", "H, Space", "hint; again for where the cards lie, and the next moves", "hint"),
    Key("n", "N", "nudge: the goal without the move; again for the plan", "nudge"),
    Key("b", "B", "move a run card by card", "card-by-card"),
    Key(ENTER, "Enter", "overrule the warning", "overrule"),
    NEW_GAME,
    Key("i", "I", "show or hide how to play"),
    FIRST_GAME,
    Key("a", "A", "start this deal again", "deal-again", "Start this deal again?"),
    Key("g", "G", "give up", "give-up", "Give this game up?"),
    Key("r", "R", "read the table anew", "read-anew"),
    Key("", "Click", "correct a card, or say that it is none"),
    Key("u", "U", "undo the last correction", "undo-correction"),
    Key("l", "L", "forget the learned deck", "forget-deck", "Forget what I have learned of this deck?"),
    Key("p", "P", "pause", switch="paused"),
    Key("o", "O", "say when the win is gone, or only referee"),
    Key("m", "M", "sounds on or off", switch="sounds"),
    Key("v", "V", "speech on or off", switch="speak"),
    Key("e", "E", "waving for a hint on or off", switch="waves"),
    Key("c", "C", "next camera", "next-camera"),
    Key("f", "F", "full screen"),
    Key("s", "S", "save a snapshot", "snapshot"),
    Key("?/", "?", "show or hide these keys"),
    Key("q" + ESCAPE, "Q, Esc", "quit"),
)


class Controls:
    def __init__(self, send: Callable[[Command], None], toggle_full_screen: Callable[[], None]) -> None:
        self.quit = False
        self.key_list: tuple[tuple[str, str], ...] = ()  # while it is shown
        self.shows_rules = False
        self._send, self._toggle_full_screen = send, toggle_full_screen
        self._pending: Label | Key | None = None  # a card to be named or a question to be answered
        self._typed, self._switches = "", Switches()

    def dress(self, view: View) -> View:
        """Return the view with the prompt, if there is one. The switches that it shows are those that keys turn."""
        self._switches = view.switches
        match self._pending:
            case Label(at=at, card=card, text=text):
                which = f"the one read as {text.rstrip('?↑')}" if card else "this"
                detail = "Type its rank and suit, such as 7 H or 1 0 S, or X if it is not a card. Esc cancels."
                banner = Banner("unsure", f"Which card is {which}?  {self._typed.upper()}_", detail)
                return replace(view, banner=banner, scene=view.scene and replace(view.scene, rings=(index_of(at),)))
            case Key() as key if key is NEW_GAME:
                detail = "Type a number, or none for a shuffled deal, and press Enter. Esc cancels."
                return replace(view, banner=Banner("unsure", f"{key.question}  {self._typed}_", detail))
            case Key() as key if key is FIRST_GAME:
                detail = "Press E for an easy deal, or Enter to shuffle your own. Esc cancels."
                return replace(view, banner=Banner("unsure", key.question, detail))
            case Key(question=question):
                return replace(view, banner=Banner("unsure", question, "Enter says yes, and any other key no."))
        return view

    def click(self, scene: Scene, point: np.ndarray) -> None:
        """`point` is on the table."""
        under = [label for label in scene.labels if (abs(point - label.at) < (0.5, CARD_HEIGHT / 2)).all()]
        self._pending, self._typed = under[-1] if under else None, ""

    def press(self, key: str) -> None:
        pending, self._pending = self._pending, None
        if isinstance(pending, Label):
            self._name_card(pending, key)
        elif pending is NEW_GAME:
            self._number_deal(key)
        elif pending is FIRST_GAME:
            if key in f"e{ENTER}":
                self._send(FirstGame("easy" if key == "e" else "shuffled"))
        elif pending:
            if key in ENTER and pending.action:
                self._send(Press(pending.action))
        elif key == ESCAPE and (self.key_list or self.shows_rules):
            self.key_list, self.shows_rules = (), False
        elif known := next((known for known in KEYS if key in known.keys), None):
            self._begin(known)

    def _begin(self, key: Key) -> None:
        if key.question:
            self._pending, self._typed, self.shows_rules = key, "", False
        elif key.action:
            self._send(Press(key.action))
        elif key.switch:
            self._send(Set({key.switch: not getattr(self._switches, key.switch)}))
        elif "o" in key.keys:
            self._send(Set({"level": "warn" if self._switches.level == "referee" else "referee"}))
        elif "f" in key.keys:
            self._toggle_full_screen()
        elif "i" in key.keys:
            self.shows_rules = not self.shows_rules
        elif "?" in key.keys:
            self.key_list = () if self.key_list else tuple((each.name, each.meaning) for each in KEYS)
        else:
            self.quit = True

    def _number_deal(self, key: str) -> None:
        if key in ENTER:
            self._send(NewGame(int(self._typed) if self._typed else None))
        elif key != ESCAPE:
            self._pending = NEW_GAME
            self._typed = self._typed[:-1] if key in BACKSPACE else self._typed + (key if key.isdecimal() else "")

    def _name_card(self, label: Label, key: str) -> None:
        if key == "x":
            self._send(Correct(label.track_id, None))
        elif key in "cdhs":
            self._send(Correct(label.track_id, self._typed + key))
        elif key != ESCAPE:
            self._pending = label
            self._typed = self._typed[:-1] if key in BACKSPACE else self._typed + key.strip()
