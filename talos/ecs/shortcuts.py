"""Machine code for the commonest uses of one entity from Python: `get`, a view's field, one structural change.

Each handles the plain case and passes anything else, errors included, to the Python function that it stands for, which
stays the definition of what is right. Arguments named `view`, `value` and `boxed` are addresses of Python
objects; whoever fills a block of words keeps alive the objects that it points to.
"""

from typing import Any

from talos.ecs.jit.kernel import kernel
from talos.ecs.layout import SLOT_MASK, WORD, Col, Link, Op, Root
from talos.ecs.memory import call_python, copy_bytes, float_of, int_of, octets, singles, words
from talos.ecs.structural import change, link_of, place_of, spawn, table_at


class Way:
    """How a cell and a Python value turn into each other."""

    SLOW = 0
    FLOAT = 1
    INT = 2
    BOOL = 3
    VECTOR = 4
    CODED = 5  # read only: `Access.MAKE` turns the number into the value
    OBJECT = 6  # read only


class Access:
    """All that it takes to reach one field in one world."""

    ROOT = 0
    COMPONENT = 1
    FIELD = 2
    FIXED = 3  # for a resource, the address of its `Col`
    READ = 4  # a `Way`
    WRITE = 5
    BYTES = 6
    STAGED = 7
    NAME = 8
    HANDLE_AT = 9  # the word of a view that points to its handle
    MAKE = 10
    TRUE = 11
    FALSE = 12
    SLOW_READ = 13
    SLOW_WRITE = 14
    SCRATCH = 15  # two words
    SIZE = 17


class Class:
    """All that it takes to use one component in one world."""

    COMPONENT = 0
    VIEW = 1  # the class of its views
    HANDLE_AT = 2
    ACCESS = 3  # address of the first `Access` of the fields that can be staged here
    STAGEABLE = 4  # how many those are
    PLAIN = 5  # whether those are all its fields
    SIZE = 6


class Desk:
    """All that it takes to stand for one method of one world."""

    ROOT = 0
    CLASSES = 1  # a dict from a component's class to the address of its `Class`
    RECIPES = 2  # dicts within dicts, by the class of each component in turn; None leads to the table's address
    NONE = 3
    SLOW = 4  # the method
    OP = 5
    SIZE = 6


def _failed() -> bool:
    """Return whether the last call raised, and forget the error: the slow way will raise a better one."""
    if not call_python("PyErr_Occurred"):
        return False
    call_python("PyErr_Clear")
    return True


def _handle_in(boxed: int) -> int:
    handle = int_of(boxed)
    return 0 if handle == -1 and _failed() else handle


def _find(address: int, view: int) -> tuple[int, int]:
    """Return the address of a view's `Col` and that of its cell, or zeros."""
    access = words(address)
    if access[Access.FIXED]:
        return access[Access.FIXED], words(access[Access.FIXED])[Col.CELLS]
    boxed = words(view)[access[Access.HANDLE_AT]]
    place = place_of(access[Access.ROOT], _handle_in(boxed)) if boxed else -1
    first = link_of(table_at(access[Access.ROOT], place), access[Access.COMPONENT], Link.COLUMNS) if place >= 0 else 0
    if not first:
        return 0, 0
    column = first + access[Access.FIELD] * Col.SIZE * WORD
    return column, words(column)[Col.CELLS] + (place & SLOT_MASK) * access[Access.BYTES]


def _unbox(address: int, value: int, cell: int) -> bool:
    """Put a Python value in a cell, and return whether it was plain enough."""
    access = words(address)
    way = access[Access.WRITE]
    if way == Way.BOOL:
        octets(cell)[0] = value == access[Access.TRUE]
        return value == access[Access.TRUE] or value == access[Access.FALSE]  # type: ignore[no-any-return]
    if way == Way.INT:
        words(cell)[0] = int_of(value)
    elif way == Way.FLOAT:
        singles(cell)[0] = float_of(value)
    elif way == Way.VECTOR and call_python("PyTuple_Size", value) == access[Access.BYTES] // 4:
        for axis in range(access[Access.BYTES] // 4):
            singles(cell)[axis] = float_of(call_python("PyTuple_GetItem", value, axis))
            if _failed():
                return False
    else:
        _failed()
        return False
    return not _failed()


def _made(make: int, boxed: int) -> int:
    if not boxed:
        return 0
    value = call_python("PyObject_CallOneArg", make, boxed)
    call_python("Py_DecRef", boxed)
    return value


def _floats(cell: int, count: int) -> int:
    numbers = call_python("PyTuple_New", count)
    for axis in range(count if numbers else 0):
        call_python("PyTuple_SetItem", numbers, axis, call_python("PyFloat_FromDouble", singles(cell)[axis]))
    return numbers


@kernel("obj(i8, obj)")
def read(address: int, view: int) -> int:
    """Return a field of a view."""
    access = words(address)
    _, cell = _find(address, view)
    way = access[Access.READ] if cell else Way.SLOW
    if way == Way.FLOAT:
        return call_python("PyFloat_FromDouble", singles(cell)[0])
    if way == Way.VECTOR:
        return _made(access[Access.MAKE], _floats(cell, access[Access.BYTES] // 4))
    if way == Way.INT:
        return call_python("PyLong_FromLongLong", words(cell)[0])
    if way == Way.CODED:
        return _made(access[Access.MAKE], call_python("PyLong_FromLongLong", words(cell)[0]))
    if way == Way.SLOW:
        return call_python("PyObject_CallOneArg", access[Access.SLOW_READ], view)
    value: int = words(cell)[0] if way == Way.OBJECT else access[Access.TRUE if octets(cell)[0] else Access.FALSE]
    call_python("Py_IncRef", value)
    return value


@kernel("obj(i8, obj, obj)")
def write(address: int, view: int, value: int) -> int:
    """Set a field of a view."""
    access, scratch = words(address), address + Access.SCRATCH * WORD
    if _unbox(address, value, scratch):  # first, for it may run Python code that moves the entity
        column, cell = _find(address, view)
        if cell:
            copy_bytes(cell, scratch, access[Access.BYTES])
            words(column)[Col.WRITTEN] = words(access[Access.ROOT])[Root.CLOCK]
            call_python("Py_IncRef", value)
            return value
    words(scratch)[0], words(scratch)[1] = view, value
    return call_python("PyObject_Vectorcall", access[Access.SLOW_WRITE], scratch, 2, 0)


@kernel("b1(i8, i8, obj)")
def stage(first: int, count: int, value: int) -> bool:
    """Stage the fields of a value that some `Access` blocks name. Return whether all were plain enough."""
    for index in range(count):
        address = first + index * Access.SIZE * WORD
        item = call_python("PyObject_GetAttr", value, words(address)[Access.NAME])
        if not item:
            _failed()
            return False
        plain = _unbox(address, item, words(address)[Access.STAGED])
        call_python("Py_DecRef", item)
        if not plain:
            return False
    return True


def _looked_up(table: int, key: int) -> int:
    """Return the address that a dict holds for a key, or 0."""
    boxed = call_python("PyDict_GetItemWithError", table, key)
    if boxed:
        return int_of(boxed)
    call_python("PyErr_Clear")  # an unhashable key is the slow path's to report
    return 0


def _type_of(value: int) -> int:
    cls = call_python("PyObject_Type", value)
    call_python("Py_DecRef", cls)  # the value keeps it alive
    return cls


@kernel("obj(i8, *obj)")
def get(address: int, args: int, count: int) -> int:
    """Return a view of an entity's component, given a handle and a class."""
    desk = words(address)
    known = _looked_up(desk[Desk.CLASSES], words(args)[1]) if count == 2 else 0
    place = place_of(desk[Desk.ROOT], _handle_in(words(args)[0])) if known else -1
    if place < 0 or not link_of(table_at(desk[Desk.ROOT], place), words(known)[Class.COMPONENT], Link.COLUMNS):
        return call_python("PyObject_Vectorcall", desk[Desk.SLOW], args, count, 0)
    view = call_python("PyType_GenericAlloc", words(known)[Class.VIEW], 0)
    if view:
        call_python("Py_IncRef", words(args)[0])
        words(view)[words(known)[Class.HANDLE_AT]] = words(args)[0]
    return view


def _staged(desk: Any, value: int) -> int:
    """Stage a whole value, and return the address of its `Class`; or return 0."""
    known = _looked_up(desk[Desk.CLASSES], _type_of(value))
    if known and words(known)[Class.PLAIN] and stage(words(known)[Class.ACCESS], words(known)[Class.STAGEABLE], value):
        return known
    return 0


def _spawn(desk: Any, values: Any, count: int) -> int:
    recipe = desk[Desk.RECIPES]
    for index in range(count):
        recipe = call_python("PyDict_GetItem", recipe, _type_of(values[index]))
        if not (recipe and _staged(desk, values[index])):
            return 0
    table = _looked_up(recipe, desk[Desk.NONE])
    return spawn(desk[Desk.ROOT], table, 1) if table else 0


def _change(desk: Any, args: Any, count: int) -> bool:
    """Return whether the change is made. If it left objects behind, the slow way makes it again, and lets them go."""
    root, op, component = desk[Desk.ROOT], desk[Desk.OP], 0
    if count != (1 if op == Op.DESPAWN else 2):
        return False
    handle = _handle_in(args[0])
    if op != Op.DESPAWN:
        known = _staged(desk, args[1]) if op == Op.ADD else _looked_up(desk[Desk.CLASSES], args[1])
        if not known:
            return False
        component = words(known)[Class.COMPONENT]
    if place_of(root, handle) < 0:
        return False
    words(root)[Root.ONE] = handle
    return change(root, op, component, root + Root.ONE * WORD, 1) == 1 and not words(root)[Root.ORPHANS]


@kernel("obj(i8, *obj)")
def edit(address: int, args: int, count: int) -> int:
    """Spawn or despawn one entity, or add or remove one component, outside any loop."""
    desk = words(address)
    if not words(desk[Desk.ROOT])[Root.DEFERRING]:
        if desk[Desk.OP] == Op.SPAWN:
            if handle := _spawn(desk, words(args), count):
                return call_python("PyLong_FromLongLong", handle)
        elif _change(desk, words(args), count):
            call_python("Py_IncRef", desk[Desk.NONE])
            return desk[Desk.NONE]  # type: ignore[no-any-return]
    return call_python("PyObject_Vectorcall", desk[Desk.SLOW], args, count, 0)
