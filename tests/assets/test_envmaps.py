import numpy as np
import pytest
from PIL import Image

from talos import TalosError
from talos.assets.store import Assets

HEAD = b"#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"
# Eight pixels: a run of red, green as it is, a run of blue, and a run of the exponent that makes 128 stand for 4.
RUNS = bytes([2, 2, 0, 8, 136, 128, 8, *range(0, 128, 16), 136, 0, 136, 131])
PLAIN = bytes([64, 64, 64, 129]) * 8


@pytest.fixture
def read(tmp_path):
    def read(data=None, name="sky é.hdr"):
        if data is not None:
            (tmp_path / name).write_bytes(data)
        return Assets(tmp_path.resolve())._load(name, "envmap").pixels

    return read


@pytest.mark.parametrize(("order", "row"), [(b"-Y", 0), (b"+Y", 3)])
def test_radiance_rows_are_read_packed_or_plain_and_either_way_up(read, order, row):
    pixels = read(HEAD + order + b" 4 +X 8\n" + RUNS + PLAIN * 3)
    assert pixels[row] == pytest.approx(np.array([[4, x / 2, 0] for x in range(8)]), abs=0.02)
    assert pixels[1] == pytest.approx(0.5, abs=0.01)


def test_an_ordinary_image_is_srgb_and_a_very_wide_one_is_halved(read, tmp_path):
    Image.new("RGB", (4100, 1641), (255, 188, 0)).save(tmp_path / "sky.bmp")
    pixels = read(name="sky.bmp")
    assert pixels.shape == (820, 2050, 3) and pixels[5, 5] == pytest.approx([1, 0.5, 0], abs=0.01)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a Radiance"),
        (HEAD + b"-Y 4 +X 8\n" + RUNS * 3 + RUNS[:-1], "cut off"),
        (HEAD + b"-Y 4 +X 8\n" + PLAIN * 3, "cut off"),
        (HEAD + b"-Y 4 +X 8\n" + RUNS[:4] + bytes([255, 1]) * 50, "damaged"),
        (HEAD + b"-Y 4 +X 8\n" + RUNS[:4] + bytes(200), "damaged"),
        (HEAD + b"-Y 50000 +X 100000\n", "at most 8192"),
        (HEAD + b"-Y 8 +X 8\n" + PLAIN * 8, "twice as wide"),
    ],
    ids=range(7),
)
def test_a_bad_panorama_is_refused_by_name(read, data, message):
    with pytest.raises(TalosError, match=rf"sky é\.hdr: .*{message}"):
        read(data)
