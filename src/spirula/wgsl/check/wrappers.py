"""The function that SPIR-V calls: it reads the inputs, runs the shader and writes the outputs."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.front.interfaces import make_builtin, stage_variable
from spirula.ir import codes, device_ops, ops
from spirula.ir.annotations import INVARIANT, UNSET
from spirula.ir.module import EntryPoint
from spirula.ir.types import F32, U32, VOID, Type
from spirula.ir.values import Constant, Function, Global, Value
from spirula.options import stages
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import Port, Record, Routine, Signature
from spirula.wgsl.check.ports import BUILTIN_VALUES
from spirula.wgsl.check.usage import Usage
from spirula.wgsl.check.workgroup import zero_workgroup


def add_entry_point(cx: Checker, routine: Routine, signature: Signature, usage: Usage) -> None:
    shader, build = routine.function, cx.build
    wrapper = Function(shader.name, VOID, shader.at)
    entry = EntryPoint(cx.options.output_entry_point or shader.name, signature.stage, wrapper)
    entry.workgroup_size = signature.workgroup_size
    cx.module.functions.append(wrapper)
    cx.module.entry_points.append(entry)
    build.begin(wrapper)
    build.at = shader.at
    interface = _Interface(cx, entry)
    _prepare_variables(cx, interface, usage)
    args: list[Value] = []
    for position, parameter in enumerate(shader.parameters):
        args.append(interface.read(signature.inputs[position], parameter.type, parameter.name))
    interface.write(signature.output, build.call(shader, args), f"{shader.name}_result")
    if signature.stage == stages.VERTEX:
        # WGSL's points are one pixel wide, and Vulkan has no default.
        size = interface.builtin("point_size", codes.BUILTIN_POINT_SIZE, F32, codes.STORAGE_OUTPUT)
        build.store(size, Constant(F32, 1.0))


def _prepare_variables(cx: Checker, interface: _Interface, usage: Usage) -> None:
    build = cx.build
    shared: list[Global] = []
    for variable in usage.variables:
        if variable.storage == codes.STORAGE_WORKGROUP:
            shared.append(variable)
        elif variable.storage != codes.STORAGE_PRIVATE:
            variable.keep = True
        elif variable in cx.late_initializers:
            build.store(variable, cx.late_initializers[variable])
    if shared and cx.options.zero_workgroup_memory:
        x, y, z = interface.entry.workgroup_size
        size = build.binary(ops.MULTIPLY, build.binary(ops.MULTIPLY, x, y), z)
        zero_workgroup(build, shared, interface.builtin_input("local_invocation_index"), size)
    if usage.reads_lanes and cx.lane is not None and cx.last_lane is not None:
        ones: list[Value] = [build.uint(codes.SCOPE_SUBGROUP), build.uint(1)]
        lanes = build.emit(device_ops.REDUCE_ADD, U32, ones, codes.GROUP_REDUCE)
        build.store(cx.last_lane, build.binary(ops.SUBTRACT, lanes, build.uint(1)))
        build.store(cx.lane, interface.builtin_input("subgroup_invocation_id"))


@final
class _Interface:
    def __init__(self, cx: Checker, entry: EntryPoint) -> None:
        self.entry = entry
        self._cx = cx
        self._build = cx.build
        self._inputs: dict[str, Value] = {}

    def read(self, port: Port | None, type_: Type, name: str) -> Value:
        if port is not None:
            if port.builtin:
                return self.builtin_input(port.builtin)
            return self._build.load(self._located(port, type_, name, codes.STORAGE_INPUT))
        assert isinstance(type_, Record)
        members: list[Value] = []
        for member in type_.members:
            members.append(self.read(type_.ports[len(members)], member.type, member.name))
        return self._build.construct(type_, members)

    def write(self, port: Port | None, value: Value, name: str) -> None:
        build, type_ = self._build, value.type
        if port is None:
            if isinstance(type_, Record):
                for position, member in enumerate(type_.members):
                    self.write(type_.ports[position], build.extract(value, position), member.name)
        elif not port.builtin:
            build.store(self._located(port, type_, name, codes.STORAGE_OUTPUT), value)
        else:
            code = BUILTIN_VALUES[port.builtin].code
            if code == codes.BUILTIN_SAMPLE_MASK:
                value = build.construct(self._cx.module.array(U32, 1), [value])
            elif code == codes.BUILTIN_POSITION and self._cx.options.invert_y:
                value = build.insert(value, 1, build.unary(ops.NEGATE, build.extract(value, 1)))
            variable = self.builtin(port.builtin, code, value.type, codes.STORAGE_OUTPUT)
            variable.annotations.qualifiers |= port.qualifiers & INVARIANT
            if port.mode != UNSET:
                self.entry.modes[port.mode] = []
            build.store(variable, value)

    def builtin(self, name: str, code: i64, type_: Type, storage: i64) -> Global:
        variable = stage_variable(self._cx.module, self.entry, name, type_, storage, self._build.at)
        make_builtin(self.entry, variable, code)
        return variable

    def builtin_input(self, name: str) -> Value:
        value = self._inputs.get(name)
        if value is None:
            value = self._inputs[name] = self._load_builtin(name)
        return value

    def _load_builtin(self, name: str) -> Value:
        build, builtin = self._build, BUILTIN_VALUES[name]
        if builtin.code == UNSET:
            return self._linear_index(name)
        if builtin.code == codes.BUILTIN_SAMPLE_MASK:
            masks = self.builtin(
                name, builtin.code, self._cx.module.array(U32, 1), codes.STORAGE_INPUT
            )
            return build.extract(build.load(masks), 0)
        code = codes.BUILTIN_FRAG_COORD if builtin.code == codes.BUILTIN_POSITION else builtin.code
        return build.load(self.builtin(name, code, builtin.type, codes.STORAGE_INPUT))

    def _linear_index(self, name: str) -> Value:
        """`workgroup_index` or `global_invocation_index`, neither of which Vulkan has."""
        build = self._build
        extent = self.builtin_input("num_workgroups")
        if name != "workgroup_index":
            size = build.construct(extent.type, list(self.entry.workgroup_size))
            extent = build.binary(ops.MULTIPLY, extent, size)
        position = self.builtin_input(name.replace("_index", "_id"))
        index = build.extract(position, 2)
        for axis in (1, 0):
            rows = build.binary(ops.MULTIPLY, index, build.extract(extent, axis))
            index = build.binary(ops.ADD, rows, build.extract(position, axis))
        return index

    def _located(self, port: Port, type_: Type, name: str, storage: i64) -> Global:
        variable = stage_variable(self._cx.module, self.entry, name, type_, storage, port.at)
        variable.annotations.location = port.location
        variable.annotations.index = port.blend_source
        if (self.entry.stage == stages.FRAGMENT) == (storage == codes.STORAGE_INPUT):
            variable.annotations.qualifiers |= port.qualifiers
        return variable
