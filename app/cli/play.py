"""Commands on moving pictures: play, demo, cameras."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path
from time import monotonic

from ...engine.coach import Coach
from ...engine.rules import STANDARD, Rules
from ...samples import DEMO
from ..awake import kept_awake
from ..coaching.background_coach import BackgroundCoach
from ..drawing.crop import Crop
from ..drawing.overlay import draw_view, illustrate
from ..drawing.recorder import SIZE, Recorder
from ..errors import DONE, UserError, tell
from ..loudspeaker import Loudspeaker
from ..messages.replies import WINDOW_CLOSES
from ..outputs import refuse_overwrites
from ..session.loops import LiveLoop, run_offline, tell_if_no_table
from ..session.presenter import present
from ..session.session import Session
from ..sources.cameras import find_cameras
from ..sources.frames import Frame
from ..sources.opening import Source, open_source
from ..sources.video_file import VideoFile
from ..store.games import Archive
from ..store.settings import Settings
from ..store.wishes import Deal
from ..window.display import Display
from ..window.window import display_fault
from .arguments import numbered_deal, rules_of
from .games import saved_game
from .reporting import reporter
from .stopping import stop_requests

DEMO_RECORDING = "freecell-cam-demo"
LINGERING = 5.0  # seconds for which the last verdict of a video can be read and heard in the window


def play(options: Namespace) -> int:
    rules = rules_of(options)
    return _play(options.source, options, rules, _wanted_deal(options, rules))


def demo(options: Namespace) -> int:
    if options.web:
        if options.record or options.no_window:
            raise UserError("--web shows the game on a page. Leave out --record and --no-window, or --web.")
        from .web import demo as demo_on_a_page

        return demo_on_a_page(options)
    if options.port is not None or options.no_browser:
        raise UserError("--port and --no-browser belong to the page. Add --web, or leave them out.")
    if not options.no_window and (fault := display_fault()):
        options.no_window = True
        names = (f"{DEMO_RECORDING}-{number}.mp4" if number > 1 else f"{DEMO_RECORDING}.mp4" for number in count(1))
        options.record = options.record or next(name for name in names if not Path(name).exists())
        tell(f"{fault} Writing the annotated video to {Path(options.record).resolve()}")
    return _play(str(DEMO), options, STANDARD, None)


def cameras(options: Namespace) -> int:
    found = find_cameras()
    for camera in found:
        print(f"{camera.number}  {camera.name}")
    if not found:
        tell("No camera found. Plug one in, and allow this program to use it.")
    return DONE


def _wanted_deal(options: Namespace, rules: Rules) -> Deal | None:
    if options.again is None:
        return None if options.deal is None else Deal(numbered_deal(options.deal, rules), options.deal)
    if options.deal is not None:
        raise UserError("--again and --deal each name a deal. Leave one of them out.")
    game = saved_game(options.again)
    return Deal(game.first_position, game.deal)


def _play(name: str | None, options: Namespace, rules: Rules, deal: Deal | None) -> int:
    refuse_overwrites([name], [options.record, options.events])
    with ExitStack() as stack:
        settings = Settings.load() if not options.no_window or name is None else Settings()
        source = stack.enter_context(closing(open_source(name, settings)))
        if not options.no_window and (fault := display_fault()):
            raise UserError(f"{fault} Add --no-window, with --events - or --record FILE.mp4.")
        stop_if_asked = stack.enter_context(stop_requests())
        offline = isinstance(source, VideoFile) and options.no_window
        coach = Coach() if offline else stack.enter_context(closing(BackgroundCoach()))
        archive = None if isinstance(source, VideoFile) else Archive()
        settings.speak |= options.speak
        session = Session(coach, rules, settings, archive, deal, options.hint_at)
        session.illustrate = illustrate
        # The recorder comes first: it leaves an older file alone, whereas opening the events' file empties it.
        recorder = stack.enter_context(Recorder(options.record, source.rate)) if options.record else None
        session.listeners.append(stack.enter_context(reporter(options.events, options.no_window, options.speak)))
        crop = Crop()

        def after(frame: Frame | None) -> None:
            if frame and recorder:
                recorder.write(draw_view(frame.pixels, present(session), SIZE, crop=crop).pixels, frame.time)
            stop_if_asked()

        with suppress(KeyboardInterrupt):  # one way to quit
            if isinstance(source, VideoFile) and offline:
                run_offline(source, session, after)
            else:
                _play_live(source, session, after, not options.no_window)
        if isinstance(source, VideoFile) and source.ended:
            tell_if_no_table(source, session)
        session.finish()
    return DONE


def _play_live(source: Source, session: Session, after: Callable[[Frame | None], None], window: bool) -> None:
    with kept_awake(), ExitStack() as stack:
        display = stack.enter_context(closing(Display(session))) if window else None
        loudspeaker = stack.enter_context(closing(Loudspeaker(session.cue)))
        loop = stack.enter_context(closing(LiveLoop()))

        def take_turn() -> bool:
            """Return whether the player wants to go on."""
            after(loop.step(session))
            if window or session.state.settings.speak:
                loudspeaker.sound(session.cue, session.narrator.speech)
            if display:
                display.serve()
            return not (display and display.done)

        session.change_camera(source)
        while not source.ended:
            if not take_turn():
                return
        loop.collect(session, wait=True)
        session.state.feed.has_ended = True
        session.narrator.show_reply(WINDOW_CLOSES)
        closes_at = monotonic() + LINGERING
        while window and monotonic() < closes_at and take_turn():
            pass
