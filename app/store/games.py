"""Saved games, one file each."""

from collections.abc import Iterator
from pathlib import Path

from ...engine.rules import Rules
from ...referee.record.game import Game, new_name
from . import files
from .game_format import FORMAT, SavedGame, fields_of
from .statistics import Summary

Moves = list[tuple[str, ...]]  # all that was played or taken back, as the log has it


class Archive:
    def __init__(self) -> None:
        self._folder = files.data_folder() / "games"
        self._warned = False
        self._last_seen: dict[str, Moves] = {}  # in each file, when this program last read or wrote it
        files.remove_partial_files()

    def summaries(self) -> list[Summary]:
        """Of the games with a legal move, oldest first. A game's number is its place here, from 1."""
        return list(filter(None, map(_summary, self._paths())))

    def load(self, name: str) -> Game | None:
        """By the name in its summary."""
        game = files.read(self._folder / f"{name}.json", FORMAT, lambda saved: saved.whole(name), SavedGame)
        if game:
            self._last_seen[name] = _moves(game)
        return game

    def newest_first(self) -> Iterator[Game]:
        return filter(None, (self.load(path.stem) for path in reversed(self._paths())))

    def unfinished(self, rules: Rules) -> Game | None:
        """The latest game, if it could go on under these rules."""
        game = next(self.newest_first(), None)
        return game if game and not game.over and game.position.rules == rules else None

    def save(self, game: Game) -> str | None:
        """A warning, the first time that the disk refuses."""
        if not any(event.kind == "move" for event in game.log):
            return None  # a table that was only looked at is no game
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with files.lock():
                self._write(game)
        except OSError as error:
            if not self._warned:
                self._warned = True
                cause = error.strerror or "another program holds it"
                return f"The game can't be saved in {self._folder} ({cause}). It goes on unsaved."
        return None

    def _write(self, game: Game) -> None:
        """Another program may have resumed the same game. If the two have parted ways, each keeps its own file."""
        ours = _moves(game)
        theirs = files.read(self._folder / f"{game.name}.json", FORMAT, _saved_moves, SavedGame) or []
        if theirs != self._last_seen.get(game.name) and theirs != ours[: len(theirs)]:
            if ours in (theirs[: len(ours)], self._last_seen.get(game.name)):
                return  # there is no move here that was not saved
            game.name = new_name()
        files.write(self._folder / f"{game.name}.json", FORMAT, fields_of(game))
        self._last_seen[game.name] = ours

    def _paths(self) -> list[Path]:
        return sorted(self._folder.glob("*.json"), key=lambda path: path.name)


def _summary(path: Path) -> Summary | None:
    return files.read(path, FORMAT, lambda saved: Summary.of(path.stem, saved), SavedGame)


def _moves(game: Game) -> Moves:
    return [
        (*map(str, event.move.cards), event.move.target) if event.move else ()
        for event in game.log
        if event.kind in ("move", "undo")
    ]


def _saved_moves(saved: SavedGame) -> Moves:
    return [
        (*event.cards, event.to) if event.cards and event.to else ()
        for event in saved.log
        if event.event in ("move", "undo")
    ]
