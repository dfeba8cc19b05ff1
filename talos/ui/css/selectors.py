"""Selectors: parsed by cssselect2, and compiled here to tests of a node that know what they depend on.

cssselect2's own matching reads an element tree that never changes, and knows neither hover nor focus.
"""

from collections.abc import Callable, Iterable
from enum import IntEnum
from itertools import islice
from typing import Any, NamedTuple

from cssselect2 import parser
from tinycss2.nth import parse_nth

from talos.errors import suggest
from talos.ui.css import values as v
from talos.ui.css.values import CssError, Token, Tokens
from talos.ui.node import STATES, Node
from talos.ui.tags import PARTS, TAGS

Test = Callable[[Node], bool]

LONGEST = 256  # tokens
SELECTOR_FORMS = (
    *("*", "tag", ".class", "#id", "[name]", "[name=value]", "[name~=value]", "[name|=value]", "[name^=value]"),
    *("[name$=value]", "[name*=value]", "a b", "a > b", "a + b", "a ~ b", "a, b", "a::part"),
)


class Reach(IntEnum):
    """Which nodes may match otherwise when something about one node changes."""

    SELF = 1
    BELOW = 2
    SIBLINGS = 3
    SCREEN = 4


class Selector(NamedTuple):
    test: Test
    specificity: tuple[int, int, int]
    bucket: str  # an "#id", a ".class" or a tag that its subject must have, or ""
    reach: dict[tuple[str, str], Reach]  # by the changed node's tag (or "" for any) and what changed
    themes: tuple[str, ...]


def _siblings(node: Node) -> list[Node]:
    return node.parent.elements if node.parent is not None and not node.part else [node]


def _alike(node: Node) -> list[Node]:
    return [each for each in _siblings(node) if each.tag == node.tag]


def _host(node: Node) -> Iterable[Node]:
    return islice((each for each in node.ancestors() if not each.part), 1)


def _language(node: Node) -> str:
    tags = (each.attributes.get("lang") or each.attributes.get("data-locale") for each in (node, *node.ancestors()))
    return next(filter(None, tags), "").lower()


_PLACES: dict[str, Test] = {
    "root": lambda node: node.parent is None,
    "empty": lambda node: not node.text and not any(each.text or not each.part for each in node.children),
    "first-child": lambda node: _siblings(node)[0] is node,
    "last-child": lambda node: _siblings(node)[-1] is node,
    "only-child": lambda node: len(_siblings(node)) == 1,
    "first-of-type": lambda node: _alike(node)[0] is node,
    "last-of-type": lambda node: _alike(node)[-1] is node,
    "only-of-type": lambda node: len(_alike(node)) == 1,
}
_COUNTS: dict[str, Callable[[Node], int]] = {
    "nth-child": lambda node: node.index + 1,
    "nth-last-child": lambda node: len(_siblings(node)) - node.index,
    "nth-of-type": lambda node: _alike(node).index(node) + 1,
    "nth-last-of-type": lambda node: _alike(node)[::-1].index(node) + 1,
}
PSEUDO_CLASSES = (
    *STATES,
    "enabled",
    *_PLACES,
    *(f"{name}()" for name in (*_COUNTS, "not", "is", "where", "has", "lang")),
)
_OPERATORS: dict[str | None, Callable[[str, str], bool]] = {
    None: lambda found, wanted: True,
    "=": lambda found, wanted: found == wanted,
    "~=": lambda found, wanted: wanted in found.split(),
    "|=": lambda found, wanted: found == wanted or found.startswith(f"{wanted}-"),
    "^=": lambda found, wanted: bool(wanted) and found.startswith(wanted),
    "$=": lambda found, wanted: bool(wanted) and found.endswith(wanted),
    "*=": lambda found, wanted: bool(wanted) and wanted in found,
}
# For each combinator, the nodes that may stand on its left, the nearest first; and on its right.
_BEFORE: dict[str, Callable[[Node], Iterable[Node]]] = {
    " ": Node.ancestors,
    ">": lambda node: islice(node.ancestors(), 1),
    "+": lambda node: _siblings(node)[max(0, node.index - 1) : node.index],
    "~": lambda node: reversed(_siblings(node)[: node.index]),
}
_AFTER: dict[str, Callable[[Node], Iterable[Node]]] = {
    " ": lambda node: (each for each in islice(node.walk(), 1, None) if not each.part),
    ">": lambda node: node.elements,
    "+": lambda node: _siblings(node)[node.index + 1 : node.index + 2],
    "~": lambda node: _siblings(node)[node.index + 1 :],
}
_PART = "-part"  # `a::b` is rewritten to `a :-part(b)`, as cssselect2 knows only the web's pseudo-elements


def compile_selectors(prelude: Tokens) -> list[Selector]:
    """Return the selectors of a rule."""
    v.check_tokens(prelude)
    v.split(prelude)
    runs: list[list[Token]] = [[]]
    for token in prelude:
        if token == ",":
            runs.append([])
        else:
            runs[-1].append(token)
    return [_Compiler().selector(_with_parts(run)) for run in runs]


def _with_parts(tokens: Tokens) -> str:
    texts = [token.serialize() for token in tokens]
    if len(texts) > LONGEST or sum(map(len, texts)) > LONGEST * 4:
        raise CssError("the selector is too long; use a class")
    for index in range(len(tokens) - 2):
        if tokens[index] == ":" and tokens[index + 1] == ":":
            name = v.word(tokens[index + 2])
            if name not in PARTS:
                raise CssError(f'unknown part "::{name}"{suggest(name, PARTS)}')
            bare = index == 0 or tokens[index - 1].type == "whitespace" or tokens[index - 1] in (">", "+", "~")
            texts[index : index + 3] = ["* " if bare else " ", ":", f"{_PART}({name})"]
    return "".join(texts).strip()


class _Compiler:
    def __init__(self) -> None:
        self._reach: dict[tuple[str, str], Reach] = {}
        self._themes: list[str] = []

    def selector(self, text: str) -> Selector:
        try:
            [parsed] = parser.parse(text)
        except (parser.SelectorError, AttributeError) as error:  # the latter for an attribute test cut short
            raise CssError(f'"{text[:60]}" is not a selector; write one such as .panel > button:hover') from error
        if parsed.pseudo_element:
            raise CssError(f'unknown part "::{parsed.pseudo_element}"; known: {", ".join(PARTS)}')
        tree = parsed.parsed_tree
        test = self._complex(tree, Reach.SELF)
        subject = getattr(tree, "right", tree).simple_selectors
        keys = [f"#{each.ident}" for each in subject if isinstance(each, parser.IDSelector)]
        keys += [f".{each.class_name}" for each in subject if isinstance(each, parser.ClassSelector)]
        bucket = f"::{part}" if (part := _part_of(subject)) else next(iter(keys), _tag_of(subject))
        return Selector(test, parsed.specificity, bucket, self._reach, tuple(self._themes))

    def _complex(self, tree: Any, reach: Reach) -> Test:
        if not isinstance(tree, parser.CombinedSelector):
            return self._compound(tree, reach)
        wider = max(reach, Reach.BELOW if tree.combinator in " >" else Reach.SIBLINGS)
        right, left = self._compound(tree.right, reach), self._complex(tree.left, wider)
        before = _host if _part_of(tree.right.simple_selectors) else _BEFORE[tree.combinator]
        if before is not _host and tree.combinator in " ~" and getattr(tree.left, "combinator", "") == tree.combinator:
            # If the nearest candidate fails then so do the rest, and trying them all would take exponential time.
            candidate = self._compound(tree.left.right, wider)
            return lambda node: right(node) and any(map(left, islice(filter(candidate, before(node)), 1)))
        return lambda node: right(node) and any(map(left, before(node)))

    def _compound(self, compound: Any, reach: Reach) -> Test:
        tag = _tag_of(compound.simple_selectors)

        def depend(feature: str, least: Reach = Reach.SELF) -> None:
            key = ("" if least > Reach.SELF else tag, feature)
            self._reach[key] = max(reach, least, self._reach.get(key, reach))

        tests = [self._simple(each, reach, depend) for each in compound.simple_selectors]
        return tests[0] if len(tests) == 1 else lambda node: all(test(node) for test in tests)

    def _simple(self, simple: Any, reach: Reach, depend: Callable[..., None]) -> Test:
        match simple:
            case parser.LocalNameSelector(lower_local_name=tag):
                if tag not in TAGS:
                    raise CssError(f'unknown tag "{tag}"{suggest(tag, TAGS)}')
                return lambda node: bool(node.tag == tag)
            case parser.IDSelector(ident=name):
                return lambda node: bool(node.id == name)
            case parser.ClassSelector(class_name=name):
                depend(f".{name}")
                return lambda node: name in node.classes
            case parser.AttributeSelector():
                return self._attribute(simple, depend)
            case parser.PseudoClassSelector(name=name):
                return _pseudo_class(name, depend)
            case parser.FunctionalPseudoClassSelector(name=name, arguments=arguments):
                return _function(name, arguments, depend)
        if not getattr(simple, "selector_list", None):
            raise CssError("the selector is empty or has a namespace; write one such as :is(h1, h2)")
        if isinstance(simple, parser.RelationalSelector):
            depend(":children", Reach.SCREEN)
            inner = [self._relative(each) for each in simple.selector_list]
        else:
            inner = [self._complex(each.parsed_tree, reach) for each in simple.selector_list]
        negated = isinstance(simple, parser.NegationSelector)
        return lambda node: any(test(node) for test in inner) != negated

    def _relative(self, relative: Any) -> Test:
        """Compile an argument of `:has()`, which is matched from left to right."""
        tree, steps = relative.selector.parsed_tree, []
        while isinstance(tree, parser.CombinedSelector):
            steps.append((_AFTER[tree.combinator], self._compound(tree.right, Reach.SCREEN)))
            tree = tree.left
        steps.append((_AFTER[relative.combinator], self._compound(tree, Reach.SCREEN)))

        def test(node: Node) -> bool:
            found = {node}
            for after, fits in reversed(steps):
                found = {other for each in found for other in after(each) if fits(other)}
            return bool(found)

        return test

    def _attribute(self, simple: Any, depend: Callable[..., None]) -> Test:
        name, compare, wanted = simple.lower_name, _OPERATORS[simple.operator], simple.value or ""
        if simple.operator is None and name in ("disabled", "checked", "selected"):
            return _pseudo_class(name, depend)
        if name == "data-theme" and simple.operator == "=":
            self._themes.append(wanted)
        depend(f"[{name}")
        fold = str.lower if simple.case_sensitive is False else str
        return lambda node: name in node.attributes and compare(fold(node.attributes[name]), fold(wanted))


def _tag_of(simples: list[Any]) -> str:
    return next((each.lower_local_name for each in simples if isinstance(each, parser.LocalNameSelector)), "")


def _part_of(simples: list[Any]) -> str:
    calls = (each for each in simples if isinstance(each, parser.FunctionalPseudoClassSelector))
    return next((v.written(each.arguments) for each in calls if each.name == _PART), "")


def _pseudo_class(name: str, depend: Callable[..., None]) -> Test:
    if name in _PLACES:
        depend(f":{name}")
        return _PLACES[name]
    if name not in STATES and name != "enabled":
        raise CssError(f'unknown pseudo-class ":{name}"{suggest(name, PSEUDO_CLASSES)}')
    state, on = (":disabled", False) if name == "enabled" else (f":{name}", True)
    depend(state)
    return lambda node: (state in node.states) == on


def _function(name: str, arguments: Tokens, depend: Callable[..., None]) -> Test:
    if name == _PART:
        part = v.written(arguments)
        return lambda node: node.part == part
    if name == "lang":
        wanted = [v.written(run).strip('"').lower() for run in v.split(arguments)]
        depend("[lang", Reach.BELOW)
        depend("[data-locale", Reach.BELOW)
        return lambda node: any(_OPERATORS["|="](_language(node), each) for each in wanted)
    if name not in _COUNTS:
        raise CssError(f'unknown pseudo-class ":{name}()"{suggest(f"{name}()", PSEUDO_CLASSES)}')
    try:
        step, first = parse_nth(arguments)
    except (TypeError, StopIteration, AttributeError):  # it gives None for most mistakes, and trips on a few
        raise CssError(f":{name}() takes odd, even, a number or a form such as 3n + 1") from None

    def test(node: Node) -> bool:
        past = _COUNTS[name](node) - first
        return bool(past % step == 0 and past // step >= 0 if step else past == 0)

    return test
