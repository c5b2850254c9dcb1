"""The events of a game, written as they happen."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ...referee.announcements import Event, clock, fields_of
from ..errors import unwritable


@contextmanager
def reporter(events: str | None, in_words: bool, with_speech: bool = False) -> Iterator[Callable[[Event], None]]:
    """Write JSON lines to the file `events`, where `-` is standard output; with no such file, sentences or nothing.

    What is spoken is written only `with_speech`, and only as JSON.
    """
    try:
        file = open(events, "w", encoding="utf-8") if events and events != "-" else None  # noqa: SIM115
    except OSError as error:
        raise unwritable(events, error) from None

    def report(event: Event) -> None:
        if event.kind == "say" and not (with_speech and events):
            return
        is_worded = in_words and event.kind not in ("outlook", "end")
        line = json.dumps(fields_of(event)) if events else f"{clock(event.time):>6}  {event}" if is_worded else ""
        try:
            if line:
                print(line, file=file or sys.stdout, flush=True)
        except OSError as error:
            if not file:
                raise  # `main` knows what to do when standard output fails
            raise unwritable(events, error) from None

    try:
        yield report
    finally:
        with suppress(OSError):  # every line was flushed, so a failure has been told already
            if file:
                file.close()
