import pytest

from talos.ui.css.sheet import parse_stylesheet
from talos.ui.css.style import Media
from talos.ui.css.styler import Styler
from talos.ui.markup import parse_screen


class Page:
    """A styled screen, with no default theme unless asked."""

    def __init__(self, css, html='<div id="a"></div>', theme=False):
        self.styler = Styler([parse_stylesheet(css, "ui/a.css")], theme)
        self.root = parse_screen(f"<screen>{html}</screen>", "menu", "ui/menu.html").root
        self.media = Media(800, 600)
        self.restyle()

    def restyle(self, now=0.0):
        return self.styler.restyle(self.root, self.media, now)

    def __getitem__(self, id):
        return next(node for node in self.root.walk() if node.id == id)


@pytest.fixture(scope="session")
def page():
    return Page
