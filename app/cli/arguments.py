"""What several commands take: house rules, a deal's number, a list of inputs."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from ...engine.position import Position
from ...engine.rules import STANDARD, Rules
from ..errors import BAD_INPUT, DONE, UserError, tell

Input = TypeVar("Input")


def rules_of(options: Namespace, saved: Rules = STANDARD) -> Rules:
    """Return the house rules that the command line names, or the saved ones if it names none."""
    if options.cells is None and not (options.relaxed or options.from_foundation):
        return saved
    cells = STANDARD.cells if options.cells is None else options.cells
    return Rules(cells=cells, relaxed=options.relaxed, from_foundation=options.from_foundation)


def numbered_deal(number: int, rules: Rules) -> Position:
    try:
        return Position.deal(number, rules)
    except ValueError as error:
        raise UserError(error) from None


def for_each(inputs: Sequence[Input], job: Callable[[Input], int], unit: str) -> int:
    """Do the job for each input, and return the worst status. A bad input is reported, and the rest go on."""
    shown: Iterable[Input] = inputs
    # Where the results go to the terminal too, they are the progress.
    if len(inputs) > 1 and sys.stderr.isatty() and not sys.stdout.isatty():
        from tqdm import tqdm

        shown = tqdm(inputs, unit=unit, leave=False)
    worst = DONE
    for item in shown:
        try:
            worst = max(worst, job(item))
        except UserError as error:
            tell(error)
            worst = BAD_INPUT
    return worst
