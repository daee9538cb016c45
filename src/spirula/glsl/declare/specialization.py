"""Declares specialization constants."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.glsl import tree
from spirula.glsl.context import GlslContext
from spirula.ir.specialization import default_of
from spirula.ir.types import SCALAR
from spirula.ir.values import Constant, SpecConstant, Value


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
