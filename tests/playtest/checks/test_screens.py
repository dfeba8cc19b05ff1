import io

import pytest
from PIL import Image

STRINGS = {"play": "Play", "de.play": "Donaudampfschifffahrtsgesellschaftskapitän"}
ROWS = "".join(f"<button>Row {number}</button>" for number in range(30))
VEIL = "position: absolute; left: 0; top: 0; width: 100%; height: 100%"


@pytest.fixture
def menu(project):
    """A function that returns a game with one screen, which is not up."""

    def menu(markup):
        project.write("menu.html", f"<screen modal>\n{markup}</screen>")
        project.scene(ui={"screens": {"menu": "menu.html"}}, strings=STRINGS)
        return project.load(strict=True)

    return menu


@pytest.mark.parametrize(
    ("markup", "named"),
    [
        ('<button key="play" style="width: 200px"></button>', 'in the locale "de"'),
        ('<p style="width: 40px; overflow: hidden; white-space: nowrap">Far too long</p>', "its own box"),
        ('<div id="card" style="height: 30px; background: red"><p>a</p><p>b</p><p>c</p></div>', '"card"'),
        (f'<pre style="flex-shrink: 0">{"W" * 200}</pre>', "the window"),
        ('<button style="position: absolute; right: -40px">Half</button>', "the window"),
    ],
)
def test_what_does_not_fit_is_one_fault_though_the_screen_is_never_opened(menu, watch, markup, named):
    [fault] = watch(menu(markup), 0)
    assert fault.code == "ui-overflow" and fault.message.startswith("menu.html:2: ") and named in fault.message


@pytest.mark.parametrize(
    ("markup", "named"),
    [
        (f'<button>A</button><button>B</button><div id="veil" style="{VEIL}"></div>', '"veil" covers it'),
        (f'<button>A</button><button id="top" style="{VEIL}">B</button>', '"top" covers it'),
        ('<button style="position: absolute; left: 3000px">A</button>', "outside the window"),
        ('<button style="pointer-events: none">A</button>', "pointer-events"),
        ('<div emit="go"></div>', "no size"),
        (
            (
                '<button id="a" nav-down="c" nav-up="c">A</button><button id="b">B</button>'
                '<button id="c" nav-up="a" nav-down="a">C</button>'
            ),
            'id="b"',
        ),
    ],
)
def test_controls_out_of_reach_for_one_reason_are_one_fault(menu, watch, markup, named):
    [fault] = watch(menu(markup), 0)
    assert fault.code == "ui-unreachable" and named in fault.message


@pytest.mark.parametrize(
    "markup",
    [
        '<button key="play"></button>',
        f'<div class="panel">{ROWS}</div>',
        '<p key="play" style="width: 60px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis"></p>',
        '<button style="width: 60px; min-width: 0">{a_very_long_name_for_a_number}</button>',
        f'<button>A</button><div style="{VEIL}; pointer-events: none"></div>',
        f'<button>A</button><div style="{VEIL}"><p>Sure?</p><button>Yes</button></div>',
        '<nav style="position: absolute; left: 0; transform: translateX(-100%)"><button>A</button></nav>',
        '<div style="height: 0; overflow: hidden"><button>Folded</button></div>',
        '<button hidden>A</button><button disabled style="pointer-events: none">B</button>',
        '<button style="position: relative">A<b style="position: absolute; right: -20px; top: -20px">3</b></button>',
        '<label><input type="checkbox" style="position: absolute; left: -999px">Sound</label>',
        (
            f'<input value="{"W" * 80}"><select><option>{"W" * 80}</option></select><input type="range">'
            '<textarea></textarea><ul selectable style="height: 50px"><li>a</li><li>b</li><li>c</li></ul>'
        ),
    ],
)
def test_a_sound_screen_is_clean(menu, watch, markup):
    game = menu(markup)
    assert watch(game, 0) == []


def test_a_list_that_play_makes_too_long_is_found(menu, watch):
    game = menu('<div id="saves" style="height: 200px; overflow: hidden"><button>{item}</button></div>')
    game.ui.push("menu")
    assert watch(game, 10) == []
    faults = watch(game, 30, lambda: game.frame == 25 and game.ui.set("saves", "items", list(range(30))))
    assert [(fault.code, fault.key) for fault in faults] == [("ui-unreachable", "menu.html:saves")]


def test_judging_screens_changes_nothing_and_raises_no_event(menu, watch):
    watched, alone = menu(f'<div class="panel">{ROWS}</div>'), menu(f'<div class="panel">{ROWS}</div>')
    for game in (watched, alone):
        game.ui.push("menu")
    watch(watched, 10)
    alone.step(10)
    assert (watched.state_hash(), watched.events.seq) == (alone.state_hash(), alone.events.seq)


def test_a_screen_that_is_not_up_comes_with_its_own_picture(menu, watch, opengl):
    [fault] = watch(menu('<button key="play" style="width: 200px; background: #f00"></button>'), 0, pictures=True)
    colours = Image.open(io.BytesIO(fault.picture)).convert("RGB").getcolors(1 << 20)
    assert any(colour == (255, 0, 0) and count > 1000 for count, colour in colours)
