"""Commands on moving pictures: play, demo, cameras."""

import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from importlib import resources
from pathlib import Path

from ...engine.coach import Coach
from ...engine.position import Position
from ...engine.rules import STANDARD, Rules
from ...referee.events import Event
from ...referee.referee import Referee
from ..awake import kept_awake
from ..drawing.overlay import draw_view, illustrate
from ..drawing.recorder import SIZE, Recorder
from ..errors import DONE, UserError, tell, unwritable
from ..session.background_coach import BackgroundCoach
from ..session.loops import run_live, run_offline, tell_if_no_table
from ..session.presenter import present
from ..session.session import Session
from ..sources.cameras import find_cameras
from ..sources.frames import Frame
from ..sources.opening import Source, open_source
from ..sources.video_file import VideoFile
from ..store.games import Archive
from ..store.settings import Settings
from ..window.display import Display
from ..window.window import display_fault
from .arguments import numbered_deal, rules_of

DEMO_RECORDING = "freecell-cam-demo"
DEMO_HINT_AT = 1.2  # seconds; nobody is there to press H in a recording


def play(options: Namespace) -> int:
    rules = rules_of(options)
    deal = None if options.deal is None else numbered_deal(options.deal, rules)
    return _play(options.source, options, rules, deal, options.speak)


def demo(options: Namespace) -> int:
    if not options.no_window and (fault := display_fault()):
        options.no_window = True
        names = (f"{DEMO_RECORDING}{f'-{n}' * (n > 1)}.mp4" for n in range(1, 10_000))
        options.record = options.record or next(name for name in names if not Path(name).exists())
        options.hint_at = options.hint_at or [DEMO_HINT_AT]
        tell(f"{fault} Writing the annotated video to {Path(options.record).resolve()}")
    with resources.as_file(resources.files("freecell_cam.samples") / "rendered-game.mp4") as video:
        return _play(str(video), options, STANDARD, None, False)


def cameras(options: Namespace) -> int:
    found = find_cameras()
    for camera in found:
        print(f"{camera.number}  {camera.name}")
    if not found:
        tell("No camera found. Plug one in, and allow this program to use it.")
    return DONE


def _play(name: str | None, options: Namespace, rules: Rules, deal: Position | None, speak: bool) -> int:
    if name and Path(name).is_file():
        for output in filter(None, (options.record, options.events)):
            if Path(output).exists() and Path(output).samefile(name):
                raise UserError(f"{output} is the video being played. Choose another name for the output.")
    with ExitStack() as stack:
        settings = Settings.load() if not options.no_window or name is None else Settings()
        source = stack.enter_context(closing(open_source(name, settings)))
        if not options.no_window and (fault := display_fault()):
            raise UserError(f"{fault} Add --no-window, with --events - or --record FILE.mp4.")
        offline = isinstance(source, VideoFile) and options.no_window
        coach = Coach() if offline else stack.enter_context(closing(BackgroundCoach()))
        archive = None if isinstance(source, VideoFile) else Archive()
        game = archive.unfinished(rules) if archive and not deal else None
        recorder = stack.enter_context(closing(Recorder(options.record, source.rate))) if options.record else None
        session = Session(Referee(rules, game, deal), coach, archive, options.hint_at, settings)
        session.speak, session.illustrate = speak or settings.speak, illustrate
        session.listeners.append(_reporter(options.events, options.no_window, stack))
        record = partial(_record, recorder, session) if recorder else None
        with suppress(KeyboardInterrupt):  # Ctrl-C is one way to quit
            if isinstance(source, VideoFile) and offline:
                run_offline(source, session, record)
            else:
                _play_live(source, session, record, not options.no_window)
        if isinstance(source, VideoFile) and source.ended:
            tell_if_no_table(source, session)
        session.finish()
    return DONE


def _play_live(source: Source, session: Session, record: Callable[[Frame], None] | None, window: bool) -> None:
    with kept_awake(), ExitStack() as stack:
        display = stack.enter_context(closing(Display(session))) if window else None
        for frame in stack.enter_context(closing(run_live(source, session))):
            if frame and record:
                record(frame)
            if display:
                display.serve()
                if display.done:
                    break


def _record(recorder: Recorder, session: Session, frame: Frame) -> None:
    recorder.write(draw_view(frame.pixels, present(session), SIZE).pixels, frame.time)


def _reporter(events: str | None, no_window: bool, stack: ExitStack) -> Callable[[Event], None]:
    """JSON lines if they are asked for; else, with no window, the events in words."""
    try:
        output = sys.stdout if events in (None, "-") else stack.enter_context(open(events, "w", encoding="utf-8"))  # noqa: SIM115
    except OSError as error:
        raise unwritable(events, error) from None

    def report(event: Event) -> None:
        line = event.as_json() if events else event.in_words() if no_window else ""
        try:
            if line:
                print(line, file=output, flush=True)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise unwritable(events, error) from None

    return report
