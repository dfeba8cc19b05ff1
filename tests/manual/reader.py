"""A reader who tries a page's examples in order, in a folder that holds `mygame` and `yard`."""

import json
import math
import re
import shutil
from contextlib import ExitStack, contextmanager
from inspect import isclass
from itertools import count
from pathlib import Path
from runpy import run_path

import msgspec
import pytest

import talos
from talos import client, wire
from talos.agents.host import Host
from talos.agents.toolbox import tools
from tests.manual import stock
from tests.manual.pages import ROOT
from tests.manual.terminal import Terminal, run_pytest, run_talos

_SCENE = "scenes/main.scene.json"
# What a `json` block may say that it is, and the part of a scene which that makes it.
_PARTS = {
    "scene": lambda data: data,
    "meta": lambda data: {"meta": data},
    "input": lambda data: {"meta": {"input": data}},
    "entity": lambda data: {"entities": [data]},
    "component": lambda data: {"entities": [{"id": "example", "components": [data]}]},
}


class Reader:
    """Documents and fragments go into `mygame`, or into the project that an example has changed to."""

    def __init__(self, folder, patch, closing):
        patch.chdir(folder)
        self._folder, self._terminal, self._numbers = folder, Terminal(patch, closing), count()
        run_talos("new", "mygame")
        self._copy("tests/yard", "yard")

    def follow(self, example):
        for game in re.findall(r"games/\w+", example.text + example.marks.get("in", "")):
            self._copy(game, game)
        if example.language == "sh":
            return self._terminal.run(example.text)
        if "calls" in example.marks:
            return self._call(example)
        self._project = self._folder / example.marks.get("in", "mygame")
        if Path("talos.toml").exists():
            self._project = Path.cwd()
        if assets := stock.supply(self._project, example.text):
            self._merge({"assets": assets})
        trials = {"python": self._python, "json": self._json, "html": self._html, "css": self._css}
        trials |= {"toml": self._file, "glsl": self._file}
        assert example.language in trials, "give its fence a language that is run, or `text` if it shows output"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(client, "launch", self._launch)
            return trials[example.language](example)

    def _call(self, example):
        """Make an agent's calls, of which a refused one raises."""
        with Host(self._folder / example.marks["calls"]) as host:
            for name, _, arguments in (line.partition(" ") for line in example.text.splitlines()):
                tools()[name](host, json.loads(arguments or "{}"))

    def _file(self, example):
        assert "file" in example.marks, "give its fence file=PATH"
        self._write(example.marks["file"], example.text)
        self._play()

    def _python(self, example):
        text = self._terminal.addressed(example.text)
        if re.search(r"(?m)^def test_", text):
            return run_pytest(str(self._write(example.marks.get("file", f"tests/test_{next(self._numbers)}.py"), text)))
        if name := example.marks.get("file"):
            self._write(name, text)
        path = self._folder / f"example_{next(self._numbers)}.py"
        path.write_text(text, encoding="utf-8")
        if not re.search(r"(?m)^(import|from) talos", text):
            with self._playing() as game:
                return _adopt(game, run_path(str(path), _given(game), "__main__"))
        names = run_path(str(path), run_name="__main__")
        if "assert " not in text and any(_is_for_a_game(*each) for each in names.items()):
            with self._playing() as game:
                _adopt(game, names)
        return None

    def _json(self, example):
        if "file" in example.marks:
            return self._file(example)
        assert len(example.marks) == 1, f"say on its fence what it is: {', '.join(_PARTS)}, or a type of talos.wire"
        (kind,), text = example.marks, example.text
        if kind == "lines":
            return [json.loads(line) for line in text.splitlines()]
        if kind not in _PARTS:
            answer = getattr(wire, kind)
            return msgspec.json.decode(text, type=list[answer] if text.startswith("[") else answer)
        self._merge(_PARTS[kind](json.loads(text if text.startswith("{") else f"{{{text}}}")))
        return self._play()

    def _html(self, example):
        name = example.marks.get("file", f"ui/example-{next(self._numbers)}.html")
        self._write(name, example.text if example.text.startswith("<screen") else f"<screen>{example.text}</screen>")
        screen = Path(name).stem
        self._merge({"meta": {"ui": {"screens": {screen: name}, "open": [screen] * ("open" in example.marks)}}})
        with self._playing() as game:
            if screen not in game.ui.stack:
                game.ui.push(screen)

    def _css(self, example):
        self._write("ui/style.css", example.text)
        self._merge({"meta": {"ui": {"styles": ["ui/style.css"]}}})
        self._play()

    def _play(self):
        with self._playing():
            pass

    @contextmanager
    def _playing(self):
        """Yield the project's game, which must have no mistake before or after."""
        run_talos("check", str(self._project))
        with talos.load(self._project, strict=True) as game:
            yield game
            game.step(3)
            if any(self._project.rglob("*.glsl")):  # a shader is compiled when it is drawn
                game.capture(32, 18)
            assert not game.unwired.causes, game.unwired.causes

    def _merge(self, part):
        scene = json.loads((self._project / _SCENE).read_text(encoding="utf-8"))
        entities = {each["id"]: each for each in scene["entities"] + part.get("entities", [])}
        self._write(_SCENE, json.dumps(_merged(scene, part) | {"entities": list(entities.values())}))

    def _write(self, name, text):
        path = self._project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def _copy(self, source, name):
        if not (self._folder / name).exists():
            shutil.copytree(ROOT / source, self._folder / name, ignore=shutil.ignore_patterns(".talos", "out"))

    @contextmanager
    def _launch(self, path, seed=None):
        """Stands for `client.launch`, without the seconds that a process takes to start."""
        words = ["run", path, "--serve", "--headless", "--paused", *([] if seed is None else ["--seed", str(seed)])]
        with ExitStack() as stack:
            yield stack.enter_context(client.attach(stack.enter_context(self._terminal.serving(*words))))


def _merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}


def _given(game):
    """Return the names that a fragment takes for granted."""
    contexts = []

    class Host(talos.Behavior):
        def init(self, ctx):
            contexts.append(ctx)

    entity = game.spawn(talos.Mesh(), Host())
    game.step()
    public = {name: getattr(talos, name) for name in talos.__all__}
    return public | {"talos": talos, "math": math, "game": game, "entity": entity, "ctx": contexts[0]}


def _is_for_a_game(name, value):
    return name == "setup" or (isclass(value) and issubclass(value, talos.Behavior) and value is not talos.Behavior)


def _adopt(game, names):
    """Put to work what an example only defines: its `setup`, or else its behaviours."""
    if "setup" in names:
        with talos.load(names["setup"], strict=True) as own:
            own.step(3)
        return
    for name, value in names.items():
        if _is_for_a_game(name, value):
            game.spawn(talos.Controller(input="script"), value(), position=(9, 0, 6))
    for action in ("jump", "interact"):
        game.input.press(action)
