"""Saved games, one file each."""

import os
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from ...engine.rules import Rules
from ...referee.record.events import Fouled, Moved, TookBack
from ...referee.record.game import NAME_PATTERN, Game
from ..errors import UserError
from . import files
from .game_format import FORMAT, fields_of, game_of, summary_of
from .statistics import Summary

Play = list[object]  # all that was moved or taken back


class Archive:
    def __init__(self) -> None:
        self._folder = files.data_folder() / "games"
        self._deleted = self._folder / "deleted"
        self._unsaved: list[Game] = []  # which the disk has refused so far
        self._last_seen: dict[str, Play] = {}  # in each file, when this program last read or wrote it
        files.remove_partial_files()

    @property
    def has_unsaved_games(self) -> bool:
        return bool(self._unsaved)

    def summaries(self) -> list[Summary]:
        """Return those of the games with a legal move, oldest first. A game's number is its place here, from 1."""
        found = (files.read(path, FORMAT, partial(summary_of, _name_of(path))) for path in _paths_in(self._folder))
        return list(filter(None, found))

    def load(self, name: str) -> Game | None:
        """Return the game that has this name in its summary. No other game is read."""
        if not (path := _path_of(name, self._folder)):
            return None
        if game := files.read(path, FORMAT, partial(game_of, name)):
            self._last_seen[name] = _play_of(game)
        return game

    def newest_first(self) -> Iterator[Game]:
        return filter(None, (self.load(_name_of(path)) for path in reversed(_paths_in(self._folder))))

    def unfinished(self, rules: Rules | None) -> Game | None:
        """Return the latest game, if it could go on under these rules. None stands for any rules."""
        game = next(self.newest_first(), None)
        return game if game and not game.over and rules in (None, game.position.rules) else None

    def is_deleted(self, name: str) -> bool:
        return os.path.exists(self._deleted / _file_name(name)) and not os.path.exists(self._folder / _file_name(name))

    def next_name(self, wanted: str) -> str:
        """Return a name that sorts after every game's. That is the wanted one, unless the clock has been set back."""
        names = [path.stem for folder in (self._folder, self._deleted) for path in _paths_in(folder)]
        times = filter(None, map(_time_of, [*names, *(game.name for game in self._unsaved)]))
        return max([wanted, *(f"{time + timedelta(microseconds=1):{NAME_PATTERN}}" for time in times)])

    def save(self, game: Game | None = None) -> str:
        """Save the game, and any that the disk has refused before. Return a warning if it begins to refuse."""
        was_refusing = bool(self._unsaved)
        if game and (game.hints or game.turns or _play_of(game)):  # Otherwise it was only looked at.
            self._unsaved = [*(other for other in self._unsaved if other.name != game.name), game]
        try:
            while self._unsaved:
                self._folder.mkdir(parents=True, exist_ok=True)
                with files.lock():
                    self._write(self._unsaved[0])
                del self._unsaved[0]
        except OSError as error:
            if not was_refusing:
                return f"The game can't be saved in {self._folder} ({files.cause_of(error)}). I will keep trying."
        return ""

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
        """Another program may have resumed the same game. If the two have parted ways, each keeps its own file.

        A game that was deleted meanwhile is written among the deleted ones, so that it can be restored whole.
        """
        folder, ours = self._deleted if self.is_deleted(game.name) else self._folder, _play_of(game)
        saved = files.read_or_raise(folder / _file_name(game.name), FORMAT, partial(game_of, game.name))
        theirs = _play_of(saved) if saved else []
        if theirs != self._last_seen.get(game.name) and theirs != ours[: len(theirs)]:
            if ours in (theirs[: len(ours)], self._last_seen.get(game.name)):
                return  # there is no move here that was not saved
            game.name = self.next_name(game.name)
        files.write(folder / _file_name(game.name), FORMAT, fields_of(game))
        self._last_seen[game.name] = ours


def _paths_in(folder: Path) -> list[Path]:
    """Return the games' files, oldest first. One that a person has renamed counts as old."""
    return sorted(folder.glob("*.json"), key=lambda path: (bool(_time_of(path.stem)), path.name))


def _time_of(name: str) -> datetime | None:
    try:
        return datetime.strptime(name, NAME_PATTERN)
    except ValueError:
        return None


def _name_of(path: Path) -> str:
    """Return a game's name, which is plain ASCII whatever bytes its file's name is made of."""
    return quote(os.fsencode(path.stem))


def _file_name(name: str) -> str:
    return os.fsdecode(unquote_to_bytes(name)) + ".json"


def _path_of(name: str, folder: Path) -> Path | None:
    """Return None for a name that would lead out of the folder, or that no file can have."""
    path = folder / _file_name(name)
    return path if path.name == _file_name(name) and "\0" not in path.name else None


def _play_of(game: Game) -> Play:
    played = (event for event in game.events if isinstance(event, Moved | Fouled | TookBack))
    return [event.turns if isinstance(event, TookBack) else (event.move.cards, event.move.target) for event in played]
