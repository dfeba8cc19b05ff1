"""The names that some code uses, from which a game tells which subsystems it will come to need."""

from collections.abc import Iterator
from types import CodeType, FunctionType


def names_in(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names of compiled code, and of the functions inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def used_by(code: object) -> set[str]:
    """Return the names that a function or a class uses, itself or through the functions and classes that it names."""
    names: set[str] = set()
    waiting, seen = [code], set()
    for item in waiting:  # grows as it goes
        found = getattr(item, "__func__", item)
        if not isinstance(found, type | FunctionType) or found in seen:
            continue
        seen.add(found)
        if str(found.__module__).startswith("talos."):
            names.add(found.__name__)  # whatever it was imported as
        elif isinstance(found, type):
            waiting += [*found.__bases__, *vars(found).values()]
        else:
            own = set(names_in(found.__code__))
            names |= own
            waiting += [found.__globals__.get(name) for name in own]
    return names
