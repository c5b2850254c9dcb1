"""The games command, which lists the saved games, deletes one, restores it, or prints its deal."""

from argparse import Namespace

from ...referee.record.game import Game
from ..errors import DONE, UserError, tell
from ..store.games import Archive
from ..store.statistics import Summary


def games(options: Namespace) -> int:
    action, number, archive = options.action, options.number, Archive()
    if number and action in ("list", "restore"):
        raise UserError(f"'games {action}' takes no number. Leave {number} out.")
    if action == "deal":
        game = saved_game(number)
        print(*([f"# Deal {game.deal}"] if game.deal else []), game.first_position, sep="\n")
    elif action == "delete":
        if not number:
            raise UserError("Say which game to delete, by its number in 'freecell-cam games'.")
        archive.delete(_chosen(archive, number).name)
        tell(
            f"Game {number} is deleted, and later games have new numbers. 'freecell-cam games restore' brings it back."
        )
    else:
        restored = archive.restore() if action == "restore" else None
        for place, summary in enumerate(archive.summaries(), 1):
            if restored in (None, summary.name):
                print(line_for(place, summary))
    return DONE


def saved_game(number: str | None) -> Game:
    """Return the game that has this number in the list, or else the last one."""
    archive = Archive()
    if not (game := archive.load(_chosen(archive, number).name)):
        raise UserError("That game can't be read. Choose another from 'freecell-cam games'.")
    return game


def line_for(number: int, game: Summary) -> str:
    deal = f", deal {game.deal}" if game.deal else ""
    joined = "" if game.from_the_deal else ", joined in the middle"
    return f"{number:4}  {game.started[:16].replace('T', ' ')}  {game.outcome()}{deal}{joined}"


def _chosen(archive: Archive, number: str | None) -> Summary:
    if not (summaries := archive.summaries()):
        raise UserError("There are no saved games yet. Play one with a camera first.")
    if number and not (number.isdecimal() and len(number) < 10 and 1 <= int(number) <= len(summaries)):
        raise UserError(f"There is no game {number}. 'freecell-cam games' lists games 1 to {len(summaries)}.")
    return summaries[int(number or 0) - 1]
