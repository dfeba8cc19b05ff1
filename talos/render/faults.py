"""What becomes of a picture when one of the project's own shaders cannot be drawn with."""

from collections.abc import Callable, Hashable

from talos.errors import TalosError


class Faults:
    """A capture is refused. A window that is already playing says so once, and draws all the rest."""

    def __init__(self) -> None:
        self.warn: Callable[[str], object] | None = None
        self.broken: set[Hashable] = set()  # so that none is compiled again for every picture

    def meet(self, user: Hashable, error: TalosError) -> None:
        """Raise `error`, or else note that an effect or a style is to be left out."""
        if self.warn is None:
            raise error
        self.broken.add(user)
        self.warn(f"{error}; drawing without it")
