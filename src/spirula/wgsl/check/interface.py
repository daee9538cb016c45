"""The variables through which an entry point takes its parameters and gives its result."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.front.interfaces import make_builtin, stage_variable
from spirula.ir import codes, ops
from spirula.ir.annotations import INVARIANT, UNSET
from spirula.ir.builder import Builder
from spirula.ir.module import EntryPoint
from spirula.ir.types import U32, Type
from spirula.ir.values import Block, Global, Value
from spirula.options import stages
from spirula.options.record import Options
from spirula.wgsl.check.builtin_values import BUILTIN_VALUES
from spirula.wgsl.check.entities import Port, Record, Signature


@final
class Interface:
    def __init__(self, build: Builder, options: Options, signature: Signature) -> None:
        function = build.function
        self.entry = EntryPoint(
            options.output_entry_point or function.name, signature.stage, function
        )
        self.entry.workgroup_size = signature.workgroup_size
        self.prologue: Block = []
        """Loads the inputs. It goes before the body, once all that it must set up is known."""
        self._build = build
        self._inverts_y = options.invert_y
        self._inputs: dict[str, Value] = {}
        self._outputs: dict[Port, Global] = {}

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
                for position in range(type_.count):
                    member = build.extract(value, position)
                    self.write(type_.ports[position], member, type_.members[position].name)
            return
        if port.builtin == "sample_mask":
            value = build.construct(build.module.array(U32, 1), [value])
        elif self._inverts_y and port.builtin == "position":
            value = build.insert(value, 1, build.unary(ops.NEGATE, build.extract(value, 1)))
        variable = self._outputs.get(port)
        if variable is None:
            variable = self._outputs[port] = self._output(port, value.type, name)
        build.store(variable, value)

    def _output(self, port: Port, type_: Type, name: str) -> Global:
        if not port.builtin:
            return self._located(port, type_, name, codes.STORAGE_OUTPUT)
        code = BUILTIN_VALUES[port.builtin].code
        variable = self.builtin(port.builtin, code, type_, codes.STORAGE_OUTPUT)
        variable.annotations.qualifiers |= port.qualifiers & INVARIANT
        if port.mode != UNSET:
            self.entry.modes[port.mode] = []
        return variable

    def builtin(self, name: str, code: i64, type_: Type, storage: i64) -> Global:
        variable = stage_variable(
            self._build.module, self.entry, name, type_, storage, self._build.at
        )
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
                name, builtin.code, self._build.module.array(U32, 1), codes.STORAGE_INPUT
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
        variable = stage_variable(self._build.module, self.entry, name, type_, storage, port.at)
        variable.annotations.location = port.location
        variable.annotations.index = port.blend_source
        if (self.entry.stage == stages.FRAGMENT) == (storage == codes.STORAGE_INPUT):
            variable.annotations.qualifiers |= port.qualifiers
        return variable
