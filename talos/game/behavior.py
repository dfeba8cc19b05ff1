"""`Behavior`: Python code on one entity, whose declared fields are its saved state."""

from copy import deepcopy
from dataclasses import MISSING, Field, field
from difflib import get_close_matches
from inspect import get_annotations, isfunction, signature
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform

from talos.core.callbacks import check_callback
from talos.errors import TalosError, suggest
from talos.game.mentions import used_by

if TYPE_CHECKING:
    from talos.game.context import Context
    from talos.game.entity import Entity

# A record names a hook as the wire does, and a person knows it by its name in Python.
HOOKS = {"onEvent": "on_event", "onTrigger": "on_trigger", "onCollision": "on_collision"}
_ALIKE = 0.83  # two letters of `update` swapped are within it, and `update_hud` is not
# What other engines call the hooks.
_ELSEWHERE = {
    **dict.fromkeys(("start", "awake"), "init"),
    **dict.fromkeys(("fixedupdate", "lateupdate", "physicsprocess"), "update"),
}


def _check_spelling(cls: type, hooks: list[str]) -> None:
    """Refuse a method that was surely meant as a hook: it takes `ctx`, is named almost so, and is never called."""
    unset = {hook.replace("_", ""): hook for hook in hooks if getattr(cls, hook) is getattr(Behavior, hook)}
    for name, method in vars(cls).items():
        if name.startswith("_") or not isfunction(method) or list(signature(method).parameters)[1:2] != ["ctx"]:
            continue
        # Other engines have a hook for each of entering and leaving.
        plain = name.lower().replace("_", "").removesuffix("enter").removesuffix("exit")
        near = get_close_matches(_ELSEWHERE.get(plain.removeprefix("on"), plain), unset, n=1, cutoff=_ALIKE)
        if near and name not in used_by(cls):
            raise TalosError(
                f'{cls.__name__}.{name} would never run; did you mean "{unset[near[0]]}"? '
                "If it is no hook, give it a name less like one"
            )


def default_of(declared: object) -> object:
    """Return a value of one's own from a class's default, or from its `dataclasses.field`; MISSING if there is none."""
    if isinstance(declared, Field):
        return default_of(declared.default) if declared.default_factory is MISSING else declared.default_factory()
    return declared if declared is MISSING else deepcopy(declared)


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(field,))
class Behavior:
    """Subclass it, annotate the fields that it remembers, and override the hooks that it needs."""

    __slots__ = ("__dict__", "__weakref__", "_entity")  # the entity is kept out of `vars`, which is the saved state
    _defaults: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "__init__" in vars(cls):
            raise TalosError(f"{cls.__name__} has an __init__, which a restore would skip; use the hook init(ctx)")
        names = [
            name
            for base in reversed(cls.__mro__)
            for name, hint in get_annotations(base).items()
            if "ClassVar" not in str(hint)
        ]
        if taken := next((name for name in names if hasattr(Behavior, name)), None):
            raise TalosError(f'{cls.__name__} has a field "{taken}", which is a name that Behavior uses; rename it')
        hooks = [name for name, member in vars(Behavior).items() if isfunction(member) and not name.startswith("_")]
        for hook in hooks:
            if isfunction(own := vars(cls).get(hook)):
                check_callback(own, list(signature(getattr(Behavior, hook)).parameters))
        _check_spelling(cls, hooks)
        cls._defaults = {name: getattr(cls, name, MISSING) for name in names}

    def __init__(self, **state: Any) -> None:
        for name, default in self._defaults.items():
            value = state.pop(name) if name in state else default_of(default)
            if value is MISSING:
                raise TalosError(f'{type(self).__name__} needs a value for "{name}"; give one, or a default')
            setattr(self, name, value)
        for name in state:
            raise TalosError(f'{type(self).__name__} has no field "{name}"{suggest(name, self._defaults)}')

    if not TYPE_CHECKING:  # a type checker would then allow any attribute

        def __setattr__(self, name: str, value: object) -> None:
            if name not in self._defaults and not isinstance(getattr(type(self), name, None), property):
                raise TalosError(
                    f'{type(self).__name__} has no field "{name}", so it would not be saved; '
                    f'declare it in the class, as in "{name}: {type(value).__name__} = ..."'
                )
            object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)  # a copy is on no entity yet

    @property
    def entity(self) -> "Entity":
        """The entity that it is on, for a method that is called from another behaviour, with that one's `ctx`."""
        entity: Entity | None = getattr(self, "_entity", None)
        if entity is None:
            name = type(self).__name__
            raise TalosError(f"this {name} is on no entity, since spawn and add take a copy; use entity[{name}]")
        return entity

    def init(self, ctx: "Context") -> None:
        """Run once, in a tick, before any other hook. A restore does not run it again."""

    def update(self, ctx: "Context", dt: float) -> None:
        """Run in every tick, in entity order."""

    def while_paused(self, ctx: "Context") -> None:
        """Run in place of `update` while `ctx.session` is paused: to read input, and to resume."""

    def on_trigger(self, ctx: "Context", other: "Entity", entering: bool) -> None:
        """Run on both the volume and the visitor, when one enters or leaves the other."""

    def on_collision(self, ctx: "Context", other: "Entity", entering: bool) -> None:
        """Run on both colliders, when they meet or part."""

    def on_event(self, ctx: "Context", name: str, data: Any) -> None:
        """Run for every named event, at the start of the tick after it was raised."""

    def dispose(self, ctx: "Context") -> None:
        """Run when the entity is despawned, the behaviour is removed, or the scene ends."""
