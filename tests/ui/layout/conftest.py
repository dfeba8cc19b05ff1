import pytest

from talos.ui.css.sheet import parse_stylesheet
from talos.ui.css.style import Media
from talos.ui.css.styler import Styler
from talos.ui.layout.layouter import Layouter
from talos.ui.markup import parse_screen


class Page:
    """A screen that is styled, by default without the theme, and laid out."""

    def __init__(self, html, css="", size=(640, 360), scale=1.0, fonts=None, theme=False):
        parsed, sheet = parse_screen(f"<screen>{html}</screen>", "page"), parse_stylesheet(css, "page.css")
        self.root, self.size, self.scale = parsed.root, size, scale
        self.styler, self.layouter = Styler([sheet], theme=theme), Layouter(fonts)
        self.settle()
        assert [*parsed.problems, *sheet.problems, *self.styler.problems] == []

    def settle(self):
        self.styler.restyle(self.root, Media(self.size[0] / self.scale, self.size[1] / self.scale, self.scale))
        return self.layouter.lay_out(self.root, self.size, self.scale)

    def __getitem__(self, id):
        return next(node for node in self.root.walk() if node.id == id)

    def lines(self, id):
        return [line.text for line in self[id].box.text.lines]


@pytest.fixture(scope="session")
def page():
    return Page
