import io

import talos
from talos.host.console import Console


class Deaf(talos.Behavior):
    def on_event(self, ctx, name, data):
        raise ValueError("no")


def test_a_mistake_is_shown_once_under_the_hooks_name_in_python():
    with talos.Game() as game:
        out = io.StringIO()
        Console(game, out)
        game.spawn(Deaf(), id="first")
        game.spawn(Deaf())
        game.events.emit("ring")
        game.step(2)
    [line] = out.getvalue().splitlines()
    assert 'test_console.py:9: ValueError: no (in on_event of "first"' in line
