"""Text broken into lines: its size, where each character goes, and where a caret goes."""

import copy
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from talos.assets.fonts import Typeface
from talos.ui.layout.geometry import Rect

_IDEOGRAPHS = "\u2e80-\u2fff\u3041-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003ffff"
_CLOSERS = "\u3001\u3002\u300d\u300f\u30fc\uff01\uff09\uff0c\uff1f"  # never start a line
_BREAKS = re.compile(
    rf"[ \t\u200b]+|(?<=\w)[-\u2013\u2014](?=[^\W\d])|[{_IDEOGRAPHS}][{_CLOSERS}]*+(?![ .,!?)])|\w(?=[{_IDEOGRAPHS}])"
)
_SLACK = 0.02  # Taffy's floats are single, so a box made to fit its text can come back a hair narrower
_TAB_SPACES = 4
_ELLIPSIS = "\u2026"


class TextStyle(NamedTuple):
    """All that decides where characters go. Lengths are in logical pixels."""

    face: Typeface
    size: float
    line_height: float | None = None  # None is the font's own
    letter_spacing: float = 0.0
    wraps: bool = True
    breaks_words: bool = False  # that are longer than a line
    shrinks_words: bool = False  # and so a box may be as narrow as one character
    align: float = 0.0  # 0 is left, 0.5 centre and 1 right
    ellipsis: bool = False


Run = tuple[str, TextStyle]


@lru_cache(maxsize=256)
def _above_and_below(style: TextStyle) -> tuple[float, float]:
    """Return how much of a line's height is on each side of its baseline."""
    face, size = style.face, style.size
    # Browsers round these, and so a line is a whole number of pixels high.
    ascent, descent, gap = (int(ems * size + 0.5) for ems in (face.ascent, face.descent, face.line_gap))
    height = ascent + descent + gap if style.line_height is None else style.line_height
    above = ascent + (height - ascent - descent) // 2
    return above, height - above


class Line(NamedTuple):
    """One line. Positions are from the block's top left corner."""

    start: int  # of its first character in the block's text
    text: str  # as it is drawn, with no line break
    xs: list[float]  # the pen before each character, and after the last
    top: float
    baseline: float
    width: float  # without the spaces that hang at its end


class Paragraphs:
    """Text that is measured, and can be broken to any width.

    With `runs`, which add up to `text`, each stretch has its own font, and every line has room for the tallest.
    """

    def __init__(self, text: str, style: TextStyle, runs: tuple[Run, ...] = ()) -> None:
        self.text, self.style, self.runs = text, style, runs
        widths: list[float] = []
        self.baseline, below = _above_and_below(style)
        for characters, own in runs or ((text, style),):
            advances, size, spacing = own.face.advances, own.size, own.letter_spacing
            widths += [advances[character] * size + spacing for character in characters]
            if own is not style:
                self.baseline, below = map(max, (self.baseline, below), _above_and_below(own))
        if "\t" in text:
            widths = [width * _TAB_SPACES if c == "\t" else width for c, width in zip(text, widths, strict=True)]
        self.pens = [0.0, *accumulate(widths)]
        self.line_height = self.baseline + below
        self._hard: list[tuple[int, int]] = []
        start = 0
        for line in text.split("\n"):
            self._hard.append((start, start + len(line)))
            start += len(line) + 1
        self.least_height = len(self._hard) * self.line_height
        self.widest = max([self.pens[end] - self.pens[start] for start, end in self._hard])

    @cached_property
    def narrowest(self) -> float:
        """The width of the longest piece that cannot wrap."""
        if not self.style.wraps or (self.text.isalnum() and self.text.isascii() and not self.style.shrinks_words):
            return self.widest
        anywhere = self.style.shrinks_words
        return max(self.width(*span) for start, end in self._hard for span in self._wrap(start, end, 0.0, anywhere))

    def width(self, start: int, end: int) -> float:
        """Measure a line, less the spaces that hang at its end."""
        while end > start and self.text[end - 1] in " \t":
            end -= 1
        return self.pens[end] - self.pens[start]

    def spans(self, width: float) -> list[tuple[int, int]]:
        """Return where each line starts and ends."""
        if not self.style.wraps or self.widest <= width + _SLACK:
            return self._hard
        return [span for start, end in self._hard for span in self._wrap(start, end, width, self.style.breaks_words)]

    def height(self, width: float) -> float:
        return len(self.spans(width)) * self.line_height

    def _wrap(self, start: int, end: int, width: float, break_words: bool) -> Iterator[tuple[int, int]]:
        width += _SLACK
        fits = start
        for stop in (*(found.end() for found in _BREAKS.finditer(self.text, start, end)), end):
            if start < fits < stop and self.width(start, stop) > width:
                yield start, fits
                start = fits
            while break_words and self.width(start, stop) > width:
                cut = max(bisect_right(self.pens, self.pens[start] + width, start, stop) - 1, start + 1)
                while cut < stop and unicodedata.combining(self.text[cut]):
                    cut += 1
                if not self.text[cut : cut + 1].strip() or cut == stop:
                    break
                yield start, cut
                start = cut
            fits = stop
        yield start, end


class TextBlock:
    """Text set in a box of one width. An index counts characters of `text`, and a caret stands before its index."""

    def __init__(self, paragraphs: Paragraphs, room: float) -> None:
        self.paragraphs, self.room = paragraphs, room
        self.text, self.style, self.line_height = paragraphs.text, paragraphs.style, paragraphs.line_height
        self._spans = paragraphs.spans(room)
        self.height = len(self._spans) * self.line_height
        wrapped = self.height > paragraphs.least_height
        self.width = max(paragraphs.width(*span) for span in self._spans) if wrapped else paragraphs.widest

    @cached_property
    def lines(self) -> list[Line]:
        return [self._line(row, start, end) for row, (start, end) in enumerate(self._spans)]

    @property
    def truncated(self) -> bool:
        """Whether an ellipsis stands for some of the text."""
        return self.style.ellipsis and self.width > self.room + _SLACK

    def line_at(self, index: int) -> int:
        """Return the number of the line that a caret is on. Where a line wraps, that is the later one."""
        return max(0, bisect_right(self._spans, index, key=lambda span: span[0]) - 1)

    def caret(self, index: int) -> Rect:
        """Return a caret's place, as a rectangle of no width and one line's height."""
        line = self.lines[self.line_at(index)]
        return Rect(line.xs[max(0, min(index - line.start, len(line.text)))], line.top, 0.0, self.line_height)

    def index_at(self, x: float, y: float) -> int:
        """Return the caret nearest to a point."""
        row = max(0, min(int(y // self.line_height) if self.line_height else 0, len(self.lines) - 1))
        line = self.lines[row]
        wrapped = row + 1 < len(self.lines) and self._spans[row][1] == self._spans[row + 1][0]
        last = len(line.text) - wrapped  # the end of a wrapped line is the start of the next
        column = min(bisect_left(line.xs, x), last)
        if column and x - line.xs[column - 1] < line.xs[column] - x:
            column -= 1
        while column < last and unicodedata.combining(line.text[column]):
            column += 1
        return line.start + column

    def selection(self, start: int, end: int) -> list[Rect]:
        """Return a rectangle for each line that has characters between two carets, in either order."""
        start, end = sorted((start, end))
        rects = []
        for line in self.lines[self.line_at(start) : self.line_at(end) + 1]:
            first, last = max(0, start - line.start), min(len(line.text), end - line.start)
            if first < last:
                rects.append(Rect(line.xs[first], line.top, line.xs[last] - line.xs[first], self.line_height))
        return rects

    def runs(self) -> Iterator[tuple[Rect, "TextBlock"]]:
        """Yield the bounds of each run, and its share of the lines as a block that starts at their corner."""
        start = 0
        for text, style in self.paragraphs.runs:
            end = start + len(text)
            shares = []
            for line in self.lines[self.line_at(start) : self.line_at(end - 1) + 1]:
                first = min(max(0, start - line.start), len(line.text))
                last = min(end - line.start, len(line.text))
                shares.append((line, first, last))
            left = min(line.xs[first] for line, first, _ in shares)
            right = max(min(line.xs[last], line.xs[0] + line.width) for line, _, last in shares)
            top = shares[0][0].top
            block = copy.copy(self)
            block.text, block.style = text, style
            block.lines = [
                Line(
                    line.start + first - start,
                    line.text[first:last],
                    [x - left for x in line.xs[first : last + 1]],
                    line.top - top,
                    line.baseline - top,
                    max(0.0, min(line.xs[last], line.xs[0] + line.width) - line.xs[first]),
                )
                for line, first, last in shares
            ]
            block._spans = [(line.start, line.start + len(line.text)) for line in block.lines]
            block.width, block.height = max(0.0, right - left), len(shares) * self.line_height
            yield Rect(left, top, block.width, block.height), block
            start = end

    def _line(self, row: int, start: int, end: int) -> Line:
        paragraphs, style = self.paragraphs, self.style
        text, pens, width = self.text[start:end], paragraphs.pens[start : end + 1], paragraphs.width(start, end)
        if style.ellipsis and width > self.room + _SLACK:
            dots = style.face.advances[_ELLIPSIS] * style.size
            kept = max(1, bisect_right(pens, pens[0] + self.room - dots) - 1)
            text, pens = text[:kept] + _ELLIPSIS, [*pens[: kept + 1], pens[kept] + dots]
            width = pens[-1] - pens[0]
        shift = max(0.0, self.room - width) * style.align - pens[0]
        top = row * self.line_height
        return Line(start, text, [pen + shift for pen in pens], top, top + paragraphs.baseline, width)
