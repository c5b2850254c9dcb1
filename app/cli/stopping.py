"""Ending a game in good order when the system asks: Ctrl-C, `kill`, or a terminal that closes."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def stop_requests() -> Iterator[Callable[[], None]]:
    """Yield a function to call between frames, which raises KeyboardInterrupt once a signal has come.

    So no move is half recorded. A second signal does not wait.
    """
    asked = False

    def stop_if_asked() -> None:
        if asked:
            raise KeyboardInterrupt

    def note(number: int, frame: object) -> None:
        nonlocal asked
        stop_if_asked()
        asked = True

    heeded = [number for number in SIGNALS if signal.getsignal(number) != signal.SIG_IGN]  # as under nohup
    on_main_thread = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, note) for number in heeded if on_main_thread}
    try:
        yield stop_if_asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
