"""A cure for windows that stay blank on X11.

The Qt in OpenCV's Linux wheels now and then misses the news that its new window is on screen, and then
never paints it. It happens most on a busy machine. Telling it again is harmless when it has heard.
"""

import os
from collections.abc import Iterator
from contextlib import closing, redirect_stdout, suppress
from io import StringIO
from typing import Any


def tell_window_it_shows(title: str) -> None:
    from Xlib import X, display, error
    from Xlib.protocol import event

    faults = (error.DisplayError, error.XError, error.XauthError, error.ConnectionClosedError, OSError)
    # Xlib prints its warnings where our events go.
    with suppress(*faults), redirect_stdout(StringIO()), closing(display.Display()) as server:
        process = server.intern_atom("_NET_WM_PID")
        for window in _windows(server.screen().root, depth=3):  # a window manager wraps it in frames
            owner = window.get_full_property(process, X.AnyPropertyType)
            if owner and owner.value[0] == os.getpid() and window.get_wm_name() == title:
                size = window.get_geometry()
                window.send_event(event.MapNotify(event=window, window=window, override=0))
                window.send_event(event.Expose(window=window, x=0, y=0, width=size.width, height=size.height, count=0))
        server.sync()


def _windows(parent: Any, depth: int) -> Iterator[Any]:
    for child in parent.query_tree().children if depth else ():
        yield child
        yield from _windows(child, depth - 1)
