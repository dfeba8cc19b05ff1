"""Compares a picture with the reference that is kept beside a test, within a tolerance."""

import os
from io import BytesIO
from numbers import Real
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from talos.core.files import write_atomically
from talos.errors import TalosError
from talos.game import Game
from talos.render.context import NoOpenGLError
from talos.testing.places import failures_of, file_name, name_in_file

_WIDTH = 640
_MARK = (255, 0, 255)
_ACCEPT = "if the new picture is right, run pytest with --talos-update-pictures"


class References:
    """The `assert_picture` of one test."""

    def __init__(self, item: pytest.Item) -> None:
        self._item, self._unnamed = item, 0

    def __call__(
        self, seen: Game | Image.Image, name: str | None = None, *, tolerance: float = 0.001, threshold: float = 16
    ) -> None:
        """Fail if over `tolerance` of the pixels differ from the reference by more than `threshold` in a channel."""
        __tracebackhide__ = True
        _check_range("tolerance", tolerance, 1, "a share of the pixels")
        _check_range("threshold", threshold, 255, "a difference in one colour channel")
        stem, picture = self._stem(name), _picture_of(seen)
        path = self._item.path.parent / "pictures" / self._item.path.stem / f"{stem}.png"
        problem, marked = _compare(picture, path, tolerance, threshold)
        if problem is None:
            return
        if self._item.config.getoption("talos_update_pictures"):
            save_picture(picture, path)
            return
        lines = [f"{problem}; {_ACCEPT}", f"  reference: {path}"]
        for noun, image in (("actual", picture), ("difference", marked)):
            if image is not None:
                try:
                    save_picture(image, left := failures_of(self._item) / f"{stem}.{noun}.png")
                    lines.append(f"  {noun}: {left}")
                except TalosError as error:
                    lines.append(f"  {error}")
        raise AssertionError("\n".join(lines))

    def _stem(self, name: str | None) -> str:
        if name is None:
            self._unnamed += 1
            return file_name(name_in_file(self._item)) + f".{self._unnamed}" * (self._unnamed > 1)
        if not isinstance(name, str) or not name:
            raise TalosError(f'a picture is named by some text, such as "title", not {name!r}')
        return file_name(name.removesuffix(".png"))


def save_picture(picture: Image.Image, path: Path) -> None:
    """Write a PNG, whole or not at all."""
    picture.save(data := BytesIO(), "PNG")
    write_atomically(path, data.getvalue())


def _check_range(name: str, value: object, most: int, meaning: str) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) <= most:
        raise TalosError(f"{name} is {meaning}, from 0 to {most}, not {value!r}")


def _picture_of(seen: object) -> Image.Image:
    __tracebackhide__ = True
    if isinstance(seen, Image.Image):
        return seen.convert("RGBA" if seen.has_transparency_data else "RGB")
    if not isinstance(seen, Game):
        raise TalosError(f"assert_picture takes a game or a Pillow image, such as game.capture(), not {seen!r:.80}")
    width, height = seen.picture_size
    try:
        return seen.capture(_WIDTH, max(1, round(_WIDTH * height / width)))
    except NoOpenGLError as error:
        if os.environ.get("CI"):  # where a skip would go unnoticed
            raise
        pytest.skip(str(error))


def _compare(
    picture: Image.Image, path: Path, tolerance: float, threshold: float
) -> tuple[str | None, Image.Image | None]:
    """Return what is wrong, if anything is, and a dim copy of the picture with the pixels that differ marked."""
    try:
        with Image.open(path) as file:
            reference = file.convert("RGBA")
    except FileNotFoundError:
        return "there is no reference picture yet", None
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        return f"the reference picture cannot be read ({error})", None
    if reference.size != picture.size:
        return "the picture is {}x{}, and the reference is {}x{}".format(*picture.size, *reference.size), None
    gaps = np.abs(np.asarray(picture.convert("RGBA"), np.int16) - np.asarray(reference, np.int16)).max(axis=2)
    wrong = gaps > threshold
    if wrong.mean() <= tolerance:
        return None, None
    marked = np.asarray(picture.convert("L").convert("RGB")) // 3
    marked[wrong] = _MARK
    count = f"{wrong.sum():,} pixels ({wrong.mean():.2%}) differ from the reference, by up to {gaps.max()} of 255"
    return f"{count}, and {tolerance:.2%} may", Image.fromarray(marked)
