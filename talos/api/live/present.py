"""One component or behaviour of an entity as it is now, with the run-time fields that are never published."""

from talos.api.live.numbers import Scrubber
from talos.ecs import schema_of
from talos.game import Behavior, Game
from talos.game.props import props_of
from talos.game.values import show
from talos.wire import ApiError, ComponentView


def present(game: Game, id: str, name: str, scrub: Scrubber) -> ComponentView:
    """Return what `game[id][name]` holds. "script" is its first behaviour."""
    entity = game[id]
    if name == "script":
        found = next(iter(game._scripts.on(entity.handle)), None)
    else:
        found = entity[name] if name in entity else None  # noqa: SIM401
    if found is None:
        raise ApiError("not_found", f'entity "{id}" has no {name}; GET /entity/{{id}} lists its components')
    if isinstance(found, Behavior):
        return ComponentView("script", scrub.value(show(vars(found))))
    return ComponentView(name, scrub.value(props_of(game, schema_of(game._catalog.find(name)), found)))
