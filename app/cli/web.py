"""The commands that serve the page: web, demo --web, and what the icon starts."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

import segno

from ...engine.rules import Rules
from ...samples import DEMO
from ..browser import open_in_browser
from ..coaching.background_coach import BackgroundCoach
from ..errors import DONE, UserError, tell
from ..outputs import refuse_overwrites
from ..sources.frames import FrameSource
from ..sources.opening import open_source
from ..sources.video_file import VideoFile
from ..store import running
from ..store.devices import Devices
from ..store.settings import Settings
from ..web.listeners import Listeners
from ..web.network import advice_for
from ..web.routes import Openers
from ..web.server import run_loop, serve_until_stopped, serving
from ..web.shared_session import SharedSession
from .arguments import rules_of
from .reporting import reporter
from .stopping import stop_requests


@dataclass(frozen=True)
class Plan:
    """What a command asks of the server, beside the options that all of them share."""

    rules: Rules | None = None  # those that the command line names
    source: str | None = None  # the name of a camera, video or stream
    first: Literal["source", "demo"] | None = None  # what plays from the start
    phones: Literal["closed", "invited", "paired"] = "closed"  # for paired ones, a lack of network is no error
    events: str | None = None
    hint_times: Iterable[float] = ()
    speak: bool = False  # speech was asked for, so it is written among the events too


def web(options: Namespace) -> int:
    refuse_overwrites([options.source], [options.events])
    names_rules = options.cells is not None or options.relaxed or options.from_foundation
    plan = Plan(
        rules_of(options) if names_rules else None,
        options.source,
        "source" if options.source else None,
        "invited" if options.phone else "closed",
        options.events,
        speak=options.speak,
    )
    return _serve(options, plan)


def demo(options: Namespace) -> int:
    plan = Plan(first="demo", events=options.events, hint_times=options.hint_at, speak=options.speak)
    return _serve(options, plan)


def serve_for_icon(options: Namespace) -> int:
    return _serve(options, Plan(phones="paired" if Devices().all else "closed"))


def _serve(options: Namespace, plan: Plan) -> int:
    async def run(source: FrameSource | None) -> None:
        shared = SharedSession(coach, settings, plan.rules, report)
        async with serving(shared, openers) as listeners:
            address = await listeners.open(options.port)
            for_phones = await _open_network(listeners, plan)
            shared.network = listeners.describe()
            if plan.first and source:
                shared.source_name = source.name if plan.first == "source" else ""
                await shared.play(source, plan.first, hint_times=plan.hint_times)
            await shared.tick()  # so that the first screen is sent all of that
            if is_first:
                running.announce(address)
            _print_addresses(address, for_phones)
            if not options.no_browser:
                open_in_browser(listeners.one_time_address() + ("#phone" if plan.phones == "invited" else ""))
            await serve_until_stopped(shared, listeners, stop_if_asked)

    settings = Settings.load(speaks_by_default=True)
    settings.speak |= plan.speak
    with ExitStack() as stack:
        is_first = stack.enter_context(running.claim())
        openers: Openers = {"demo": partial(VideoFile, str(DEMO))}
        if plan.source:
            openers["source"] = partial(open_source, plan.source, settings)
        # It is opened here, since macOS asks for the camera only on the main thread.
        source = openers[plan.first]() if plan.first else None
        report = stack.enter_context(reporter(plan.events, in_words=False, with_speech=plan.speak))
        stop_if_asked = stack.enter_context(stop_requests())
        coach = stack.enter_context(closing(BackgroundCoach()))
        with suppress(KeyboardInterrupt):
            run_loop(run(source))
    return DONE


async def _open_network(listeners: Listeners, plan: Plan) -> list[str]:
    try:
        return [] if plan.phones == "closed" else await listeners.welcome_phones()
    except UserError:
        if plan.phones == "invited":
            raise
        return []  # the page tells of it, and the network is opened when it comes


def _print_addresses(address: str, for_phones: list[str]) -> None:
    print(f"freecell-cam: The page is at {address}", file=sys.stderr)  # `tell` would mask the token
    for phone_address in for_phones:
        print(f"freecell-cam: On a phone in the same network: {phone_address}", file=sys.stderr)
    if for_phones and sys.stderr.isatty():
        segno.make_qr(for_phones[0]).terminal(sys.stderr, compact=True)
    if for_phones:
        tell("The phone will warn that the connection is not private, as the certificate was made here. Go on past it.")
        tell(advice_for(for_phones[0]))
    tell("Press Ctrl-C to stop.")
