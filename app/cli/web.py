"""The commands that serve the page: web, and demo --web."""

import asyncio
import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from functools import partial
from importlib import resources
from typing import Literal

import segno

from ...engine.rules import STANDARD, Rules
from ..awake import kept_awake
from ..errors import DONE, tell
from ..outputs import refuse_overwrites
from ..session.background_coach import BackgroundCoach
from ..sources.frames import FrameSource
from ..sources.opening import open_source
from ..sources.video_file import VideoFile
from ..store.settings import Settings
from ..web.routes import Openers
from ..web.server import serving
from ..web.shared_session import SharedSession
from .arguments import rules_of
from .reporting import reporter
from .stopping import stop_requests


def web(options: Namespace) -> int:
    refuse_overwrites([options.source], [options.events])
    settings, named = Settings.load(), rules_of(options)
    rules = settings.rules if named == STANDARD else named
    return _serve(options, settings, rules, options.source, "source" if options.source else None, options.phone)


def demo(options: Namespace) -> int:
    settings = Settings.load()
    return _serve(options, settings, settings.rules, None, "demo", phone=False)


def _serve(
    options: Namespace,
    settings: Settings,
    rules: Rules,
    name: str | None,
    first: Literal["source", "demo"] | None,
    phone: bool,
) -> int:
    async def run(source: FrameSource | None) -> None:
        shared = SharedSession(coach, settings, rules, report)
        async with serving(shared, openers) as listeners:
            address = await listeners.open(options.port)
            for_phones = await listeners.welcome_phones() if phone else []
            shared.phones_welcome = phone
            if first and source:
                shared.source_name = source.name if first == "source" else ""
                shared.play(source, first, hint_times=getattr(options, "hint_at", ()))
            _announce(address, for_phones)
            if not options.no_browser:  # a text browser would not return until it is quit
                opening = partial(webbrowser.open, f"{address}#phone" if phone else address)
                threading.Thread(target=opening, daemon=True).start()
            await shared.run(stop_if_asked)

    with ExitStack() as stack:
        sample = stack.enter_context(resources.as_file(resources.files("freecell_cam.samples") / "rendered-game.mp4"))
        openers: Openers = {"demo": partial(VideoFile, str(sample))}
        if name:
            openers["source"] = partial(open_source, name, settings)
        source = openers[first]() if first else None  # here, as macOS asks for the camera only on the main thread
        report = stack.enter_context(reporter(options.events, in_words=False))
        stop_if_asked = stack.enter_context(stop_requests())
        coach = stack.enter_context(closing(BackgroundCoach()))
        stack.enter_context(kept_awake())
        with suppress(KeyboardInterrupt):
            asyncio.run(run(source))
    return DONE


def _announce(address: str, for_phones: list[str]) -> None:
    print(f"freecell-cam: The page is at {address}", file=sys.stderr)  # `tell` would mask the token
    for phone_address in for_phones:
        print(f"freecell-cam: On a phone in the same network: {phone_address}", file=sys.stderr)
    if for_phones and sys.stderr.isatty():
        segno.make_qr(for_phones[0]).terminal(sys.stderr, compact=True)
    if for_phones:
        tell("The phone will warn that the connection is not private, as the certificate was made here. Go on past it.")
    tell("Press Ctrl-C to stop.")
