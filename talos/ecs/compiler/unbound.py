"""A pass that makes the use of an unassigned variable an error, as it is in Python.

numba would give it zeros, and a component that is all zeros is a null pointer.
"""

from typing import Any

from numba import types
from numba.core import analysis, ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass

from talos.ecs.compiler.emitter import Emitter, procedure
from talos.ecs.compiler.objects import Callee, Constant


def _checker(name: str) -> Constant:
    def resolve(flag: Any) -> Any:
        def emit(out: Emitter, assigned: Any) -> None:
            missing = out.builder.not_(out.cast(assigned, flag, types.boolean))
            out.raise_if(missing, UnboundLocalError, f"`{name}` has no value yet; give it one on every path")

        return procedure(emit)

    return Constant(Callee("check", resolve))


def _doubtful(blocks: dict[int, Any]) -> list[str]:
    """Return the variables that some path reads before it assigns them."""
    uses = analysis.compute_use_defs(blocks)
    needed, growing = {label: set(names) for label, names in uses.usemap.items()}, True
    while growing:  # numba's own liveness leaves out exactly these, as having no definition that reaches them
        growing = False
        for label, block in blocks.items():
            for successor in block.terminator.get_targets():
                fresh = needed[successor] - uses.defmap[label] - needed[label]
                needed[label] |= fresh
                growing |= bool(fresh)
    return sorted(name for name in needed[min(blocks)] if not name.startswith("$"))


def _read_by(statement: Any) -> set[str]:
    source = statement.value if isinstance(statement, ir.Assign) else statement
    if isinstance(source, ir.Var):
        return {source.name}
    return {variable.name for variable in source.list_vars()} if isinstance(source, ir.Inst) else set()


@register_pass(mutates_CFG=False, analysis_only=False)
class CheckUnbound(FunctionPass):  # type: ignore[misc]
    """Gives each such variable a flag, which every read tests. LLVM drops the tests that cannot fail."""

    _name = "talos_check_unbound"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        """Rewrite the function, and return whether that changed it."""
        blocks = state.func_ir.blocks
        entry = blocks[min(blocks)]
        flags = {name: entry.scope.redefine(f"{name}_assigned", entry.loc) for name in _doubtful(blocks)}
        for block in blocks.values() if flags else ():
            statements, block.body = block.body, []
            for statement in statements:
                loc = statement.loc
                for name in sorted(_read_by(statement) & flags.keys()):
                    check, result = (block.scope.redefine(f"${part}", loc) for part in ("check", "checked"))
                    block.append(ir.Assign(ir.Global("check", _checker(name), loc), check, loc))
                    block.append(ir.Assign(ir.Expr.call(check, [flags[name]], (), loc), result, loc))
                block.append(statement)
                if isinstance(statement, ir.Assign) and statement.target.name in flags:
                    block.append(ir.Assign(ir.Const(True, loc), flags[statement.target.name], loc))
        entry.body[:0] = [ir.Assign(ir.Const(False, entry.loc), flag, entry.loc) for flag in flags.values()]
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return bool(flags)
