"""Saved games, one file each. The statistics are worked out from them."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...engine.position import Position
from ...engine.rules import Rules
from ...referee.events import Event
from ...referee.game import Game
from . import files

FORMAT = 1


class Archive:
    def __init__(self) -> None:
        self._folder = files.data_folder() / "games"
        self._warned = False

    def all(self) -> list[Game]:
        """Oldest first."""
        return sorted(filter(None, map(_load, self._paths())), key=lambda game: game.name)

    def unfinished(self, rules: Rules) -> Game | None:
        """The latest game, if it could go on under these rules."""
        game = next(filter(None, map(_load, self._paths()[::-1])), None)
        return game if game and not game.position.won and game.position.rules == rules else None

    def save(self, game: Game) -> str | None:
        """A warning, the first time that the disk refuses."""
        if not any(event.kind == "move" for event in game.log):
            return None  # a table that was only looked at is no game
        fields = {
            "started": game.started,
            "rules": asdict(game.position.rules),
            "seconds": round(game.seconds, 1),
            "hints": game.hints,
            "illegal_moves": game.illegal_moves,
            "played_on": game.played_on,
            "history": [str(position) for position in game.history],
            "log": [event.fields() for event in game.log],
        }
        try:
            files.write(self._folder / f"{game.name}.json", FORMAT, fields)
        except OSError as error:
            if not self._warned:
                self._warned = True
                return f"The game can't be saved in {self._folder} ({error.strerror}). It goes on unsaved."
        return None

    def _paths(self) -> list[Path]:
        return sorted(self._folder.glob("*.json"))


def _load(path: Path) -> Game | None:
    def build(fields: dict[str, Any]) -> Game:
        rules = Rules(**fields["rules"])
        first, *others = (Position.parse(board, rules) for board in fields["history"])
        return Game(
            [first, *others],
            name=path.stem,
            started=str(fields["started"]),
            seconds=float(fields["seconds"]),
            hints=int(fields["hints"]),
            illegal_moves=int(fields["illegal_moves"]),
            played_on=bool(fields["played_on"]),
            log=[Event.of(event, rules) for event in fields["log"]],
        )

    return files.read(path, FORMAT, build)
