"""Gives each scalar and vector of a stage's inputs and outputs a variable of its own.

    layout(location = 2) in mat2 turn;      layout(location = 2) in vec2 turn_0;
                                            layout(location = 3) in vec2 turn_1;

The source's variable becomes private. A new entry point fills it, or empties it afterwards.
"""

from __future__ import annotations

from typing import final

from spirula.front.interfaces import location_count, stage_variable
from spirula.ir import codes, ops
from spirula.ir.annotations import UNSET, Annotations
from spirula.ir.builder import Builder
from spirula.ir.layout import is_vector_like
from spirula.ir.module import EntryPoint, Module
from spirula.ir.traversal import Reach, root_of
from spirula.ir.types import VOID, Struct
from spirula.ir.values import Function, Global, Value
from spirula.passes.refilling import each_instruction
from spirula.passes.wgpu.refusals import builtin_of


def flatten_varyings(module: Module) -> None:
    flattened: set[Value] = set()
    for entry in module.entry_points:
        own = {*entry.interface, *Reach([entry.function]).globals}
        composites = [
            each for each in module.globals if _is_composite(each) and (each in own or each.keep)
        ]
        if composites:
            _wrap(module, entry, composites)
            flattened.update(composites)
    if flattened:
        for build, instruction in each_instruction(module):
            if instruction.op is ops.ACCESS and root_of(instruction) in flattened:
                instruction.type = instruction.type.element.pointer(codes.STORAGE_PRIVATE)
            build.block.append(instruction)


def _is_composite(variable: Global) -> bool:
    if variable.storage != codes.STORAGE_INPUT and variable.storage != codes.STORAGE_OUTPUT:
        return False
    return builtin_of(variable) == UNSET and not is_vector_like(variable.type.element)


def _wrap(module: Module, entry: EntryPoint, composites: list[Global]) -> None:
    inner = entry.function
    entry.function = Function(inner.name, VOID, inner.at)
    entry.interface = [each for each in entry.interface if each not in composites]
    module.functions.append(entry.function)
    build = Builder(module, entry.function)
    for variable in composites:
        if variable.storage == codes.STORAGE_INPUT:
            _Flattening(build, entry, variable).run()
    build.call(inner, [])
    for variable in composites:
        if variable.storage == codes.STORAGE_OUTPUT:
            _Flattening(build, entry, variable).run()


@final
class _Flattening:
    def __init__(self, build: Builder, entry: EntryPoint, variable: Global) -> None:
        self._build = build
        self._entry = entry
        self._variable = variable
        self._storage = variable.storage
        self._location: int = variable.annotations.location

    def run(self) -> None:
        variable = self._variable
        annotations = variable.annotations
        variable.storage = codes.STORAGE_PRIVATE
        variable.type = variable.type.element.pointer(codes.STORAGE_PRIVATE)
        variable.annotations = Annotations()
        variable.keep = False
        self._part(variable, variable.name, annotations.qualifiers)

    def _part(self, pointer: Value, name: str, qualifiers: int) -> None:
        build, type_ = self._build, pointer.type.element
        if is_vector_like(type_):
            self._leaf(pointer, name, qualifiers)
            return
        for index in range(type_.count):
            suffix, own = str(index), 0
            if isinstance(type_, Struct):
                member = type_.members[index]
                suffix = member.name
                if member.annotations is not None:
                    own = member.annotations.qualifiers
                    if member.annotations.location != UNSET:
                        self._location = member.annotations.location
            part = build.access(pointer, [build.index(index)])
            self._part(part, f"{name}_{suffix}" if name else suffix, qualifiers | own)

    def _leaf(self, pointer: Value, name: str, qualifiers: int) -> None:
        build, type_, at = self._build, pointer.type.element, self._variable.at
        leaf = stage_variable(build.module, self._entry, name, type_, self._storage, at)
        leaf.annotations.qualifiers |= qualifiers
        leaf.annotations.location = self._location
        self._location += location_count(type_)
        if self._storage == codes.STORAGE_INPUT:
            build.store(pointer, build.load(leaf))
        else:
            build.store(leaf, build.load(pointer))
