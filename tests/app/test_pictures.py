import io
import struct

import numpy as np
import pytest
from PIL import Image

from freecell_cam.app.errors import UserError
from freecell_cam.app.pictures import load_picture, load_with_scale

NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8))
JPEG_KINDS = [{}, {"progressive": True}, {"optimize": True, "subsampling": 0}, {"restart_marker_rows": 1}]


def saved(picture, kind, **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_an_avif_photo_is_read_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    picture = Image.new("RGB", (64, 32), "red")
    picture.paste("blue", (32, 0, 64, 32))
    pixels = load_picture("photo", saved(picture, "AVIF", exif=exif))
    assert (pixels.shape, pixels[8, 8].argmax(), pixels[-8, 8].argmax()) == ((64, 32, 3), 2, 0)


@pytest.mark.parametrize("options", JPEG_KINDS)
@pytest.mark.parametrize("lost", [1, 2])
def test_a_jpeg_that_lacks_only_its_end_marker_is_read(options, lost):
    whole = saved(NOISE, "JPEG", **options)
    assert np.array_equal(load_picture("photo", whole[:-lost]), load_picture("photo", whole))


def test_a_jpeg_that_is_cut_short_is_read_as_far_as_it_goes_and_gives_no_board(run, samples, tmp_path):
    whole = saved(Image.open(samples / "rendered-deal.jpg"), "JPEG", quality=92)
    (tmp_path / "cut.jpg").write_bytes(whole[: len(whole) * 6 // 10])
    assert 0 < sum(map(len, run("scan", tmp_path / "cut.jpg", "--json").records[0]["piles"])) < 52
    result = run("read", tmp_path / "cut.jpg", "--json")
    assert (result.status, result.records[0]["board"]) == (1, None)


@pytest.mark.parametrize("start", [b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n"])
@pytest.mark.parametrize("command", ["read", "solve"])
def test_a_format_that_is_not_read_is_named(run, tmp_path, command, start):
    (tmp_path / "table.jxl").write_bytes(start + bytes(range(256)))
    result = run(command, tmp_path / "table.jxl")
    assert (result.status, "JPEG XL" in result.err, "Give a JPEG" in result.err) == (2, True, True)


def test_a_photo_is_known_by_its_content(run, samples, tmp_path):
    (tmp_path / "table").write_bytes((samples / "rendered-deal.jpg").read_bytes())
    assert run("check", tmp_path / "table", "1a").out.startswith("Legal")


def claiming(width, height):
    """Return a small JPEG whose header claims that size. The decoder fills in the rest."""
    data = saved(Image.new("L", (8, 8)), "JPEG")
    size = data.index(b"\xff\xc0") + 5
    return data[:size] + struct.pack(">HH", height, width) + data[size + 4 :]


def test_only_a_jpeg_may_have_200_megapixels():
    picture, scale = load_with_scale("photo", claiming(16320, 12240))
    assert (picture.shape, scale) == ((4080, 5440, 3), 3)
    with pytest.raises(UserError, match="225 megapixels is over the limit of 210"):
        load_picture("photo", claiming(15000, 15000))
    with pytest.raises(UserError, match="over the limit of 120. Scale it down, or save it as a JPEG"):
        load_picture("photo", saved(Image.new("1", (11000, 11000)), "PNG"))


@pytest.mark.parametrize("size", [(20000, 1), (1, 20000), (3000, 2)])
def test_a_sliver_is_refused(run, tmp_path, size):
    Image.new("RGB", size).save(tmp_path / "sliver.png")
    result = run("scan", tmp_path / "sliver.png")
    assert (result.status, f"{size[0]} × {size[1]} pixels is too narrow" in result.err) == (2, True)
