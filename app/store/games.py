"""Saved games, one file each."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from ...engine.rules import Rules
from ...referee.record.game import Game, new_name
from ..errors import UserError
from . import files
from .game_format import FORMAT, SavedGame, fields_of
from .statistics import Summary

Moves = list[tuple[str, ...]]  # all that was played or taken back, as the log has it


class Archive:
    def __init__(self) -> None:
        self._folder = files.data_folder() / "games"
        self._deleted = self._folder / "deleted"
        self._warned = False
        self._last_seen: dict[str, Moves] = {}  # in each file, when this program last read or wrote it
        files.remove_partial_files()

    def summaries(self) -> list[Summary]:
        """Return those of the games with a legal move, oldest first. A game's number is its place here, from 1."""
        return list(filter(None, map(_summary, _paths_in(self._folder))))

    def load(self, name: str) -> Game | None:
        """Return the game that has this name in its summary. No other game is read."""
        if not (path := _path_of(name, self._folder)):
            return None
        game = files.read(path, FORMAT, lambda saved: saved.whole(name), SavedGame)
        if game:
            self._last_seen[name] = _moves(game)
        return game

    def newest_first(self) -> Iterator[Game]:
        return filter(None, (self.load(_name_of(path)) for path in reversed(_paths_in(self._folder))))

    def unfinished(self, rules: Rules | None) -> Game | None:
        """Return the latest game, if it could go on under these rules. None stands for any rules."""
        game = next(self.newest_first(), None)
        return game if game and not game.over and rules in (None, game.position.rules) else None

    def save(self, game: Game) -> str | None:
        """Save the game, and return a warning the first time that the disk refuses."""
        if not game.hints and not any(event.kind == "move" for event in game.log):
            return None  # a table that was only looked at is no game
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with files.lock():
                self._write(game)
        except OSError as error:
            if not self._warned:
                self._warned = True
                return f"The game can't be saved in {self._folder} ({files.cause_of(error)}). It goes on unsaved."
        return None

    def delete(self, name: str) -> None:
        """Move a game's file among the deleted ones, from where `restore` brings it back."""
        if not (path := _path_of(name, self._folder)) or not os.path.exists(path):
            raise UserError("There is no such game. Choose one from the list.")
        try:
            with files.lock():
                self._deleted.mkdir(exist_ok=True)
                path.replace(self._deleted / path.name).touch()  # the time tells which was deleted last
        except OSError as error:
            raise UserError(f"The game can't be deleted ({files.cause_of(error)}). Check {self._folder}.") from None

    def deleted(self) -> list[str]:
        """Return the names of the games that can be restored, the last to be deleted first."""
        paths = [path for path in _paths_in(self._deleted) if not (self._folder / path.name).exists()]
        return [_name_of(path) for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns)[::-1]]

    def restore(self) -> str:
        """Bring back the game that was deleted last, and return its name."""
        if not (names := self.deleted()):
            raise UserError("No game has been deleted, so there is none to restore.")
        path = self._deleted / _file_name(names[0])
        try:
            with files.lock():
                path.rename(self._folder / path.name)
        except OSError as error:
            raise UserError(f"The game can't be restored ({files.cause_of(error)}). Check {self._folder}.") from None
        return names[0]

    def _write(self, game: Game) -> None:
        """Another program may have resumed the same game. If the two have parted ways, each keeps its own file."""
        ours = _moves(game)
        theirs = files.read_or_raise(self._folder / _file_name(game.name), FORMAT, _saved_moves, SavedGame) or []
        if theirs != self._last_seen.get(game.name) and theirs != ours[: len(theirs)]:
            if ours in (theirs[: len(ours)], self._last_seen.get(game.name)):
                return  # there is no move here that was not saved
            game.name = new_name()
        files.write(self._folder / _file_name(game.name), FORMAT, fields_of(game))
        self._last_seen[game.name] = ours


def _paths_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.json"), key=lambda path: path.name)


def _name_of(path: Path) -> str:
    """Return a game's name, which is plain ASCII whatever bytes its file's name is made of."""
    return quote(os.fsencode(path.stem))


def _file_name(name: str) -> str:
    return os.fsdecode(unquote_to_bytes(name)) + ".json"


def _path_of(name: str, folder: Path) -> Path | None:
    """Return None for a name that would lead out of the folder, or that no file can have."""
    path = folder / _file_name(name)
    return path if path.name == _file_name(name) and "\0" not in path.name else None


def _summary(path: Path) -> Summary | None:
    return files.read(path, FORMAT, lambda saved: Summary.of(_name_of(path), saved), SavedGame)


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
