"""`meta.nav`: the size of the agent that a navigation mesh is baked for, and how finely."""

from typing import Annotated

from msgspec import Meta, Struct

_Reach = Annotated[float, Meta(ge=0, le=1e4)]
_Leap = Annotated[float, Meta(ge=0, le=100)]
_Size = Annotated[float, Meta(ge=1e-3, le=1e4)]


class AutoLinks(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """How far the generated links may lead, in metres."""

    drop: _Leap = 3.0  # down
    height: _Leap = 1.2  # up
    gap: _Leap = 2.0  # across, from brink to brink


class NavSettings(Struct, frozen=True, forbid_unknown_fields=True, rename="camel", omit_defaults=True):
    """Lengths are in metres."""

    agent_radius: _Reach = 0.4  # how far the mesh keeps from walls and ledges
    agent_height: _Size = 1.8  # the headroom that a floor needs
    agent_climb: _Reach = 0.35  # the highest step
    agent_slope: Annotated[float, Meta(ge=0, lt=90)] = 45.0  # the steepest floor, in degrees
    cell_size: _Size = 0.2
    cell_height: _Size = 0.1
    auto_links: bool | AutoLinks = False
