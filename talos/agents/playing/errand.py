"""A request whose answer can be waited for a little at a time, since a game in an endless loop sends none."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def sent(request: Callable[[], T]) -> Future[T]:
    """Make the request on a thread that the host does not wait for when it ends."""
    answer: Future[T] = Future()

    def ask() -> None:
        try:
            answer.set_result(request())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, name="talos-errand", daemon=True).start()
    return answer
