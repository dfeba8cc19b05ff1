"""Text fields of one line or several: typing, selection, the clipboard and composition."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import Struct, convert, structs, to_builtins

from talos.ui.widget import Stroke, Touch, Widget
from talos.ui.widgets.editing import Editor, cleaned, shortened
from talos.ui.widgets.parts import local
from talos.ui.widgets.sheet import Sheet
from talos.ui.widgets.values import as_flag, as_text, attribute, refusal

if TYPE_CHECKING:
    from talos.ui.node import Node
    from talos.ui.ui import Ui

MOST_CHARACTERS = 10_000
_BLINK = 32  # ticks for which the caret shows, and then hides


class FieldView(Struct, frozen=True):
    """A field as a program reads it. Indices count the code points of `value`."""

    value: str
    caret: int
    selection: tuple[int, int] | None
    composition: str | None
    placeholder: str
    multiline: bool
    password: bool
    readonly: bool
    max_length: int


class _State(Struct):
    editor: Editor
    readonly: bool
    placeholder: str | None = None  # once code has replaced the markup's
    composition: str = ""
    scroll: tuple[float, float] = (0.0, 0.0)
    following: bool = True  # the text scrolls to show the caret, unless the wheel has taken it away
    column: float | None = None  # the x that moves up and down keep to
    grip: tuple[int, int, int] | None = None  # while the pointer selects: its clicks, and the span that they took
    idle: int = 0  # ticks into the caret's blink


class Field(Widget):
    takes_text = True

    def __init__(self, node: Node, ui: Ui) -> None:
        super().__init__(node, ui)
        self._multiline, self._password = node.tag == "textarea", node.attributes.get("type") == "password"
        self._most = int(min(max(attribute(node, "maxlength", MOST_CHARACTERS), 0), MOST_CHARACTERS))
        self._rows = int(min(max(attribute(node, "rows", 3), 1), 100))
        text = shortened(cleaned(node.attributes.get("value", node.text), self._multiline), self._most)
        node.text = ""
        self._state = _State(Editor(text, len(text), len(text)), "readonly" in node.attributes)
        self._initial = to_builtins(self._state)
        self._sheet = Sheet(node, self._rows if self._multiline else None)
        self._write()

    @property
    def value(self) -> Any:
        return self._state.editor.text

    def view(self) -> FieldView:
        state, editor = self._state, self._state.editor
        return FieldView(
            value=editor.text,
            caret=editor.caret,
            selection=editor.span if editor.selected else None,
            composition=state.composition or None,
            placeholder=self._placeholder(),
            multiline=self._multiline,
            password=self._password,
            readonly=state.readonly,
            max_length=self._most,
        )

    def get(self, name: str) -> Any:
        view = self.view()
        return {"text": view.value, "placeholder": view.placeholder, "readonly": view.readonly}.get(name)

    def set(self, name: str, value: Any) -> bool:
        state = self._state
        if name in ("value", "text"):
            text = cleaned(as_text(self.node, name, value), self._multiline)
            if len(text) > self._most:
                raise refusal(self.node, name, value, f"at most {self._most} characters")
            if text != state.editor.text:  # a binding hands back what was just typed, and the caret must stay
                state.editor, state.composition, state.grip = Editor(text, len(text), len(text)), "", None
        elif name == "placeholder":
            state.placeholder = as_text(self.node, name, value)
        elif name == "readonly":
            state.readonly = as_flag(self.node, name, value)
        else:
            return False
        self._refresh()
        return True

    def type(self, text: str) -> None:
        self._begin()
        self._insert(text)
        self._refresh()

    def compose(self, text: str) -> None:
        self._begin()
        if not self._state.readonly:
            self._state.composition = shortened(cleaned(text, multiline=False), MOST_CHARACTERS)
        self._refresh()

    def key(self, stroke: Stroke) -> bool:
        composing, column = bool(self._state.composition), self._state.column
        self._begin()
        # A key that ends a composition is the input method's, and must not also submit or close anything.
        used = (composing and stroke.name != "tab") or self._edit(stroke) or self._move(stroke, column)
        self._refresh()
        return used

    def touch(self, touch: Touch) -> bool:
        state = self._state
        if touch.phase in ("up", "cancel"):
            dragged, state.grip = state.grip is not None and bool(state.editor.selected), None
            return dragged
        self._begin()
        block, point = self._sheet.block, local(self._sheet.text, touch)
        if block is not None and point is not None:
            self._point_at(state.editor.whole(block.index_at(*point)), touch)
        self._refresh()
        return True

    def wheel(self, dx: float, dy: float) -> bool:
        self.ui.settle()
        x, y = self._sheet.offset
        to = min(max(y + dy, 0.0), self._sheet.reach[1])
        if to != y:
            self._state.scroll, self._state.following = (x, to), False
            self._refresh()
        return to != y

    def focus(self, gained: bool) -> None:
        state = self._state
        state.composition, state.idle, state.following = "", 0, True
        if not gained:
            state.grip = None
        self._refresh()

    def localised(self) -> None:
        self._refresh()

    def tick(self) -> None:
        if self.node.focused:
            self._state.idle = (self._state.idle + 1) % (2 * _BLINK)
            if self._state.idle % _BLINK == 0:
                self._refresh()

    def arranged(self) -> bool:
        state, focused = self._state, self.node.focused
        start, end = state.editor.span
        caret = start + len(state.composition) if state.composition else state.editor.caret
        marks = {
            "selection": (start, end) if focused and not state.composition else (0, 0),
            "composition": (start, start + len(state.composition)),
        }
        scroll = state.scroll if focused or self._multiline else (0.0, 0.0)
        follow = caret if focused and state.following else None
        return self._sheet.arrange(scroll, follow, caret if focused and state.idle < _BLINK else None, marks)

    def save(self) -> Any:
        saved = to_builtins(self._state)
        return None if saved == self._initial else saved

    def load(self, data: Any) -> None:
        self._state = convert(data, _State)
        self._state.editor.select(self._state.editor.anchor, self._state.editor.caret)
        self._refresh()

    def _accepts(self, text: str) -> bool:
        """Say whether a player may leave the field with this in it."""
        return True

    def _submit(self) -> None:
        self.ui.submitted(self.node)

    def _begin(self) -> None:
        """Start on a player's input. The text stays scrolled as the player sees it."""
        self.ui.settle()
        state = self._state
        state.scroll, state.following, state.idle = self._sheet.offset, True, 0
        state.composition, state.column = "", None

    def _insert(self, text: str, editor: Editor | None = None) -> None:
        """Put text in place of the selection: the field's own, or that of `editor`."""
        state, editor = self._state, editor or self._state.editor
        room = self._most - len(editor.text) + len(editor.selected)
        fitting = shortened(cleaned(text, self._multiline), room)
        edited = editor.replaced(fitting)
        if not state.readonly and (fitting or not text) and self._accepts(edited.text):
            state.editor = edited
            if edited.text != editor.text:
                self.ui.changed(self.node)

    def _edit(self, stroke: Stroke) -> bool:
        name, editor = stroke.name, self._state.editor
        if name in ("backspace", "delete"):
            to = editor.anchor if editor.selected else self._beside(name == "delete", stroke.word)
            self._insert("", structs.replace(editor, anchor=to))
        elif name == "select-all":
            editor.select(0, len(editor.text))
        elif name in ("copy", "cut"):
            if editor.selected and not self._password:
                self.ui.copy(editor.selected)
                if name == "cut":
                    self._insert("")
        elif name == "paste":
            if text := self.ui.paste():
                self._insert(text)
        elif name == "enter" and self._multiline and not (stroke.word or stroke.pad):
            self._insert("\n")
        elif name == "enter":
            self._submit()
        else:
            return name == "space"  # which arrives as text too, and must not activate
        return True

    def _move(self, stroke: Stroke, column: float | None) -> bool:
        name, editor, block = stroke.name, self._state.editor, self._sheet.block
        if name in ("left", "right"):
            collapses = editor.selected and not (stroke.shift or stroke.word)
            to = editor.span[name == "right"] if collapses else self._beside(name == "right", stroke.word)
            if stroke.pad and to == editor.caret == editor.anchor:
                return False  # a pad has no Tab to leave by
        elif name in ("home", "end"):
            to = len(editor.text) * (name == "end")
            if block is not None and self._multiline and not stroke.word:
                to = block.index_at(1e9 if name == "end" else -1e9, block.caret(editor.caret).centre[1])
        elif name in ("up", "down", "page-up", "page-down") and self._multiline and block is not None:
            rect, lines = block.caret(editor.caret), (self._rows if "page" in name else 1) * (-1 if "up" in name else 1)
            self._state.column = rect.x if column is None else column
            to = block.index_at(self._state.column, rect.centre[1] + lines * rect.height)
            if block.line_at(to) == block.line_at(editor.caret):
                if not stroke.shift and "page" not in name:
                    return False  # past the first line or the last, the focus moves on
                to = len(editor.text) * (lines > 0)
        else:
            return False
        editor.move(editor.whole(to), stroke.shift)
        return True

    def _beside(self, forward: bool, word: bool) -> int:
        editor = self._state.editor
        if word and self._password:  # its words are a secret too
            return len(editor.text) * forward
        return (editor.after if forward else editor.before)(editor.caret, word)

    def _point_at(self, index: int, touch: Touch) -> None:
        """Select by characters, or after a double click by words, or after a triple one by paragraphs."""
        state, editor = self._state, self._state.editor
        clicks = touch.clicks if touch.phase == "down" or state.grip is None else state.grip[0]
        start, end = index, index
        if clicks > 1:
            start, end = editor.paragraph_at(index) if clicks > 2 or self._password else editor.word_at(index)
        if touch.phase == "down" or state.grip is None:
            state.grip = (clicks, editor.anchor, editor.anchor) if touch.shift else (clicks, start, end)
        _, first, last = state.grip
        editor.select(*((last, start) if start < first else (first, max(end, last))))

    def _placeholder(self) -> str:
        if self._state.placeholder is not None:
            return self._state.placeholder
        key = self.node.attributes.get("placeholder-key")
        return self.node.attributes.get("placeholder", "") if key is None else self.ui.text(key)

    def _write(self) -> None:
        editor, composition = self._state.editor, self._state.composition
        text = editor.replaced(composition).text if composition else editor.text
        self._sheet.write(self.node.masked(text), self._placeholder())

    def _refresh(self) -> None:
        self._write()
        self.arranged()  # a caret that moves changes no layout, so nothing else would ask
        self.ui.repaint()
