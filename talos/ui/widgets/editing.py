"""The text of a field, with its caret and selection. It knows nothing of layout."""

import regex
from msgspec import Struct

_CLUSTER = regex.compile(r"\X")  # what a reader takes for one character, such as an accented letter or a flag
_WORD = regex.compile(r"\w+(?:['\u2019]\w+)*|[^\w\s]+")
_RUN = regex.compile(rf"{_WORD.pattern}|[^\S\n]+|\n")
_BREAK = regex.compile(r"\r\n|[\r\u2028\u2029]")
_UNPRINTABLE = regex.compile(r"(?!\n)[\p{Cc}\p{Cs}]")


def cleaned(text: str, multiline: bool) -> str:
    """Return text as a field can hold it: no control characters, and line breaks only if it has lines."""
    text = _UNPRINTABLE.sub("", _BREAK.sub("\n", text).replace("\t", " "))
    return str(text if multiline else text.strip("\n").replace("\n", " "))


def shortened(text: str, most: int) -> str:
    """Return the whole characters of a text that fit in so many code points."""
    return text if len(text) <= most else text[: Editor(text[: most + 1]).before(most + 1)]


class Editor(Struct):
    """The selection runs from `anchor` to `caret`, either way. Both count code points."""

    text: str = ""
    caret: int = 0
    anchor: int = 0

    @property
    def span(self) -> tuple[int, int]:
        return min(self.caret, self.anchor), max(self.caret, self.anchor)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.span)]

    def move(self, to: int, extend: bool = False) -> None:
        self.caret = min(max(to, 0), len(self.text))
        if not extend:
            self.anchor = self.caret

    def select(self, anchor: int, caret: int) -> None:
        self.move(anchor)
        self.move(caret, extend=True)

    def replaced(self, text: str) -> "Editor":
        """Return it with this text in the selection's place."""
        start, end = self.span
        return Editor(self.text[:start] + text + self.text[end:], start + len(text), start + len(text))

    def before(self, index: int, word: bool = False) -> int:
        """Return the start of the character, or the word, that comes before an index."""
        starts = (found.start() for found in (_WORD if word else _CLUSTER).finditer(self.text))
        return int(max((start for start in starts if start < index), default=0))

    def after(self, index: int, word: bool = False) -> int:
        """Return the end of the character, or the word, that comes after an index."""
        ends = (found.end() for found in (_WORD if word else _CLUSTER).finditer(self.text))
        return int(next((end for end in ends if end > index), len(self.text)))

    def whole(self, index: int) -> int:
        """Return an index that is not inside a character."""
        return len(self.text) if index >= len(self.text) else self.before(index + 1)

    def word_at(self, index: int) -> tuple[int, int]:
        """Return the word, or the run of spaces or of signs, at an index."""
        index = min(index, len(self.text) - 1)
        return next((found.span() for found in _RUN.finditer(self.text) if found.end() > index), (0, 0))

    def paragraph_at(self, index: int) -> tuple[int, int]:
        return self.text.rfind("\n", 0, index) + 1, (self.text + "\n").index("\n", index)
