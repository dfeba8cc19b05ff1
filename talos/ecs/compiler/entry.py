"""The entry of an object file: a function that CPython calls as it calls a built-in, with no dispatcher between."""

import re
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.arrayobj import populate_array

from talos.ecs.compiler.emitter import BYTES, F64, I8, I32, I64, Emitter
from talos.ecs.compiler.objects import Callee
from talos.ecs.compiler.pipeline import fault_site
from talos.ecs.compiler.pointers import int_of
from talos.ecs.compiler.toolchain import TARGET, Library
from talos.ecs.jit.cache import Machine
from talos.ecs.jit.loader import ENTRY
from talos.ecs.layout import WORD

OBJECT, REST = "obj", "*obj"
_WORDS = I64.as_pointer()
_BUFFER = ir.LiteralStructType([BYTES, I64, I64, I64, I32, I32, BYTES, _WORDS, _WORDS, _WORDS, BYTES])  # Py_buffer
_DATA, _ITEM_BYTES, _DIMENSIONS, _FORMAT, _SHAPE, _STRIDES = 0, 3, 5, 6, 7, 8
_WRITABLE, _WITH_FORMAT_AND_STRIDES, _CONTIGUOUS = 0x1, 0x1C, 0x20


def _parse(text: str) -> Any:
    if text in (OBJECT, REST):
        return text
    found = re.fullmatch(r"(const )?(void|b1|[iu][1248]|f[48])(?:\[(.*)\])?", text)
    if found is None:
        raise ValueError(f"{text!r} is not a type of a kernel's signature")
    kind = getattr(types, found[2])
    if found[3] is None:
        return kind
    return types.Array(kind, found[3].count(",") + 1, "C" if found[3].endswith("::1") else "A", readonly=bool(found[1]))


def parse_signature(text: str) -> tuple[Any, list[Any]]:
    """Return the result's type and the arguments' of a kernel's signature."""
    result, _, arguments = text.strip().removesuffix(")").partition("(")
    return _parse(result), [_parse(part.strip()) for part in re.split(r",(?![^\[]*\])", arguments) if part.strip()]


def _fail_if(out: Emitter, condition: Any, message: str = "") -> None:
    """Return NULL if `condition` holds, with a TypeError unless an error is set already."""
    with cgutils.if_unlikely(out.builder, condition):
        if message:
            module = out.builder.module
            kind = module.globals.get("PyExc_TypeError") or ir.GlobalVariable(module, I64, "PyExc_TypeError")
            text = out.builder.ptrtoint(out.context.insert_const_string(module, message), I64)
            out.external("PyErr_SetString", I64, [out.builder.load(kind), text])
        out.builder.ret(I64(0))


def _unbox_number(out: Emitter, kind: Any, boxed: Any) -> Any:
    builder = out.builder
    if isinstance(kind, types.Float):
        value, wide = out.external("PyFloat_AsDouble", F64, [boxed]), types.float64
        suspect = builder.fcmp_ordered("==", value, F64(-1))
    elif isinstance(kind, types.Boolean):
        truth = out.external("PyObject_IsTrue", I32, [boxed])
        value, wide = builder.icmp_signed("!=", truth, I32(0)), types.boolean
        suspect = builder.icmp_signed("==", truth, I32(-1))
    else:
        value, wide = int_of(out, boxed), types.int64
        suspect = builder.icmp_signed("==", value, I64(-1))
    with cgutils.if_unlikely(builder, suspect):
        _fail_if(out, builder.icmp_signed("!=", out.external("PyErr_Occurred", I64, []), I64(0)))
    return out.cast(value, wide, kind)


def _unbox_array(out: Emitter, kind: Any, boxed: Any, position: int) -> Any:
    builder, context = out.builder, out.context
    flags = _WITH_FORMAT_AND_STRIDES | _WRITABLE * kind.mutable | _CONTIGUOUS * (kind.layout == "C")
    slot = cgutils.alloca_once(builder, _BUFFER)
    _fail_if(out, builder.icmp_signed("!=", out.external("PyObject_GetBuffer", I32, [boxed, slot, I32(flags)]), I32(0)))
    view, size = out.unpack(builder.load(slot)), context.get_abi_sizeof(context.get_data_type(kind.dtype))
    codes = "?" if kind.dtype == types.boolean else "fd" if kind.dtype in types.real_domain else "bhilq"
    wrong = cgutils.true_bit
    for code in codes.upper() if kind.dtype in types.unsigned_domain else codes:
        wrong = builder.and_(wrong, builder.icmp_unsigned("!=", builder.load(view[_FORMAT]), I8(ord(code))))
    wrong = builder.or_(wrong, builder.icmp_signed("!=", view[_ITEM_BYTES], I64(size)))
    wrong = builder.or_(wrong, builder.icmp_signed("!=", view[_DIMENSIONS], I32(kind.ndim)))
    with cgutils.if_unlikely(builder, wrong):
        out.external("PyBuffer_Release", ir.VoidType(), [slot])
        _fail_if(out, wrong, f"argument {position} of this kernel must be a {kind.ndim}-D array of {kind.dtype}")
    shape, strides = (
        [builder.load(builder.gep(view[part], [I64(axis)])) for axis in range(kind.ndim)] for part in (_SHAPE, _STRIDES)
    )
    out.external("PyBuffer_Release", ir.VoidType(), [slot])  # the caller keeps the array alive
    array = context.make_array(kind)(context, builder)
    populate_array(array, builder.bitcast(view[_DATA], array.data.type), shape, strides, size, None)
    return array._getvalue()


def _box(out: Emitter, result: Any, kind: Any, value: Any) -> Any:
    if result == OBJECT:
        return out.cast(value, kind, types.int64)
    if result == types.void:
        module = out.builder.module
        none = out.builder.ptrtoint(ir.GlobalVariable(module, I64, "_Py_NoneStruct"), I64)
        out.external("Py_IncRef", I64, [none])
        return none
    if isinstance(result, types.Float):
        return out.external("PyFloat_FromDouble", I64, [out.cast(value, kind, types.float64)])
    maker = "PyBool_FromLong" if result == types.boolean else "PyLong_FromLongLong"
    return out.external(maker, I64, [out.cast(value, kind, types.int64)])


def _inner_function(module: Any, callee: Callee, kinds: list[Any]) -> tuple[Any, Any]:
    """Return a function, in numba's convention, that calls `callee`; and the type that it returns."""
    action, convention = callee.resolve(*kinds), TARGET.call_conv
    function = ir.Function(module, convention.get_function_type(action.type, kinds), "talos_inner")
    function.linkage = "internal"
    builder = ir.IRBuilder(function.append_basic_block())
    value = action.emit(Emitter(TARGET, builder), *convention.decode_arguments(builder, kinds, function))
    convention.return_value(builder, TARGET.get_return_value(builder, action.type, value))
    return function, action.type


def _report_fault(out: Emitter, reporter: Any, status: Any) -> None:
    """Call the function's `self`, which raises the exception with its line."""
    builder, variable = out.builder, fault_site(out.builder.module)
    site = builder.load(variable)
    builder.store(I64(0), variable)
    raised = builder.select(status.is_user_exc, builder.ptrtoint(status.excinfoptr, I64), I64(0))
    call = ir.Function(builder.module, ir.FunctionType(I64, [I64, BYTES], var_arg=True), "PyObject_CallFunction")
    builder.ret(builder.call(call, [reporter, out.context.insert_const_string(builder.module, "LL"), site, raised]))


def build_entry(callee: Callee, result: Any, arguments: list[Any], nogil: bool) -> Machine:
    """Return the object file whose entry takes Python values of some types and calls `callee`."""
    TARGET.refresh()
    library = Library(callee.label, whole=True)
    module, open_ended = library.create_ir_module("entry"), arguments[-1:] == [REST]
    arguments = arguments[:-1] if open_ended else arguments
    kinds = [types.int64 if kind == OBJECT else kind for kind in arguments] + [types.int64] * 2 * open_ended
    with TARGET.push_code_library(library):
        inner, returned = _inner_function(module, callee, kinds)
    entry = ir.Function(module, ir.FunctionType(I64, [I64, I64, I64]), ENTRY)
    out, (reporter, boxes, count) = Emitter(TARGET, ir.IRBuilder(entry.append_basic_block())), entry.args
    miscounted = out.builder.icmp_signed("<" if open_ended else "!=", count, I64(len(arguments)))
    _fail_if(out, miscounted, f"{callee.label}() takes {len(arguments)} arguments")
    values = []
    for at, kind in enumerate(arguments):
        value = out.word(boxes, at)
        if kind != OBJECT:
            value = (
                _unbox_array(out, kind, value, at + 1)
                if isinstance(kind, types.Array)
                else _unbox_number(out, kind, value)
            )
        values.append(value)
    if open_ended:
        values += [out.builder.add(boxes, I64(len(arguments) * WORD)), out.builder.sub(count, I64(len(arguments)))]
    thread = out.external("PyEval_SaveThread", I64, []) if nogil else None
    status, value = TARGET.call_conv.call_function(out.builder, inner, returned, kinds, values)
    if thread is not None:
        out.external("PyEval_RestoreThread", I64, [thread])
    with cgutils.if_unlikely(out.builder, status.is_error):
        _report_fault(out, reporter, status)
    out.builder.ret(_box(out, result, returned, value))
    library.add_ir_module(module)
    return Machine(*library.object_file(), reads=[], writes=[])
