"""numba's pipeline with steps of our own, chiefly to put constants in place of names and to emit our types' code."""

import operator
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import compiler, interpreter, ir, ir_utils, lowering, typed_passes, untyped_passes
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global

from talos.ecs.compiler.arithmetic import DefinedBuilder
from talos.ecs.compiler.emitter import I64, Emitter
from talos.ecs.compiler.objects import Callee, Object, is_whole, refusal
from talos.ecs.compiler.unbound import CheckUnbound
from talos.ecs.jit.program import Chain
from talos.errors import TalosError

FAULT = "talos_fault_site"


@dataclass(frozen=True)
class Subject:
    """What the passes need to know of the function that is being compiled."""

    references: dict[Chain, Any]
    adapt: Callable[[Any], Any]
    site: int  # added to a line's number, it names that line in a fault; 0 for the engine's own code


subject: ContextVar[Subject] = ContextVar("subject")


def fault_site(module: Any) -> Any:
    """Return the variable in which failing code leaves its line."""
    if FAULT not in module.globals:
        variable = llvm.GlobalVariable(module, I64, FAULT)
        variable.linkage, variable.initializer = "linkonce_odr", I64(0)
    return module.globals[FAULT]


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def _remove_unused_temporaries(self) -> None:
        """Keep them all: numba's own clean-up drops the value of `if name := value`."""


@register_pass(mutates_CFG=True, analysis_only=False)
class _Translate(untyped_passes.TranslateByteCode):  # type: ignore[misc]
    _name = "talos_translate"

    def run_pass(self, state: Any) -> bool:
        state["func_ir"] = _Interpreter(state["func_id"]).interpret(state["bc"])
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class _PlaceConstants(FunctionPass):  # type: ignore[misc]
    _name = "talos_place_constants"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        code, known = state.func_ir, subject.get()
        statements = [statement for block in code.blocks.values() for statement in block.find_insts(ir.Assign)]
        definitions = ir_utils.build_definitions(code.blocks)
        chains: dict[str, Chain] = {}
        links: dict[str, Any] = {}  # a chain's statements, while it is not known where the chain ends
        for statement in statements:
            value, name = statement.value, statement.target.name
            if isinstance(value, ir.Global | ir.FreeVar):
                chain: Chain = (value.name,)
            elif isinstance(value, ir.Expr) and value.op == "getattr" and value.value.name in chains:
                chain = (*chains[value.value.name], value.attr)
            else:
                continue
            if any(reference[: len(chain)] == chain for reference in known.references):
                if len(chain) > 1:
                    links.pop(value.value.name).value = ir.Const(None, value.loc)
                chains[name], links[name] = chain, statement
                if len(definitions[name]) > 1:
                    del chains[name]
                    self._place(links.pop(name), chain, known)
        for name, statement in links.items():
            self._place(statement, chains[name], known)
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True

    @staticmethod
    def _place(statement: Any, chain: Chain, known: Subject) -> None:
        if chain in known.references:
            try:
                statement.value = ir.Global(chain[-1], known.adapt(known.references[chain]), statement.loc)
            except TalosError as error:
                failure: Any = refusal(f"`{'.'.join(chain)}` {error}")
                failure.loc = statement.loc
                raise failure from None


@infer_global(operator.setitem)
class _AssignItem(AbstractTemplate):  # type: ignore[misc]
    prefer_literal = True

    def generic(self, args: Any, _: object) -> Any:
        if isinstance(args[0], Object):
            if not args[0].operate(operator.setitem, *args):
                args[0].assign("x", args[2])
            return signature(types.none, *args)
        return None


def _present(kind: Any) -> Any:
    """Return the type of a value that may be None when it is not. The cast to it raises if it is."""
    return kind.type if isinstance(kind, types.Optional) else kind


class _Lower(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, fndesc: Any) -> None:
        super().setup_function(fndesc)
        if subject.get().site:
            self.builder.__class__ = DefinedBuilder  # in place, since numba has already handed it to others

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        if op in (operator.pow, operator.ipow) and is_whole(resty):  # numba would give 0 where Python gives a fraction
            out = Emitter(self.context, self.builder)
            power = out.cast(self.loadvar(expr.rhs.name), self.typeof(expr.rhs.name), types.int64)
            negative = self.builder.icmp_signed("<", power, I64(0))
            out.raise_if(negative, ValueError, "an int cannot take a negative power here; write `2.0 ** n`")
        return super().lower_binop(resty, expr, op)

    def lower_inst(self, inst: Any) -> None:
        blocks, first = self.function.blocks, self.builder.block
        known = len(blocks)
        target = getattr(inst, "target", None) if isinstance(inst, ir.SetAttr | ir.SetItem | ir.StaticSetItem) else None
        if target is not None and isinstance(_present(self.typeof(target.name)), Object):
            self._assign(inst)
        else:
            super().lower_inst(inst)
        if (site := subject.get().site) and not isinstance(inst, ir.Return):
            for block in (first, *blocks[known:]):
                if isinstance(block.terminator, llvm.Ret):  # a return that is no `return` is an exception leaving
                    self._leave_site(block, site + max(inst.loc.line, self.func_ir.func_id.firstlineno))

    def _leave_site(self, block: Any, site: int) -> None:
        builder, variable = llvm.IRBuilder(block), fault_site(self.module)
        builder.position_before(block.terminator)
        inner = builder.load(variable)
        builder.store(builder.select(builder.icmp_signed("==", inner, I64(0)), I64(site), inner), variable)
        if self.builder.block is block:
            self.builder.position_at_end(block)

    def _assign(self, inst: Any) -> None:
        index = [] if isinstance(inst, ir.SetAttr) else [inst.index if isinstance(inst, ir.SetItem) else inst.index_var]
        operands, out = [inst.target, *index, inst.value], Emitter(self.context, self.builder)
        kinds = [_present(self.typeof(operand.name)) for operand in operands]
        try:
            action = kinds[0].operate(operator.setitem, *kinds) if index else kinds[0].assign(inst.attr, kinds[1])
        except Exception as error:
            error.loc = inst.loc  # type: ignore[attr-defined]
            raise
        values = [out.cast(self.loadvar(v.name), self.typeof(v.name), k) for v, k in zip(operands, kinds, strict=True)]
        action.emit(out, *values)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        callee = self.typeof(expr.func.name)
        if getattr(callee, "typing_key", None) is int and len(expr.args) == 1 and subject.get().site:
            # numba compiles its own int() apart, where the builder is not ours.
            kind = self.typeof(expr.args[0].name)
            if isinstance(kind, types.Float):
                return self.context.cast(self.builder, self.loadvar(expr.args[0].name), kind, resty)
        if not isinstance(callee, Callee):
            return super().lower_call(resty, expr)
        out = Emitter(self.context, self.builder)

        def argument(variable: Any) -> tuple[Any, Any]:
            return self.typeof(variable.name), self.loadvar(variable.name)

        def default(value: Any) -> tuple[Any, Any]:
            kind = self.context.typing_context.resolve_value_type_prefer_literal(value)
            return kind, self.context.get_constant_generic(self.builder, kind, value)

        args = [*zip(callee.members, out.unpack(self.loadvar(expr.func.name)), strict=True), *map(argument, expr.args)]
        if expr.vararg:
            kinds, values = argument(expr.vararg)
            args += zip(kinds, out.unpack(values), strict=True)
        arranged = callee.arrange(args, {name: argument(variable) for name, variable in expr.kws}, default)
        return callee.call(out, resty, *arranged)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.BaseNativeLowering):  # type: ignore[misc]
    _name = "talos_lowering"
    lowering_class = _Lower


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    """The passes that compile one function."""

    def define_pipelines(self) -> list[Any]:
        """Return numba's own, with ours put in."""
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_PlaceConstants, untyped_passes.InlineClosureLikes)
        passes.add_pass_after(CheckUnbound, _PlaceConstants)
        ours = {untyped_passes.TranslateByteCode: _Translate, typed_passes.NativeLowering: _Lowering}
        passes.passes = [(ours.get(step, step), text) for step, text in passes.passes]
        passes.finalize()
        return [passes]
