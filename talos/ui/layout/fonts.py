"""From a node's style to the font and the settings that its text is measured with."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from talos.assets.fonts import Typeface, built_in_font, typeface
from talos.assets.sources import consult
from talos.ui.css.style import FontFace, Style
from talos.ui.layout.text import TextStyle

_ALIGNMENTS = {"center": 0.5, "right": 1.0}
BUILT_IN_FAMILIES = ("sans-serif", "system-ui", "noto sans")
_SHAPELESS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_SPACES = re.compile(r"[ \t]+")
_WORD_STARTS = re.compile(r"(?<![\w'\u2019])\w")


class Fonts:
    """The built-in font, and those that a project's `@font-face` rules name.

    A file that cannot be used is noted in `problems`, and the next family stands in.
    """

    def __init__(self, folder: Path | None = None, faces: Iterable[FontFace] = ()) -> None:
        self.problems: list[str] = []
        self._families: dict[str, list[tuple[FontFace, bytes]]] = {}
        self._chosen: dict[tuple[tuple[str, ...], int, str], Typeface] = {}
        for face in faces:
            try:
                consult(path := ((folder or Path()) / face.path).resolve())
                file = path.read_bytes()
                typeface(file, face.weight[0])
            except (OSError, ValueError) as error:
                self.problems.append(
                    f'{face.path}: the font "{face.family}" cannot be read ({getattr(error, "strerror", "") or error});'
                    " name a TrueType or OpenType file in the project"
                )
            else:
                self._families.setdefault(face.family.casefold(), []).insert(0, (face, file))

    def text_style(self, style: Style) -> TextStyle:
        key = style.font_family, style.font_weight, style.font_style
        if key not in self._chosen:
            self._chosen[key] = self._choose(*key)
        return TextStyle(
            self._chosen[key],
            style.font_size,
            None if style.line_height is None else style.line_height.of(style.font_size),
            style.letter_spacing,
            wraps=style.white_space not in ("nowrap", "pre"),
            breaks_words=style.overflow_wrap != "normal",
            shrinks_words=style.overflow_wrap == "anywhere",
            align=_ALIGNMENTS.get(style.text_align, 0.0),
            ellipsis=style.text_overflow == "ellipsis" and style.overflow_x != "visible",
        )

    def _choose(self, families: tuple[str, ...], weight: int, slant: str) -> Typeface:
        def nearest(face: FontFace) -> int:
            return max(face.weight[0], min(weight, face.weight[1]))

        for family in map(str.casefold, families):
            if family in self._families:
                face, file = min(
                    self._families[family], key=lambda each: (each[0].style != slant, abs(nearest(each[0]) - weight))
                )
                return typeface(file, nearest(face))
            if family in BUILT_IN_FAMILIES:
                break
        return typeface(built_in_font(italic=slant == "italic"), max(100, min(weight, 900)))


def shown_text(text: str, style: Style, *, first: bool = True, last: bool = True) -> str:
    """Apply `white-space` and `text-transform`. Under `pre` and `pre-wrap` each character keeps its index.

    A run that is not the `first` or `last` of its paragraph keeps a space at that end.
    """
    if not text.isprintable():
        text = _SHAPELESS.sub(" ", text)
    if style.white_space not in ("pre", "pre-wrap"):
        if "  " in text or "\t" in text or "\n" in text:
            text = _SPACES.sub(" ", text).replace(" \n", "\n").replace("\n ", "\n")
        text = text.lstrip(" ") if first else text
        # Letters are set one by one, so an accent sits well only as part of its letter.
        text = unicodedata.normalize("NFC", text.rstrip(" ") if last else text)
    match style.text_transform:
        case "uppercase":
            return text.upper()
        case "lowercase":
            return text.lower()
        case "capitalize":
            return _WORD_STARTS.sub(lambda letter: letter[0].title(), text)
    return text
