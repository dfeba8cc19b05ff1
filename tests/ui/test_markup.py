import pytest

from talos.ui.markup import DEEPEST, MOST_NODES, parse_screen, read_screen


def parse(body):
    return parse_screen(f"<screen>{body}</screen>", "menu", "menu.html")


def test_a_screen_has_roles_flags_and_stable_ids():
    root, problems, _ = parse('<div id="box"><button disabled/><input type="range"><button></button></div>')
    assert problems == []
    assert [(node.qualified, node.role, node.disabled) for node in root.children[0].children] == [
        ("menu:box/button.0", "button", True),
        ("menu:box/input.0", "slider", False),
        ("menu:box/button.1", "button", False),
    ]


def test_space_collapses_but_breaks_and_entities_are_kept():
    root = parse("<p>\r\n Zoë  &lt;b&gt;&nbsp;x <br> two </p><pre>\n a  b\n</pre><label><input> Music </label>").root
    assert [node.text for node in root.walk() if node.text] == ["Zoë <b>\xa0x\ntwo", " a  b\n", "Music"]


def test_items_and_options_need_no_end_tags():
    root, problems, _ = parse("<ul><li>a<li>b</ul>")
    assert (problems, [node.text for node in root.children[0].children]) == ([], ["a", "b"])


@pytest.mark.parametrize(
    ("html", "told"),
    [
        ("<buton>x</buton>", 'did you mean "button"'),
        ('<p clas="a"></p>', 'did you mean "class"'),
        ('<input type="chekbox">', 'did you mean "checkbox"'),
        ('<input type="range" max="nan">', "not a number"),
        ('<p id="first"></p>', "taken on line 1"),
        ('<p id="a:b"></p>', "not an id"),
        ('<p style="colr: red"></p>', 'did you mean "color"'),
        ("<style>p { colr: red }</style>", 'did you mean "color"'),
        ('<img src="/a.png">', "inside the project"),
        ("</div>", "closes nothing"),
        ("<div>", "never closed"),
        ("<script>go()</script>", "unknown tag"),
        ("<screen></screen>", "cannot be inside"),
    ],
)
def test_a_mistake_is_reported_by_line_and_the_rest_still_shows(html, told):
    root, [problem], _ = parse(f'<p id="first"></p>\r\n{html}\n<p id="last"></p>')
    assert problem.startswith("menu.html:2: ") and told in problem
    assert {"first", "last"} <= {node.id for node in root.walk()}


def test_a_file_with_no_screen_is_given_one():
    root, [problem], _ = parse_screen("<p>hi</p>", "menu")
    assert "no <screen>" in problem and (root.tag, root.children[0].text) == ("screen", "hi")


def test_a_comment_that_never_ends_is_reported():
    assert "never ends" in parse("<p>a</p><!-- b").problems[0]


def test_a_screen_stops_at_its_limits():
    deep, wide = parse("<div>" * 5000), parse("<hr>" * (MOST_NODES + 5))
    assert "nested over" in deep.problems[0] and len(list(deep.root.walk())) == DEEPEST
    assert "at most" in wide.problems[0] and len(list(wide.root.walk())) == MOST_NODES


def test_a_file_that_cannot_be_read_is_an_empty_screen_with_a_problem(tmp_path):
    (tmp_path / "menü 1.html").write_bytes(b"\xef\xbb\xbf<screen>ok</screen>")
    (tmp_path / "old.html").write_bytes(b"<screen>\n\xfc</screen>")
    assert read_screen(tmp_path, "menü 1.html", "a").root.text == "ok"
    assert "line 2 is not UTF-8" in read_screen(tmp_path, "old.html", "a").problems[0]
    assert 'did you mean "old.html"' in read_screen(tmp_path, "olde.html", "a").problems[0]
