"""`Closed`: makes a mistaken assignment, such as `ctx.save.best = 3`, an error rather than a value that is lost."""

from typing import TYPE_CHECKING, ClassVar

from talos.errors import TalosError


class Closed:
    """Refuses a public attribute that it does not have, or that is read-only."""

    __slots__ = ()

    _instead: ClassVar[str]  # the remedy, in which {name} is the attribute's
    _open = False  # a class whose constructor makes public attributes has it true until then

    if not TYPE_CHECKING:  # a type checker would then allow any attribute

        def __setattr__(self, name: str, value: object) -> None:
            if name[0] != "_" and not self._open:
                member = getattr(type(self), name, None)
                if isinstance(member, property) and member.fset is None:
                    raise TalosError(f'"{name}" can only be read; {self._instead.format(name=name)}')
                if member is None and not hasattr(self, name):
                    raise TalosError(f'there is no "{name}" to assign here; {self._instead.format(name=name)}')
            object.__setattr__(self, name, value)
