"""Commands on one position: deal, check, solve, hint and analyse."""

import json
import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ...engine import analysis, solver
from ...engine.cards import counted
from ...engine.coach import Coach
from ...engine.difficulty import deal_of_level
from ...engine.moves import move_fields
from ...engine.notation import word_for
from ...engine.phrases import name_move
from ...engine.position import Position
from ...engine.rules import STANDARD
from ...engine.runs import single_moves
from ..errors import DONE, NO, UserError, tell
from ..outputs import refuse_overwrites
from .arguments import for_each, numbered_deal, rules_of
from .first_search import announce_compiling
from .game_files import is_picture, load_game

NO_HINT = {
    "winnable": "The game is already won.",
    "lost": "No win is left from here.",
    "unknown": "I found no win from here, though there may be one.",
}


def deal(options: Namespace) -> int:
    if (options.number is None) == (options.level is None):
        raise UserError("Give a deal's number, such as 617, or its level, such as --level easy.")
    number = options.number
    if options.level:
        announce_compiling()
        number = deal_of_level(options.level.replace("-", " "))
        print(f"# Deal {number}")
    print(numbered_deal(number, STANDARD))
    return DONE


def check(options: Namespace) -> int:
    position = _the_game(options)
    try:
        move = position.move(options.move)
    except ValueError as error:
        raise UserError(error) from None
    foul = position.check(move)
    if options.json:
        print(json.dumps({"legal": not foul, "rule": foul and foul.rule, "reason": foul and foul.reason}))
    else:
        print(f"Illegal: {foul.reason}" if foul else f"Legal: {move.describe()}.")
    return NO if foul else DONE


def solve(options: Namespace) -> int:
    rules = rules_of(options)
    if not options.games and options.deal is None:
        raise UserError("Nothing to solve. Give a board file, a photo, or --deal N.")
    if options.single and rules.relaxed:
        raise UserError("A relaxed run can't always go a card at a time. Leave out --single or --relaxed.")

    def one(game: str | int) -> int:
        name = game if isinstance(game, str) else f"deal {game}"
        position = load_game(game, rules) if isinstance(game, str) else numbered_deal(game, rules)
        announce_compiling()
        solution = solver.solve(position, options.seconds)
        if options.single:
            solution = replace(solution, moves=tuple(single_moves(position, solution.moves)))
        if options.json:
            moves = [move_fields(move) for move in solution.moves]
            fields = {
                "game": name,
                "verdict": solution.verdict,
                "moves": moves,
                "seconds": round(solution.seconds, 6),
            }
            print(json.dumps(fields))
        else:
            length = f" in {counted(len(solution.moves), 'move')}" if solution.moves else ""
            print(f"{name}: {solution.verdict}{length}")
            for number, move in enumerate(solution.moves, 1):
                print(f"{number:4}. {move}  {move.describe()}")
        return DONE

    deals = _deal_range(options.deal)
    return max(for_each(options.games, one, "game"), for_each(deals, one, "deal"))


def hint(options: Namespace) -> int:
    photo = None
    if options.draw:
        if options.deal is not None or not options.game or not is_picture(options.game):
            raise UserError("--draw marks the move on a photo. Give an existing photo as GAME, or leave --draw out.")
        refuse_overwrites([options.game], [options.draw])
        from ..pictures import refuse_unknown_kind
        from .photos import settled_photo

        refuse_unknown_kind(Path(options.draw))
        photo = settled_photo(options.game, rules_of(options))
    position = photo.position if photo else _the_game(options)
    announce_compiling()
    coach = Coach()
    advice = coach.hint(position)
    if not advice:
        tell(NO_HINT[coach.outlook(position)])
        return NO
    print(advice.text)
    if photo:
        photo.draw_hint(advice, Path(options.draw))
    return DONE


def analyse(options: Namespace) -> int:
    position = _the_game(options)
    announce_compiling()
    found = analysis.analyse(position)
    if options.json:
        moves = [move_fields(one.move) | {"verdict": one.verdict, "length": one.length} for one in found.moves]
        print(json.dumps({"verdict": found.verdict, "moves": moves}))
    else:
        print(_verdict_sentence(position, found))
        for one in found.moves:
            print(f"{word_for(position, one.move):6}{one.outcome:19}{name_move(position, one.move)}")
    return DONE if any(one.verdict == "winnable" for one in found.moves) else NO


def _verdict_sentence(position: Position, found: analysis.Analysis) -> str:
    if position.won or found.verdict != "winnable":
        return "No legal move is left." if position.stuck else NO_HINT[found.verdict]
    winning = sum(one.verdict == "winnable" for one in found.moves)
    return f"The game can be won, with {winning} of {counted(len(found.moves), 'legal move')}."


def _the_game(options: Namespace) -> Position:
    if (options.game is None) == (options.deal is None):
        raise UserError(
            f"Give one game: a board file, a photo, or --deal N. See 'freecell-cam {options.command} --help'."
        )
    rules = rules_of(options)
    return load_game(options.game, rules) if options.deal is None else numbered_deal(options.deal, rules)


def _deal_range(text: str | None) -> range:
    if text is None:
        return range(0)
    match = re.fullmatch(r"(\d{1,12})(?:-(\d{1,12}))?", text)
    if not match or (first := int(match[1])) > (last := int(match[2] or match[1])):
        raise UserError(f"{text!r} is not a deal or a range. Write --deal 617 or --deal 1-1000.")
    for number in (first, last):
        numbered_deal(number, STANDARD)
    return range(first, last + 1)
