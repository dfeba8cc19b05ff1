"""What a signature and a docstring tell a client, and what is made of the arguments that it sends."""

import json
from pathlib import Path
from typing import Annotated, Literal

import jsonschema
import pytest
from msgspec import Meta, Struct

from talos import TalosError
from talos.agents.results import result_of
from talos.agents.tool import MARK, Answer, Picture, tool
from talos.agents.toolbox import tools


class Step(Struct):
    ticks: int
    then: "Step | None" = None


@tool(camel=True)
def place(
    host,
    name: str,
    at_point: tuple[float, float, float] = (0, 0, 0),
    count: Annotated[int, Meta(ge=1)] = 1,
    force: bool = False,
    tags: list[str] | None = None,
    from_: Literal["left", "right"] = "left",
    steps: list[Step] | None = None,
    anything: object = None,
):
    """Put a thing
    somewhere.

    Args:
        at_point: Where it
            goes.
    """
    return {key: value for key, value in locals().items() if key != "host"}


def placed(**arguments):
    return getattr(place, MARK)(None, {"name": "x"} | arguments).value


def result(function):
    return result_of(getattr(tool(function), MARK), None, {})


def test_a_tool_is_described_by_its_signature_and_docstring():
    listing = getattr(place, MARK).listing
    assert (listing["description"], listing["inputSchema"]["required"]) == ("Put a thing somewhere.", ["name"])
    assert listing["inputSchema"]["properties"]["atPoint"] == {
        "type": "array",
        "items": {"type": "number"},
        "minItems": 3,
        "maxItems": 3,
        "description": "Where it goes.",
        "default": [0, 0, 0],
    }


def test_every_schema_is_valid_and_plain_enough_for_any_client():
    def check(node):
        assert not {"$ref", "prefixItems"} & node.keys() and (node.get("type") != "array" or "items" in node)
        return node

    for each in [*tools().values(), getattr(place, MARK)]:
        jsonschema.Draft202012Validator.check_schema(each.listing["inputSchema"])
        json.loads(json.dumps(each.listing), object_hook=check)
        assert each.listing["description"], each.name


def test_the_manual_names_every_tool():
    manual = (Path(__file__).parents[2] / "docs" / "mcp.md").read_text("utf-8")
    assert [name for name in tools() if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(
    ("key", "sent", "name", "read"),
    [
        ("atPoint", "2 3 4.5", "at_point", (2, 3, 4.5)),
        ("at_point", "[2, 3, 4]", "at_point", (2, 3, 4)),
        ("atPoint", ["2", "3", "4"], "at_point", (2, 3, 4)),
        ("count", "7", "count", 7),
        ("count", 7.0, "count", 7),
        ("count", None, "count", 1),
        ("force", "1", "force", True),
        ("force", "false", "force", False),
        ("tags", "big door, red", "tags", ["big door", "red"]),
        ("from", "right", "from_", "right"),
        ("steps", '[{"ticks": "3"}]', "steps", [Step(3)]),
        ("name", "[1]", "name", "[1]"),
        ("anything", "007", "anything", "007"),
    ],
)
def test_strings_are_read_as_what_is_wanted_and_text_stays_text(key, sent, name, read):
    assert placed(**{key: sent})[name] == read


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"cuont": 1}, 'no argument "cuont"; did you mean "count"'),
        ({"count": 0}, '"count": Expected `int` >= 1'),
        ({"atPoint": "1 2"}, "length 3.*Where it goes"),
        ({"atPoint": "1 nan 2"}, r"atPoint\[1\]"),
        ({"from": "up"}, "give one of left, right"),
        ({"force": "maybe"}, "Expected `bool`"),
        ({"atPoint": [0, 0, 0], "at_point": [1, 1, 1]}, "twice"),
    ],
)
def test_a_wrong_argument_is_refused_by_name(arguments, reason):
    with pytest.raises(TalosError, match=reason):
        placed(**arguments)


def test_a_missing_argument_is_named():
    with pytest.raises(TalosError, match='place needs the argument "name"'):
        getattr(place, MARK)(None, {})


def test_a_picture_over_four_mebibytes_is_left_out_and_the_answer_says_so():
    answer = result(lambda host: Answer({"path": Path("a.png")}, [Picture(bytes((4 << 20) + 1)), Picture(b"small")]))
    assert answer["structuredContent"] == {"path": "a.png", "inline_skipped": "too_large"}
    assert [part["type"] for part in answer["content"]] == ["text", "image"]


@pytest.mark.parametrize("slip", [lambda host: 1 / 0, lambda host: __import__("sys").exit(3)])
def test_a_tool_that_crashes_or_exits_is_only_a_refusal(slip):
    assert result(slip)["isError"]
