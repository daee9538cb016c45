"""Declares specialization constants."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.glsl import tree
from spirula.glsl.context import GlslContext
from spirula.ir.module import Module
from spirula.ir.specialization import default_of
from spirula.ir.traversal import blocks_of
from spirula.ir.types import SCALAR, Array, Type
from spirula.ir.values import Constant, SpecConstant, SpecOperation, Value


def specialize(cx: GlslContext, spec_id: i64, initial: Value, node: tree.Declarator) -> Value:
    default = default_of(initial)
    if initial.type.kind != SCALAR:
        return cx.fail(node.at, "a specialization constant must be a scalar")
    if default is None:
        return cx.fail(node.at, "the default of a specialization constant must be constant")
    constant = SpecConstant(
        node.name.name, spec_id, Constant(default.type, default.number), node.at
    )
    earlier = cx.spec_ids.setdefault(spec_id, constant)
    if earlier is not constant:
        error = cx.report.error(node.at, f"'constant_id = {spec_id}' is already in use")
        error.note(earlier.at, f"'{earlier.name}' has it")
    cx.module.spec_constants.append(constant)
    return constant


def specialize_size(cx: GlslContext, spec_id: i64, default: Constant) -> SpecConstant:
    """A side of the workgroup, when the code first names the size or else at the end.

    It may share its id with a named constant, and reflection tools then report the default of the
    later one. So that they say what they say of glslang's module, the one used first comes first.
    """
    size = SpecConstant("", spec_id, default)
    constants = cx.module.spec_constants
    named = cx.spec_ids.get(spec_id)
    comes_first = named is not None and cx.scopes.depth > 0 and not _is_used(cx.module, named)
    constants.insert(0 if comes_first else len(constants), size)
    return size


def _is_used(module: Module, constant: SpecConstant) -> bool:
    for function in module.functions:
        for block in blocks_of(function):
            for instruction in block:
                if _depends_on(instruction.args, constant, set()):
                    return True
    return False


def _depends_on(args: list[Value], constant: SpecConstant, seen: set[Value]) -> bool:
    for arg in args:
        if arg is constant:
            return True
        if arg not in seen:
            seen.add(arg)
            sources = arg.args if isinstance(arg, SpecOperation) else _lengths(arg.type.element)
            if _depends_on(sources, constant, seen):
                return True
    return False


def _lengths(type_: Type) -> list[Value]:
    if not isinstance(type_, Array):
        return []
    return _lengths(type_.element) + ([] if type_.length is None else [type_.length])
