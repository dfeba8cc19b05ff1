"""A short way to a game that has screens."""

import pytest

PLAIN = "* { margin: 0; transition: none } button, input { display: block; box-sizing: border-box; %s }"


@pytest.fixture
def screens(project):
    """A function that makes a game of 400 by 300 from markup by name. Its controls are 100 by 20, from the top left."""

    def load(css="", meta=None, ui=None, **markup):
        for name, html in markup.items():
            project.write(f"ui/{name}.html", html)
        sizes = "width: 100px; height: 20px; min-width: 0; min-height: 0; padding: 0"
        project.write("ui/style.css", PLAIN % sizes + "screen { display: block; padding: 0 }" + css)
        settings = {"screens": {name: f"ui/{name}.html" for name in markup}, "styles": ["ui/style.css"], **(ui or {})}
        project.scene(ui=settings, render={"size": [400, 300]}, **(meta or {}))
        return project.load(strict=True)

    return load
