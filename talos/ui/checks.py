"""Finds the mistakes in a scene's screens and stylesheets without showing any, for `talos check`."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from talos.errors import TalosError, suggest
from talos.scene.meta import Meta
from talos.ui.css.declarations import Declaration, explain, meanings, read_inline
from talos.ui.css.styler import Styler
from talos.ui.css.values import Context, CssError, tokenize
from talos.ui.css.variables import references, substitute
from talos.ui.layout.fonts import BUILT_IN_FAMILIES, Fonts
from talos.ui.library import Library
from talos.ui.markup import read_screen
from talos.ui.node import Node
from talos.ui.widgets.image import read_picture

_IMAGES = ("background-image", "border-image-source")


def check_ui(folder: Path, meta: Meta, scene: str) -> list[str]:
    """Return every problem, with its file and line, in the UI of the scene whose file is `scene`."""
    library = Library(folder, meta)
    settings, styler = library.settings, library.styler
    screens = [read_screen(folder, path, name) for name, path in settings.screens.items()]
    found = [problem for screen in screens for problem in screen.problems]
    sheets = [*styler.sheets, *(sheet for screen in screens for sheet in screen.styles)]
    declarations = [each for sheet in sheets for rule in sheet.rules for each in rule.declarations]
    for screen in screens:
        styler.restyle(screen.root, Context().media)
        nodes = list(screen.root.walk())
        ids = {node.id for node in nodes if "id" in node.attributes}
        for node in nodes:
            flaws = _attribute_flaws(node, folder, ids, settings.screens, meta.strings)
            found += [f"{node.file}:{node.line}: <{node.tag}> {flaw}" for flaw in flaws]
            declarations += read_inline(node.attributes.get("style", ""), node.file, node.line)[0]
    found += styler.problems
    for sheet in sheets:
        for font, line in zip(sheet.fonts, sheet.font_lines, strict=True):
            found += [f"{sheet.file}:{line}: {problem}" for problem in Fonts(folder, [font]).problems]
    # A variable that is wrong at a node has been reported already, and one message a mistake is enough.
    told = {tuple(problem.split(": ")[:2]) for problem in styler.problems}
    untold = [each for each in dict.fromkeys(declarations) if (f"{each.file}:{each.line}", each.name) not in told]
    found += _declaration_flaws(untold, folder, styler)
    found += [f"{scene}: {flaw}" for flaw in library.setting_flaws()]
    return list(dict.fromkeys(found))


def _attribute_flaws(
    node: Node, folder: Path, ids: Collection[str], screens: Collection[str], strings: Mapping[str, str]
) -> Iterator[str]:
    named = {
        **dict.fromkeys(("key", "placeholder-key"), ("meta.strings has no", strings)),
        **dict.fromkeys(("for", "nav-up", "nav-down", "nav-left", "nav-right"), ("this screen has no id", ids)),
        "opens": ("meta.ui.screens has no", screens),
    }
    for name, value in node.attributes.items():
        if name in named and value not in named[name][1]:
            yield f'{name}: {named[name][0]} "{value}"{suggest(value, named[name][1])}'
        elif name == "src" and (flaw := _image_flaw(folder, value)):
            yield f"src: {flaw}"


def _image_flaw(folder: Path, path: str) -> str:
    try:
        read_picture(folder, path)
    except TalosError as error:
        return str(error)
    return ""


def _declaration_flaws(declarations: list[Declaration], folder: Path, styler: Styler) -> Iterator[str]:
    """Judge every declaration, those of rules that match nothing yet included."""
    media, tokens = Context().media, styler.tokens
    declared = {each.name: each.value for each in declarations if each.name.startswith("--")}
    families = {*(font.family.casefold() for font in styler.fonts), *BUILT_IN_FAMILIES}
    for each in declarations:
        try:
            needed = [name for name, spared in references(tokenize(each.value)) if name[:2] == "--" and not spared]
            if missing := next((name for name in needed if name not in declared), None):
                raise CssError(f'the variable "{missing}" is never defined{suggest(missing, declared)}')
            if each.name.startswith("--") or not set(needed) <= set(tokens):
                continue  # its value depends on the node
            for name, value in meanings(each.name, substitute(each.value, tokens.get, media), each.file).items():
                _check_meaning(name, value, folder, families)
        except CssError as error:
            yield f"{each.file}:{each.line}: {explain(each.name, error)}"


def _check_meaning(name: str, value: object, folder: Path, families: set[str]) -> None:
    if name == "font-family" and isinstance(value, tuple) and families.isdisjoint(map(str.casefold, value)):
        raise CssError(f'no @font-face gives "{value[0]}"{suggest(value[0], families)}')
    if name in _IMAGES and isinstance(value, str) and (flaw := _image_flaw(folder, value)):
        raise CssError(flaw if ";" in flaw else f"{flaw}; give a PNG or JPEG file in the project")
