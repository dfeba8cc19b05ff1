"""One screen of widgets, and a player's hands."""

import pytest

SCENE = "screen { display: block; padding: 0 } * { transition: none }"


class Form:
    def __init__(self, game):
        self.game, self.ui = game, game.ui

    def __getitem__(self, id):
        self.ui._live.settle()
        [node] = self.ui._live.find(id)
        return node

    def point(self, id, across=0.5, down=0.5):
        x, y, width, height = self[id].box.logical
        return {"x": x + width * across, "y": y + height * down}

    def mouse(self, kind, id, across=0.5, down=0.5, **more):
        return self.ui.input([{"type": kind, **self.point(id, across, down), **more}])

    def click(self, id, across=0.5, down=0.5):
        return self.mouse("click", id, across, down)

    def keys(self, keys):
        return self.ui.input([{"type": "key", "key": key} for key in keys.split()])

    def type(self, text, kind="text"):
        return self.ui.input([{"type": kind, "text": text}])

    def heard(self, name):
        """The data of the events with this name, since the last call."""
        messages = [each for each in self.game.events._queued if each.name == name]
        self.game.step()
        return [each.data for each in messages]

    def looks(self):
        self.ui._live.settle()
        nodes = self.ui._live.screens[0].order
        return {
            node.id: (node.text, node.states, node.box and [round(n, 2) for n in node.box.logical]) for node in nodes
        }

    def restore(self):
        """Save, lose the screen, and load: it must look as it did."""
        self.game.step()
        looks, snapshot = self.looks(), self.game.snapshot()
        self.ui.pop()
        self.game.restore(snapshot)
        assert self.looks() == looks


@pytest.fixture
def form(project):
    """A function that shows this markup in the default theme, on a screen of 400 by 300."""

    def load(html, css="", flags="dismissible", **meta):
        project.write("ui/form.html", f"<screen {flags}>{html}</screen>")
        project.write("ui/style.css", SCENE + css)
        settings = {"screens": {"form": "ui/form.html"}, "styles": ["ui/style.css"], "open": ["form"]}
        project.scene(ui=settings, render={"size": [400, 300]}, **meta)
        page = Form(project.load(strict=True))
        assert page.ui._live.problems == []
        return page

    return load
