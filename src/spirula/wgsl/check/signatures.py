"""Checks what an entry point takes and gives."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.ir.annotations import FLAT, UNSET
from spirula.ir.types import HAS_POISON, I32, POISON, U32, Type, is_integer
from spirula.ir.values import AT_RUN_TIME, Constant, Value
from spirula.options import stages
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import common_type, concrete_type, materialize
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
from spirula.wgsl.check.ports import BUILTIN_VALUES, read_port
from spirula.wgsl.syntax.tree import Attribute, Attributes, Function
from spirula.wgsl.uniformity.traits import SCOPES, WORKGROUP


def read_signature(cx: Checker, node: Function, routine: Routine) -> Signature | None:
    """`None` if the function is no entry point."""
    stage = _stage(cx, node)
    if not stage:
        for given in [each.attributes for each in node.parameters]:
            _refuse_all(cx, given)
        _refuse_all(cx, None if node.result is None else node.result.attributes)
        return None
    signature = Signature(stage)
    inputs, outputs = _Side(cx, stage, is_input=True), _Side(cx, stage, is_input=False)
    for parameter, type_ in zip(node.parameters, routine.parameters, strict=True):
        inputs.varies = 0
        signature.inputs.append(inputs.add(parameter.attributes, type_, parameter.at))
        signature.varying.append(inputs.varies)
    result = routine.function.result
    if node.result is not None:
        signature.output = outputs.add(node.result.attributes, result, node.result.at)
    if stage == stages.VERTEX and "position" not in outputs.taken and outputs.is_sound:
        cx.report.error(node.at, "a vertex shader must return '@builtin(position)'")
    if stage == stages.COMPUTE and node.attributes is not None:
        size = node.attributes.get("workgroup_size")
        if size is None:
            cx.report.error(node.at, "a compute shader needs '@workgroup_size'")
        else:
            signature.workgroup_size = _workgroup_size(cx, size)
    return signature


def _stage(cx: Checker, node: Function) -> str:
    if node.attributes is None:
        return ""
    stage = ""
    for name, attribute in node.attributes.items():
        if name in STAGE_BITS:
            if stage:
                cx.report.error(attribute.at, "a function can have only one stage")
            stage = stage or name
    size = node.attributes.get("workgroup_size")
    if size is not None and stage != stages.COMPUTE:
        cx.report.error(size.at, "'@workgroup_size' is only for a compute shader")
    return stage


def _refuse_all(cx: Checker, attributes: Attributes | None) -> None:
    if attributes is not None:
        for name, attribute in attributes.items():
            cx.report.error(attribute.at, f"'@{name}' is only for an entry point")


@final
class _Side:
    """The inputs or the outputs of an entry point."""

    def __init__(self, cx: Checker, stage: str, is_input: bool) -> None:
        self.cx = cx
        self.stage: i64 = STAGE_BITS[stage]
        self.is_input = is_input
        self.name = f"an {'input' if is_input else 'output'} of a {stage} shader"
        self.taken: set[str | tuple[int, int]] = set()
        self.varies: i64 = 0
        self.is_sound = True

    def add(self, attributes: Attributes | None, type_: Type, at: i64) -> Port | None:
        """The port of a parameter or a result, unless its members have them."""
        if type_.traits & HAS_POISON:
            self.is_sound = False
            return None
        port = read_port(self.cx, attributes, type_, at)
        if port is not None or not isinstance(type_, Record):
            self._add(port, type_, at)
            return port
        for position, member in enumerate(type_.members):
            self._add(type_.ports[position], member.type, member.at)
        return None

    def _add(self, port: Port | None, type_: Type, at: i64) -> None:
        if port is None:
            self._refuse(at, f"{self.name} needs '@location' or '@builtin'")
        elif port.builtin:
            self._add_builtin(port)
        elif port.location != UNSET:
            self._add_location(port, type_)
        else:
            self.is_sound = False

    def _add_builtin(self, port: Port) -> None:
        value = BUILTIN_VALUES[port.builtin]
        if not self.stage & (value.inputs if self.is_input else value.outputs):
            self._refuse(port.at, f"'{port.builtin}' cannot be {self.name}")
        elif port.builtin in self.taken:
            self._refuse(port.at, f"'{port.builtin}' is already {self.name}")
        self.taken.add(port.builtin)
        self.varies |= value.varies | (WORKGROUP if self.stage != COMPUTE else 0)

    def _add_location(self, port: Port, type_: Type) -> None:
        key = int(port.location), int(port.blend_source)
        is_interpolated = self.stage == (FRAGMENT if self.is_input else VERTEX)
        if self.stage == COMPUTE:
            self._refuse(port.at, f"{self.name} cannot have a location")
        elif key in self.taken:
            self._refuse(port.at, f"location {port.location} is already in use")
        elif port.blend_source != UNSET and (self.is_input or self.stage != FRAGMENT):
            self._refuse(port.at, f"{self.name} cannot have '@blend_src'")
        elif is_interpolated and is_integer(type_) and not port.qualifiers & FLAT:
            self._refuse(port.at, f"{self.name} needs '@interpolate(flat)' if it is an integer")
        self.taken.add(key)
        self.varies = SCOPES

    def _refuse(self, at: i64, text: str) -> None:
        self.cx.report.error(at, text)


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
