"""Saving a session's game whenever it changes, and again and again while the disk refuses."""

from time import monotonic

from ...referee.record.game import Game
from ..errors import tell
from ..store.games import Archive
from ..store.statistics import Summary

RETRY_INTERVAL = 5.0  # seconds


class Saver:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._saved: tuple[Game | None, int] = None, 0  # the game, and the number of its events
        self._tried_at = 0.0

    def keep(self, game: Game | None) -> None:
        """Save the game if it has new events. Call it often."""
        is_retry_due = self.archive.has_unsaved_games and monotonic() - self._tried_at >= RETRY_INTERVAL
        if game and self._saved != (game, len(game.events)):
            self._save(game)
        elif is_retry_due:
            self._save(None)

    def finish(self, game: Game) -> list[Summary]:
        """Save a game that is over, and return the summaries of the others, oldest first."""
        self._save(game)
        return [summary for summary in self.archive.summaries() if summary.name != game.name]

    def close(self, game: Game | None) -> None:
        """Save for the last time, so that the clock is kept too."""
        self._save(game if game and not game.over else None)
        if self.archive.has_unsaved_games:
            tell("The last moves could not be saved. Make room on the disk before you play again.")

    def _save(self, game: Game | None) -> None:
        self._tried_at = monotonic()
        if game:
            self._saved = game, len(game.events)
        if warning := self.archive.save(game):
            tell(warning)
