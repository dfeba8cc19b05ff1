"""`get_python_api`: the engine's public classes and functions, outlined from their source."""

import ast
import inspect
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.resources import files
from textwrap import dedent, indent

from msgspec import Struct

import talos
from talos.agents.host import Host
from talos.agents.paging import Offset, page
from talos.agents.tool import tool
from talos.errors import TalosError, suggest

_PAGE = 20_000
_MOST_FOUND = 40
# What code reaches through an attribute, and never imports.
_HANDLES = {
    "ctx": "game.context:Context",
    "ctx.animator": "animation.handle:AnimatorHandle",
    "ctx.audio": "audio.handle:Mixer",
    "ctx.body": "physics.handles:BodyHandle",
    "ctx.camera": "camera.handle:CameraHandle",
    "ctx.controller": "physics.handles:ControllerHandle",
    "ctx.entity": "game.entity:Entity",
    "ctx.events": "game.context:Bus",
    "ctx.game": "game.game:Game",
    "ctx.hud": "core.hud:Hud",
    "ctx.input": "core.input.actions:Actions",
    "ctx.nav": "nav.agent:AgentHandle",
    "ctx.particles": "particles.handle:Emitter",
    "ctx.save": "game.store:Store",
    "ctx.session": "game.session:Session",
    "ctx.sprite": "sprites.handle:SpriteHandle",
    "ctx.ui": "ui.handle:UiHandle",
    "ctx.vehicle": "physics.vehicle:Vehicle",
    "game.audio": "audio.handle:GameMixer",
    "game.cvars": "game.cvars:Cvars",
    "game.debug": "game.debug:Debug",
    "game.input": "core.input.controls:Controls",
    "game.nav": "nav.navigator:Navigator",
    "game.particles": "particles.handle:Bursts",
    "game.goals": "core.goals:Goals",
}


class Reference(Struct, omit_defaults=True):
    text: str
    names: list[str] = []
    next_offset: int | None = None


@tool(read_only=True)
def get_python_api(host: Host, name: str | None = None, search: str | None = None, offset: Offset = 0) -> Reference:
    """Explain the engine's Python API. With no argument: how a game is put together, and the `names` to ask about.

    Args:
        name: A class, function, handle or member, such as "Behavior", "ctx.body" or "Game.spawn".
        search: Words to look for in every signature and docstring.
    """
    if name:
        text = _about(name.removeprefix("talos."))
    elif search:
        text = _matching(search.casefold().split())
    else:
        return Reference(files("talos.agents").joinpath("primer.md").read_text("utf-8"), _names())
    shown, rest = page(text, offset, _PAGE)
    return Reference(str(shown), next_offset=rest)


def _names() -> list[str]:
    return [*talos.__all__, *_HANDLES]


def _about(name: str) -> str:
    if name in _names():
        head, members = _outline(name)
        return "\n".join([head, *(indent(text, "    ") for text in members.values())])
    owner, _, member = name.rpartition(".")
    owner = "Game" if owner == "game" else owner
    if owner not in _names():
        raise TalosError(f'the API has no "{name}"{suggest(name, _names())}')
    members = _outline(owner)[1]
    if member not in members:
        raise TalosError(f'{owner} has no "{member}"{suggest(member, members)}')
    return members[member]


def _matching(words: list[str]) -> str:
    found: dict[str, str] = {}  # by text, since one class may go by several names
    for name in _names():
        head, members = _outline(name)
        for place, text in [(name, head), *((f"{name}.{member}", text) for member, text in members.items())]:
            if all(word in f"{place} {text}".casefold() for word in words):
                found.setdefault(text, place)
    shown = [f"# {place}\n{text}" for text, place in list(found.items())[:_MOST_FOUND]]
    more = [f"... and {len(found) - _MOST_FOUND} more; add a word"] if len(found) > _MOST_FOUND else []
    return "\n\n".join(shown + more) or "Nothing matches; try one word, or list_addable_components."


@cache
def _outline(name: str) -> tuple[str, dict[str, str]]:
    """Return a thing's own heading, and the text of each of its public members."""
    module, _, attribute = _HANDLES.get(name, "").partition(":")
    thing = getattr(import_module(f"talos.{module}"), attribute) if module else getattr(talos, name)
    if inspect.isfunction(thing):
        return _function(_parsed(thing)[0]), {}
    if not (inspect.isclass(thing) and thing.__module__.startswith("talos.")):
        return f"{name} = {thing!r}", {}
    members: dict[str, str] = {}
    for base in reversed([base for base in thing.__mro__ if base.__module__.startswith("talos.")]):
        members |= dict(_members(*_parsed(base)))
    if module:  # the engine makes these
        members.pop("__init__", None)
    return _documented(f"class {thing.__name__}:", inspect.getdoc(thing)), members


def _parsed(thing: object) -> tuple[ast.stmt, list[str]]:
    assert inspect.isclass(thing) or inspect.isfunction(thing)
    source = dedent(inspect.getsource(thing))
    return ast.parse(source).body[0], source.splitlines()


def _members(node: ast.stmt, lines: list[str]) -> Iterator[tuple[str, str]]:
    assert isinstance(node, ast.ClassDef | ast.If)
    for part in node.body:
        if isinstance(part, ast.AnnAssign) and not (name := ast.unparse(part.target)).startswith("_"):
            yield name, dedent("\n".join(lines[part.lineno - 1 : part.end_lineno]))  # as written, with its comment
        elif isinstance(part, ast.If):  # what is declared for type checkers
            yield from _members(part, lines)
        elif isinstance(part, ast.FunctionDef) and part.name in ("__init__", "__new__"):
            yield part.name, _function(part)
            yield from ((name, f"{name}  # an attribute") for name in _attributes(part))
        elif isinstance(part, ast.FunctionDef) and _is_shown(part):
            yield part.name, _function(part)


def _is_shown(method: ast.FunctionDef) -> bool:
    public = method.name.endswith("etitem__") or not method.name.startswith("_")
    return public and not any(ast.unparse(each).endswith(".setter") for each in method.decorator_list)


def _attributes(constructor: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(constructor):
        stored = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if stored and (name := ast.unparse(node)).startswith("self.") and name.count(".") == 1 and "._" not in name:
            yield name.removeprefix("self.")


def _function(node: ast.stmt) -> str:
    assert isinstance(node, ast.FunctionDef)
    marks = [ast.unparse(each).removeprefix("cached_") for each in node.decorator_list]
    above = "".join(f"@{mark}\n" for mark in marks if mark in ("property", "classmethod", "staticmethod"))
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    return _documented(f"{above}def {node.name}({ast.unparse(node.args)}){returns}:", ast.get_docstring(node))


def _documented(head: str, docstring: str | None) -> str:
    return f"{head}\n" + indent(f'"""{docstring}"""', "    ") if docstring else f"{head} ..."
