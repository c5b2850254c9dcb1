import io
import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from freecell_cam import Card, Move, Position
from freecell_cam.app.drawing.pen import TONES
from freecell_cam.app.pictures import load_picture
from simulation.marking import mark, same_table


def test_the_demo_follows_its_script_and_its_wave_gives_the_last_move(run, samples):
    script = json.loads((samples / "demo.json").read_text())
    result = run("demo", "--no-window", "--events", "-")
    marks = mark(script, result.records)
    assert (result.status, marks.missed, marks.extra) == (0, [], [])
    *_, foul, undo, hint, last = (event for event in result.records if event["event"] not in ("outlook", "end"))
    assert (foul["rule"], undo["event"], hint["event"]) == ("run-too-long", "undo", "hint")
    assert (hint["cards"], hint["to"]) == (last["cards"], last["to"])


def test_a_video_gives_every_move_of_its_script_and_the_same_events_each_time(run, samples):
    script = json.loads((samples / "rendered-game.json").read_text())
    result = run("play", samples / "rendered-game.mp4", "--no-window", "--events", "-", "--hint-at", 2)
    marks = mark(script, result.records)
    assert (result.status, marks.missed, marks.extra) == (0, [], [])
    moves = [event for event in result.records if event["event"] == "move"]
    assert [move["rule"] for move in moves if not move["legal"]] == ["wrong-colour"]
    assert any(len(move["cards"]) > 1 for move in moves)
    (hint,) = (event for event in result.records if event["event"] == "hint")
    start = Position.parse(result.records[0]["board"])
    assert start.check(Move(tuple(map(Card.parse, hint["cards"])), hint["from"], hint["to"])) is None
    assert result.records[-1]["event"] == "end"
    assert run("play", samples / "rendered-game.mp4", "--no-window", "--events", "-", "--hint-at", 2).out == result.out


def test_with_no_display_the_demo_writes_a_video_and_overwrites_none(run, tmp_path, monkeypatch, data, root):
    monkeypatch.setattr("freecell_cam.app.cli.play.DEMO", root / "tests" / "wave.mp4")  # It is shorter.
    monkeypatch.setattr("freecell_cam.app.cli.play.display_fault", lambda: "There is no display.")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "freecell-cam-demo.mp4").write_text("mine")
    result = run("demo")
    assert "freecell-cam-demo-2.mp4" in result.err
    assert cv2.VideoCapture("freecell-cam-demo-2.mp4").get(cv2.CAP_PROP_FRAME_COUNT) > 20
    assert (tmp_path / "freecell-cam-demo.mp4").read_text() == "mine"
    assert not data.exists()


def test_check_reads_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(run("deal", 1).out.encode("utf-16"))))
    result = run("check", "-", "--json", "12")
    assert (result.status, result.records[0]["rule"]) == (1, "wrong-rank")
    assert run("check", "--deal", 1, "6S:a", "--json").records == [{"legal": True, "rule": None, "reason": None}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_word_processors_signs_are_read_however_the_moves_are_saved(run, tmp_path, encoding):
    (path := tmp_path / "moves.txt").write_bytes("“Game #12\xa0345” by Zoë\r\n1–a\xa02–b…".encode(encoding))
    assert run("review", path, "--notation").out.split() == [*str(Position.deal(12345)).split(), "1a", "2b"]


def test_solve_goes_on_after_a_bad_input(run, samples):
    result = run("solve", "absent.txt", samples / "rendered-deal.jpg", "--deal", "11981-11982", "--json")
    assert result.status == 2
    assert [(line["game"][-8:], line["verdict"]) for line in result.records] == [
        ("deal.jpg", "winnable"),
        ("al 11981", "winnable"),
        ("al 11982", "lost"),
    ]


def test_hint_is_drawn_on_the_photo_and_a_lost_game_has_none(run, samples, tmp_path):
    result = run("hint", samples / "rendered-mid-game.jpg", "--draw", tmp_path / "hint.png")
    assert result.out.startswith("Move ")
    below_the_banner = load_picture(str(tmp_path / "hint.png"))[150:]
    assert (below_the_banner == TONES["hint"][0]).all(2).sum() > 1000
    assert run("hint", "--deal", 11982).status == 1


def test_scan_lists_piles_and_draws_them(run, samples, tmp_path):
    result = run("scan", samples / "rendered-deal.jpg", "--json", "--draw", tmp_path)
    columns = Position.parse((samples / "rendered-deal.txt").read_text()).columns
    assert [[card["card"] for card in pile] for pile in result.records[0]["piles"]] == [
        list(map(str, column)) for column in columns
    ]
    assert (tmp_path / "rendered-deal-scan.jpg").exists()


def turned_by_exif(picture, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    picture.rotate(90, expand=True).save(path, "JPEG", exif=exif, quality=92)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("turned.jpg", turned_by_exif),
        ("køkken ♠.PNG", lambda picture, path: picture.save(path, "JPEG", quality=92)),
        ("alpha.png", lambda picture, path: picture.convert("RGBA").save(path, compress_level=1)),
        ("table.webp", lambda picture, path: picture.save(path, quality=90, method=0)),
        ("cmyk.jpg", lambda picture, path: picture.convert("CMYK").save(path, quality=92)),
        ("deep.png", lambda picture, path: cv2.imencode(".png", np.uint16(picture)[..., ::-1] * 257)[1].tofile(path)),
    ],
)
def test_photos_as_people_save_them(run, samples, tmp_path, name, save):
    save(Image.open(samples / "rendered-mid-game.jpg"), tmp_path / name)
    result = run("read", tmp_path / name)
    assert same_table(Position.parse(result.out), Position.parse((samples / "rendered-mid-game.txt").read_text()))


def test_grey_pictures_load_at_any_depth(tmp_path):
    for depth, level in ((np.uint8, 100), (np.uint16, 100 * 257)):
        cv2.imencode(".png", np.full((4, 6), level, depth))[1].tofile(tmp_path / "grey.png")
        assert np.array_equal(load_picture(str(tmp_path / "grey.png")), np.full((4, 6, 3), 100))


def test_heic_loads():
    picture = load_picture(str(Path(__file__).with_name("red-and-blue.heic")))
    assert picture[16, [8, 56]].argmax(1).tolist() == [2, 0]


@pytest.mark.parametrize("terminal", [True, False])
def test_long_jobs_show_progress_only_on_a_terminal(run, monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    assert ("deal/s" in run("solve", "--deal", "1-3", "--json").err) == terminal


@pytest.fixture
def bad_files(tmp_path, monkeypatch, samples):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("freecell_cam.app.sources.cameras.enumerate_cameras", lambda backend: [])
    (tmp_path / "page.jpg").write_text("<html></html>")
    (tmp_path / "cut.jpg").write_bytes((samples / "rendered-deal.jpg").read_bytes()[:100])
    (tmp_path / "huge.txt").write_text("#" * 1_000_001)
    (tmp_path / "board.docx").write_bytes(b"PK\3\4")
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)))
    (tmp_path / "game.mp4").write_bytes((samples / "rendered-game.mp4").read_bytes())
    Image.new("RGB", (1280, 720), "green").save("bare.png")
    Image.new("1", (11000, 11000)).save("vast.png", compress_level=1)


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("read absent.jpg", 2, "no such file"),
        ("read page.jpg", 2, "not a picture"),
        ("scan cut.jpg", 2, "damaged"),
        ("read vast.png", 2, "121 megapixels"),
        ("read .", 2, "can't be read"),
        ("read bare.png", 1, "can't see any cards"),
        ("hint bare.png", 2, "can't see any cards"),
        ("solve huge.txt", 2, "over 1 MB"),
        ("solve binary.txt", 2, "neither text nor a photo"),
        ("solve --deal 9-1", 2, "not a deal"),
        ("solve --deal 1 --seconds nan", 2, "--seconds"),
        ("deal 0", 2, "no deal 0"),
        ("check --deal 1 x9", 2, "not a move"),
        ("check --deal 1 a1", 2, "no card in free cell a"),
        ("", 2, "No camera found"),
        ("play absent.mp4", 2, "no such file or camera"),
        ("play page.jpg --no-window", 2, "no video"),
        ("play bare.png --no-window", 2, "use 'read'"),
        ("play game.mp4 --no-window --record game.mp4", 2, "is an input"),
        ("play game.mp4 --no-window --record absent/out.mp4", 2, "can't write"),
        ("play game.mp4 --no-window --events absent/out.jsonl", 2, "can't be written"),
        ("review", 2, "no saved games"),
        ("shuffle", 2, "no such file or camera"),
        ("slove --deal 1", 2, "Did you mean 'solve'"),
        ("game.mp4 --no-window --events game.mp4", 2, "is an input"),
        ("play game.mp4 --no-window --record out.mp4 --events ./out.mp4", 2, "two outputs"),
        ("hint bare.png --draw ./bare.png", 2, "is an input"),
        ("solve --deal 1 --single --relaxed", 2, "Leave out"),
        ("check --deal 1 12v9", 2, "not 9 cards"),
        ("solve board.docx", 2, "Save it as plain text"),
        ("demo --port 1", 2, "Add --web"),
    ],
)
def test_bad_input_gets_one_line(run, bad_files, command, status, cause):
    result = run(*command.split())
    assert (result.status, result.out, len(result.err.splitlines())) == (status, "", 1)
    assert cause in result.err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize("display", ["", "/no/such/display"])
def test_no_display_gets_one_line(run, samples, monkeypatch, display):
    monkeypatch.setenv("DISPLAY", display)
    result = run("play", samples / "rendered-game.mp4")
    assert (result.status, len(result.err.splitlines())) == (2, 1)
    assert "--no-window" in result.err


@pytest.mark.parametrize("command", ["--help", "deal 1", "check --deal 1 1a"])
def test_quick_commands_load_no_heavy_library(command):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "freecell_cam", *command.split()], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "freecell_cam.app.cli.main" in loaded
    assert not loaded & {"cv2", "numba", "numpy"}
