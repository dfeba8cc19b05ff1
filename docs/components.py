"""Writes components.md from the declarations of the engine's components. `python dev.py docs` runs it."""

import json
from inspect import getdoc
from pathlib import Path

import msgspec

import talos
from talos.agents.editing.props import Prop
from talos.ecs import is_component, schema_of
from talos.ecs.fields import Field

PAGE = Path(__file__).with_suffix(".md")

_HEAD = """\
# Component reference

<!-- Written by `python dev.py docs` from the components' declarations. Edit those, not this page. -->

In a scene a component is `{"type": "rigidbody", "props": {"gravityScale": 0}}`, and in Python
`talos.RigidBody(gravity_scale=0)`. A field marked *run time* is for code and the API, and a scene cannot set it. An
`entity` is an id in a scene and a handle in Python. A scene gives `transform` as an entity's own `position`, `rotation`
and `scale`, and a behaviour as a [`script`](scenes.md#components).
"""
# The page that explains each.
_GUIDES = {
    "animation": "animator",
    "audio": "audio",
    "cameras": "camera",
    "characters": "controller",
    "crowds": "navagent",
    "input": "spawn",
    "labels": "label",
    "lighting": "light",
    "navigation": "navarea navlink",
    "particles": "particles",
    "physics": "collider joint rigidbody transform velocity",
    "queries": "goal trigger",
    "rendering": "hud mesh",
    "rigs": "attachment look_at reach",
    "sprites": "sprite",
    "tilemaps": "tilemap",
    "vehicles": "vehicle wheel",
}


def page() -> str:
    """Return the page's text."""
    public = (getattr(talos, name) for name in talos.__all__)
    classes = sorted(filter(is_component, public), key=lambda cls: schema_of(cls).name)
    contents = ", ".join(f"[`{name}`](#{name})" for name in (schema_of(cls).name for cls in classes))
    return "\n".join([_HEAD, f"{contents}\n", *map(_section, classes)])


def _section(cls: type) -> str:
    schema = schema_of(cls)
    guides = {name: guide for guide, names in _GUIDES.items() for name in names.split()}
    rows = "".join(map(_row, schema.fields))
    return (
        f"## `{schema.name}`\n\n{getdoc(cls)}\n\n"
        f"`talos.{cls.__name__}`. See [{guides[schema.name]}]({guides[schema.name]}.md).\n\n"
        f"| Prop | Type | Default | Range | Notes |\n|---|---|---|---|---|\n{rows}"
    )


def _row(field: Field) -> str:
    prop = Prop.of_component(field)
    info = prop.info
    kind = "entity" if prop.type is talos.Entity else info.kind
    kind = ", ".join(f"`{json.dumps(option)}`" for option in info.options) or f"`{kind}`"
    default = "none" if info.default is msgspec.UNSET else f"`{json.dumps(info.default)}`"
    if "Left out" in field.description:  # what it holds meanwhile only stands for that
        default = "see the notes"
    bounds = ", ".join(f"{word} {limit:,}".removesuffix(".0") for _, word, limit in field.bounds)
    notes = f"{'*Run time.* ' * field.runtime}{field.description}".strip()
    cells = [f"`{info.name}`", kind, "required" if field.required else default, bounds, notes]
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
