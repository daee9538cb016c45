"""Checks what an entry point takes and gives."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.ir.annotations import FLAT, UNSET
from spirula.ir.types import HAS_POISON, I32, POISON, U32, Type, is_integer
from spirula.ir.values import AT_RUN_TIME, Constant, Value
from spirula.options import stages
from spirula.wgsl import extensions
from spirula.wgsl.check.builtin_values import BUILTIN_VALUES
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import common_type, concrete, concrete_type, materialize
from spirula.wgsl.check.entities import (
    COMPUTE,
    FRAGMENT,
    STAGE_BITS,
    VERTEX,
    Port,
    Record,
    Routine,
    Signature,
)
from spirula.wgsl.check.expressions import value_of
from spirula.wgsl.check.ports import read_port
from spirula.wgsl.syntax.tree import Attribute, Function, find
from spirula.wgsl.uniformity.traits import SCOPES, WORKGROUP


def read_signature(cx: Checker, node: Function, routine: Routine) -> Signature | None:
    """`None` if the function is no entry point."""
    stage = _stage(cx, node)
    if not stage:
        for parameter in node.parameters:
            _refuse_any(cx, parameter.attributes)
        _refuse_any(cx, None if node.result is None else node.result.attributes)
        return None
    signature = Signature(stage)
    inputs, outputs = _Side(cx, stage, is_input=True), _Side(cx, stage, is_input=False)
    for parameter in node.parameters:
        type_ = routine.parameters[len(signature.inputs)]
        inputs.varies = 0
        signature.inputs.append(inputs.add(parameter.attributes, type_, parameter.at))
        signature.varying.append(inputs.varies)
    result = routine.result
    if node.result is not None:
        signature.output = outputs.add(node.result.attributes, result, node.result.at)
    if stage == stages.VERTEX and "position" not in outputs.builtins and outputs.is_sound:
        cx.report.error(node.at, "a vertex shader must return '@builtin(position)'")
    if stage == stages.COMPUTE:
        size = find(node.attributes, "workgroup_size")
        if size is None:
            cx.report.error(node.at, "a compute shader needs '@workgroup_size'")
        else:
            signature.workgroup_size = _workgroup_size(cx, size)
        if (size := find(node.attributes, "subgroup_size")) is not None:
            _check_subgroup_size(cx, size, signature.workgroup_size)
    return signature


def _stage(cx: Checker, node: Function) -> str:
    stage = ""
    attribute = node.attributes
    while attribute is not None:
        if attribute.name in STAGE_BITS:
            if stage:
                cx.report.error(attribute.at, "a function can have only one stage")
            stage = stage or attribute.name
        attribute = attribute.next
    if stage != stages.COMPUTE and node.attributes is not None:
        for name in ("workgroup_size", "subgroup_size"):
            if (size := find(node.attributes, name)) is not None:
                cx.report.error(size.at, f"'@{name}' is only for a compute shader")
    return stage


def _refuse_any(cx: Checker, attribute: Attribute | None) -> None:
    if attribute is not None:
        cx.report.error(attribute.at, f"'@{attribute.name}' is only for an entry point")


@final
class _Side:
    """The inputs or the outputs of an entry point."""

    def __init__(self, cx: Checker, stage: str, is_input: bool) -> None:
        self.cx = cx
        self.stage: i64 = STAGE_BITS[stage]
        self.is_input = is_input
        self.stage_name = stage
        self.builtins: list[str] = []
        self.slots = 0
        self.varies: i64 = 0
        self.is_sound = True

    def add(self, attributes: Attribute | None, type_: Type, at: i64) -> Port | None:
        """The port of a parameter or a result, unless its members have them."""
        if type_.traits & HAS_POISON:
            self.is_sound = False
            return None
        port = read_port(self.cx, attributes, type_, at)
        if port is not None or not isinstance(type_, Record):
            self._add(port, type_, at)
            return port
        for position in range(type_.count):
            member = type_.members[position]
            self._add(type_.ports[position], member.type, member.at)
        return None

    def _add(self, port: Port | None, type_: Type, at: i64) -> None:
        if port is None:
            self._refuse(at, "{} needs '@location' or '@builtin'")
        elif port.builtin:
            self._add_builtin(port)
        elif port.location != UNSET:
            self._add_location(port, type_)
        else:
            self.is_sound = False

    def _add_builtin(self, port: Port) -> None:
        value = BUILTIN_VALUES[port.builtin]
        if not self.stage & (value.inputs if self.is_input else value.outputs):
            self._refuse(port.at, f"'{port.builtin}' cannot be {{}}")
        elif port.builtin in self.builtins:
            self._refuse(port.at, f"'{port.builtin}' is already {{}}")
        self.builtins.append(port.builtin)
        self.varies |= value.varies | (WORKGROUP if self.stage != COMPUTE else 0)

    def _add_location(self, port: Port, type_: Type) -> None:
        is_interpolated = self.stage == (FRAGMENT if self.is_input else VERTEX)
        if self.stage == COMPUTE:
            self._refuse(port.at, "{} cannot have a location")
        elif self.slots & port.slot():
            self._refuse(port.at, f"location {port.location} is already in use")
        elif port.blend_source != UNSET and (self.is_input or self.stage != FRAGMENT):
            self._refuse(port.at, "{} cannot have '@blend_src'")
        elif is_interpolated and is_integer(type_) and not port.qualifiers & FLAT:
            self._refuse(port.at, "{} needs '@interpolate(flat)' if it is an integer")
        self.slots |= port.slot()
        self.varies = SCOPES

    def _refuse(self, at: i64, text: str) -> None:
        side = "input" if self.is_input else "output"
        self.cx.report.error(at, text.format(f"an {side} of a {self.stage_name} shader"))


def _workgroup_size(cx: Checker, attribute: Attribute) -> list[Value]:
    values = [value_of(cx, argument) for argument in attribute.arguments]
    type_ = values[0].type
    for value in values:
        if value.type is POISON:
            return []
        type_ = common_type(cx, type_, value.type)
    type_ = concrete_type(cx, type_)
    if type_ is not I32 and type_ is not U32:
        cx.report.error(attribute.at, "'@workgroup_size' takes all 'i32' or all 'u32'")
        return []
    sizes: list[Value] = [cx.build.uint(1)] * 3
    for axis, argument in enumerate(attribute.arguments):
        size = materialize(cx, values[axis], type_, argument.at)
        if size.known == AT_RUN_TIME:
            cx.report.error(argument.at, "'@workgroup_size' takes constant or override expressions")
        elif isinstance(size, Constant) and size.integer < 1:
            cx.report.error(argument.at, "'@workgroup_size' must be at least 1")
        cx.require_size(size, argument.at)
        sizes[axis] = cx.build.convert(size, U32)
    return sizes


def _check_subgroup_size(cx: Checker, attribute: Attribute, workgroup: list[Value]) -> None:
    """Vulkan takes the size from the pipeline, so it leaves no trace in the module."""
    cx.require(extensions.SUBGROUP_SIZE_CONTROL, attribute.at, "@subgroup_size")
    at = attribute.arguments[0].at
    size = concrete(cx, value_of(cx, attribute.arguments[0]), at)
    width = workgroup[0] if workgroup else None
    if size.type is not I32 and size.type is not U32:
        cx.mismatch(at, "'@subgroup_size' takes an 'i32' or a 'u32', not {}", size.type)
    elif size.known == AT_RUN_TIME:
        cx.report.error(at, "'@subgroup_size' takes a constant or an override expression")
    elif isinstance(size, Constant):
        if size.integer < 1 or size.integer.bit_count() != 1:
            cx.report.error(at, "'@subgroup_size' must be a power of 2")
        elif isinstance(width, Constant) and width.integer % size.integer:
            cx.report.error(at, "the workgroup's width must be a multiple of '@subgroup_size'")
