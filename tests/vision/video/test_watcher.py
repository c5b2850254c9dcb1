"""The watcher, on frames of the rendered demo that are spoiled as real cameras spoil them."""

import math
from itertools import islice
from unittest import mock

import cv2
import numpy as np
import pytest

from freecell_cam import Position
from freecell_cam.app.sources.video_file import VideoFile
from freecell_cam.referee.announcements import fields_of
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.observation import SAME_PLACE, Need, coincide
from freecell_cam.vision.plane import Plane, outlines
from freecell_cam.vision.reader.indices import Indices
from freecell_cam.vision.video import activity, table_reader, thumbnail
from freecell_cam.vision.video.observation_log import load_observations, save_observations
from freecell_cam.vision.video.thumbnail import Thumbnail
from freecell_cam.vision.video.watcher import Watcher

WITH_HAND = 47  # a frame's number


@pytest.fixture(scope="module")
def frames(samples):
    return [frame.pixels for frame in islice(VideoFile(str(samples / "rendered-game.mp4")), 72)]


def watched(pictures):
    watcher = Watcher()
    return [watcher.observe(np.ascontiguousarray(picture), number / 10) for number, picture in enumerate(pictures)]


def is_quiet(seen):
    return not (seen.hand or seen.unread) and seen.moving.cells.sum() < 5  # a speck; a finger is dozens


def moved(frame, degrees, x, y):
    matrix = cv2.getRotationMatrix2D((960, 540), degrees, 1) + [[0, 0, x], [0, 0, y]]
    return cv2.warpAffine(frame, matrix, frame.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def flickering(frame, number):
    return cv2.convertScaleAbs(frame, alpha=0.75 + 0.2 * (number % 2))


def swaying(frame, number):
    return moved(frame, 0.5 * np.sin(number / 2), 10 * np.sin(number / 1.5), 10 * np.sin(number / 2.5))


def banded(frame, number):
    return np.uint8(frame * np.float32(0.9 + 0.09 * np.sin(np.linspace(0, 18, len(frame)) + 2 * number))[:, None, None])


def noisy_in_blue(frame, number):
    noise = np.random.default_rng(number).integers(0, 50, (135, 240), np.uint8)
    blue, green, red = cv2.split(frame)
    return cv2.merge([cv2.subtract(blue, cv2.resize(noise, (1920, 1080))), green, red])


def tinted_at_first(frame, number):
    return frame if number else cv2.multiply(frame, (1.3, 0.8, 0.5, 0))


@pytest.mark.parametrize("spoil", [flickering, swaying, banded, noisy_in_blue, tinted_at_first])
def test_a_still_table_is_read_once_whatever_the_camera_does(frames, spoil, monkeypatch):
    monkeypatch.setattr(table_reader, "read_region", lambda *_: pytest.fail("it read again"))
    seen = watched(spoil(frames[n], n) for n in range(10))
    assert [(view.tracks.cards.confidence.round().sum(), is_quiet(view)) for view in seen] == [(52, True)] * 10


@pytest.fixture
def checked_cloth():
    rows, columns = np.mgrid[:1080, :1920]
    checks = sum((rows * math.cos(turn) + columns * math.sin(turn)) // 32 % 2 for turn in (0.5, 0.5 + math.pi / 2))
    return cv2.merge([np.uint8(230 - checks * dye) for dye in (100, 100, 20)])


@pytest.fixture
def any_change_is_a_hand(monkeypatch):
    def find_hands(picture, background):
        return np.float32(cv2.blur(abs(picture - background).max(2), (3, 3)) > 40)

    monkeypatch.setattr(activity, "find_hands", find_hands)


def test_a_swaying_camera_is_followed_over_a_checked_cloth(checked_cloth):
    assert not any(view.moving for view in watched(swaying(checked_cloth, number / 2) for number in range(12)))


def test_a_new_view_is_not_compared_with_the_old_background(frames, checked_cloth, any_change_is_a_hand):
    table = checked_cloth
    table[200:900, 200:1700] = frames[0][200:900, 200:1700]
    tilted = cv2.warpPerspective(table, np.array([[1, 0.15, 0], [0, 1.1, 0], [0, 1.5e-4, 1]]), (1920, 1080))
    last = watched(noisy_in_blue(picture, number) for number, picture in enumerate([table] * 4 + [tilted] * 4))[-1]
    assert len(last.tracks)
    assert not last.hand


def test_a_hand_that_lies_in_the_first_frame_is_found_and_leaves_no_trace(frames):
    seen = watched([frames[WITH_HAND]] * 4 + [frames[0]] * 4)
    assert (bool(seen[3].hand), bool(seen[-1].hand)) == (True, False)


def test_one_card_does_not_settle_which_way_up_the_table_is(frames):
    """The table is seen from opposite, which a lone card cannot show."""
    upright = watched(frames[:1])[0]
    lowest = upright.tracks.cards.centres[upright.tracks.cards.centres[:, 1].argmax()]
    shown = np.zeros(frames[0].shape[:2], np.uint8)
    cv2.fillConvexPoly(shown, upright.plane.to_pixels(outlines(lowest, 0.02)).astype(np.int32), 1)
    one_card = np.where(shown[..., None], frames[0], frames[0][20, 20])
    first, *_, last = watched(picture[::-1, ::-1] for picture in [one_card] * 3 + frames[:4])
    assert len(first.tracks) == 1
    far, near = last.tracks.cards.corner_counts.sum(0)
    assert far > 3 * near


@pytest.mark.parametrize("scale", [-1, 0.7])
def test_a_plane_that_is_upside_down_or_out_of_scale_is_surveyed_again(frames, scale, monkeypatch):
    right = watched(frames[30:31])[0].tracks.cards
    survey, scales = table_reader.survey, iter([scale])

    def wrong_at_first(*arguments):
        return Plane(np.diag([by := next(scales, 1), by, 1]) @ survey(*arguments).matrix)

    monkeypatch.setattr(table_reader, "survey", wrong_at_first)
    last = watched(frames[30:])[-1].tracks.cards
    assert np.ptp(last.centres[:, 0]) == pytest.approx(np.ptp(right.centres[:, 0]), rel=0.05)
    assert last.corner_counts.sum(0).argmax() == 0


def test_a_deck_whose_size_the_finder_misjudges_is_not_surveyed_at_every_move(frames, monkeypatch):
    survey, surveys = table_reader.survey, []

    def always_too_small(*arguments):
        surveys.append(Plane(np.diag([0.7, 0.7, 1]) @ survey(*arguments).matrix))
        return surveys[-1]

    monkeypatch.setattr(table_reader, "survey", always_too_small)
    watched(frames[30:])
    assert len(surveys) == 2


def test_a_first_reading_keeps_the_cards_that_showed_no_change(frames, monkeypatch):
    """As white ones on a white table do, after a dark first frame."""
    watcher, speck = Watcher(), np.zeros((135, 240), bool)
    watcher.observe(np.full_like(frames[0], 30), 0)
    speck[:3, :3] = True
    monkeypatch.setattr(Thumbnail, "differs_from", lambda *_: speck)
    watcher.observe(frames[0], 0.1)
    monkeypatch.setattr(activity, "AT_REST", 0)
    assert len(watcher.observe(frames[0], 0.2).tracks) == 52


@pytest.mark.parametrize("need", [Need(), Need(search=True)])
def test_a_run_that_is_taken_for_a_sleeve_is_read(frames, any_change_is_a_hand, need):
    before = frames[0].copy()
    cards = watched(frames[:1])[0]
    run = cards.tracks.cards.centres[cards.tracks.cards.centres[:, 0] < cards.tracks.cards.centres[:, 0].min() + 0.5]
    for outline in cards.plane.to_pixels(outlines(run[run[:, 1] > np.median(run[:, 1])], 0)):
        cv2.fillConvexPoly(before, outline.astype(np.int32), frames[0][20, 20].tolist())
    watcher = Watcher()
    watcher.observe(before, 0)
    assert len([watcher.observe(frames[0], number / 10, need) for number in range(1, 10)][-1].tracks) == 52


def with_a_copy_of_a_card(frame, at):
    """The nearest card, laid once more at that pixel."""
    seen, shown = watched([frame])[0], np.zeros(frame.shape[:2], np.uint8)
    nearest = seen.tracks.cards.centres[seen.tracks.cards.centres[:, 1].argmax()]
    outline = seen.plane.to_pixels(outlines(nearest, 0.02))
    cv2.fillConvexPoly(shown, outline.astype(np.int32), 1)
    steps = (np.array(at) - outline.mean(0)).tolist()
    return np.where(moved(shown, 0, *steps)[..., None], moved(frame, 0, *steps), frame)


def test_a_lone_card_that_is_taken_for_a_hand_is_read(frames, any_change_is_a_hand):
    last = watched([frames[0]] + [with_a_copy_of_a_card(frames[0], (1000, 930))] * 9)[-1]
    assert len(last.tracks) == 53
    assert not last.hand


def test_a_card_that_arrives_during_second_looks_is_not_read_in_the_mean_of_its_way(frames, monkeypatch):
    monkeypatch.setattr(activity, "find_hands", lambda picture, _: np.zeros(picture.shape[:2], np.float32))
    watcher, corner, update = Watcher(), np.zeros((135, 240), bool), activity.Activity.update

    def update_with_a_dirty_corner(self, *arguments):
        update(self, *arguments)
        self.mark_dirty(corner)

    monkeypatch.setattr(activity.Activity, "update", update_with_a_dirty_corner)
    for number in range(10):
        picture = frames[0]
        if number >= 4:
            picture = with_a_copy_of_a_card(picture, (1000 + 9 * min(number, 8), 930))
            # What moves in a place that is still to be read puts off the reading of other changes.
            picture[:40, :40], corner[:8, :8] = 255 * (number % 2), True
        seen = watcher.observe(picture, number / 10, Need(search=True))
    assert len(seen.tracks) == 53
    newest = seen.tracks.cards[seen.tracks.ids == seen.tracks.ids.max()]
    assert newest.corner_counts.all() and newest.probabilities.max() > 0.99


def test_the_plane_follows_a_swaying_camera(frames):
    first, last = watched([frames[0], moved(frames[1], 0, 12, -8)])
    centres = first.tracks.cards.centres
    assert last.plane.to_pixels(centres) - first.plane.to_pixels(centres) == pytest.approx(
        np.tile((12, -8), (52, 1)), abs=1
    )


@pytest.mark.parametrize("drift", [8, 25])
def test_cards_keep_their_ids_and_places_through_drift_and_knocks(frames, drift):
    seen = watched(moved(frames[n], 0, min(drift * n, 110), 0) for n in range(16))
    first, last = (view.tracks[np.argsort(view.tracks.ids)] for view in (seen[0], seen[-1]))
    assert last.ids.tolist() == first.ids.tolist()
    assert abs(last.cards.centres - first.cards.centres).max() < SAME_PLACE


def test_a_hand_that_lies_quite_still_stays_a_hand_and_leaves_no_ghost(frames):
    seen = watched([frames[0]] * 3 + [frames[WITH_HAND]] * 150 + [frames[0]] * 4)
    assert all(view.hand and not view.moving for view in seen[5:153])
    assert is_quiet(seen[-1])
    assert len(seen[-1].tracks) == 52


def test_a_hand_in_the_very_first_frame_leaves_no_ghost(frames):
    last = watched([frames[WITH_HAND]] * 3 + [frames[0]] * 8)[-1]
    assert is_quiet(last)
    assert len(last.tracks) == 52


def test_black_frames_hide_everything_and_change_nothing(frames):
    before, black, after = watched([frames[0], frames[0] * 0, frames[1]])
    assert (len(black.tracks), black.disturbs(before.tracks.cards.centres).all()) == (0, True)
    assert after.tracks.ids.tolist() == before.tracks.ids.tolist()


def test_a_moved_card_keeps_its_id(frames):
    seen = watched(frames[30:])
    first, last = (view.tracks[np.argsort(view.tracks.ids)] for view in (seen[0], seen[-1]))
    assert last.ids.tolist() == first.ids.tolist()
    assert (np.linalg.norm(last.cards.centres - first.cards.centres, axis=1) > 0.5).sum() == 1


def test_a_card_that_changes_too_little_for_the_thumbnail_is_read_again_once_something_has_passed_it(frames):
    """Only its glyph is painted over, with that of another card."""
    first = watched(frames[:1])[0]
    cards = first.tracks.cards
    buried = np.flatnonzero(cards.corner_counts.sum(1) == 1)
    names = cards.probabilities.argmax(1)
    one, other = next((i, j) for i in buried for j in buried if names[i] - names[j] == 4)
    (x, y), (u, v) = first.plane.to_pixels(cards.index_xy[[one, other]]).round().astype(int)
    changed = frames[0].copy()
    changed[y - 12 : y + 12, x - 9 : x + 9] = frames[0][v - 12 : v + 12, u - 9 : u + 9]
    passed = cv2.circle(changed.copy(), (int(x) - 90, int(y)), 14, (0, 0, 0), -1)

    def ranks_there(pictures):
        last = watched(pictures)[-1].tracks.cards
        return (last.probabilities[coincide(last.index_xy, cards.index_xy[[one]])].argmax(1) // 4).tolist()

    before, after = cards.probabilities[[one, other]].argmax(1) // 4
    with mock.patch.object(thumbnail, "COMPRESSION", 0.3):
        assert ranks_there([frames[0]] + [changed] * 4) == [before]
        assert ranks_there([frames[0], passed] + [changed] * 4) == [after]


def test_an_index_that_the_finder_overlooks_is_kept_while_it_reads_the_same(frames, monkeypatch):
    monkeypatch.setattr(table_reader, "read_region", lambda *_: Indices.none())
    last = watched([frames[0], *frames[WITH_HAND : WITH_HAND + 2]] + [frames[0]] * 4)[-1]
    assert len(last.tracks) >= 50  # but for those that the hand's card was read in place of


def test_a_still_table_is_glanced_at_less_often_and_a_hand_is_still_seen_at_once(frames):
    with mock.patch.object(Thumbnail, "of", wraps=Thumbnail.of) as glance:
        seen = watched([frames[0]] * 100 + [frames[WITH_HAND]] * 4)
    assert glance.call_count < 65
    assert seen[-1].hand


@pytest.mark.parametrize("rate", [10, 15, 24, 30, 60])
def test_any_camera_is_glanced_at_ten_times_a_second_while_something_is_in_doubt(frames, rate):
    watcher = Watcher()
    with mock.patch.object(Thumbnail, "of", wraps=Thumbnail.of) as glance:
        for number in range(rate):
            watcher.observe(frames[0], number / rate, Need(search=True))
    assert glance.call_count in (10, 11)


def test_many_dim_frames_show_a_table_that_no_one_of_them_does(frames):
    rng = np.random.default_rng(1)
    small = cv2.resize(frames[0], (1280, 720), interpolation=cv2.INTER_AREA) * np.float32(0.35)
    dim = [np.uint8((small + 40 * rng.standard_normal(small.shape, np.float32)).clip(0, 255)) for _ in range(24)]
    positions = []
    for pictures in (dim[:1] * 24, dim):
        watcher, referee = Watcher(), Referee()
        for number, picture in enumerate(pictures):
            referee.update(watcher.observe(picture, number / 8, referee.need))
        positions.append(referee.game and referee.game.position)
    assert positions[0] is None
    assert isinstance(positions[1], Position)


def test_saved_observations_replay_to_the_same_events(frames, tmp_path):
    watcher, referee, seen = Watcher(), Referee(), []
    for number, frame in enumerate(frames[20:]):
        seen.append(watcher.observe(frame, number / 10, referee.need))
        referee.update(seen[-1])
    save_observations(tmp_path / "seen.gz", seen)
    events = []
    for observations in (seen, load_observations(tmp_path / "seen.gz")):
        referee = Referee()
        events.append([fields_of(event) for view in observations for event in referee.update(view)])
    assert [event["event"] for event in events[0]] == ["position", "move"]
    assert events[1] == events[0]


def test_a_picture_on_an_open_card_that_passes_for_skin_is_no_hand(frames, any_change_is_a_hand):
    first = watched(frames[:1])[0]
    cards = first.tracks.cards
    x, y = first.plane.to_pixels(cards.centres[cards.corner_counts.all(1)][0]).round().astype(int).tolist()
    ornate = cv2.ellipse(frames[0].copy(), ((x, y), (70, 100), 0), (40, 60, 150), -1)
    assert not watched([frames[0]] * 2 + [ornate] * 6)[-1].hand


def test_cards_dealt_on_a_faint_cloth_under_a_swaying_camera_come_to_rest(frames, checked_cloth):
    bare = cv2.convertScaleAbs(checked_cloth, alpha=0.04, beta=90)
    dealt = bare.copy()
    dealt[400:700, 600:1300] = frames[0][400:700, 600:1300]
    seen = watched(swaying(picture, number / 2) for number, picture in enumerate([bare] * 8 + [dealt] * 22))
    assert all(map(is_quiet, seen[-10:]))


def test_a_hand_that_grows_faint_stays_a_hand_beside_a_larger_arm(frames, monkeypatch):
    likelihood, hand, arm = np.zeros((135, 240), np.float32), np.s_[50:80, 60:75], np.s_[:90, 150:180]
    monkeypatch.setattr(activity, "find_hands", lambda *_: likelihood)
    monkeypatch.setattr(activity, "CONTEXT", 240)
    state = activity.Activity(likelihood.shape)
    for time, sureness in enumerate((0, 1, 0.5)):
        likelihood[hand] = likelihood[arm] = sureness
        picture = Thumbnail.of(frames[0][:: (-1) ** time].copy(), thumbnail.scaling(8, 8))
        state.update(picture, np.ones(likelihood.shape, bool), time)
    assert state.hand[hand].all()
