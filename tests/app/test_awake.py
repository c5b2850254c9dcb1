import wakepy

from freecell_cam.app.awake import kept_awake
from freecell_cam.app.sources.live_source import LiveSource


def test_the_computer_stays_awake_while_a_camera_plays_with_no_window(phone, run, monkeypatch):
    def note_and_quit(source, wait):
        modes.extend(mode.name for mode in wakepy.global_modes() if mode.active)
        raise KeyboardInterrupt

    modes = []
    monkeypatch.setattr(LiveSource, "newest", note_and_quit)
    assert run("play", phone.url, "--no-window").status == 0
    assert (modes, wakepy.modecount()) == (["keep.presenting"], 0)


def test_a_computer_with_no_desktop_plays_without_a_warning(monkeypatch, recwarn):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    with kept_awake() as mode:
        assert (mode.active, list(recwarn)) == (False, [])
